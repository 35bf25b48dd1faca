//! A match without its names: as a stub, and as an anonymous page or transcript.

use std::io::Read;

use data_encoding::BASE64;
use flate2::read::ZlibDecoder;
use stich_audit::{Evidence, Verdict, audit_bytes};
use stich_engine::Seat;
use stich_eventlog::{AbortCause, SeatAction, Stub};
use stich_proto::{Hash, sign_receipt, v1};

use crate::{
    program::{Desk, try_audit},
    table::{NAMES, Sitter::*, Table, bauernheinrich, for_people, one_game, server_key},
};

fn receipt(table: &Table, sequence: u32, hash: Hash) -> v1::Receipt {
    sign_receipt(&server_key(), table.state.id().as_str(), sequence, &hash)
}

/// The text, followed by all that a page has packed into its strings.
fn unpacked(text: &str) -> String {
    let mut all = text.as_bytes().to_vec();
    for packed in text.split('"').filter_map(|it| BASE64.decode(it.as_bytes()).ok()) {
        ZlibDecoder::new(&packed[..]).read_to_end(&mut all).ok();
    }
    String::from_utf8_lossy(&all).into_owned()
}

fn stub_of(table: &Table) -> Vec<u8> {
    let (last, state) = (table.events.last().unwrap(), &table.state);
    let stub = Stub::of(state, last, receipt(table, table.last(), state.hash()), &server_key());
    stub.unwrap().file().to_vec()
}

#[test]
fn no_changed_or_shortened_stub_passes_for_one() {
    let stub =
        stub_of(&Table::new(1, bauernheinrich()).seated([Keyed, Bot, Bot, Bot]).played_out());
    assert_eq!(try_audit(stub.clone()).unwrap().verdict(), Verdict::Deleted);
    for at in 0..stub.len() {
        let mut flipped = stub.clone();
        flipped[at] ^= 1 << (at % 8);
        for file in [flipped, stub[..at].to_vec(), [&stub[..], &stub[at..]].concat()] {
            assert!(try_audit(file).ok().is_none_or(|it| it.verdict() == Verdict::Invalid), "{at}");
        }
    }
}

#[test]
fn a_receipt_for_a_deleted_match_is_reported_or_contradicts_its_stub() {
    let table = Table::new(1, bauernheinrich()).seated([Keyed, Bot, Bot, Bot]).played_out();
    let (end, hash) = (table.last(), table.state.hash());
    for (receipt, reason) in [
        (receipt(&table, end, hash), "MATCH_DELETED"),
        (receipt(&table, 7, Hash::default()), "MATCH_DELETED"),
        (receipt(&table, end, Hash::default()), "RECEIPT_CONTRADICTED"),
        (receipt(&table, end + 1, hash), "RECEIPT_CONTRADICTED"),
        (v1::Receipt { sequence: 7, ..receipt(&table, end, hash) }, "RECEIPT_INVALID"),
    ] {
        let evidence = Evidence { receipts: vec![receipt], ..Evidence::default() };
        let report = audit_bytes("", stub_of(&table).into(), &evidence).unwrap();
        assert_eq!(
            (report.verdict(), report.findings[0].reason.name()),
            (Verdict::Invalid, reason)
        );
    }
}

#[test]
fn deleting_hides_no_abort_from_the_statistics() {
    let mut table = Table::new(1, one_game()).seated([Keyed, Keyed, Bot, Bot]);
    let earlier = table.file();
    table.abort(AbortCause::Operator, "");
    let desk = Desk::with("in/a.stub", stub_of(&table));
    for beside in [vec![], earlier, table.file()] {
        if !beside.is_empty() {
            desk.put("in/a.stich", beside);
        }
        let stats = desk.run("audit in --stats --json").json().pop().unwrap()["stats"].take();
        assert_eq!([&stats["deleted"], &stats["aborts"]["in_first_round"]], [1, 1], "{stats}");
    }
}

#[test]
fn a_stub_that_lies_about_the_end_is_contradicted_by_a_record() {
    let mut table = Table::new(1, one_game()).seated([Keyed, Keyed, Bot, Bot]);
    let earlier = table.file();
    table.abort(AbortCause::Operator, "");
    let honest = Stub::read(stub_of(&table).into()).unwrap().fields;
    let honest = v1::MatchStub { format: String::new(), signature: vec![], ..honest };
    let other_history = Some(receipt(&table, table.last(), Hash::default()));
    for (record, stub, code) in [
        (table.file(), honest.clone(), 0),
        (table.file(), v1::MatchStub { ending: 1, ..honest.clone() }, 1),
        (table.file(), v1::MatchStub { abort_cause: 0, ..honest.clone() }, 1),
        (table.file(), v1::MatchStub { round: 2, ..honest.clone() }, 1),
        (table.file(), v1::MatchStub { receipt: other_history, ..honest.clone() }, 1),
        (earlier.clone(), v1::MatchStub { free_seat: true, ..honest.clone() }, 1),
        (earlier.clone(), v1::MatchStub { round: 0, ..honest.clone() }, 1),
        (earlier, honest, 0),
    ] {
        let desk = Desk::with("in/a.stich", record);
        desk.put("in/a.stub", Stub::sign(&stub, &server_key()).unwrap().file());
        desk.run("audit in").says(code, &[["1 deleted", "RECEIPT_CONTRADICTED"][code as usize]]);
    }
}

#[test]
fn an_anonymous_page_or_transcript_has_no_name_and_no_id() {
    let before = Table::new(2, one_game()).seated([Keyed, Keyless, Keyless, Keyless]).played_out();
    let mut table = Table::following(Some(&before), 1, for_people(one_game()));
    table.join(Seat::East, "Mallory", Keyless);
    table.remove(Seat::East, true);
    table = table.seated([Keyed, Keyed, Keyless, Keyless]);
    table.play_until(|it| it.last() > 20);
    table.act(Seat::East, SeatAction::Leave);
    table.abort(AbortCause::Operator, "Mallory has complained");
    let desk = Desk::with("Anna.stich", table.file());
    desk.put("Anna.txt", "game hardenberg\nplayer E Mallory\nMallory 5D # Mallory 8D\nMallory 9D");
    let ids = [&before, &table].map(|it| it.state.id().to_string());
    for (source, name) in [("Anna.stich", NAMES[1]), ("Anna.txt", "Mallory")] {
        for command in ["html --no-review", "convert"] {
            assert!(unpacked(&desk.run(&format!("{command} {source}")).out).contains(name));
            let text = unpacked(&desk.run(&format!("{command} {source} --anonymous")).out);
            let told = text.matches("Player E").count();
            assert!(told > 4 || command == "convert", "the steps are unpacked");
            assert!(text.contains("Player E"), "{command} {source}");
            for secret in NAMES.into_iter().chain(["Mallory", &ids[0], &ids[1]]) {
                assert!(!text.contains(secret), "{command} {source}: {secret}");
            }
        }
    }
    desk.run("convert Anna.stich --anonymous --to json").says(2, &["only a transcript"]);
}
