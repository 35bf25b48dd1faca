//! Power loss: what is shown is on the device, not only in the kernel's cache.

use std::{
    fs,
    io::Write,
    os::unix::net::UnixStream,
    path::{Path, PathBuf},
    process::Command,
};

use stich_eventlog::{MatchId, Sequence};
use stich_store::{Append, SledStore, Store};

use crate::{
    api::{Api, Reason, bauernheinrich, create_request, eventually, reason, v1},
    crowd::Crowd,
    support::{SERVER, TestServer},
    tools::{Mount, assert_says, bulky_settings, printed, serve, setting},
    trace::{Call, Effect, check_durable_when_shown, marks_of, parse, strace},
};

/// strace is no child of ours, so its last line says when it has finished.
async fn finished_trace(file: &Path, pid: u32) -> Vec<Call> {
    let is_last = |line: &str| line.starts_with(&format!("{pid} ")) && line.contains("+++ ");
    let read = async || {
        let trace = fs::read_to_string(file).unwrap();
        trace.lines().any(is_last).then(|| parse(&trace)).ok_or("strace still runs")
    };
    eventually(read).await
}

/// The trace of a program that does not make these syncs.
fn without_syncs(calls: &[Call], of: impl Fn(&Path) -> bool) -> Vec<Call> {
    let is_kept = |call: &&Call| !matches!(&call.effect, Effect::Synced(path) if of(path));
    calls.iter().filter(is_kept).cloned().collect()
}

#[tokio::test]
#[ignore = "needs strace: scripts/integration durability"]
async fn every_event_is_synced_before_a_reply_or_a_stream_shows_it() {
    let mut server = TestServer::stopped(&[]);
    let (file, data) = (server.folder().join("trace"), server.data());
    server.try_start_as(strace(&file, &[], SERVER.as_ref())).unwrap();
    let (api, pid) = (Api::new(&server.url()), server.pid());
    let id = api.create(bauernheinrich(), 3).await.match_id;
    let mut stream = api.follow(&id, 0).await.unwrap();
    let mut streamed = 0;
    let player = api.join(&id, "Anna").await;
    loop {
        // No next write begins until the last one has been shown in both ways.
        let view = player.view().await;
        while streamed < view.sequence {
            streamed += stream.message().await.unwrap().unwrap().events.len() as u32;
        }
        // Once this player is out, the bots would write without waiting for anyone.
        if view.legal_moves.is_empty() || view.hands[0].card_count == 1 {
            break;
        }
        player.make_a_move().await;
    }
    let log = api.audited(&id).await;
    server.stop();

    let calls = finished_trace(&file, pid).await;
    let careless = without_syncs(&calls, |path| path.ends_with("wal"));
    assert!(log.len() > 20);
    for event in &log {
        let check = |calls| check_durable_when_shown(calls, &data, marks_of(event));
        assert_eq!(check(&calls), Ok(()), "event {}", event.sequence());
        assert_says(&check(&careless).unwrap_err(), "wal");
    }
}

