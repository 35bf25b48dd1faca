//! A clock that is set, a process or a disk that stands still: none costs anybody a turn.

use std::{
    fs,
    process::Command,
    time::{Duration, Instant, SystemTime},
};

use rustix::process::Signal;
use stich_eventlog::Time;
use stich_proto::{Hash, v1::match_event::Cause};
use tokio::time::sleep;

use crate::{
    api::*,
    http1,
    support::{SERVER, TestServer, command},
    tools::{Mount, assert_says, printed, serve},
    trace::strace,
};

const HOUR_MS: u64 = 3_600_000;

/// Sets the wall clock of a server that `start_with_a_clock` has started.
fn set_clock(server: &TestServer, offset: &str) {
    let (next, file) = (server.folder().join("next"), server.folder().join("clock"));
    fs::write(&next, offset).unwrap();
    fs::rename(next, file).unwrap();
}

fn start_with_a_clock(server: &mut TestServer, offset: &str) -> Api {
    set_clock(server, offset);
    let mut program = command(SERVER);
    let library = std::env::var("FAKETIME_LIBRARY").expect("FAKETIME_LIBRARY names libfaketimeMT");
    program
        .env("LD_PRELOAD", library)
        .env("FAKETIME_TIMESTAMP_FILE", server.folder().join("clock"));
    program.env("FAKETIME_NO_CACHE", "1").env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
    server.try_start_as(program).unwrap();
    Api::new(&server.url())
}

fn time(stamp: Option<prost_types::Timestamp>) -> Time {
    Time::from_proto(stamp.unwrap()).unwrap()
}

async fn seated(api: &Api, turn_ms: u64) -> Sitter {
    let settings = v1::Settings { turn_limit: millis(turn_ms), ..hardenberg(0) };
    api.join(&api.create(settings, 3).await.match_id, "Anna").await
}

async fn clock_moves(api: &Api, id: &str) -> usize {
    let is_clocks =
        |cause| matches!(cause, Some(Cause::Acted(it)) if it.actor() == v1::Actor::Clock);
    api.audited(id).await.into_iter().filter(|it| is_clocks(it.message.cause.clone())).count()
}

async fn until_the_clock_has_moved_again(api: &Api, id: &str) {
    let before = clock_moves(api, id).await;
    eventually(async || (clock_moves(api, id).await > before + 1).then_some(()).ok_or("frozen"))
        .await;
}

#[tokio::test]
#[ignore = "needs libfaketime: scripts/integration durability"]
async fn a_step_of_the_wall_clock_neither_shortens_nor_stops_any_wait() {
    for (offset, seconds) in [("+2d", 172_800), ("-1h", -3600)] {
        let (mut server, began) = (TestServer::stopped(&["--keep", "1day"]), Instant::now());
        let api = start_with_a_clock(&mut server, "+0");
        let (slow, quick) = (seated(&api, HOUR_MS).await, seated(&api, 200).await);
        let (lobby, over) = (api.create(bauernheinrich(), 0).await, api.played_by("Ben").await);
        set_clock(&server, offset);
        until_the_clock_has_moved_again(&api, &quick.id).await;
        assert_says(&server.log(), &format!("the clock has stepped by {seconds:+}.0 s"));
        assert_eq!(clock_moves(&api, &slow.id).await, 0);
        assert_eq!(api.view(&lobby.match_id).await.status(), MatchStatus::Waiting);
        assert_eq!(api.view(&over).await.status(), MatchStatus::Over);

        // A deadline is told by the wall, and a new match goes by it.
        let wall = time(api.get_server_info(Default::default()).await.unwrap().time);
        let left = time(slow.view().await.turn_deadline).since(wall);
        assert!(left.abs_diff(Duration::from_millis(HOUR_MS)) < began.elapsed(), "{left:?}");
        let created = time(api.audited(&seated(&api, 200).await.id).await[0].message.time);
        assert!(created >= wall && created.since(wall) < began.elapsed());
        // In the log of an open match, the step has not happened.
        slow.make_a_move().await.unwrap();
        let log = api.audited(&slow.id).await;
        let [first, last] = [&log[0], log.last().unwrap()].map(|it| time(it.message.time));
        assert!(last > first && last.since(first) < began.elapsed());
    }
}

