//! Level 1: turns and endings that a few trial matches may never show.

use std::time::Duration;

use stich_proto::v1::{self, Ending, seat_action::Kind, view::Table};

use crate::{
    harness::{Harness, Step, Stop},
    proxy::Message,
    setups,
};

/// How long the opponents wait, so that a client that means to quit has done so.
const PAUSE: Duration = Duration::from_secs(1);

pub(super) async fn forced_pass(harness: &mut Harness) -> Step {
    play_through(harness, "a turn with no card that fits", |view| {
        matches!(view.legal_moves[..], [v1::SeatAction { kind: Some(Kind::PassTurn(_)) }])
    })
    .await
}

pub(super) async fn ace_bonus(harness: &mut Harness) -> Step {
    play_through(harness, "its bonus turn", |view| {
        let is_bonus = matches!(&view.table, Some(Table::Hardenberg(it)) if it.bonus_turn);
        is_bonus && view.legal_moves.len() > 1
    })
    .await
}

pub(super) async fn going_out(harness: &mut Harness) -> Step {
    let seat = harness.seat;
    let is_out = |view: &v1::View| {
        let is_open =
            matches!(&view.table, Some(Table::Bauernheinrich(it)) if !it.trick.is_empty());
        is_open && setups::card_count(view, seat) == 0
    };
    harness.begin().await?;
    harness
        .until("it went out", harness.interceptor.sees(|it| it.view().is_some_and(is_out)))
        .await?;
    harness.until("the match's end, having gone out", tokio::time::sleep(PAUSE)).await?;
    harness.host.play(setups::lay_any_card);
    harness.finish().await.map(drop)
}

pub(super) async fn stalemate(harness: &mut Harness) -> Step {
    play_through(harness, "the stalemate", |view| {
        view.result.as_ref().is_some_and(|result| result.ending() == Ending::Stalemate)
    })
    .await
}

/// The client plays a whole match, in which it is shown a view that passes the test.
async fn play_through(harness: &mut Harness, what: &str, test: fn(&v1::View) -> bool) -> Step {
    harness.begin().await?;
    harness.finish().await?;
    if harness.interceptor.has(|it: &Message| it.view().is_some_and(test)) {
        Ok(())
    } else {
        Err(Stop::NotReached(format!("the client was never shown {what}")))
    }
}
