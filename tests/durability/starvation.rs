//! Whatever else a server is busy with, under a cap on its memory, a player gets in and plays.

use std::{fs, time::Duration};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use stich_proto::reason_of;
use tokio::{
    io::copy_bidirectional,
    net::{TcpListener, TcpStream},
    sync::oneshot,
    task::JoinSet,
    time::timeout,
};

use crate::{
    api::{
        Api, PATIENCE, Reason, Sitter, audit, bauernheinrich, create_request, eventually,
        hardenberg, reason, v1,
    },
    support::TestServer,
    tools::{server_after, setting},
};

/// Multiplies the crowds of people, and the limits that it runs into.
fn scale() -> usize {
    setting("STICH_TEST_CROWD", 1) as usize
}

/// A server that dies when it wants more memory than the cap, and has few files to open.
pub(crate) fn capped(flags: &[&str]) -> (TestServer, Api) {
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).unwrap();
    let (mebibytes, files) = (setting("STICH_TEST_MEMORY_MIB", 256), 300 * scale());
    let mut command = server_after(&format!("ulimit -d {}; ulimit -n {files}", mebibytes << 10));
    // The cap counts each thread's stack, and what the allocator has only set aside.
    command.env("TOKIO_WORKER_THREADS", "2").env("MIMALLOC_ARENA_RESERVE", "32MiB");
    let mut server = TestServer::stopped(flags);
    server.try_start_as(command).unwrap();
    let api = Api::new(&server.url());
    (server, api)
}

pub(crate) async fn sit_down(api: &Api) -> Sitter {
    api.join(&api.create(bauernheinrich(), 3).await.match_id, "Anna").await
}

