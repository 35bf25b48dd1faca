//! A store that cannot grow.

use std::fs;

use stich_proto::reason_of;

use crate::{
    api::{
        Api, MatchStatus, Reason, bauernheinrich, create_request, eventually, hardenberg, reason,
        v1,
    },
    crowd::Crowd,
    http1,
    support::TestServer,
    tools::{Mount, assert_says, serve, server_after, setting},
};

/// Fills the store under load, and checks how the server says so and stops.
async fn fill_up(server: &mut TestServer) -> Crowd {
    let (api, crowd) = (Api::new(&server.url()), Crowd::new(4));
    assert!(api.is_healthy().await);
    crowd.send_to(&server.url());
    eventually(async || crowd.has_met_a_failed_store().then_some(()).ok_or("not full")).await;
    api.until_health_is(false).await;
    assert_eq!(http1::send(server.address(), "GET /healthz", &[], &[]).status, 503);
    let refused = api.create_match(create_request(bauernheinrich(), 0)).await;
    assert_eq!(reason(refused), Reason::StoreUnavailable);
    crowd.hold();
    assert_eq!(server.stop().code(), Some(0));
    crowd
}

async fn play_on(server: &mut TestServer, crowd: Crowd) {
    server.restart_elsewhere();
    assert!(Api::new(&server.url()).is_healthy().await);
    crowd.send_to(&server.url());
    let (_, events) = crowd.finish().await;
    assert!(events > 0);
    assert!(!server.log().contains("panicked"));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_limit_on_the_size_of_files_fails_calls_and_health_and_loses_nothing() {
    let mut server = TestServer::stopped(&[]);
    let blocks = fastrand::u32(200..400);
    let limited = || server_after(&format!("trap '' XFSZ; ulimit -f {blocks}"));
    server.try_start_as(limited()).unwrap();
    let crowd = fill_up(&mut server).await;
    assert_says(&server.log(), "File too large");

    let refusal = server.try_start_as(limited()).unwrap_err();
    assert_says(&refusal, "File too large");
    assert!(!refusal.contains("damaged"), "{refusal}");
    play_on(&mut server, crowd).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "mounts a tmpfs: scripts/integration durability"]
async fn a_full_disk_fails_calls_and_health_and_loses_nothing() {
    let mut server = TestServer::stopped(&["--min-free-disk", "0"]);
    let _disk = Mount::new(&["-t", "tmpfs", "-o", "size=16m", "tmpfs"], &server.data());
    let ballast = server.data().join("ballast");
    let free = fastrand::usize(100..1200) << 10;
    fs::write(&ballast, vec![1; (16 << 20) - free]).unwrap();
    server.restart();
    let crowd = fill_up(&mut server).await;
    assert_says(&server.log(), "No space left on device");

    // A start needs room too. With a page more each time, it runs out at each of its steps.
    let file = fs::File::options().write(true).open(&ballast).unwrap();
    while let Err(refusal) = server.try_start() {
        assert_says(&refusal, "No space left on device");
        assert!(!refusal.contains("damaged"), "{refusal}");
        file.set_len(file.metadata().unwrap().len() - 4096).unwrap();
    }
    file.set_len(0).unwrap();
    play_on(&mut server, crowd).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "mounts a tmpfs: scripts/integration durability"]
async fn a_full_disk_is_never_taken_for_damage() {
    for _ in 0..setting("STICH_TEST_FULL_DISKS", 2) {
        let mut server = TestServer::stopped(&["--min-free-disk", "0"]);
        let size = format!("size={}k", fastrand::u32(1500..2500));
        let _disk = Mount::new(&["-t", "tmpfs", "-o", &size, "tmpfs"], &server.data());
        let (api, mut ids) = (serve(&mut server), Vec::new());
        let mut looks_when_full = 0;
        while looks_when_full < 3 {
            match api.create_match(create_request(hardenberg(2), 4)).await {
                Ok(created) => ids.push(created.match_id),
                Err(_) => looks_when_full += 1,
            }
            let recent = if looks_when_full > 0 { ids.len() } else { 3 };
            for id in ids.iter().rev().take(recent) {
                let refusal = api.export(id).await.err().and_then(|it| reason_of(&it));
                assert!(matches!(refusal, None | Some(Reason::StoreUnavailable)), "{refusal:?}");
            }
        }
        assert!(!server.log().contains("damaged"), "{}", server.log());
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "mounts a tmpfs: scripts/integration durability"]
async fn whoever_fills_the_disk_is_stopped_first_and_running_matches_never() {
    let mut server = TestServer::stopped(&["--min-free-disk", "4000000"]);
    let _disk = Mount::new(&["-t", "tmpfs", "-o", "size=9m", "tmpfs"], &server.data());
    let (api, hog) = (serve(&mut server), Api::at(2, &server.url()));
    let anna = api.join(&api.create(hardenberg(1), 3).await.match_id, "Anna").await;
    let tournament = hog.create(hardenberg(100), 4).await.match_id;
    let lobby = || create_request(bauernheinrich(), 0);
    let refusal = eventually(async || hog.create_match(lobby()).await.err().ok_or("room")).await;
    assert_says(refusal.message(), "no new match from this address");
    api.played_by("Ben").await;

    fs::write(server.data().join("ballast"), vec![1; 4_000_000]).unwrap();
    let refusal = eventually(async || api.create_match(lobby()).await.err().ok_or("room")).await;
    assert_says(refusal.message(), "no new match (--min-free-disk)");
    let stopped_at = api.view(&tournament).await.sequence;
    anna.play_out().await;
    assert!(api.is_healthy().await);
    assert_says(&server.log(), "new matches are refused");
    let view = api.view(&tournament).await;
    assert_eq!((view.sequence, view.status()), (stopped_at, MatchStatus::Playing));

    let room = std::process::Command::new("mount")
        .args(["-o", "remount,size=64m"])
        .arg(server.data())
        .status();
    assert!(room.unwrap().success());
    api.until(&tournament, |view: &v1::View| view.sequence > stopped_at).await;
    hog.create_match(lobby()).await.unwrap();
}
