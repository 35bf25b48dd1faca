//! Any server answers for any match.

use std::time::{Duration, SystemTime};

use stich_eventlog::Time;

use crate::{
    api::*,
    postgres::{PASSWORD, Postgres},
    support::{SERVER, command},
};

pub(crate) fn through(api: &Api, sitter: &Sitter) -> Sitter {
    Sitter { api: api.with(sitter.api.token.as_ref().unwrap()), ..sitter.clone() }
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn a_cached_match_gives_no_stale_view_and_no_wrong_refusal() {
    let postgres = Postgres::start();
    let (_servers, apis) = postgres.serve::<3>();
    let table = apis[0].table(hardenberg(1)).await;
    // Each server in turn is asked about a match that it last saw two moves ago.
    for (sequence, [viewing, acting, retrying]) in
        (5..50).zip([[0, 1, 2], [1, 2, 0], [1, 0, 2]].into_iter().cycle())
    {
        let sitter =
            on_turn(&table.iter().map(|it| through(&apis[viewing], it)).collect::<Vec<_>>())
                .await
                .clone();
        let view = sitter.view().await;
        assert_eq!(view.sequence, sequence);
        let request = sitter.request(sequence, any_move(&view).unwrap());
        let first = through(&apis[acting], &sitter).api.act(request.clone()).await.unwrap();
        let again = through(&apis[retrying], &sitter).api.act(request).await.unwrap();
        assert_eq!((again.encoded_event, again.receipt), (first.encoded_event, first.receipt));
    }
    assert_eq!(apis[0].audited(&table[0].id).await.len(), 50);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn a_watcher_sees_another_servers_move_by_its_notice_and_also_when_that_is_lost() {
    let postgres = Postgres::start();
    let (_servers, [here, there]) = postgres.serve();
    let table = here.table(hardenberg(1)).await;
    let mut stream = there.follow(&table[0].id, 5).await.unwrap();
    stream.message().await.unwrap();
    let mut moves_are_seen = async || {
        let made = on_turn(&table).await.make_a_move().await.unwrap();
        let seen =
            tokio::time::timeout(PATIENCE, stream.message()).await.unwrap().unwrap().unwrap();
        assert_eq!(seen.encoded_events, [made.encoded_event]);
    };
    moves_are_seen().await;

    // From here on, notices go into a table. Dropping a schema has prepared statements planned again.
    postgres.sql(
        "ALTER FUNCTION pg_catalog.pg_notify RENAME TO pg_notify_unused;
         CREATE TABLE lost (notice text);
         CREATE FUNCTION public.pg_notify(text, text) RETURNS void LANGUAGE sql
             AS 'INSERT INTO lost VALUES ($2)';
         CREATE SCHEMA passing; DROP SCHEMA passing",
    );
    moves_are_seen().await;
    moves_are_seen().await;
    assert_eq!(postgres.sql("SELECT count(*) FROM lost"), "2");
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn a_server_is_sent_the_events_of_the_matches_that_it_follows_and_of_no_others() {
    use stich_store::Store;
    let postgres = Postgres::start();
    let (_servers, [api]) = postgres.serve();
    let other = stich_store::PostgresStore::open(&postgres.url(), false).await.unwrap();
    let other = other.shared().unwrap();
    let mut changes = other.take_changes().unwrap();
    let mut ids = Vec::new();
    for _ in 0..3 {
        ids.push(api.create(bauernheinrich(), 0).await.match_id.parse().unwrap());
    }
    other.follow(&ids[1..]).await.unwrap();
    other.unfollow(&ids[1..2]).await.unwrap();
    for id in &ids {
        api.join(id.as_str(), "Anna").await;
    }
    let change = tokio::time::timeout(PATIENCE, changes.recv()).await.unwrap().unwrap();
    let joined = api.audited(ids[2].as_str()).await.pop().unwrap();
    assert_eq!((change.match_id, change.events), (ids[2], vec![joined.bytes]));
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn a_server_follows_a_match_only_while_it_has_a_watcher() {
    let postgres = Postgres::start();
    let (_servers, [here, there]) = postgres.serve();
    let id = here.create(bauernheinrich(), 0).await.match_id;
    let followers = || postgres.sql("SELECT coalesce(cardinality(followers), 0) FROM stich_heads");
    let (before, stream) = (followers(), there.follow(&id, 0).await.unwrap());
    assert_eq!([before, followers()], ["0", "1"]);
    drop(stream);
    eventually(async || Some(followers()).filter(|it| it == "0").ok_or("still followed")).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn clocks_bots_and_the_idle_limit_go_on_when_their_server_dies() {
    let postgres = Postgres::start();
    let mut servers = [(); 3].map(|()| postgres.server());
    for server in &mut servers {
        server.flags.push("--idle-limit=8s".into());
        server.restart();
    }
    let api = Api::new(&servers[0].url());
    let idle = api.create(bauernheinrich(), 0).await.match_id;
    let bots =
        api.create(v1::Settings { bot_delay: millis(20), ..hardenberg(9) }, 4).await.match_id;
    let clock =
        api.table(v1::Settings { turn_limit: millis(100), ..hardenberg(9) }).await[0].id.clone();
    servers[0].kill();

    // Only the database is asked, so no server has had a reason to load these matches.
    let end_of = |id: &str| {
        postgres.sql(&format!("SELECT sequence FROM stich_heads WHERE match_id = '{id}'"))
    };
    let at_death = [&bots, &clock].map(|id| end_of(id).parse::<usize>().unwrap());
    let open = "SELECT count(*) FROM stich_heads WHERE due IS NOT NULL";
    eventually(async || Some(postgres.sql(open)).filter(|it| it == "0").ok_or("some are open"))
        .await;
    let api = Api::new(&servers[1].url());
    assert_eq!(api.audited(&idle).await.len(), 2);
    for (id, at_death) in [&bots, &clock].into_iter().zip(at_death) {
        assert!(api.audited(id).await.len() > at_death + 3);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn an_outage_refuses_calls_fails_health_heals_by_itself_and_costs_nobody_a_turn() {
    let postgres = Postgres::start();
    let (servers, apis) = postgres.serve::<2>();
    let turn = Duration::from_secs(6);
    let table =
        apis[0].table(v1::Settings { turn_limit: turn.try_into().ok(), ..hardenberg(1) }).await;
    let (id, view) = (&table[0].id, table[1].view().await);
    postgres.crash();
    let crashed = Time::from(SystemTime::now());
    for api in &apis {
        assert_eq!(reason(api.view_at(id, 0).await), Reason::StoreUnavailable);
        api.until_health_is(false).await;
    }
    let request =
        table[1].request(view.sequence, any_move(&view).unwrap_or("leave".parse().unwrap()));
    assert_eq!(reason(table[1].api.act(request).await), Reason::StoreUnavailable);
    tokio::time::sleep(turn).await;

    let restarted = Time::from(SystemTime::now());
    postgres.control(&["start"]);
    for api in &apis {
        api.until_health_is(true).await;
    }
    let sequence = eventually(async || apis[1].view_at(id, 0).await).await.sequence;
    apis[1].until(id, |view| view.sequence > sequence).await;
    let log = apis[0].audited(id).await;
    let mut times = log.iter().map(|event| Time::from_proto(event.message.time.unwrap()).unwrap());
    let clock_moved = times.find(|&time| time > crashed).unwrap();
    assert!(clock_moved >= restarted + turn, "{:?}", clock_moved.since(restarted));
    for log in servers.each_ref().map(|server| server.log()) {
        assert!(log.contains("the database is away") && !log.contains(PASSWORD), "{log}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn a_server_whose_clock_is_hours_off_neither_fires_clocks_nor_stamps_its_time() {
    let postgres = Postgres::start();
    let library = std::env::var("FAKETIME_LIBRARY").expect("FAKETIME_LIBRARY names libfaketimeMT");
    let servers = ["+5h", "-5h"].map(|offset| {
        let (mut server, mut program) = (postgres.server(), command(SERVER));
        program
            .env("LD_PRELOAD", &library)
            .env("FAKETIME", offset)
            .env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
        server.flags.push("--log-format=json".into());
        server.try_start_as(program).unwrap();
        server
    });
    let apis = servers.each_ref().map(|server| Api::new(&server.url()));
    let table =
        apis[0].table(v1::Settings { turn_limit: millis(3_600_000), ..hardenberg(1) }).await;
    for api in apis.iter().cycle().take(6) {
        through(api, on_turn(&table).await).make_a_move().await.unwrap();
    }
    let (log, now) = (apis[1].audited(&table[0].id).await, Time::from(SystemTime::now()));
    assert_eq!(log.len(), 11);
    let is_near = |time: Time| now.since(time).max(time.since(now)) < Duration::from_secs(1800);
    assert!(
        log.iter().all(|event| is_near(Time::from_proto(event.message.time.unwrap()).unwrap()))
    );

    let line: serde_json::Value =
        serde_json::from_str(servers[0].log().lines().next().unwrap()).unwrap();
    let own_time = humantime::parse_rfc3339(line["timestamp"].as_str().unwrap()).unwrap();
    assert!(!is_near(own_time.into()), "the server's own clock is off");
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn a_log_that_was_changed_in_the_database_is_not_served_and_the_others_are() {
    let postgres = Postgres::start();
    let ([mut server], [api]) = postgres.serve();
    let (changed, sound) = (api.table(bauernheinrich()).await, api.table(bauernheinrich()).await);
    server.kill();
    postgres.sql(&format!(
        "UPDATE stich_events SET event = overlay(event PLACING 'Anne' FROM position('Anna' IN event))
         WHERE match_id = '{}' AND sequence = 2",
        changed[0].id
    ));
    server.restart_elsewhere();
    let api = Api::new(&server.url());
    assert_eq!(reason(api.view_at(&changed[0].id, 0).await), Reason::LogDamaged);
    assert_eq!(api.view(&sound[0].id).await.sequence, 5);
}
