//! Files that are damaged, huge or hostile.

use std::process::Stdio;

use stich_audit::{Content, Match, TRANSCRIPT_LIMIT, Verdict};
use stich_engine::Seat;
use stich_eventlog::{
    AbortCause, SeatAction,
    record::{EVENT_LIMIT, EVENT_SIZE_LIMIT, SIZE_LIMIT},
};

use crate::{
    program::{Desk, audit, case, cases, first_finding, try_audit},
    table::{Sitter::*, Table, bauernheinrich, one_game, server_key, signed_file},
};

fn is_refused(file: &[u8]) -> bool {
    try_audit(file).ok().is_none_or(|report| report.verdict() == Verdict::Invalid)
}

fn small_record() -> Vec<u8> {
    let file = std::fs::read(cases().join("bauernheinrich-left-during-cuts.stich")).unwrap();
    assert!(!is_refused(&file));
    file
}

#[test]
fn every_truncation_is_refused() {
    let file = small_record();
    (0..file.len()).for_each(|length| assert!(is_refused(&file[..length]), "{length} bytes"));
}

#[test]
fn every_flipped_bit_is_refused() {
    let mut file = small_record();
    for bit in 0..file.len() * 8 {
        file[bit / 8] ^= 1 << (bit % 8);
        assert!(is_refused(&file), "bit {bit}");
        file[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn a_changed_file_is_held_against_nobody() {
    let mut file = small_record();
    let name = file.windows(5).position(|it| it == b"Carla").unwrap();
    file[name] = b'K';
    Desk::with("a.stich", file)
        .run("audit a.stich")
        .says(1, &["event 5", "CHAIN_BROKEN", "proves nothing against anyone"]);
}

#[test]
fn the_moments_before_a_bad_event_are_kept() {
    let mut log = Table::new(1, bauernheinrich()).seated([Bot; 4]).played_out().encoded();
    *log[19].last_mut().unwrap() = 0x7f;
    let content = Content::from_bytes(signed_file(&log, &server_key()).into()).unwrap();
    let loaded = Match::load("a", content).unwrap();
    assert_eq!((loaded.moments.len(), loaded.report.findings[0].at.number), (19, 20));
    assert!(loaded.at(19).unwrap().game.hands().is_some());
    assert!(loaded.at(20).unwrap_err().to_string().contains("can be followed up to event 19"));
}

#[test]
fn what_is_no_match_cannot_be_judged() {
    let desk = Desk::with("empty.txt", "");
    desk.put("photo.stich", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    desk.put("skat.txt", "Friday\ngame skat\n");
    desk.put("later.stich", b"\n\x0fstich.v2 record");
    desk.run("audit absent.stich").says(2, &["absent.stich: No such file"]);
    desk.run("audit empty.txt").says(2, &["the file is empty"]);
    desk.run("audit photo.stich").says(2, &["photo.stich: not a record or a transcript"]);
    desk.run("audit skat.txt").says(2, &["line 2: \"skat\" is not a game"]);
    desk.run("audit later.stich").says(2, &["newer format"]);
}

#[test]
fn past_a_limit_comes_a_refusal() {
    let desk = Desk::new();
    std::fs::File::create(desk.path("huge.stich")).unwrap().set_len(SIZE_LIMIT as u64 + 1).unwrap();
    desk.run("audit huge.stich").says(2, &["too large", "32 MiB"]);
    desk.put("many.stich", [small_record(), b"\x12\0".repeat(EVENT_LIMIT)].concat());
    desk.run("audit many.stich").says(2, &["too large", "250000 events"]);
    desk.put("long.txt", format!("game hardenberg\n{}", " ".repeat(TRANSCRIPT_LIMIT)));
    desk.run("audit long.txt").says(2, &["too large for a transcript", "8 MiB"]);
    let log =
        [Table::new(1, one_game()).encoded(), vec![b"\x42\0".repeat(EVENT_SIZE_LIMIT)]].concat();
    assert_eq!(first_finding(&audit(signed_file(&log, &server_key()))), Some((2, "MALFORMED")));
}

#[cfg(unix)]
#[test]
fn an_endless_file_is_refused() {
    Desk::new().run("audit /dev/zero").says(2, &["too large"]);
}

/// The sums in the manual's table rest on these sizes.
#[test]
fn no_event_is_larger_than_the_manual_reckons() {
    let open_deals = vec![one_game().rules.shuffled_deal(&[1; 32], Seat::North); 20];
    let mut table = Table::new(1, stich_eventlog::Settings { open_deals, ..one_game() });
    for _ in 0..10_000 {
        table.join(Seat::North, &"🂡".repeat(64), Keyless);
        table.act(Seat::North, SeatAction::Leave);
    }
    table.join(Seat::North, &"🂡".repeat(64), Keyed);
    table.act(Seat::North, SeatAction::Leave);
    let table = table.seated([Keyed; 4]).played_out();
    for event in &table.events {
        use stich_proto::v1::{match_event::Cause, outcome::Kind};
        let ends_round =
            event.message.outcomes.iter().any(|it| matches!(it.kind, Some(Kind::RoundEnded(_))));
        let most = match event.message.cause {
            Some(Cause::Created(_)) => 9000,
            Some(Cause::Joined(_)) => 500,
            _ if ends_round => 800,
            _ => 200,
        };
        assert!(event.bytes.len() + 3 <= most, "{} bytes: {:?}", event.bytes.len(), event.message);
    }
    assert_eq!(audit(table.file()).verdict(), Verdict::Valid);
}

#[test]
fn names_notes_and_file_names_send_no_escape_codes() {
    const HOSTILE: &str = "\x1b[2J\x07\u{9b}1m\u{202e}";
    let mut table = Table::new(1, one_game());
    table.join(Seat::North, "Anna\u{202e}", Keyed);
    table.abort(AbortCause::Operator, HOSTILE);
    let desk = Desk::with(&format!("in/{HOSTILE}.stich"), table.file());
    let named = case("hardenberg-max-games.txt").replace("Anna", &format!("Anna{HOSTILE}"));
    desk.put("in/name.txt", &named);
    desk.put("in/word.txt", format!("{named}N {HOSTILE}"));
    desk.put(&format!("in/{HOSTILE}.txt"), format!("game {HOSTILE}"));
    let record = format!("in/{HOSTILE}.stich");
    let mut commands = ["audit in --stats", "audit in --stats --json", "list in", "list in --json"]
        .map(String::from)
        .to_vec();
    for (file, at) in [(record.as_str(), 2), (&record, 3), ("in/name.txt", 6), ("in/word.txt", 6)] {
        commands.extend(["audit", "convert", "convert --json"].map(|it| format!("{it} {file}")));
        commands.push(format!("explain {file} --at {at}"));
    }
    for command in commands {
        let run = desk.run(&command);
        let all = run.out + &run.err;
        assert!(all.contains("\\u"), "{command:?} shows nothing of it: {all}");
        assert!(!all.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{command:?}: {all:?}");
    }
}

#[test]
fn a_closed_pipe_changes_no_verdict() {
    let desk = Desk::with("bad.txt", case("hardenberg-ten-before-eight.txt"));
    for (command, code) in
        [("audit bad.txt", 1), ("list bad.txt", 0), ("explain bad.txt --at 2", 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(command).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(code), &b""[..]), "{command}");
    }
}
