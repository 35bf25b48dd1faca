//! `stich-replay convert`.

use serde_json::Value;
use stich_engine::Seat;
use stich_proto::v1;

use crate::{
    program::{Desk, audit, case, cases, on_cases},
    table::{Sitter::*, Table, one_game},
};

#[test]
fn a_record_becomes_the_transcript_of_the_cases() {
    for game in ["hardenberg", "bauernheinrich"] {
        assert_eq!(on_cases(&format!("convert {game}.stich")).out, case(&format!("{game}.txt")));
    }
}

#[test]
fn a_converted_transcript_says_the_same() {
    let expected: Value = serde_json::from_str(&case("expected.json")).unwrap();
    let sound = expected.as_object().unwrap().iter().filter(|(_, it)| it["verdict"] != "invalid");
    for (name, _) in sound.filter(|(name, _)| name.ends_with(".txt")) {
        let [before, after] = [case(name), on_cases(&format!("convert {name}")).out].map(audit);
        let gist = |it: &stich_audit::Report| {
            (it.verdict(), it.rules, it.followed, it.round, it.standings)
        };
        assert_eq!(gist(&before), gist(&after), "{name}");
    }
}

#[test]
fn odd_names_survive_a_transcript() {
    let names = ["Team #1", " \"Q\": ", "-", "a // b"];
    let mut table = Table::new(1, one_game());
    Seat::ALL.into_iter().zip(names).for_each(|(seat, name)| table.join(seat, name, Keyless));
    let report = audit(Desk::with("a.stich", table.file()).run("convert a.stich").out);
    assert_eq!(report.players.0.map(|it| it.name.unwrap()), names);
}

#[test]
fn a_name_that_is_all_escapes_still_fits_a_transcript() {
    let mut table = Table::new(1, one_game());
    table.join(Seat::North, &"\u{202e}".repeat(64), Keyless);
    let report = audit(Desk::with("a.stich", table.file()).run("convert a.stich").out);
    assert_eq!(report.players[Seat::North].name, Some("\\u{202e}".repeat(64)));
}

#[test]
fn a_transcript_says_where_it_stops_short() {
    on_cases("convert hardenberg-running.stich")
        .says(0, &["# The hands of round 2 are still secret."]);
    on_cases("convert hardenberg-aborted.stich").says(0, &["# The match was aborted here."]);
    on_cases("convert hardenberg-ten-before-eight.txt")
        .says(1, &["# The source of this transcript is invalid: line 9"]);
}

#[test]
fn json_holds_each_event_in_protobufs_form() {
    let json = |name| {
        serde_json::from_str::<Value>(&on_cases(&format!("convert --to json {name}")).out).unwrap()
    };
    let (record, transcript) = (json("bauernheinrich.stich"), json("bauernheinrich.txt"));
    let file = std::fs::read(cases().join("bauernheinrich.stich")).unwrap();
    let stored = stich_eventlog::record::decode(file.into()).unwrap().events;
    assert_eq!(record["events"].as_array().unwrap().len(), stored.len());
    for (json, bytes) in record["events"].as_array().unwrap().iter().zip(stored) {
        let event: v1::MatchEvent = stich_proto::from_json(&json.to_string()).unwrap();
        assert_eq!(event, prost::Message::decode(bytes).unwrap());
    }
    assert_eq!(record["receipt"]["sequence"], 95);
    assert_eq!(record["deals"], transcript["deals"]);
    assert_eq!(record["events"][7]["acted"]["action"], transcript["events"][2]["acted"]["action"]);
    assert_eq!(transcript["events"][2]["acted"]["seat"], "SEAT_SOUTH");
}

#[test]
fn no_file_is_replaced_by_surprise() {
    let desk = Desk::with("a.txt", case("bauernheinrich.txt"));
    desk.put("a.json", "kept");
    desk.run("convert a.txt --output a.json").says(2, &["a.json exists already; --force"]);
    assert_eq!(std::fs::read(desk.path("a.json")).unwrap(), b"kept");
    desk.run("convert a.txt --output a.json --force").says(0, &[]);
    assert!(
        std::fs::read_to_string(desk.path("a.json"))
            .unwrap()
            .starts_with("{\n  \"format\": \"stich.v1 json\"")
    );
    desk.run("convert a.txt --output a.stich").says(2, &["only a server can sign a record"]);
}
