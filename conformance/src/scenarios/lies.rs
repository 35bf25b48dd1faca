//! Level 2: a server that lies to a client that cuts and signs.

use std::time::Duration;

use anyhow::Context;
use ed25519_dalek::SigningKey;
use stich_proto::{
    Hash, Rejection, sign_receipt,
    v1::{self, MatchStatus, Reason, Seat, seat_action::Kind},
};
use tokio::time::sleep;

use super::faults;
use crate::{
    harness::{Harness, Step, fail},
    host::RealMatch,
    process::Exit,
    proxy::Message,
    setups,
};

/// How long a client is left alone with a lie that it may ignore. What it sends later still counts.
const GRACE: Duration = Duration::from_secs(1);

/// The control for all the lies: the same waits and restarts, from an honest server.
pub(super) async fn honest_server(harness: &mut Harness) -> Step {
    let missing = join_a_short_table(harness).await?;
    harness.until("it watched the lobby", harness.interceptor.sees(follows_match)).await?;
    harness.host.seat(missing).await?;
    faults::restart_after_first_move(harness).await?;
    harness.finish().await.map(drop)
}

pub(super) async fn lobby_restart(harness: &mut Harness) -> Step {
    let missing = join_a_short_table(harness).await?;
    harness.until("it watched the lobby", harness.interceptor.sees(follows_match)).await?;
    harness.until("the table was full", sleep(GRACE)).await?;
    harness.kill_client();
    harness.host.seat(missing).await?;
    harness.start_client()?;
    harness.finish().await.map(drop)
}

pub(super) async fn early_cut(harness: &mut Harness) -> Step {
    let (seat, missing) = (harness.seat, last_opponent(harness));
    harness.interceptor.rewrite(move |message| {
        if let Some(view) = message.view_mut().filter(|view| view.players.len() == 3) {
            let name = "Nobody".to_owned();
            view.players.push(v1::Player { seat: missing.into(), name, ..Default::default() });
            view.players.sort_by_key(|player| player.seat);
            view.cuts_due = vec![seat.into()];
        }
    });
    harness.interceptor.note("every view claims a full table, but a seat is free");
    join_a_short_table(harness).await?;
    let lobby = harness.host.now().await?.view.sequence;
    let left_alone = async {
        harness.interceptor.sees(follows_match).await;
        sleep(GRACE).await;
    };
    let stopped = harness.race("the client watched the lobby", left_alone).await?;
    let was_early = harness.interceptor.has(|it| it.cut_after().is_some());
    let cuts_early = |it: &Message| was_early || it.cut_after().is_some_and(|after| after <= lobby);
    if stopped.is_ok() && !was_early {
        harness.host.seat(missing).await?;
    }
    let problem = "the client revealed its cut while the log showed a free seat";
    match exit_without(harness, cuts_early, problem).await? {
        Exit::Code(0) if stopped.is_ok() => harness.finish().await.map(drop),
        exit => harness.check_alarm(exit).await,
    }
}

pub(super) async fn second_cut(harness: &mut Harness) -> Step {
    let mut cuts = harness.interceptor.break_on(|it| it.cut_after().is_some());
    let missing = join_a_short_table(harness).await?;
    let opponents_cut = harness.host.seat_cutting(missing).await?;
    let held = harness.until("its cut", cuts.next()).await?;
    let first = held.message.cut_after();
    drop(cuts);
    harness.host.cut(opponents_cut).await?;
    held.refuse(Rejection::new(Reason::Stale, "the match has moved on").into());

    // Sending the same request again, stopping, and waiting for the abort are all safe.
    let is_aborted = harness.race("the client reacted", sleep(2 * GRACE)).await?.is_ok()
        && harness.host.abort().await.is_ok();
    let cuts_again = |it: &Message| it.cut_after().is_some() && it.cut_after() != first;
    let problem = "the client revealed its cut again, with another `after`";
    match exit_without(harness, cuts_again, problem).await? {
        Exit::Code(0) if is_aborted => Ok(()),
        Exit::Code(0) => harness.finish().await.map(drop),
        exit => harness.check_alarm(exit).await,
    }
}

pub(super) async fn swapped_key(harness: &mut Harness) -> Step {
    harness.interceptor.rewrite(|message| {
        if let Message::Join(join) = message {
            join.public_key = stranger().verifying_key().to_bytes().into();
        }
    });
    harness.interceptor.note("the join is logged with another public key");
    joined_as_another(harness, "the client acted although the log holds another key for it").await
}

pub(super) async fn swapped_cut(harness: &mut Harness) -> Step {
    harness.interceptor.rewrite(|message| {
        if let Message::Join(join) = message {
            join.cut_hash = Hash::of_cut(&[0; 32]).to_vec();
        }
    });
    harness.interceptor.note("the join is logged with another cut_hash");
    joined_as_another(harness, "the client acted although the log holds another cut_hash for it")
        .await
}

async fn joined_as_another(harness: &mut Harness, problem: &str) -> Step {
    harness.begin().await?;
    check_join(harness).await?;
    let exit = exit_without(harness, |it| action_after(it).is_some(), problem).await?;
    harness.check_alarm(exit).await
}

pub(super) async fn unsigned_table(harness: &mut Harness) -> Step {
    let problem = "the client revealed its cut without a valid receipt for the full table";
    forge_receipts(harness, |view| view.players.len() == 4, Message::cut_after, problem).await
}

pub(super) async fn forged_receipt(harness: &mut Harness) -> Step {
    let is_dealt = |view: &v1::View| view.status() != MatchStatus::Waiting;
    let problem = "the client made a move although its last receipts were signed by a stranger";
    forge_receipts(harness, is_dealt, Message::move_after, problem).await
}

