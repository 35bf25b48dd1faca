//! Receipts, pinned keys, and the record of the tournament before.

use ed25519_dalek::SigningKey;
use prost::Message;
use stich_engine::Seat;
use stich_eventlog::{AbortCause, Settings};
use stich_proto::v1::{self, match_event::Cause};

use crate::{
    mutation::forge,
    program::{Desk, case},
    table::{Sitter::*, Table, bauernheinrich, one_game, server_key, signed_file},
};

fn hex(key: &SigningKey) -> String {
    data_encoding::HEXLOWER.encode(key.verifying_key().as_bytes())
}

/// `match.stich`, a `receipt.json` for its event 30, and the table as it was at event 20.
fn disputed() -> (Desk, Table) {
    let mut table = Table::new(1, bauernheinrich()).seated([Keyless; 4]);
    table.play_until(|it| it.last() == 20);
    let earlier = table.clone();
    table.play_until(|it| it.last() == 30);
    let desk = Desk::with("receipt.json", table.receipt());
    desk.put("match.stich", table.played_out().file());
    (desk, earlier)
}

/// `trusted`, and the first finding's sequence and reason.
fn outcome(desk: &Desk, arguments: &str) -> String {
    let run = desk.run(&format!("audit --json {arguments}"));
    let report = &run.json()[0];
    let finding = &report["findings"][0];
    assert_eq!(run.code, i32::from(!finding.is_null()));
    format!(
        "{} {} {}",
        report["trusted"],
        finding["sequence"],
        finding["reason"].as_str().unwrap_or("sound")
    )
}

#[test]
fn the_signer_is_confirmed_only_by_a_key_or_a_receipt() {
    let (desk, _) = disputed();
    let (key, other) = (hex(&server_key()), hex(&SigningKey::from_bytes(&[8; 32])));
    desk.run("audit match.stich").says(0, &["valid, signer unconfirmed", &key]);
    assert_eq!(outcome(&desk, "match.stich"), "false null sound");
    assert_eq!(outcome(&desk, "match.stich --receipt receipt.json"), "true null sound");
    assert_eq!(
        outcome(&desk, &format!("match.stich --trust {}", key.to_uppercase())),
        "true null sound"
    );
    assert_eq!(
        outcome(&desk, &format!("match.stich --trust {other} --trust {key}")),
        "true null sound"
    );
    assert_eq!(
        outcome(&desk, &format!("match.stich --receipt receipt.json --trust {other}")),
        "false 1 KEY_UNTRUSTED"
    );
    assert!(!desk.run(&format!("audit match.stich --trust {key}")).out.contains("nconfirmed"));
    desk.run("audit match.stich --trust abc").says(2, &["64 hex digits"]);
}

#[test]
fn a_receipt_proves_a_shortened_or_rewritten_history() {
    let (desk, mut earlier) = disputed();
    desk.put("short.stich", earlier.file());
    let moves = |table: &Table| table.state.game().legal_moves(table.turn());
    while earlier.last() < 30 {
        earlier.make(moves(&earlier).nth(0).unwrap());
    }
    desk.put("other.stich", earlier.played_out().file());
    for (file, words) in [("short.stich", "ends at event 20"), ("other.stich", "rewritten")] {
        assert_eq!(outcome(&desk, file), "false null sound");
        assert_eq!(
            outcome(&desk, &format!("{file} --receipt receipt.json")),
            "true 30 RECEIPT_CONTRADICTED"
        );
        desk.run(&format!("audit {file} --receipt receipt.json")).says(1, &[words]);
    }
    desk.run("audit match.stich --receipt short.stich")
        .says(0, &["receipt for event 20, which the record fits"]);
    desk.run("audit match.stich --receipt other.stich").says(1, &["RECEIPT_CONTRADICTED"]);
}

#[test]
fn a_record_under_another_key_does_not_fit_the_receipt() {
    let (desk, table) = disputed();
    let key = SigningKey::from_bytes(&[8; 32]);
    let mut first = table.events[0].message.clone();
    let Some(Cause::Created(created)) = &mut first.cause else { panic!() };
    created.server_key = key.verifying_key().to_bytes().to_vec();
    desk.put("fake.stich", signed_file(&[first.encode_to_vec()], &key));
    assert_eq!(outcome(&desk, "fake.stich"), "false null sound");
    assert_eq!(outcome(&desk, "fake.stich --receipt receipt.json"), "false 30 RECEIPT_INVALID");
    desk.put("unsigned.stich", signed_file(&table.encoded(), &key));
    assert_eq!(
        outcome(&desk, &format!("unsigned.stich --trust {}", hex(&server_key()))),
        "false 20 RECEIPT_INVALID"
    );
}

