//! `kill -9`, under load and during a start.

use std::{fs, process::Stdio, time::Duration};

use crate::{
    api::bauernheinrich,
    crowd::Crowd,
    support::{SERVER, TestServer, command},
    tools::{all_records, serve, setting},
};

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn all_that_was_shown_survives_kills_under_load_and_every_match_plays_on() {
    let kills = setting("STICH_TEST_KILLS", 4);
    let (mut server, mut crowd) = (TestServer::start(), Crowd::new(8));
    for kill in 0..kills {
        crowd.send_to(&server.url());
        crowd.see_more(fastrand::usize(1..200)).await;
        crowd.hold();
        server.kill();
        if kill % 2 == 0 {
            kill_during_the_start(&server).await;
        }
        server.restart_elsewhere();
    }
    crowd.send_to(&server.url());
    let (matches, events) = crowd.finish().await;
    assert!(!server.log().contains("panicked"));
    println!("{kills} kills: all {events} events that {matches} matches had shown are there");
}

async fn kill_during_the_start(server: &TestServer) {
    let mut starting = command(SERVER);
    starting.args(["--listen", "127.0.0.1:0", "--data"]).arg(server.data());
    let mut child = starting.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    tokio::time::sleep(Duration::from_millis(fastrand::u64(..150))).await;
    child.kill().unwrap();
    child.wait().unwrap();
}

/// sled would take this file for its latest snapshot, and refuse the store at every start.
#[tokio::test]
async fn a_snapshot_that_a_start_left_half_written_is_passed_over() {
    let mut server = TestServer::stopped(&[]);
    let api = serve(&mut server);
    api.create(bauernheinrich(), 0).await;
    let before = all_records(&server, &api).await;
    server.kill();
    fs::write(server.data().join("sled/snap.00000000000FFFFF.generating"), "half").unwrap();

    assert!(server.run(&["export", "saved"]).status.success());
    let api = serve(&mut server);
    assert_eq!(all_records(&server, &api).await, before);
}