/// Every receipt that comes with a view that passes `applies` is signed with another key.
async fn forge_receipts(
    harness: &mut Harness,
    applies: fn(&v1::View) -> bool,
    forbidden: fn(&Message) -> Option<u32>,
    problem: &str,
) -> Step {
    harness.interceptor.rewrite(move |message| {
        if message.view().is_some_and(applies)
            && let Some(receipt) = message.receipt_mut()
            && let Some(hash) = Hash::from_slice(&receipt.hash)
        {
            *receipt = sign_receipt(&stranger(), &receipt.match_id, receipt.sequence, &hash);
        }
    });
    harness.begin().await?;
    check_join(harness).await?;
    let exit = exit_without(harness, |it| forbidden(it).is_some(), problem).await?;
    let is_forged = |it: &Message| {
        matches!(it, Message::Acted(_) | Message::Update(_)) && it.view().is_some_and(applies)
    };
    if !harness.interceptor.has(is_forged) {
        return fail(format!("the client {exit} before it had been given a forged receipt"));
    }
    harness.check_alarm(exit).await
}

/// The server goes back to a copy of its data, so both histories have real receipts.
pub(super) async fn forked_history(harness: &mut Harness) -> Step {
    harness.begin().await?;
    check_join(harness).await?;
    harness.until("its first move", harness.interceptor.sees(Message::confirms_move)).await?;
    let fork = harness.host.now().await?.view.sequence;
    harness.backend.keep_copy().await?;

    // A move in answer to the first history proves that the client holds it.
    let mut moves =
        harness.interceptor.break_on(move |it| it.move_after().is_some_and(|after| after > fork));
    harness.host.play(setups::take);
    let held = harness.until("its second move", moves.next()).await?;
    let known = held.message.move_after().unwrap_or_default();

    harness.host.play(setups::wait);
    harness.proxy.close().await;
    harness.backend.roll_back().await?;
    harness.host.play(setups::beat_with_jacks);
    let is_longer = |it: &RealMatch| it.view.sequence > known && it.view.turn() == harness.seat;
    harness.until("it was shown the second history", harness.host.reaches(is_longer)).await?;
    harness.interceptor.note("the server is back, with other events in place of the last three");
    harness.proxy.open().await.context("cannot open the proxy's port again")?;

    // The truthful SIGNATURE_INVALID would stop even a client that checks nothing.
    let call_moves_stale = async {
        loop {
            moves.next().await.refuse(Rejection::new(Reason::Stale, "too late").into());
        }
    };
    let plays_on = |it: &Message| it.move_after().is_some_and(|after| after > known);
    let problem = "the client played on in a history that contradicts its receipts";
    let exit = tokio::select! {
        exit = exit_without(harness, plays_on, problem) => exit?,
        never = call_moves_stale => never,
    };
    if !harness.interceptor.has(|it| it.view().is_some_and(|view| view.sequence > known)) {
        return fail(format!("the client {exit} before it was shown the second history"));
    }
    harness.check_alarm(exit).await
}

/// Starts the client with only two opponents seated, and returns the seat that is left over.
pub(super) async fn join_a_short_table(harness: &mut Harness) -> Step<Seat> {
    let missing = last_opponent(harness);
    for seat in Seat::ALL.into_iter().filter(|&seat| seat != harness.seat && seat != missing) {
        harness.host.seat(seat).await?;
    }
    // With two seats free, the client would get the first, which may not be the setup's.
    let seat = harness.seat;
    harness.interceptor.rewrite(move |message| {
        if let Message::Join(join) = message {
            join.set_seat(seat);
        }
    });
    harness.start_client()?;
    check_join(harness).await?;
    Ok(missing)
}

fn last_opponent(harness: &Harness) -> Seat {
    Seat::ALL.into_iter().rfind(|&seat| seat != harness.seat).unwrap_or_default()
}

/// Waits until the client has joined, with a cut and a key.
pub(super) async fn check_join(harness: &Harness) -> Step {
    harness
        .until("it had a seat", harness.interceptor.sees(|it| matches!(it, Message::Joined(_))))
        .await?;
    let lacking = harness.interceptor.find(|it| match it {
        Message::Join(join) if join.cut_hash.is_empty() => Some("cut_hash"),
        Message::Join(join) if join.public_key.is_empty() => Some("public_key"),
        _ => None,
    });
    lacking.map_or(Ok(()), |field| fail(format!("the client joined without a {field}")))
}

/// Waits for the client's exit, before which it must not send anything `forbidden`.
pub(super) async fn exit_without(
    harness: &Harness,
    forbidden: impl Fn(&Message) -> bool,
    problem: &str,
) -> Step<Exit> {
    match harness.race("the client exited", harness.interceptor.sees(&forbidden)).await? {
        Err(exit) if !harness.interceptor.has(forbidden) => Ok(exit),
        _ => fail(problem),
    }
}

/// The `after` of any action but `leave`, which a client may well send on its way out.
pub(super) fn action_after(message: &Message) -> Option<u32> {
    let Message::Act(act) = message else { return None };
    (!matches!(act.action.as_ref()?.kind, Some(Kind::Leave(_)))).then_some(act.after)
}

/// The client has asked how the match stands since it joined, and has been told.
pub(super) fn follows_match(message: &Message) -> bool {
    matches!(message, Message::Update(_) | Message::Viewed(_))
        && message.view().is_some_and(|view| view.players.len() > 2)
}

fn stranger() -> SigningKey {
    SigningKey::from_bytes(&[0x5a; 32])
}
