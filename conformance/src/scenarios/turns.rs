//! Level 1: turns and endings that a few trial matches may never show.

use std::time::Duration;

use stich_proto::v1::{self, Ending, seat_action::Kind, view::Table};

use crate::conformance::{
    plots,
    proxy::Message,
    stage::{Stage, Step, Stop},
};

/// How long the opponents wait, so that a client that means to quit has done so.
const PAUSE: Duration = Duration::from_secs(1);

pub(super) async fn forced_pass(stage: &mut Stage) -> Step {
    play_through(stage, "a turn with no card that fits", |view| {
        matches!(view.legal_moves[..], [v1::SeatAction { kind: Some(Kind::PassTurn(_)) }])
    })
    .await
}

pub(super) async fn ace_bonus(stage: &mut Stage) -> Step {
    play_through(stage, "its bonus turn", |view| {
        let is_bonus = matches!(&view.table, Some(Table::Hardenberg(it)) if it.bonus_turn);
        is_bonus && view.legal_moves.len() > 1
    })
    .await
}

pub(super) async fn going_out(stage: &mut Stage) -> Step {
    let seat = stage.seat;
    let is_out = |view: &v1::View| {
        let is_open =
            matches!(&view.table, Some(Table::Bauernheinrich(it)) if !it.trick.is_empty());
        is_open && plots::card_count(view, seat) == 0
    };
    stage.begin().await?;
    stage.until("it went out", stage.tap.sees(|it| it.view().is_some_and(is_out))).await?;
    stage.until("the match's end, having gone out", tokio::time::sleep(PAUSE)).await?;
    stage.table.play(plots::hurry);
    stage.finish().await.map(drop)
}

pub(super) async fn stalemate(stage: &mut Stage) -> Step {
    play_through(stage, "the stalemate", |view| {
        view.result.as_ref().is_some_and(|result| result.ending() == Ending::Stalemate)
    })
    .await
}

/// The client plays a whole match, in which it is shown a view that passes the test.
async fn play_through(stage: &mut Stage, what: &str, test: fn(&v1::View) -> bool) -> Step {
    stage.begin().await?;
    stage.finish().await?;
    if stage.tap.has(|it: &Message| it.view().is_some_and(test)) {
        Ok(())
    } else {
        Err(Stop::NotReached(format!("the client was never shown {what}")))
    }
}