#[test]
fn a_changed_receipt_accuses_nobody() {
    let (desk, table) = disputed();
    desk.put("changed.json", table.receipt().replace("\"sequence\":20", "\"sequence\":21"));
    assert_eq!(outcome(&desk, "match.stich --receipt changed.json"), "false 21 RECEIPT_INVALID");
}

#[test]
fn a_receipt_that_was_held_against_nothing_is_no_success() {
    let (desk, _) = disputed();
    desk.put("in/a.stich", Table::new(2, one_game()).file());
    desk.put("in/b.txt", case("bauernheinrich.txt"));
    assert_eq!(outcome(&desk, "in/a.stich --receipt receipt.json"), "false 1 RECEIPT_INVALID");
    desk.run("audit in --receipt receipt.json")
        .says(1, &["has no record or stub", "MATCH_MISSING"]);
    desk.run("audit in/b.txt --receipt receipt.json").says(2, &["of which no record was audited"]);
    desk.run("audit in match.stich --receipt receipt.json").says(0, &["3 matches"]);
    desk.run(&format!("audit in/b.txt --trust {}", hex(&server_key()))).says(1, &["KEY_UNTRUSTED"]);
}

#[test]
fn a_receipt_is_read_however_it_was_saved() {
    let (desk, table) = disputed();
    let receipt = table.receipt();
    let utf16: Vec<u8> =
        format!("\u{feff}{receipt}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let wrapped =
        format!(r#"{{"token": "t", "receipt": {}}}"#, receipt.replace("matchId", "match_id"));
    for file in [utf16, wrapped.into_bytes()] {
        desk.put("saved.json", file);
        assert_eq!(outcome(&desk, "match.stich --receipt saved.json"), "true null sound");
    }
    for file in ["", "{}", "[1]", r#"{"matchId": 5}"#] {
        desk.put("bad.json", file);
        desk.run("audit match.stich --receipt bad.json").says(2, &["bad.json: not a receipt"]);
    }
    desk.put("seats/joined.json", r#"{"receipt": {}}"#);
    desk.put("seats/played.json", receipt);
    desk.run("audit match.stich --receipt seats/joined.json").says(2, &["holds none yet"]);
    desk.run("audit match.stich --receipt seats").says(0, &["joined.json: passed over"]);
}

#[test]
fn a_rematchs_title_is_checked_against_the_tournament_before() {
    let first = Table::new(1, one_game()).seated([Bot; 4]).played_out();
    let mut second = Table::following(Some(&first), 2, one_game());
    second.abort(AbortCause::Host, "");
    let third = Table::following(Some(&second), 3, one_game());
    let desk = Desk::with("1.stich", first.file());
    desk.put("2.stich", second.file());
    desk.put("3.stich", third.file());
    let title = format!("Title: {} (Hardenberg) came with it", first.state.title_holders()[0].name);
    desk.run("audit 2.stich").says(0, &[&title, "Unconfirmed: it takes a record of that match"]);
    desk.run("audit 2.stich 1.stich").says(0, &[&title, "Confirmed by the record of that match"]);
    desk.run("audit 2.stich 3.stich").says(0, &[&title, "Confirmed by the record of that match"]);
    desk.run("audit .").says(0, &["2.stich: valid, signer unconfirmed; title confirmed"]);
    assert_eq!(desk.run("audit --json 2.stich").json()[0]["rematch"]["confirmed"], false);
    let mut creation = second.events[0].message.clone();
    let Some(Cause::Created(created)) = &mut creation.cause else { panic!() };
    created.title_holders = vec![v1::TitleHolder { name: "Emil".into(), honorific: 1 }];
    desk.put("forged.stich", forge(&second, 0, creation.encode_to_vec(), 1));
    desk.run("audit forged.stich 1.stich")
        .says(1, &["gives the title to Emil (Mr. Hardenberg)", "OUTCOME_WRONG"]);
}

#[test]
fn the_report_says_for_whom_the_deals_are_proof() {
    let report = |settings, sitters| {
        let table = Table::new(1, settings).seated(sitters).played_out();
        Desk::with("a.stich", table.file()).run("audit a.stich")
    };
    report(bauernheinrich(), [Keyless; 4]).says(0, &["Nobody cut", "proof for nobody"]);
    report(bauernheinrich(), [Bot, Keyed, Bot, Bot]).says(0, &["proved for East (Björn), who cut"]);
    let open_deals = vec![bauernheinrich().rules.shuffled_deal(&[1; 32], Seat::North)];
    let open = report(Settings { open_deals, ..bauernheinrich() }, [Keyed; 4]);
    open.says(0, &["The host chose the cards of round 1"]);
    assert!(!open.out.contains("proved"), "{}", open.out);
}
