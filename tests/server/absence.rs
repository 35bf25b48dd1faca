//! Rules version 2 at the table: calling the clock, being away, and coming back.

use std::time::{Duration, SystemTime};

use crate::{api::*, serve};

fn side_actions(view: &v1::View) -> Vec<String> {
    view.side_actions.iter().map(ToString::to_string).collect()
}

/// From that event to the view's deadline.
fn time_after(event: &v1::MatchEvent, view: &v1::View) -> Option<Duration> {
    let time = |it: Option<prost_types::Timestamp>| SystemTime::try_from(it?).ok();
    time(view.turn_deadline)?.duration_since(time(event.time)?).ok()
}

#[tokio::test]
async fn another_person_calls_the_clock_and_the_call_stands_until_that_seat_moves() {
    let (_server, api) = serve(&[]);
    let table = api.table(v1::Settings { away_limit: millis(100), ..hardenberg(1) }).await;
    let [north, east, south, _] = &table[..] else { panic!() };
    let before = north.view().await;
    assert_eq!(
        (side_actions(&before), before.turn_deadline),
        (vec!["request-end".into(), "call-clock E".to_owned()], None)
    );
    assert_eq!(side_actions(&east.view().await), ["request-end"]);
    let labels = north.api.speaking("de").view(&north.id).await.guide.unwrap().side_action_labels;
    assert_eq!(labels[1], "Zeitlimit für Ben setzen");
    for (sitter, action) in [(east, "call-clock E"), (north, "call-clock S"), (north, "come-back")]
    {
        assert_eq!(reason(sitter.act_now(action).await), Reason::ActionNotAvailable);
    }

    let called = north.act(before.sequence, "call-clock E").await.unwrap();
    let (event, view) = (called.event.unwrap(), called.view.unwrap());
    assert_eq!(time_after(&event, &view), Some(Duration::from_secs(60)));
    assert_eq!(north.act(before.sequence, "call-clock E").await.unwrap().event.unwrap(), event);
    assert_eq!(reason(south.act(before.sequence, "call-clock E").await), Reason::Stale);
    assert_eq!(reason(south.act_now("call-clock E").await), Reason::ActionNotAvailable);
    let asked = east.act_now("request-end").await.unwrap().view.unwrap();
    assert_eq!(asked.turn_deadline, view.turn_deadline, "a side action ends no call");

    east.make_a_move().await.unwrap();
    assert_eq!(reason(table[3].act(asked.sequence, "call-clock S").await), Reason::Stale);
    while on_turn(&table).await.seat != Seat::East {
        on_turn(&table).await.make_a_move().await.unwrap();
    }
    assert_eq!(east.view().await.turn_deadline, None);
}

#[tokio::test]
async fn a_table_without_a_clock_is_played_out_although_someone_has_closed_the_tab() {
    let (server, api) = serve(&[]);
    let settings = v1::Settings {
        call_limit: millis(300),
        away_limit: millis(100),
        listed: true,
        ..bauernheinrich()
    };
    let id = api.create(settings, 2).await.match_id;
    let (anna, _ben) = (api.join(&id, "Anna").await, api.join(&id, "Ben").await);
    let mut calls = 0;
    loop {
        let has_a_choice = |it: &v1::View| it.legal_moves.len() + it.side_actions.len() > 0;
        let view = anna.api.until(&id, |it| has_a_choice(it) || it.result.is_some()).await;
        let Some(action) = any_move(&view).or(view.side_actions.first().cloned()) else { break };
        calls += u32::from(view.legal_moves.is_empty());
        anna.api.act(anna.request(view.sequence, action)).await.unwrap();
    }
    let seats = api.view(&id).await.seats;
    assert!(calls == 1 && seats[1].away && seats[1].clock_moves > 2, "{calls} {seats:?}");
    assert_eq!(
        seats[0],
        v1::SeatState { seat: Seat::North.into(), join_sequence: 4, ..Default::default() }
    );
    let listed = api.with(&server.operator_token()).list_matches(Default::default()).await.unwrap();
    assert_eq!((&listed.matches[0].seats, listed.matches[0].rules_version), (&seats, 2));
    let audit = api
        .audit_match(v1::AuditMatchRequest { source: stored(&id), ..Default::default() })
        .await
        .unwrap();
    let kinds: Vec<_> = audit.notes.iter().take(5).map(|it| it.kind.as_str()).collect();
    assert_eq!(
        (audit.verdict(), kinds),
        (
            v1::Verdict::Valid,
            vec!["CLOCK_CALLED", "CLOCK_MOVE", "CLOCK_MOVE", "AWAY", "CLOCK_MOVE"]
        )
    );
}

#[tokio::test]
async fn coming_back_is_not_made_stale_by_the_clock_and_a_retry_finds_it() {
    let (_server, api) = serve(&[]);
    let settings = v1::Settings {
        call_limit: millis(300),
        away_limit: millis(100),
        listed: true,
        ..hardenberg(1)
    };
    let id = api.create(settings, 2).await.match_id;
    let (anna, ben) = (api.join(&id, "Anna").await, api.join(&id, "Ben").await);
    anna.act_now("call-clock E").await.unwrap();
    let until_missed = async |moves| loop {
        let view = anna.api.until(&id, |it| !it.legal_moves.is_empty()).await;
        if view.seats[1].clock_moves >= moves {
            return view;
        }
        anna.make_a_move().await.unwrap();
    };
    let away = until_missed(2).await;
    assert!(away.seats[1].away && side_actions(&ben.view().await).contains(&"come-back".into()));
    let listed =
        async || api.list_matches(Default::default()).await.unwrap().matches.remove(0).seats;
    assert_eq!(listed().await, away.seats);
    until_missed(away.seats[1].clock_moves + 1).await;
    let back = ben.act(away.sequence, "come-back").await.unwrap();
    assert!(!back.view.unwrap().seats[1].away && !listed().await[1].away);
    assert_eq!(ben.act(away.sequence, "come-back").await.unwrap().event, back.event);
    assert_eq!(reason(ben.act(away.sequence - 1, "come-back").await), Reason::Stale);
}

#[tokio::test]
async fn whoever_left_is_marked_in_the_result_of_either_version() {
    let (server, api) = serve(&[]);
    let id = api.create(bauernheinrich(), 3).await.match_id;
    api.join(&id, "Anna").await.act_now("leave").await.unwrap();
    let view = api.until_over(&id).await;
    assert_eq!(
        view.seats.iter().map(|it| it.left).collect::<Vec<_>>(),
        [true, false, false, false]
    );
    let listed = api.with(&server.operator_token()).list_matches(Default::default()).await.unwrap();
    assert_eq!((&listed.matches[0].seats, listed.matches[0].rules_version), (&view.seats, 1));
}

#[tokio::test]
async fn the_idle_limit_is_at_least_twice_the_call_limit() {
    let (_server, api) = serve(&["--idle-limit", "100ms"]);
    let id =
        api.create(v1::Settings { call_limit: millis(700), ..bauernheinrich() }, 0).await.match_id;
    api.until_over(&id).await;
    let events = api.audited(&id).await;
    let time = |index: usize| SystemTime::try_from(events[index].message.time.unwrap()).unwrap();
    assert!(time(1).duration_since(time(0)).unwrap() >= Duration::from_millis(1400));
}
