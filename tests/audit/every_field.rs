//! An operator who holds the key changes every field of every kind of event, and signs again.
//!
//! The fields come from the descriptors, so a new one fails here until the audit checks it or the
//! manual lists it as taken on trust.

use std::{collections::BTreeSet, time::Duration};

use prost::Message;
use prost_reflect::DynamicMessage;
use stich_audit::{Report, Verdict, check_rematches};
use stich_engine::{Action, Move, Seat};
use stich_eventlog::{AbortCause, SeatAction, Settings};
use stich_proto::v1::{self, match_event::Cause, outcome::Kind};

use crate::{
    mutation::{UNKNOWN, all_paths, changes, event_descriptor, forge},
    program::{audit, first_finding, try_audit},
    table::{Sitter::*, Table, bauernheinrich, for_people, one_game, with_clock},
};

/// Fields, each with the words by which the manual takes it on trust.
const ON_TRUST: [(&str, &str); 11] = [
    ("time", "times"),
    ("joined.player.name", "names"),
    ("joined.player.honorific", "honorifics"),
    ("joined.player.bot", "which kind of bot it is"),
    ("joined.request_digest", "request digests"),
    ("created.settings", "the settings"),
    ("created.rules_version", "the rules version"),
    ("created.hostless", "whether a rematch has a host"),
    ("created.salt", "the salt"),
    ("aborted.note", "notes"),
    ("aborted.cause", "an abort by the operator, for idleness or on a restore"),
];

/// Promises, which can be seen to be false only at the event that should keep them.
const FOUND_LATER: [(&str, &[&str]); 6] = [
    ("created.match_id", &["SIGNATURE_INVALID"]),
    ("created.server_key", &["RECEIPT_INVALID"]),
    ("created.commitment", &["SECRET_INVALID"]),
    ("joined.player.seat", &["SEAT_TAKEN"]),
    ("joined.player.public_key", &["SIGNATURE_INVALID"]),
    ("joined.cut_hash", &["CUT_DOES_NOT_FIT", "ACTION_NOT_AVAILABLE", "OUTCOME_WRONG"]),
];