#[tokio::test]
#[ignore = "needs libfaketime: scripts/integration durability"]
async fn a_match_from_before_the_clock_was_set_back_goes_on_after_a_restart() {
    let mut server = TestServer::stopped(&[]);
    let id = seated(&start_with_a_clock(&mut server, "+1h"), 200).await.id;
    until_the_clock_has_moved_again(&serve(&mut server), &id).await;
}

#[tokio::test]
async fn after_a_stop_of_the_process_each_turn_and_cut_has_its_full_time() {
    let limit = Duration::from_secs(6);
    let server = TestServer::start();
    let api = Api::new(&server.url());
    let settings = v1::Settings { cut_limit: limit.try_into().ok(), ..bauernheinrich() };
    let cutting = api.create(settings, 3).await.match_id;
    let cut_hash = Hash::of_cut(&[7; 32]).to_vec();
    let ben = api.join_as(v1::JoinMatchRequest { cut_hash, ..join_request(&cutting, "Ben") });
    let (ben, anna) = (ben.await.unwrap(), seated(&api, limit.as_millis() as u64).await);
    let view = anna.view().await;

    server.signal(Signal::STOP);
    sleep(limit).await;
    let resumed = Time::from(SystemTime::now());
    server.signal(Signal::CONT);
    sleep(Duration::from_millis(500)).await;
    assert!(time(anna.view().await.turn_deadline) >= resumed + limit);
    anna.api.act(anna.request(view.sequence, any_move(&view).unwrap())).await.unwrap();
    ben.act_now(&format!("cut {}", "07".repeat(32))).await.unwrap();
    assert_says(&server.log(), "the server stood still");
}

/// The next write stalls for longer than a turn, or until `thaw`.
async fn a_move_meets_a_stall(server: &TestServer, anna: &Sitter, thaw: impl AsyncFnOnce()) {
    let view = anna.view().await;
    let (moved, ()) =
        tokio::join!(anna.api.act(anna.request(view.sequence, any_move(&view).unwrap())), async {
            anna.api.until_health_is(false).await;
            assert_eq!(http1::send(server.address(), "GET /healthz", &[], &[]).status, 503);
            thaw().await;
        });
    moved.unwrap();
    anna.api.until_health_is(true).await;
    sleep(Duration::from_millis(500)).await;
    assert_eq!(clock_moves(&anna.api, &anna.id).await, 0);
    assert_says(&server.log(), "the store takes no writes");
    assert_says(&server.log(), "the disk stalled for");
}

#[tokio::test]
#[ignore = "needs strace: scripts/integration durability"]
async fn a_stalled_sync_fails_health_and_costs_nobody_a_turn() {
    let mut server = TestServer::stopped(&[]);
    let wal = server.data().join("wal");
    // The first two are for the create and the join.
    let options = ["-P", wal.to_str().unwrap(), "-e", "inject=fdatasync:delay_exit=7s:when=3"];
    server.try_start_as(strace(&server.folder().join("trace"), &options, SERVER.as_ref())).unwrap();
    let anna = seated(&Api::new(&server.url()), 5000).await;
    a_move_meets_a_stall(&server, &anna, async || {}).await;
}

#[tokio::test]
#[ignore = "needs root, loop devices and mkfs.ext4: see docs/durability.md"]
async fn a_frozen_loop_device_fails_health_even_when_idle_and_costs_nobody_a_turn() {
    let mut server = TestServer::stopped(&[]);
    let (image, data) = (format!("{}/image", server.folder().display()), server.data());
    printed(Command::new("mkfs.ext4").args(["-q", &image, "64M"]).output().unwrap(), 0);
    let _disk = Mount::new(&["-o", "loop", &image], &data);
    let fsfreeze = |how| printed(Command::new("fsfreeze").arg(how).arg(&data).output().unwrap(), 0);
    let api = serve(&mut server);
    fsfreeze("--freeze");
    api.until_health_is(false).await;
    fsfreeze("--unfreeze");
    api.until_health_is(true).await;

    let anna = seated(&api, 5000).await;
    fsfreeze("--freeze");
    let thaw = async || {
        sleep(Duration::from_secs(5)).await;
        fsfreeze("--unfreeze");
    };
    a_move_meets_a_stall(&server, &anna, thaw).await;
}
