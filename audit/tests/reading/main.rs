//! Transcripts as people write them.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod forms;
mod mixed;
mod samples;
mod unknown_hands;

use stich_audit::{Content, Match, NoteKind};
use stich_engine::{Action, Seat};
use stich_story::Happening;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/transcripts");

fn sample(name: &str) -> String {
    std::fs::read_to_string(format!("{SAMPLES}/{name}.txt")).unwrap()
}

fn load_all(file: impl Into<Vec<u8>>) -> Vec<Match> {
    let all = Content::all_in(file.into().into()).unwrap();
    all.into_iter().map(|it| Match::load("file", it).unwrap()).collect()
}

fn load(file: impl Into<Vec<u8>>) -> Match {
    Match::load("file", Content::from_bytes(file.into().into()).unwrap()).unwrap()
}

fn actions(loaded: &Match) -> Vec<(Seat, Action)> {
    let acted = loaded.moments.iter().filter_map(|it| match it.happening {
        Happening::Acted { seat, action, .. } => Some((seat, action)),
        _ => None,
    });
    acted.collect()
}

fn names(loaded: &Match) -> [&str; 4] {
    loaded.players().0.each_ref().map(|it| it.name.as_deref().unwrap_or("-"))
}

/// Each finding on a line, as it is printed.
fn findings(loaded: &Match) -> String {
    loaded.report.findings.iter().map(|it| format!("{it}\n")).collect()
}

fn notes(loaded: &Match) -> Vec<(u32, NoteKind)> {
    loaded.report.notes.iter().map(|it| (it.at.line.unwrap(), it.kind)).collect()
}

/// The sample with its first `from` replaced.
fn changed(name: &str, from: &str, to: &str) -> String {
    assert!(sample(name).contains(from), "{from}");
    sample(name).replacen(from, to, 1)
}