/// The player comes on a new connection, and none of their calls may be refused.
pub(crate) async fn plays_out(server: &TestServer, player: &Sitter, among: &str) {
    let api = Api::new(&server.url()).with(player.api.token.as_ref().unwrap());
    let player = Sitter { api: api.clone(), ..player.clone() };
    timeout(2 * PATIENCE, player.play_out()).await.expect("the player starves");
    assert!(audit(api.export(&player.id).await.unwrap()).1.is_over());
    api.until_health_is(true).await;
    if let Ok(status) = fs::read_to_string(format!("/proc/{}/status", server.pid())) {
        println!("{among}: {}", status.lines().find(|it| it.starts_with("VmHWM")).unwrap());
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn spectators_who_fill_a_table_and_the_server_leave_room_for_players() {
    let at_a_table = 50 * scale();
    let limits = [at_a_table, 4 * at_a_table].map(|it| it.to_string());
    let (server, api) =
        capped(&["--max-match-spectators", &limits[0], "--max-streams", &limits[1]]);
    let (player, mut spectators) = (sit_down(&api).await, JoinSet::new());
    for id in [&player.id, &sit_down(&api).await.id] {
        for _ in 0..at_a_table {
            let mut stream = api.follow(id, 0).await.unwrap();
            spectators.spawn(async move { while stream.message().await.unwrap().is_some() {} });
        }
        assert_eq!(reason(api.follow(id, 0).await), Reason::LimitReached);
    }
    assert_eq!(reason(api.follow(&sit_down(&api).await.id, 0).await), Reason::LimitReached);
    player.api.follow(&player.id, 0).await.unwrap();
    plays_out(&server, &player, &format!("{} spectators", 2 * at_a_table)).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn readers_who_never_read_hold_nobody_up() {
    let (server, api) = capped(&[]);
    let player = sit_down(&api).await;
    let long = api.create(hardenberg(setting("STICH_TEST_GAMES", 2) as u32), 4).await.match_id;
    let (mut streams, mut links) = (Vec::new(), JoinSet::new());
    for _ in 0..4 * scale() {
        let (url, freeze) = link_to(server.address(), &mut links).await;
        let far_away = Api::new(&url);
        for id in [&player.id, &long].repeat(10) {
            streams.push(far_away.follow(id, 0).await.unwrap());
        }
        freeze.send(()).unwrap();
    }
    api.until_over(&long).await;
    plays_out(&server, &player, &format!("{} streams that are never read", streams.len())).await;
}

/// A way to the server that can be made to carry nothing more, and stay open.
async fn link_to(address: &str, links: &mut JoinSet<()>) -> (String, oneshot::Sender<()>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (mut far, (freeze, frozen)) =
        (TcpStream::connect(address).await.unwrap(), oneshot::channel());
    far.set_nodelay(true).unwrap();
    links.spawn(async move {
        let (mut near, _) = listener.accept().await.unwrap();
        near.set_nodelay(true).unwrap();
        tokio::select! {
            _ = copy_bidirectional(&mut near, &mut far) => {}
            _ = frozen => std::future::pending().await,
        }
    });
    (url, freeze)
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_flood_of_calls_is_shed_and_a_players_calls_are_not() {
    let callers = 40 * scale();
    let (server, api) = capped(&["--max-calls", &(callers / 4).to_string()]);
    let (player, past) = (sit_down(&api).await, api.create(hardenberg(1), 4).await.match_id);
    let late = api.until_over(&past).await.sequence - 1;
    let (shed, mut was_shed) = tokio::sync::watch::channel(false);
    let mut flood = JoinSet::new();
    for number in 0..callers {
        let (api, past, shed) = (api.clone(), past.clone(), shed.clone());
        flood.spawn(async move {
            loop {
                let answer = match number % 4 {
                    0 => api.list_matches(Default::default()).await.map(drop),
                    1 => api.export(&past).await.map(drop),
                    _ => api.view_at(&past, late).await.map(drop),
                };
                if answer.is_err_and(|it| reason_of(&it) == Some(Reason::LimitReached)) {
                    shed.send_replace(true);
                    tokio::time::sleep(Duration::from_millis(50)).await;
                }
            }
        });
    }
    timeout(PATIENCE, was_shed.wait_for(|&it| it)).await.unwrap().unwrap();
    plays_out(&server, &player, &format!("{callers} callers without a pause")).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn more_connections_than_the_server_has_files_for_keep_no_player_out() {
    let (server, api) = capped(&[]);
    let player = sit_down(&api).await;
    let mut stream = player.api.follow(&player.id, 0).await.unwrap();
    let mut idle = Vec::new();
    for _ in 0..320 * scale() {
        let (silent, lingering) = (TcpStream::connect(server.address()), Api::new(&server.url()));
        let answer = timeout(PATIENCE, lingering.get_server_info(Default::default())).await;
        answer.expect("a new connection is not served").unwrap();
        idle.push((silent.await.unwrap(), lingering));
    }
    let newcomer = sit_down(&Api::new(&server.url())).await;
    plays_out(&server, &newcomer, &format!("{} idle connections", 2 * idle.len())).await;
    player.play_out().await;
    // The connection that the player had before is still there.
    while stream.message().await.unwrap().is_some() {}
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn bots_at_other_tables_do_not_starve_a_player_or_the_bots_at_theirs() {
    let (server, api) = capped(&[]);
    let against = |bot: v1::Bot, settings, count| v1::CreateMatchRequest {
        bots: vec![v1::BotSeat { bot: bot.into(), ..Default::default() }; count],
        ..create_request(settings, 0)
    };
    let mut tables = Vec::new();
    let pairs = setting("STICH_TEST_BOT_TABLES", 6) as usize / 2;
    for bot in [v1::Bot::Search, v1::Bot::Heuristic].repeat(pairs) {
        tables.push(api.create_match(against(bot, hardenberg(0), 4)).await.unwrap());
    }
    let mut request = against(v1::Bot::Heuristic, bauernheinrich(), 3);
    request.bots[0].bot = v1::Bot::Search.into();
    let player = api.join(&api.create_match(request).await.unwrap().match_id, "Anna").await;
    plays_out(&server, &player, &format!("{} tables of bots", tables.len())).await;
    // Nor do those tables starve each other.
    for table in tables {
        let has_moved = |view: v1::View| view.sequence > table.view.as_ref().unwrap().sequence;
        eventually(async || {
            has_moved(api.view(&table.match_id).await).then_some(()).ok_or("stuck")
        })
        .await;
    }
}
