//! The lying logs that every checker must refuse, before the Rust client and the audit.

use std::{collections::BTreeMap, fs, path::Path, process::Command};

use prost::Message;
use serde::Deserialize;
use stich_client::Error;
use stich_proto::v1::{self, MatchStatus, Reason, match_event::Cause, outcome::Kind};

use crate::{liar::Liar, soon};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lies");

#[derive(Deserialize)]
struct Expected {
    check: Option<String>,
    says: Vec<String>,
    audit: Option<String>,
}

fn read(name: &str) -> Vec<u8> {
    fs::read(Path::new(FOLDER).join(name)).unwrap()
}

fn expected() -> BTreeMap<String, Expected> {
    serde_json::from_slice(&read("expected.json")).unwrap()
}

/// A record as one message of a stream, with a view that fits where the record is honest.
fn as_message(record: v1::MatchRecord) -> v1::WatchResponse {
    let decode = |it| v1::MatchEvent::decode(it).unwrap_or_default();
    let events: Vec<_> = record.events.iter().cloned().map(decode).collect();
    let v1::Receipt { match_id, sequence, hash, .. } = record.receipt.clone().unwrap();
    let status = MatchStatus::Playing.into();
    let mut view = v1::View { match_id, sequence, hash, status, ..Default::default() };
    for event in &events {
        view.turn = event.turn;
        if let Some(Cause::Joined(joined)) = &event.cause {
            view.players.extend(joined.player.clone());
        }
        for kind in event.outcomes.iter().filter_map(|it| it.kind.clone()) {
            match kind {
                Kind::RoundStarted(_) => view.round += 1,
                Kind::MatchEnded(result) => {
                    (view.status, view.result) = (MatchStatus::Over.into(), Some(result));
                }
                _ => {}
            }
        }
    }
    let encoded_events = record.events.into_iter().map(Vec::from).collect();
    let (view, receipt) = (Some(view), record.receipt);
    v1::WatchResponse { events, encoded_events, view, receipt, ..Default::default() }
}

#[tokio::test]
async fn the_client_refuses_each_lie_for_its_reason_and_no_honest_log() {
    for (name, Expected { check, says, .. }) in expected() {
        let record = v1::MatchRecord::decode(&*read(&name)).unwrap();
        let (liar, match_id) = (Liar::start(), record.receipt.clone().unwrap().match_id);
        liar.served().on_message = Box::new(move |message| {
            *message = as_message(record.clone());
            Ok(())
        });
        let problem = match (soon(liar.client().watch(&match_id)).await, check.as_deref()) {
            (Ok(watcher), None) => {
                assert_eq!(watcher.record(), read(&name));
                continue;
            }
            (Err(Error::Refused(it)), Some("version")) if it.reason == Reason::VersionUnknown => {
                it.message
            }
            (Err(Error::Contradiction(it)), Some(check)) if check != "version" => {
                it.message().to_owned()
            }
            (other, _) => panic!("{name}: {other:?}"),
        };
        assert!(says.iter().any(|it| problem.contains(it)), "{name}: {problem}");
    }
}

#[test]
fn so_does_the_audit() {
    for (name, Expected { check, audit, .. }) in expected() {
        let mut command = Command::new(env!("CARGO_BIN_EXE_stich-replay"));
        let run = command.current_dir(FOLDER).args(["audit", "--json", &name]).output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&run.stdout).unwrap_or_default();
        let code = check.map_or(0, |it| if it == "version" { 2 } else { 1 });
        assert_eq!(run.status.code(), Some(code), "{name}: {run:?}");
        assert_eq!(report["findings"][0]["reason"].as_str(), audit.as_deref(), "{name}: {run:?}");
    }
}

#[test]
fn every_record_is_expected_and_its_check_is_in_the_manual() {
    let names = fs::read_dir(FOLDER).unwrap().map(|it| it.unwrap().file_name());
    let records = names.filter(|it| it.to_string_lossy().ends_with(".stich"));
    assert_eq!(records.count(), expected().len());
    let manual = include_str!("../../docs/integrating.md");
    for check in expected().into_values().filter_map(|it| it.check) {
        assert!(manual.contains(&format!("| {check} |")), "{check}");
    }
}
