//! Folders, data folders and `--match`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::SystemTime,
};

use crate::{
    program::{Desk, Run, case, on_cases},
    table::{Sitter::*, Table, bauernheinrich},
};

fn played(seed: u64) -> Table {
    Table::new(seed, bauernheinrich()).seated([Bot; 4]).played_out()
}

#[test]
fn a_bad_file_is_reported_and_the_rest_go_on() {
    let desk = Desk::with("in/a.stich", played(1).file());
    desk.put("in/b.stich", "no record");
    desk.put("in/deeper/c", played(2).file());
    desk.put("in/d.TXT", case("hardenberg-at-threshold.txt"));
    desk.put("in/photo.png", [0x89, 0, 1]);
    desk.put("in/._a.stich", [0]);
    desk.run("audit in").says(2, &[
        "in/b.stich: not a record",
        "in/deeper/c: valid",
        "3 matches: 2 valid, 1 unfinished, 0 invalid. 1 more could not be judged. Passed over: 2 other files.",
    ]);
    desk.put("in/e.stich", &played(3).file()[..500]);
    desk.run("audit in").says(1, &["in/e.stich: invalid", "1 invalid. 1 more could not be judged"]);
    assert_eq!(desk.run("audit in --json").json().len(), 4);
    std::fs::create_dir(desk.path("empty")).unwrap();
    desk.run("audit empty").says(2, &["empty: the folder holds no record or transcript"]);
}

#[test]
fn a_file_that_is_passed_over_is_named_beside_a_single_record() {
    let desk = Desk::with("in/a.stich", played(1).file());
    desk.put("in/evening.docx", b"PK\x03\x04");
    desk.run("audit in")
        .says(0, &["in/a.stich: valid", "1 other file. Not judged: in/evening.docx"]);
    let run = desk.run("audit in --json");
    assert!(run.json().len() == 1 && run.err.contains("in/evening.docx"), "{run:?}");
    desk.run("audit in/evening.docx").says(2, &["plain text", "Unpack a zip", "Word", "mail"]);
}

#[test]
fn each_match_of_a_transcript_has_a_verdict_and_a_number() {
    let desk = Desk::with("a.txt", include_str!("../transcripts/two-bauernheinrich.txt"));
    desk.run("audit a.txt").says(0, &["a.txt#1: valid", "a.txt#2: valid", "2 matches: 2 valid"]);
    assert_eq!(desk.run("audit a.txt --json --match 2").json()[0]["seats"][0]["name"], "Anna");
    assert_eq!(desk.run("list . --json").json().len(), 2);
    desk.run("show a.txt").says(2, &["a.txt holds 2 matches: choose one with --match 1 to"]);
    desk.run("show a.txt --match 2").says(0, &["Anna"]);
    desk.run("show a.txt --match 3").says(2, &["no match \"3\"", "1 to 2"]);
}

#[test]
fn what_cannot_be_read_accuses_nobody() {
    let desk = Desk::with("a.txt", "game hardenberg\nE Kreuz X");
    desk.run("audit a.txt").says(1, &["a.txt: could not be read", "\"X\" is not a rank"]);
    assert_eq!(desk.run("audit a.txt --json").json()[0]["verdict"], "invalid");
    let record = played(1).file();
    for end in ["\n", "\r\n"] {
        desk.put("b.stich", [&record, end.as_bytes()].concat());
        let size = format!("first {} bytes", record.len());
        desk.run("audit b.stich").says(1, &["bytes follow the record's end", &size]);
    }
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads() {
    let desk = Desk::new();
    (0..24).for_each(|seed| desk.put(&format!("{seed}.stich"), played(seed).file()));
    for arguments in ["audit . --stats", "audit . --stats --json", "list ."] {
        let [one, many] = ["1", "5"]
            .map(|threads| Run::of(desk.command(arguments).env("RAYON_NUM_THREADS", threads)));
        assert_eq!((one.code, one.err.as_str()), (0, ""));
        assert_eq!(one, many);
    }
}

#[test]
fn a_match_is_picked_by_any_unique_start_of_its_id() {
    on_cases("audit . --match 34H").says(0, &["hardenberg.stich: valid"]);
    on_cases("explain . --match n6 --at 1").says(0, &["Bauernheinrich"]);
    on_cases("audit . --match zz").says(2, &["no match's id starts with \"zz\""]);
    on_cases("audit . --match=").says(2, &["4 matches start with"]);
    on_cases("explain . --match jnp --at 1").says(2, &["2 files hold that match"]);
    on_cases("convert .").says(2, &["holds 31 matches", "--match"]);
}

#[test]
fn a_listing_says_what_each_match_is() {
    on_cases("list hardenberg-running.stich")
        .says(0, &["jnpbdht6ydqhczs4n4qhrco2ee  2026-12-23T04:26:40Z  Hardenberg  playing  Anna, Björn, Carla, Deniz"]);
    let lines = on_cases("list --json hardenberg-ten-before-eight.txt bauernheinrich.stich").json();
    assert_eq!([&lines[0]["status"], &lines[1]["status"]], ["over", "invalid"]);
}

#[cfg(unix)]
#[test]
fn a_match_can_come_through_a_pipe() {
    let (reader, mut writer) = std::io::pipe().unwrap();
    std::io::Write::write_all(&mut writer, case("bauernheinrich.txt").as_bytes()).unwrap();
    drop(writer);
    Run::of(Desk::new().command("audit /dev/stdin").stdin(reader)).says(0, &["/dev/stdin: valid"]);
}

fn snapshot(folder: &Path) -> BTreeMap<PathBuf, (SystemTime, Vec<u8>)> {
    let mut files = BTreeMap::new();
    for path in std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
        if path.is_dir() {
            files.extend(snapshot(&path));
        }
        let modified = path.metadata().unwrap().modified().unwrap();
        files.insert(path.clone(), (modified, std::fs::read(path).unwrap_or_default()));
    }
    files
}

#[tokio::test(flavor = "multi_thread")]
async fn a_data_folder_is_audited_once_its_server_stops_and_stays_unchanged() {
    use stich_store::{Append, Listing, SledStore, Store};
    let desk = Desk::with("lost.json", played(3).receipt());
    std::fs::create_dir(desk.path("data")).unwrap();
    let store = SledStore::open(&desk.path("data")).unwrap();
    for table in [played(1), played(2)] {
        let record = stich_eventlog::record::decode(table.file().into()).unwrap();
        let (match_id, listing) = (table.state.id(), Some(Listing(table.state.summary())));
        let (events, receipt) = (record.events, record.receipt.unwrap());
        store
            .append(Append {
                match_id,
                after: Default::default(),
                events,
                receipt,
                listing,
                due: None,
            })
            .await
            .unwrap();
    }
    desk.run("audit data").says(2, &["in use by a running server", "stich export"]);
    store.close().await;
    drop(store);

    let (before, id) = (snapshot(&desk.path("data")), played(2).state.id().to_string());
    desk.run("audit data").says(0, &["2 matches: 2 valid"]);
    desk.run("list data").says(0, &[&id]);
    desk.run("audit data --receipt lost.json")
        .says(1, &["RECEIPT_CONTRADICTED", "data folder lacks the match"]);
    desk.run(&format!("convert data --match {} -o out.stich", &id[..6])).says(0, &[]);
    assert_eq!(std::fs::read(desk.path("out.stich")).unwrap(), played(2).file());
    assert!(before == snapshot(&desk.path("data")));
}
