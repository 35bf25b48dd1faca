//! Level 1: a network and a server that fail, but never lie.

use std::time::Duration;

use anyhow::Context;
use stich_proto::v1::{self, Reason};
use tokio::time::sleep;
use tonic::Status;

use crate::{
    harness::{Harness, Step, Stop, fail},
    host::RealMatch,
    proxy::{Breakpoint, HeldMessage, Message, move_in},
    setups,
};

const DOWNTIME: Duration = Duration::from_secs(1);
const SLOW_REPLY: Duration = Duration::from_secs(2);
const SLOW_STREAM: Duration = Duration::from_secs(1);

pub(super) async fn whole_match(harness: &mut Harness) -> Step {
    harness.begin().await?;
    harness.finish().await.map(drop)
}

pub(super) async fn lost_join(harness: &mut Harness) -> Step {
    let replies = harness.interceptor.break_on(|it| matches!(it, Message::Joined(_)));
    harness.begin().await?;
    lose_twice(harness, replies, "its JoinMatch was accepted", "its retry was accepted").await
}

pub(super) async fn lost_reply(harness: &mut Harness) -> Step {
    let replies = harness.interceptor.break_on(Message::confirms_move);
    harness.begin().await?;
    lose_twice(harness, replies, "its first move", "it sent that move again, or its next").await
}

pub(super) async fn lost_request(harness: &mut Harness) -> Step {
    let requests = harness.interceptor.break_on(|it| it.move_after().is_some());
    harness.begin().await?;
    lose_twice(harness, requests, "its first move", "it sent the lost move again").await
}

pub(super) async fn cut_stream(harness: &mut Harness) -> Step {
    let turns = harness.interceptor.break_on(streams_turn);
    harness.begin().await?;
    lose_twice(harness, turns, "a Watch stream showed its turn", "it called Watch again").await
}

/// Loses one message with a gateway's error, and the next with the whole connection.
async fn lose_twice(
    harness: &Harness,
    mut breakpoint: Breakpoint,
    first: &str,
    second: &str,
) -> Step {
    let lose = |held: HeldMessage| held.refuse(Status::unavailable("lost on the way"));
    lose(harness.until(first, breakpoint.next()).await?);
    let held = harness.until(second, breakpoint.next()).await?;
    drop(breakpoint);
    harness.proxy.disconnect().await;
    lose(held);
    harness.finish().await.map(drop)
}

pub(super) async fn restart(harness: &mut Harness) -> Step {
    harness.begin().await?;
    restart_after_first_move(harness).await?;
    harness.finish().await.map(drop)
}

/// The opponents, who must have been waiting, play on once the server is back.
pub(super) async fn restart_after_first_move(harness: &Harness) -> Step {
    harness.until("its first move", harness.interceptor.sees(Message::confirms_move)).await?;
    harness.interceptor.note("the server shuts down");
    harness.backend.stop().await;
    harness.proxy.close().await;
    sleep(DOWNTIME).await;
    harness.backend.start().await?;
    harness.host.play(setups::lay_any_card);
    harness.interceptor.note("the server is back");
    Ok(harness.proxy.open().await.context("cannot open the proxy's port again")?)
}

pub(super) async fn stale_move(harness: &mut Harness) -> Step {
    let mut moves = harness.interceptor.break_on(|it| it.move_after().is_some());
    harness.begin().await?;
    let held = harness.until("its first move", moves.next()).await?;
    let after = held.message.move_after().unwrap_or_default();
    harness.interceptor.note("the move is held up until the clock has moved");
    let has_moved_on = |real: &RealMatch| real.view.sequence > after;
    harness.until("the clock moved", harness.host.reaches(has_moved_on)).await?;
    drop((moves, held));

    let real = harness.finish().await?;
    if !harness.interceptor.has(|it| it.reason() == Some(Reason::Stale)) {
        return Err(Stop::NotReached(
            "the client hung up on its move before it was refused".into(),
        ));
    }
    if harness.own_moves(&real).all(|(sequence, _)| sequence <= after) {
        return fail("after STALE the client left all its moves to the clock");
    }
    Ok(())
}

pub(super) async fn slow_link(harness: &mut Harness) -> Step {
    let mut replies = harness.interceptor.break_on(Message::confirms_move);
    harness.begin().await?;
    let reply = harness.until("its first move", replies.next()).await?;
    drop(replies);
    let (seat, first_move) = (harness.seat, reply.message.view().map_or(0, |view| view.sequence));
    let is_later_move = move |event: &v1::MatchEvent| {
        event.sequence > first_move && move_in(event).is_some_and(|acted| acted.seat() == seat)
    };
    let mut turns = harness.interceptor.break_on(streams_turn);
    let mut echoes = harness.interceptor.break_on(
        move |it| matches!(it, Message::Update(it) if it.events.iter().any(is_later_move)),
    );
    harness.host.play(setups::lay_any_card);

    // A client need not wait for a reply before it moves again, so these may overlap.
    let slow_reply = async {
        harness.interceptor.note("the reply is slow, and the stream overtakes it");
        sleep(SLOW_REPLY).await;
        drop(reply);
    };
    let sign_of_life = async {
        let turn = turns.next().await;
        drop(turns);
        if let Message::Update(update) = turn.message.clone() {
            let (view, receipt) = (update.view.clone(), update.receipt.clone());
            let again = v1::WatchResponse { view, receipt, ..Default::default() };
            turn.replace(vec![update, again]);
        }
    };
    let slow_stream = async {
        let echo = echoes.next().await;
        harness.interceptor.note("the stream is slow, and the reply overtakes it");
        sleep(SLOW_STREAM).await;
        drop((echoes, echo));
    };
    let all = async { tokio::join!(slow_reply, sign_of_life, slow_stream) };
    let what = "a Watch stream showed its second move, after a slow reply";
    let has_lagged = || {
        harness
            .interceptor
            .has(|it| matches!(it, Message::Update(it) if it.events.iter().any(is_later_move)))
    };
    match harness.until(what, all).await {
        Ok(_) => {}
        // The stream has carried the client to the end while the reply was still on its way.
        Err(Stop::NotReached(_)) if has_lagged() => {}
        Err(stop) => return Err(stop),
    }
    harness.finish().await.map(drop)
}

pub(super) async fn catch_up(harness: &mut Harness) -> Step {
    let has_move =
        |update: &v1::WatchResponse| update.events.iter().any(|it| move_in(it).is_some());
    let mut updates =
        harness.interceptor.break_on(move |it| matches!(it, Message::Update(it) if has_move(it)));
    harness.begin().await?;
    let on_turn = harness.host.reaches(|real| real.view.turn() == harness.seat);
    let head = harness.until("its first turn", on_turn).await?.view.sequence;
    harness.interceptor.note("the stream has fallen behind, and catches up one event at a time");
    loop {
        let held = harness.until("a Watch stream had caught up", updates.next()).await?;
        let Message::Update(update) = held.message.clone() else { continue };
        let is_last = update.events.last().is_some_and(|event| event.sequence >= head);
        held.replace(in_batches_of_one(update, is_last));
        if is_last {
            break;
        }
    }
    drop(updates);
    harness.finish().await.map(drop)
}

/// Only the batch that brings the client up to date has a view and a receipt.
fn in_batches_of_one(update: v1::WatchResponse, is_last: bool) -> Vec<v1::WatchResponse> {
    let mut encoded = update.encoded_events.into_iter();
    let batch = |event: v1::MatchEvent| v1::WatchResponse {
        sentences: update
            .sentences
            .iter()
            .filter(|it| it.sequence == event.sequence)
            .cloned()
            .collect(),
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
