//! Level 1: a network and a server that fail, but never lie.

use std::time::Duration;

use anyhow::Context;
use stich_proto::v1::{self, Reason};
use tokio::time::sleep;
use tonic::Status;

use crate::conformance::{
    plots,
    proxy::{Held, Message, Trap, move_in},
    stage::{Stage, Step, Stop, fail},
    table::Truth,
};

const DOWNTIME: Duration = Duration::from_secs(1);
const SLOW_REPLY: Duration = Duration::from_secs(2);
const SLOW_STREAM: Duration = Duration::from_secs(1);

pub(super) async fn whole_match(stage: &mut Stage) -> Step {
    stage.begin().await?;
    stage.finish().await.map(drop)
}

pub(super) async fn lost_join(stage: &mut Stage) -> Step {
    let replies = stage.tap.trap(|it| matches!(it, Message::Joined(_)));
    stage.begin().await?;
    lose_twice(stage, replies, "its JoinMatch was accepted", "its retry was accepted").await
}

pub(super) async fn lost_reply(stage: &mut Stage) -> Step {
    let replies = stage.tap.trap(Message::confirms_move);
    stage.begin().await?;
    lose_twice(stage, replies, "its first move", "it sent that move again, or its next").await
}

pub(super) async fn lost_request(stage: &mut Stage) -> Step {
    let requests = stage.tap.trap(|it| it.move_after().is_some());
    stage.begin().await?;
    lose_twice(stage, requests, "its first move", "it sent the lost move again").await
}

pub(super) async fn cut_stream(stage: &mut Stage) -> Step {
    let turns = stage.tap.trap(streams_turn);
    stage.begin().await?;
    lose_twice(stage, turns, "a Watch stream showed its turn", "it called Watch again").await
}

/// Loses one message with a gateway's error, and the next with the whole connection.
async fn lose_twice(stage: &Stage, mut trap: Trap, first: &str, second: &str) -> Step {
    let lose = |held: Held| held.refuse(Status::unavailable("lost on the way"));
    lose(stage.until(first, trap.next()).await?);
    let held = stage.until(second, trap.next()).await?;
    drop(trap);
    stage.proxy.disconnect().await;
    lose(held);
    stage.finish().await.map(drop)
}

pub(super) async fn restart(stage: &mut Stage) -> Step {
    stage.begin().await?;
    restart_after_first_move(stage).await?;
    stage.finish().await.map(drop)
}

/// The opponents, who must have been waiting, play on once the server is back.
pub(super) async fn restart_after_first_move(stage: &Stage) -> Step {
    stage.until("its first move", stage.tap.sees(Message::confirms_move)).await?;
    stage.tap.note("the server shuts down");
    stage.backend.stop().await;
    stage.proxy.close().await;
    sleep(DOWNTIME).await;
    stage.backend.start().await?;
    stage.table.play(plots::hurry);
    stage.tap.note("the server is back");
    Ok(stage.proxy.open().await.context("cannot open the proxy's port again")?)
}

pub(super) async fn stale_move(stage: &mut Stage) -> Step {
    let mut moves = stage.tap.trap(|it| it.move_after().is_some());
    stage.begin().await?;
    let held = stage.until("its first move", moves.next()).await?;
    let after = held.message.move_after().unwrap_or_default();
    stage.tap.note("the move is held up until the clock has moved");
    let has_moved_on = |truth: &Truth| truth.view.sequence > after;
    stage.until("the clock moved", stage.table.reaches(has_moved_on)).await?;
    drop((moves, held));

    let truth = stage.finish().await?;
    if !stage.tap.has(|it| it.reason() == Some(Reason::Stale)) {
        return Err(Stop::NotReached(
            "the client hung up on its move before it was refused".into(),
        ));
    }
    if stage.own_moves(&truth).all(|(sequence, _)| sequence <= after) {
        return fail("after STALE the client left all its moves to the clock");
    }
    Ok(())
}

pub(super) async fn slow_link(stage: &mut Stage) -> Step {
    let mut replies = stage.tap.trap(Message::confirms_move);
    stage.begin().await?;
    let reply = stage.until("its first move", replies.next()).await?;
    drop(replies);
    let (seat, first_move) = (stage.seat, reply.message.view().map_or(0, |view| view.sequence));
    let is_later_move = move |event: &v1::MatchEvent| {
        event.sequence > first_move && move_in(event).is_some_and(|acted| acted.seat() == seat)
    };
    let mut turns = stage.tap.trap(streams_turn);
    let mut echoes = stage
        .tap
        .trap(move |it| matches!(it, Message::Update(it) if it.events.iter().any(is_later_move)));
    stage.table.play(plots::hurry);

    // A client need not wait for a reply before it moves again, so these may overlap.
    let slow_reply = async {
        stage.tap.note("the reply is slow, and the stream overtakes it");
        sleep(SLOW_REPLY).await;
        drop(reply);
    };
    let sign_of_life = async {
        let turn = turns.next().await;
        drop(turns);
        if let Message::Update(update) = turn.message.clone() {
            let again =
                v1::WatchResponse { events: vec![], encoded_events: vec![], ..update.clone() };
            turn.replace(vec![update, again]);
        }
    };
    let slow_stream = async {
        let echo = echoes.next().await;
        stage.tap.note("the stream is slow, and the reply overtakes it");
        sleep(SLOW_STREAM).await;
        drop((echoes, echo));
    };
    let all = async { tokio::join!(slow_reply, sign_of_life, slow_stream) };
    let what = "a Watch stream showed its second move, after a slow reply";
    let has_lagged = || {
        stage.tap.has(|it| matches!(it, Message::Update(it) if it.events.iter().any(is_later_move)))
    };
    match stage.until(what, all).await {
        Ok(_) => {}
        // The stream has carried the client to the end while the reply was still on its way.
        Err(Stop::NotReached(_)) if has_lagged() => {}
        Err(stop) => return Err(stop),
    }
    stage.finish().await.map(drop)
}

pub(super) async fn catch_up(stage: &mut Stage) -> Step {
    let has_move =
        |update: &v1::WatchResponse| update.events.iter().any(|it| move_in(it).is_some());
    let mut updates = stage.tap.trap(move |it| matches!(it, Message::Update(it) if has_move(it)));
    stage.begin().await?;
    let on_turn = stage.table.reaches(|truth| truth.view.turn() == stage.seat);
    let head = stage.until("its first turn", on_turn).await?.view.sequence;
    stage.tap.note("the stream has fallen behind, and catches up one event at a time");
    loop {
        let held = stage.until("a Watch stream had caught up", updates.next()).await?;
        let Message::Update(update) = held.message.clone() else { continue };
        let is_last = update.events.last().is_some_and(|event| event.sequence >= head);
        held.replace(in_batches_of_one(update, is_last));
        if is_last {
            break;
        }
    }
    drop(updates);
    stage.finish().await.map(drop)
}

/// Only the batch that brings the client up to date has a view and a receipt.
fn in_batches_of_one(update: v1::WatchResponse, is_last: bool) -> Vec<v1::WatchResponse> {
    let mut encoded = update.encoded_events.into_iter();
    let batch = |event| v1::WatchResponse {
        events: vec![event],
        encoded_events: encoded.next().into_iter().collect(),
        ..Default::default()
    };
    let mut batches: Vec<_> = update.events.into_iter().map(batch).collect();
    if let Some(last) = batches.last_mut().filter(|_| is_last) {
        (last.view, last.receipt) = (update.view, update.receipt);
    }
    batches
}

fn streams_turn(message: &Message) -> bool {
    message.streamed_view().is_some_and(|view| !view.legal_moves.is_empty())
}
