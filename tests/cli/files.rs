//! What the commands do with the files that they are given, and leave behind.

use std::{fs, os::unix::fs::PermissionsExt, time::Duration};

use prost::Message;
use stich_eventlog::record;
use stich_proto::v1;

use crate::{support::TestServer, user::User};

const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/bauernheinrich.stich");
const WRITERS: [&str; 5] = ["html --no-review", "convert", "show", "explain --at 7", "review"];

#[test]
fn no_output_replaces_its_source() {
    let user = User::new();
    user.ok(&format!(
        "mkdir all && cp {RECORD:?} all/x.stich && ln all/x.stich hard && ln -s all soft"
    ));
    for writer in WRITERS {
        user.fails(
            &format!("stich-replay {writer} all/x.stich -o all/x.stich --force"),
            "being read",
        );
    }
    for (source, output) in
        [("all/x.stich", "hard"), ("soft/x.stich", "all/x.stich"), ("all", "soft/x.stich")]
    {
        user.fails(&format!("stich-replay html {source} -o {output} --force"), "being read");
    }
    user.ok("mkdir links && ln -s ../all/x.stich links");
    user.fails("stich-replay html links -o all/x.stich --force", "being read");
    user.ok(&format!("cmp {RECORD:?} all/x.stich"));
    user.ok("touch all/x.html && stich-replay html all --no-review -o all/x.html --force");

    let mut server = TestServer::start();
    User::of(&server).finished("bauernheinrich");
    server.stop();
    let data = server.data();
    user.fails(&format!("stich-replay show {data:?} -o {data:?}/server.key --force"), "being read");
}

#[test]
fn a_dash_is_standard_output_and_never_a_file() {
    let user = User::new();
    for writer in WRITERS {
        let command = format!("stich-replay {writer} {RECORD:?}");
        assert_eq!(user.ok(&format!("{command} --output -")), user.ok(&command));
    }
    for command in ["stich backup -", "stich demo --output -", "stich-server export -"] {
        user.fails(command, "a folder cannot go to standard output");
    }
    assert!(!user.home.join("-").exists());
}

#[test]
fn a_pipe_where_a_record_belongs_is_refused_and_the_rest_goes_on() {
    let mut server = TestServer::start();
    let user = User::operator_of(&server);
    let [piped, _] = [(); 2].map(|()| user.finished("bauernheinrich"));
    user.ok(&format!("mkdir saved && mkfifo saved/{piped}.stich"));
    let refused =
        |command: &str| user.fails(&format!("timeout 60 {command}"), "no regular file").out;
    assert_eq!(refused("stich backup saved"), "1 new, 0 updated, 0 unchanged, 1 failed\n");
    user.ok(&format!(
        "stich export {piped} -o saved/{piped}.stich & stich-replay audit saved/{piped}.stich"
    ));
    server.stop();
    let data = server.data();
    assert!(refused(&format!("stich-server export saved --data {data:?}")).contains("1 unchanged"));
    let import = format!("stich-server import saved --data new --key-file {data:?}/server.key");
    assert!(refused(&import).starts_with("1 imported"));
}

#[test]
fn the_copy_of_a_store_is_private_and_goes_however_its_reader_ends() {
    let mut server = TestServer::start();
    let user = User::of(&server);
    user.finished("bauernheinrich");
    server.stop();
    user.ok("mkfifo silent");
    let copies = || {
        let all = fs::read_dir(&user.home).unwrap().map(Result::unwrap);
        all.filter(|it| it.file_name().to_string_lossy().starts_with("stich-copy-"))
            .collect::<Vec<_>>()
    };
    let until = |is_so: &dyn Fn() -> bool| {
        assert!((0..6000).any(|_| is_so() || {
            std::thread::sleep(Duration::from_millis(10));
            false
        }));
    };
    // Tests that run in the background inherit that SIGINT is ignored.
    for signal in ["TERM", "KILL"] {
        // With the folder open, it waits for its second source.
        let reader = user.start(&format!("stich-replay audit {:?} silent", server.data()));
        until(&|| copies().first().is_some_and(|it| it.path().join("wal").exists()));
        assert_eq!(copies()[0].metadata().unwrap().permissions().mode() & 0o777, 0o700);
        user.ok(&format!("kill -{signal} {}", reader.child.id()));
        until(&|| copies().is_empty());
    }
}

#[test]
fn a_crafted_record_becomes_json_in_little_memory() {
    let mut record = record::decode(fs::read(RECORD).unwrap().into()).unwrap();
    let hand = v1::Hand { cards: vec![Default::default(); 30_000], ..Default::default() };
    let open_deals = vec![v1::Deal { hands: vec![hand] }];
    let settings = Some(v1::Settings { open_deals, ..Default::default() });
    let cause =
        v1::match_event::Cause::Created(v1::MatchCreated { settings, ..Default::default() });
    let bloated = v1::MatchEvent { cause: Some(cause), ..Default::default() };
    record.events.splice(5.., vec![bloated.encode_to_vec().into(); 500]);
    let user = User::new();
    fs::write(user.home.join("crafted.stich"), record.encode_to_vec()).unwrap();
    let capped = "ulimit -d 120000; MIMALLOC_ARENA_RESERVE=32MiB stich-replay";
    user.fails(&format!("{capped} convert crafted.stich -o crafted.json"), "is invalid");
    assert!(user.run("stich-replay audit crafted.stich").out.contains("past 500000 items"));
    assert!(user.ok("tail -n 7 crafted.json").contains("\"receipt\""));
}
