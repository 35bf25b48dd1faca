//! What the server does by itself. Times are read from the log, and never bounded from above.

use std::time::Duration;

use stich_eventlog::{Event, Time};
use stich_proto::v1::{match_aborted::Cause as AbortCause, match_event::Cause};

use crate::{api::*, seats::join_to_cut, serve};

fn time(event: &Event) -> Time {
    Time::from_proto(event.message.time.unwrap()).unwrap()
}

/// For each of this actor's actions, the time since the event before.
fn waits_of(log: &[Event], actor: v1::Actor) -> Vec<Duration> {
    let is_by = |event: &Event| matches!(&event.message.cause, Some(Cause::Acted(it)) if it.actor() == actor);
    log.windows(2)
        .filter(|pair| is_by(&pair[1]))
        .map(|pair| time(&pair[1]).since(time(&pair[0])))
        .collect()
}

/// Why the match was aborted, and how long after the event before.
async fn abort_of(api: &Api, id: &str) -> (AbortCause, Duration) {
    api.until_over(id).await;
    let log = api.audited(id).await;
    let [.., before, last] = &log[..] else { panic!() };
    let Some(Cause::Aborted(aborted)) = &last.message.cause else { panic!("{last:?}") };
    (aborted.cause(), time(last).since(time(before)))
}

#[tokio::test]
async fn the_clock_plays_a_whole_match_for_an_absent_player_by_lot() {
    let (_server, api) = serve(&[]);
    let id =
        api.create(v1::Settings { turn_limit: millis(100), ..hardenberg(1) }, 3).await.match_id;
    api.join(&id, "Anna").await;
    api.until_over(&id).await;
    // The audit checks each lot.
    let waits = waits_of(&api.audited(&id).await, v1::Actor::Clock);
    assert!(waits.len() > 52 && waits.iter().all(|&wait| wait >= Duration::from_millis(100)));
}

#[tokio::test]
async fn a_side_action_does_not_move_the_deadline_and_a_restart_gives_a_full_turn() {
    let (mut server, api) = serve(&[]);
    let hour = Duration::from_secs(3600);
    let table = api.table(v1::Settings { turn_limit: millis(3_600_000), ..hardenberg(0) }).await;
    let deadline = |view: v1::View| Time::from_proto(view.turn_deadline.unwrap()).unwrap();
    let id = &table[0].id;
    let dealt = time(&api.audited(id).await[4]);
    assert_eq!(
        deadline(table[0].act_now("request-end").await.unwrap().view.unwrap()),
        dealt + hour
    );

    server.kill();
    let stopped = Time::from(std::time::SystemTime::now());
    server.restart_elsewhere();
    let api = Api::new(&server.url());
    assert!(deadline(api.view(id).await) >= stopped + hour);
    assert_eq!(deadline(api.view_at(id, 5).await.unwrap()), dealt + hour, "the past is as it was");
}

#[tokio::test]
async fn a_bot_waits_for_its_delay_but_not_until_its_clock_runs_out() {
    let (_server, api) = serve(&[]);
    for (bot_delay, turn_limit) in [(millis(100), None), (millis(10_000), millis(100))] {
        let id =
            api.create(v1::Settings { bot_delay, turn_limit, ..hardenberg(1) }, 4).await.match_id;
        api.until(&id, |view| view.sequence >= 10).await;
        let log = api.audited(&id).await;
        let waits = waits_of(&log, v1::Actor::Bot);
        assert_eq!(waits.len(), log.len() - 5);
        assert!(waits.iter().all(|&wait| wait >= Duration::from_millis(100)), "{waits:?}");
    }
}

#[tokio::test]
async fn the_search_bot_takes_its_whole_time_even_for_a_forced_move() {
    let (_server, api) = serve(&[]);
    let bots = vec![v1::BotSeat { seat: 0, bot: v1::Bot::Search.into() }; 4];
    let id = api.create_match(v1::CreateMatchRequest { bots, ..create_request(hardenberg(1), 0) });
    let id = id.await.unwrap().match_id;
    // The four cards of a round's last trick are forced.
    api.until(&id, |view| view.round > 1).await;
    let waits = waits_of(&api.audited(&id).await, v1::Actor::Bot);
    assert!(
        waits.len() >= 52 && waits.iter().all(|&it| it >= Duration::from_millis(20)),
        "{waits:?}"
    );
}

#[tokio::test]
async fn a_match_is_aborted_when_a_cut_does_not_come() {
    let (_server, api) = serve(&[]);
    let id =
        api.create(v1::Settings { cut_limit: millis(1000), ..bauernheinrich() }, 3).await.match_id;
    join_to_cut(&api, &id, "Anna", 1).await;
    let (cause, wait) = abort_of(&api, &id).await;
    assert!(
        cause == AbortCause::CutMissing && wait >= Duration::from_secs(1),
        "{cause:?} {wait:?}"
    );
}

#[tokio::test]
async fn an_idle_match_is_aborted_but_not_before_twice_its_turn_limit() {
    let (_server, api) = serve(&["--idle-limit", "300ms"]);
    for (turn_limit, at_least) in [(None, 300), (millis(700), 1400)] {
        let id = api.create(v1::Settings { turn_limit, ..bauernheinrich() }, 0).await.match_id;
        let (cause, wait) = abort_of(&api, &id).await;
        assert!(cause == AbortCause::Idle && wait.as_millis() >= at_least, "{cause:?} {wait:?}");
    }
}

#[tokio::test]
async fn the_clocks_moves_do_not_keep_a_match_from_being_idle() {
    let (_server, api) = serve(&["--idle-limit", "3s"]);
    let id =
        api.create(v1::Settings { turn_limit: millis(100), ..hardenberg(0) }, 3).await.match_id;
    api.join(&id, "Anna").await;
    assert_eq!(abort_of(&api, &id).await.0, AbortCause::Idle);
    assert!(!waits_of(&api.audited(&id).await, v1::Actor::Clock).is_empty());
}
