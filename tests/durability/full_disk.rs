//! A store that cannot grow.

use std::fs;

use crate::{
    api::{Api, Reason, bauernheinrich, create_request, eventually, reason},
    crowd::Crowd,
    http1,
    support::TestServer,
    tools::{Mount, assert_says, is_healthy, server_after},
};

/// Fills the store under load, and checks how the server says so and stops.
async fn fill_up(server: &mut TestServer) -> Crowd {
    let (api, crowd) = (Api::new(&server.url()), Crowd::new(4));
    assert!(is_healthy(&api).await);
    crowd.send_to(&server.url());
    eventually(async || crowd.has_met_a_failed_store().then_some(()).ok_or("not full")).await;
    eventually(async || if is_healthy(&api).await { Err("healthy") } else { Ok(()) }).await;
    assert_eq!(http1::send(server.address(), "GET /healthz", &[], &[]).status, 503);
    let refused = api.create_match(create_request(bauernheinrich(), 0)).await;
    assert_eq!(reason(refused), Reason::StoreUnavailable);
    crowd.hold();
    assert_eq!(server.stop().code(), Some(0));
    crowd
}

async fn play_on(server: &mut TestServer, crowd: Crowd) {
    server.restart_elsewhere();
    assert!(is_healthy(&Api::new(&server.url())).await);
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
    let mut server = TestServer::stopped(&[]);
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
