//! The client gets through lost replies, cut streams and stale moves.

use std::time::Duration;

use stich_client::{Error, Join, Rejection};
use stich_proto::v1::{Bot, CreateMatchRequest, Reason, Seat};
use tonic::Status;

use crate::{
    first_move,
    liar::{Hook, Liar, MATCH},
    soon,
};

/// A hook that fails its first `times` calls.
fn failing<T>(mut times: u32, status: impl Into<Status>) -> Hook<T> {
    let status = status.into();
    Box::new(move |_| {
        let Some(left) = times.checked_sub(1) else { return Ok(()) };
        times = left;
        Err(status.clone())
    })
}

#[tokio::test]
async fn a_request_whose_outcome_is_unknown_is_sent_again_unchanged() {
    let limit = Rejection::new(Reason::LimitReached, "busy").retry_in(Duration::from_millis(10));
    let store = Rejection::new(Reason::StoreUnavailable, "full");
    for status in [Status::internal("reset"), store.into(), limit.into()] {
        let liar = Liar::start();
        liar.served().on_join_reply = failing(2, status.clone());
        liar.served().on_act_reply = failing(2, status);
        liar.on_turn().await;
        let served = liar.served();
        assert_eq!(served.joins, [(); 3].map(|()| served.joins[0].clone()));
        assert_eq!(served.acts, [(); 3].map(|()| served.acts[0].clone()));
    }
}

#[tokio::test]
async fn a_retry_that_is_refused_since_the_first_attempt_worked_is_a_success() {
    let client = Liar::start().client();
    let add_bot = || soon(client.add_bot(MATCH, Seat::West, Bot::Random));
    assert_eq!(add_bot().await.unwrap().players.len(), 1);
    assert_eq!(add_bot().await.unwrap_err().reason(), Some(Reason::SeatTaken));
    let abort = || soon(client.abort_match(MATCH, ""));
    assert!(abort().await.unwrap().result.is_some());
    assert_eq!(abort().await.unwrap_err().reason(), Some(Reason::MatchOver));
}

#[tokio::test]
async fn a_refusal_is_returned_at_once_with_its_reason_and_as_plain_text() {
    let liar = Liar::start();
    liar.served().on_join = failing(1, Rejection::malformed("name", "\x1b[2J"));
    let error = soon(liar.client().join(Join::new(MATCH, "Anna"))).await.unwrap_err();
    assert_eq!(error.to_string(), r"name: \u{1b}[2J (MALFORMED)");
    assert!(matches!(error, Error::Refused(it) if it.field.as_deref() == Some("name")));
}

#[tokio::test]
async fn patience_runs_out() {
    let liar = Liar::start();
    liar.served().on_join = failing(u32::MAX, Status::unavailable("down"));
    let client = liar.client().with_patience(Duration::from_millis(100));
    let error = soon(client.join(Join::new(MATCH, "Anna"))).await.unwrap_err();
    assert!(matches!(&error, Error::Unreachable { cause, .. } if cause == "down"), "{error}");
    assert!(liar.served().joins.len() > 1);
}

#[tokio::test]
async fn cut_streams_and_small_batches_leave_no_gap_and_no_repeat() {
    let liar = Liar::start();
    liar.served().batch_size = 2;
    let mut player = liar.seated().await;
    liar.served().fill();
    let mut sequences = Vec::new();
    while let Some(update) = soon(player.next()).await.unwrap() {
        sequences.extend(update.events.iter().map(|event| event.sequence));
        if liar.served().watches < 4 {
            let mut served = liar.served();
            served.cut_before = served.watches;
            served.on_message = failing(1, Status::unavailable("reset"));
        }
        if !update.view.legal_moves.is_empty() {
            soon(player.act(first_move(&update.view))).await.unwrap();
        }
    }
    let served = liar.served();
    assert_eq!(sequences, (1..=served.log.len() as u32).collect::<Vec<_>>());
    assert!(served.state().is_over() && served.watches > 2);
}

#[tokio::test]
async fn a_stream_that_lags_behind_a_reply_is_replaced() {
    let liar = Liar::start();
    let mut player = liar.on_turn().await;
    liar.served().mute_before = 1;
    let event = soon(player.act(first_move(player.view()))).await.unwrap();
    assert_eq!(soon(player.next()).await.unwrap().unwrap().events[0], event);
}

#[tokio::test]
#[ignore = "waits for 40 seconds of silence; `scripts/integration rust-client` runs it"]
async fn a_stream_without_a_sign_of_life_is_replaced() {
    let liar = Liar::start();
    let mut player = liar.seated().await;
    liar.served().mute_before = 1;
    liar.served().fill();
    crate::until_on_turn(&mut player).await;
    assert_eq!(liar.served().watches, 2);
}

#[tokio::test]
async fn a_stale_move_is_chosen_again() {
    let liar = Liar::start();
    let mut player = liar.on_turn().await;
    liar.served().on_act = failing(1, Rejection::new(Reason::Stale, "moved on"));
    let mut choices = 0;
    let end = soon(player.play(|view| {
        choices += 1;
        first_move(view)
    }));
    assert!(end.await.unwrap().result.is_some());
    let served = liar.served();
    assert_eq!((served.acts.len(), served.acts[1].after), (choices + 1, served.acts[2].after));
}

#[tokio::test]
async fn a_program_cannot_send_a_cut_of_its_own() {
    let liar = Liar::start();
    let refusal = soon(liar.seated().await.act("cut 00".parse().unwrap())).await;
    assert!(matches!(refusal, Err(Error::Invalid(_))));
    assert!(liar.served().acts.is_empty());
}

/// The liar has only the first release's calls.
#[tokio::test]
async fn an_older_server_is_said_to_be_too_old() {
    let client = Liar::start().client();
    let deleted = soon(client.delete_match(MATCH)).await;
    assert_eq!(deleted.unwrap_err().reason(), Some(Reason::NotSupported));
    let create = |rules_version| {
        soon(client.create_match(CreateMatchRequest { rules_version, ..Default::default() }))
    };
    assert_eq!(create(0).await.unwrap().match_id, MATCH);
    assert_eq!(create(2).await.unwrap_err().reason(), Some(Reason::VersionUnknown));
}
