//! One caller takes all that it can get, and the others are served as before.

use std::time::Duration;

use futures_util::future::join_all;
use stich_proto::retry_delay_of;
use tokio::{net::TcpStream, time::timeout};

use crate::{
    api::*,
    http1::metric,
    starvation::{capped, plays_out, sit_down},
    support::TestServer,
    tools::{assert_says, serve},
};

const WITH_METRICS: [&str; 2] = ["--metrics-listen", "127.0.0.1:0"];

fn against_search(settings: v1::Settings) -> v1::CreateMatchRequest {
    let bots = vec![v1::BotSeat { bot: v1::Bot::Search.into(), ..Default::default() }; 3];
    v1::CreateMatchRequest { bots, ..create_request(settings, 0) }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn callers_who_hang_up_cause_no_more_work_than_those_who_wait() {
    let mut server = TestServer::start_with(&WITH_METRICS);
    let api = Api::new(&server.url());
    let over = api.until_over(&api.create(hardenberg(8), 4).await.match_id).await;
    let (api, metrics) = (serve(&mut server), server.read_metrics_address());
    let look = || api.view_at(&over.match_id, over.sequence - 1);
    // Once to load the match, and once for each place in the lane.
    let most_folds = 1 + std::thread::available_parallelism().unwrap().get() as u64;
    let mut is_answered = false;
    while !is_answered {
        is_answered = timeout(Duration::from_millis(20), look()).await.is_ok_and(|it| it.is_ok());
        assert!(metric(&metrics, "folded_events_total") <= most_folds * u64::from(over.sequence));
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn idle_connections_to_the_metrics_take_none_of_the_stores_files() {
    let (mut server, api) = capped(&WITH_METRICS);
    let (metrics, mut idle) = (server.read_metrics_address(), Vec::new());
    for _ in 0..400 {
        idle.push(TcpStream::connect(&metrics).await.unwrap());
    }
    // That is several checkpoints.
    api.until_over(&api.create(hardenberg(4), 4).await.match_id).await;
    plays_out(&server, &sit_down(&api).await, "400 connections to the metrics").await;
    assert_eq!(metric(&metrics, "store_available"), 1);
}

/// Counts the searches that go before a player's. In one line with those tables, it would be 80.
async fn moves_for_each_of_a_players_bots(api: &Api, metrics: &str) -> u64 {
    let id = api.create_match(against_search(hardenberg(1))).await.unwrap().match_id;
    let anna = api.join(&id, "Anna").await;
    let first = anna.make_a_move().await.unwrap().view.unwrap().sequence;
    let before = metric(metrics, "moves_total");
    let mut last = first;
    for _ in 0..5 {
        last = anna.make_a_move().await.unwrap().view.unwrap().sequence;
    }
    (metric(metrics, "moves_total") - before) / u64::from(last - first)
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn search_bots_at_abandoned_tables_do_not_go_before_a_players_even_from_one_address() {
    let mut server = TestServer::start_with(&WITH_METRICS);
    let (api, metrics) = (Api::new(&server.url()), server.read_metrics_address());
    let abandon = async |_| {
        let request = against_search(v1::Settings { turn_limit: millis(100), ..hardenberg(0) });
        api.join(&api.create_match(request).await.unwrap().match_id, "Gone").await;
    };
    join_all((0..80).map(abandon)).await;
    let moves = moves_for_each_of_a_players_bots(&api, &metrics).await;
    assert!(moves < 30, "{moves}");

    // Nor before the first turn, where a bot leads before the player's stream is open.
    let mut bots_first = against_search(hardenberg(1));
    for (bot, seat) in bots_first.bots.iter_mut().zip([Seat::North, Seat::East, Seat::West]) {
        bot.set_seat(seat);
    }
    let before = metric(&metrics, "moves_total");
    for _ in 0..4 {
        let request = v1::CreateMatchRequest { request_id: request_id(), ..bots_first.clone() };
        let ben = api.join(&api.create_match(request).await.unwrap().match_id, "Ben").await;
        ben.make_a_move().await.unwrap();
    }
    let moves = metric(&metrics, "moves_total") - before;
    assert!(moves < 3 * 80, "{moves}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn search_bots_take_the_addresses_in_turn() {
    let mut server = TestServer::start_with(&WITH_METRICS);
    let (hog, metrics) = (Api::at(2, &server.url()), server.read_metrics_address());
    let keep_playing = async |_| {
        let id = hog.create_match(against_search(hardenberg(0))).await.unwrap().match_id;
        hog.join(&id, "Busy").await.play_out().await;
    };
    let among_them = async {
        eventually(async || (metric(&metrics, "moves_total") > 100).then_some(()).ok_or("not yet"))
            .await;
        moves_for_each_of_a_players_bots(&Api::new(&server.url()), &metrics).await
    };
    tokio::select! {
        moves = among_them => assert!(moves < 30, "{moves}"),
        _ = join_all((0..80).map(keep_playing)) => panic!("80 tournaments are over"),
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn tokens_shield_no_more_connections_than_there_is_room_for() {
    // One token from the player's own address, and a token for each connection from another.
    for (host, has_one_token) in [(1, true), (2, false)] {
        let (server, api) = capped(&[]);
        let player = sit_down(&api).await;
        let mut stream = player.api.follow(&player.id, 0).await.unwrap();
        let (mut created, mut held) = (api.create(bauernheinrich(), 0).await, Vec::new());
        for _ in 0..320 {
            if !has_one_token {
                created = api.create(bauernheinrich(), 0).await;
            }
            let hog = Api::at(host, &server.url()).with(&created.host_token);
            hog.view(&created.match_id).await;
            held.push(hog);
        }
        let operator = Api::new(&server.url()).with(&server.operator_token());
        operator.list_matches(Default::default()).await.unwrap();
        let newcomer = sit_down(&Api::new(&server.url())).await;
        newcomer.make_a_move().await.unwrap();
        plays_out(&server, &player, "320 connections with tokens").await;
        // The connection that the player had before is still there.
        while stream.message().await.unwrap().is_some() {}
    }
}

#[tokio::test]
async fn lobbies_that_fill_the_server_keep_out_their_maker_alone() {
    let mut server = TestServer::start_with(&["--max-open-matches", "20"]);
    let lobby = || v1::Settings { turn_limit: millis(7 * 86_400_000), ..bauernheinrich() };
    let hog = Api::at(2, &server.url());
    for _ in 0..20 {
        hog.create(lobby(), 0).await;
    }
    assert_eq!(reason(hog.create_match(create_request(lobby(), 0)).await), Reason::LimitReached);
    hog.with(&server.operator_token()).create(lobby(), 0).await;
    plays_out(&server, &sit_down(&Api::new(&server.url())).await, "20 lobbies").await;
    assert_eq!(reason(hog.create_match(create_request(lobby(), 0)).await), Reason::LimitReached);
    for _ in 0..4 {
        let (other, hog) = (serve(&mut server), Api::at(2, &server.url()));
        while hog.create_match(create_request(lobby(), 0)).await.is_ok() {}
        sit_down(&other).await;
    }
}

#[tokio::test]
async fn whoever_takes_all_places_for_spectators_keeps_no_other_out() {
    let server = TestServer::start_with(&["--max-match-spectators", "8"]);
    let (hog, other) = (Api::at(2, &server.url()), Api::new(&server.url()));
    let id = &other.create(bauernheinrich(), 0).await.match_id;
    let mut held = Vec::new();
    for (api, places) in [(&hog, 8), (&other, 4)] {
        for _ in 0..places {
            held.push(api.follow(id, 0).await.unwrap());
        }
        assert_eq!(reason(api.follow(id, 0).await), Reason::LimitReached);
    }
}

#[tokio::test]
async fn a_tournament_of_bots_costs_as_many_admissions_as_it_has_games() {
    let server = TestServer::start_with(&["--admission-rate", "1", "--admission-burst", "1000"]);
    let slow = |games| v1::Settings { bot_delay: millis(10_000), ..hardenberg(games) };
    let api = Api::new(&server.url());
    let lobby = api.create(slow(100), 3).await;
    let answers = join_all((0..50).map(|_| api.create_match(create_request(slow(100), 4)))).await;
    assert!((9..=10).contains(&answers.iter().flatten().count()));
    let refusal = answers.into_iter().find_map(Result::err).unwrap();
    assert_says(refusal.message(), "games of bots alone");
    assert!(retry_delay_of(&refusal).is_some());

    // Nor is it cheaper in two steps.
    while api.create_match(create_request(slow(10), 4)).await.is_ok() {}
    let bot = Some(v1::BotSeat { seat: Seat::North.into(), ..Default::default() });
    let (host, match_id) = (api.with(&lobby.host_token), lobby.match_id);
    assert_eq!(
        reason(host.add_bot(v1::AddBotRequest { match_id, bot }).await),
        Reason::LimitReached
    );
    let other = Api::at(2, &server.url());
    join_all((0..200).map(|_| other.create(slow(1), 4))).await;
}

#[tokio::test]
#[ignore = "waits for a minute: scripts/integration durability"]
async fn memory_is_given_back_after_a_burst() {
    let server = TestServer::start();
    let resident_kib = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
        let line = status.lines().find_map(|it| it.strip_prefix("RssAnon:")).unwrap();
        line.trim().trim_end_matches(" kB").parse::<u64>().unwrap()
    };
    let table = Api::new(&server.url()).table(hardenberg(1)).await;
    let idle = resident_kib();
    let mut burst = Vec::new();
    for _ in 0..900 {
        let api = Api::new(&server.url());
        let stream = api.follow(&table[0].id, 0).await.unwrap();
        api.list_steps(v1::ListStepsRequest { source: stored(&table[0].id), ..Default::default() })
            .await
            .unwrap();
        burst.push((api, stream));
    }
    let peak = resident_kib();
    drop(burst);
    let kept = eventually(async || {
        let now = resident_kib();
        if now < idle + (peak - idle) / 4 { Ok(now) } else { Err((idle, peak, now)) }
    });
    println!("{idle} KiB idle, {peak} at the peak, and then {}", kept.await);
}