fn is_within(path: &str, field: &str) -> bool {
    path.strip_prefix(field).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Between them they hold every field. The short ones come first, since they are quick to audit.
fn honest_matches(tournament: &Table) -> Vec<Table> {
    let second = Some(Duration::new(1, 5));
    let open_deals = vec![one_game().rules.shuffled_deal(&[1; 32], Seat::North)];
    let settings =
        Settings { open_deals, bot_delay: second, cut_limit: second, ..with_clock(one_game()) };
    let mut rematch =
        Table::following(Some(tournament), 2, settings).seated([Keyed, Keyed, Bot, Keyed]);
    rematch.play_until(|it| it.last() > 12);
    rematch.time_out();
    rematch.act(Seat::North, SeatAction::Game(Action::RequestEnd));
    rematch.act(Seat::East, SeatAction::Leave);
    rematch.abort(AbortCause::Operator, "Closing time");
    let short = Table::new(3, bauernheinrich()).seated([Keyed, Bot, Bot, Bot]).played_out();
    let mut shared = Table::following(Some(tournament), 4, for_people(one_game()));
    shared.join(Seat::East, "Eve", Keyless);
    shared.remove(Seat::East, true);
    shared = shared.seated([Keyed, Keyed, Bot, Bot]);
    shared.vanish(Seat::East, Seat::North);
    shared.act(Seat::East, SeatAction::ComeBack);
    shared.abort(AbortCause::Operator, "");
    vec![rematch, shared, short, tournament.clone()]
}

/// With a challenge that fails, and one that catches.
fn tournament() -> Table {
    let mut table = Table::new(1, one_game()).seated([Keyed, Bot, Bot, Bot]);
    let challenge = Action::Challenge(Seat::East);
    table.play_until(|it| it.state.game().check(Seat::North, challenge).is_ok());
    table.act(Seat::North, SeatAction::Game(challenge));
    table.play_until(|it| it.turn() == Seat::North && it.card_is_due());
    table.make(Move::Pass);
    table.act(Seat::West, SeatAction::Game(Action::Challenge(Seat::North)));
    table
}

fn ends_round(event: &v1::MatchEvent) -> bool {
    event.outcomes.iter().any(|it| matches!(it.kind, Some(Kind::RoundEnded(_))))
}

/// A field is tried once in each of these kinds of event.
fn kind_of(event: &v1::MatchEvent) -> String {
    match event.cause.as_ref().unwrap() {
        Cause::Created(it) => format!("created {} {}", it.previous_match_id.len(), it.hostless),
        Cause::Joined(it) => format!("joined {}", it.cut_hash.len()),
        Cause::Acted(it) => {
            let action = std::mem::discriminant(it.action.as_ref().unwrap().kind.as_ref().unwrap());
            format!("acted {} {action:?}", it.actor)
        }
        Cause::Aborted(_) => "aborted".to_owned(),
        Cause::Removed(_) => "removed".to_owned(),
    }
}

/// Whether the report on a change to `path` in this event is as the manual promises.
fn is_as_promised(path: &str, event: &v1::MatchEvent, report: &Report) -> bool {
    let found = first_finding(report);
    let is_by_bot = matches!(&event.cause, Some(Cause::Acted(it)) if it.actor() == v1::Actor::Bot);
    if found.is_some_and(|(at, _)| at == event.sequence) {
        true
    } else if path.ends_with(UNKNOWN) {
        false
    } else if let Some((_, reasons)) = FOUND_LATER.iter().find(|(field, _)| *field == path) {
        found.is_some_and(|(_, reason)| reasons.contains(&reason))
    } else if path == "created.previous_match_id" {
        stich_replay::audit::Text(report)
            .to_string()
            .contains("Unconfirmed: it takes a record of that match")
    } else if is_by_bot && path == "acted.seat" && found.is_none() {
        // Which of the bots challenges is their choice.
        format!("{event:?}").contains("Challenge(")
    } else if is_by_bot && is_within(path, "acted.action") {
        // Another legal move is the bot's choice, but what follows must then fit it.
        found.is_some()
    } else {
        ON_TRUST.iter().any(|(field, _)| is_within(path, field))
    }
}

#[test]
fn a_change_to_any_field_is_found_or_listed_as_taken_on_trust() {
    let (descriptor, tournament) = (event_descriptor(), tournament());
    let before = audit(tournament.file());
    let (mut tried, mut passed) = (BTreeSet::<(String, String)>::new(), BTreeSet::new());
    for table in honest_matches(&tournament) {
        assert_eq!(audit(table.file()).verdict(), Verdict::Valid);
        for (index, event) in table.events.iter().map(|it| &it.message).enumerate() {
            // An outcome is checked alike whatever led to it.
            let kind = kind_of(event);
            let key = |path: &str| {
                (if path.starts_with("outcomes.") { "" } else { &kind }.to_owned(), path.to_owned())
            };
            let message =
                DynamicMessage::decode(descriptor.clone(), &*event.encode_to_vec()).unwrap();
            let changed = changes(&message, "", &|path| !tried.contains(&key(path)));
            let rest = table.events[index..].iter().position(|it| ends_round(&it.message));
            for (path, forged) in changed {
                tried.insert(key(&path));
                let file = forge(&table, index, forged.encode_to_vec(), index + rest.unwrap());
                let mut reports = match try_audit(file) {
                    Ok(report) => [report, before.clone()],
                    Err(_) if path == "created.rules_version" => continue,
                    Err(error) => panic!("{path}: {error:#}"),
                };
                check_rematches(&mut reports);
                if !is_as_promised(&path, event, &reports[0]) {
                    let found = reports[0].findings.first();
                    passed
                        .insert(format!("{path} in event {} ({kind}): {found:?}", event.sequence));
                }
            }
        }
    }
    assert!(passed.is_empty(), "{passed:#?}");
    let tried: BTreeSet<_> = tried.into_iter().map(|(_, path)| path).collect();
    let missed: Vec<_> =
        all_paths(&descriptor).into_iter().filter(|it| !tried.contains(it)).collect();
    assert!(missed.is_empty(), "no honest match has these fields: {missed:#?}");
}

#[test]
fn the_manual_lists_all_that_is_taken_on_trust() {
    let manual = include_str!("../../docs/record-format.md");
    let (_, list) = manual.split_once("These are taken on trust").unwrap();
    for (field, words) in ON_TRUST {
        assert!(list.contains(words), "{field}");
    }
}