/// Events that no match has are the sure way to pages that sled keeps in files of their own. So
/// this test runs itself under strace, as a program that appends them and tells a socket. Each is
/// large enough to be followed by a checkpoint.
#[tokio::test]
#[ignore = "needs strace: scripts/integration durability"]
async fn a_checkpoint_and_its_blobs_are_synced_before_the_log_is_written_over() {
    const DATA: &str = "STICH_TEST_TRACED_DATA";
    let events = (1..=4).map(|byte| (vec![byte; 150_000], format!("append {byte} has returned")));
    if let Some(data) = std::env::var_os(DATA).map(PathBuf::from) {
        let (store, (mut socket, _peer)) =
            (SledStore::open(&data).unwrap(), UnixStream::pair().unwrap());
        for ((event, word), after) in events.zip(0..) {
            let append = Append {
                match_id: MatchId::from_bits([0; 16]),
                after: Sequence(after),
                events: vec![event.into()],
                receipt: v1::Receipt::default(),
                listing: None,
                due: None,
            };
            store.append(append).await.unwrap();
            socket.write_all(word.as_bytes()).unwrap();
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let (file, data) = (folder.path().join("trace"), folder.path().join("data"));
    let mut traced = strace(&file, &[], &std::env::current_exe().unwrap());
    traced.args(["--ignored", "a_checkpoint_and_its_blobs_are_synced"]).env(DATA, &data);
    let child = traced.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let pid = child.id();
    printed(child.wait_with_output().unwrap(), 0);

    let (calls, blobs) = (finished_trace(&file, pid).await, data.join("sled/blobs"));
    let files_forgotten = without_syncs(&calls, |path| path.parent() == Some(&blobs));
    let folder_forgotten = without_syncs(&calls, |path| path == blobs);
    let db_forgotten = without_syncs(&calls, |path| path.ends_with("sled/db"));
    for (index, (event, word)) in events.enumerate() {
        let check = |calls| check_durable_when_shown(calls, &data, (&event[..64], word.as_bytes()));
        assert_eq!(check(&calls), Ok(()));
        // No checkpoint with a blob comes before the first.
        if index == 0 {
            continue;
        }
        assert_says(&check(&db_forgotten).unwrap_err(), "sled/db");
        assert_says(&check(&files_forgotten).unwrap_err(), "sled/blobs/");
        assert_says(&check(&folder_forgotten).unwrap_err(), "sled/blobs\"");
    }
}

#[tokio::test]
#[ignore = "needs strace: scripts/integration durability"]
async fn after_a_failed_sync_nothing_more_is_acknowledged_or_listed() {
    fail_a_sync("wal", 5).await;
    // The writer's first is for the server's key.
    let trace = fail_a_sync("sled/db", 2).await;
    // The next start must not find in the kernel's cache what the device has not taken.
    assert_says(trace.split_once("(INJECTED)").unwrap().1, "POSIX_FADV_DONTNEED");
}

/// Only one sync fails. The kernel may have dropped those pages, whatever a second one says.
/// Returns the trace of the calls on that file.
async fn fail_a_sync(file: &str, number: u32) -> String {
    let mut server = TestServer::stopped(&[]);
    let (file, fault) = (server.data().join(file), format!("fdatasync:error=EIO:when={number}"));
    let options = ["-P", file.to_str().unwrap(), "-e", &format!("inject={fault}")];
    let traced = strace(&server.folder().join("trace"), &options, SERVER.as_ref());
    server.try_start_as(traced).unwrap();
    let api = Api::new(&server.url());
    let mut answers = Vec::new();
    for _ in 0..8 {
        answers.push(api.create_match(create_request(bulky_settings(), 0)).await);
    }
    let created: Vec<_> = answers.iter().map_while(|it| it.as_ref().ok()).cloned().collect();
    assert!((1..5).contains(&created.len()));
    for answer in answers.drain(created.len()..) {
        assert_eq!(reason(answer), Reason::StoreUnavailable);
    }
    let listing = api.with(&server.operator_token()).list_matches(Default::default()).await;
    assert_eq!(reason(listing), Reason::StoreUnavailable);
    api.until_health_is(false).await;

    let api = serve(&mut server);
    for created in created {
        assert_eq!(api.view(&created.match_id).await.hash, created.view.unwrap().hash);
    }
    fs::read_to_string(server.folder().join("trace")).unwrap()
}

/// A copy of a loop device's file holds what the device has been given, and none of the cache of
/// the file system on it.
#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs root, loop devices and mkfs.ext4: see docs/durability.md"]
async fn all_that_was_shown_survives_cuts_to_a_loop_device() {
    let cuts = setting("STICH_TEST_POWER_CUTS", 3);
    let (mut server, mut crowd) = (TestServer::stopped(&[]), Crowd::new(8));
    let (image, data) = (|cut| format!("{}/image-{cut}", server.folder().display()), server.data());
    let images: Vec<_> = (0..=cuts).map(image).collect();
    printed(Command::new("mkfs.ext4").args(["-q", &images[0], "64M"]).output().unwrap(), 0);
    // Without a timed commit, the image stands still while it is copied.
    let mount = |image: &str| Mount::new(&["-o", "loop,commit=600,noinit_itable", image], &data);
    for pair in images.windows(2) {
        let _disk = mount(&pair[0]);
        server.restart_elsewhere();
        crowd.send_to(&server.url());
        crowd.see_more(fastrand::usize(1..400)).await;
        crowd.hold();
        server.kill();
        fs::copy(&pair[0], &pair[1]).unwrap();
        fs::remove_file(&pair[0]).unwrap();
    }
    let _disk = mount(images.last().unwrap());
    server.restart_elsewhere();
    crowd.send_to(&server.url());
    let (matches, events) = crowd.finish().await;
    println!("{cuts} power cuts: all {events} events that {matches} matches had shown are there");
}
