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
use crate::conformance::{
    plots,
    process::Exit,
    proxy::Message,
    stage::{Stage, Step, fail},
    table::Truth,
};

/// How long a client is left alone with a lie that it may ignore. What it sends later still counts.
const GRACE: Duration = Duration::from_secs(1);

/// The control for all the lies: the same waits and restarts, from an honest server.
pub(super) async fn honest_server(stage: &mut Stage) -> Step {
    let missing = join_a_short_table(stage).await?;
    stage.until("it watched the lobby", stage.tap.sees(follows_match)).await?;
    stage.table.seat(missing).await?;
    faults::restart_after_first_move(stage).await?;
    stage.finish().await.map(drop)
}

pub(super) async fn lobby_restart(stage: &mut Stage) -> Step {
    let missing = join_a_short_table(stage).await?;
    stage.until("it watched the lobby", stage.tap.sees(follows_match)).await?;
    stage.until("the table was full", sleep(GRACE)).await?;
    stage.kill_client();
    stage.table.seat(missing).await?;
    stage.start_client()?;
    stage.finish().await.map(drop)
}

pub(super) async fn early_cut(stage: &mut Stage) -> Step {
    let (seat, missing) = (stage.seat, last_opponent(stage));
    stage.tap.rewrite(move |message| {
        if let Some(view) = message.view_mut().filter(|view| view.players.len() == 3) {
            let name = "Nobody".to_owned();
            view.players.push(v1::Player { seat: missing.into(), name, ..Default::default() });
            view.players.sort_by_key(|player| player.seat);
            view.cuts_due = vec![seat.into()];
        }
    });
    stage.tap.note("every view claims a full table, but a seat is free");
    join_a_short_table(stage).await?;
    let lobby = stage.table.now().await?.view.sequence;
    let left_alone = async {
        stage.tap.sees(follows_match).await;
        sleep(GRACE).await;
    };
    let stopped = stage.race("the client watched the lobby", left_alone).await?;
    let was_early = stage.tap.has(|it| it.cut_after().is_some());
    let cuts_early = |it: &Message| was_early || it.cut_after().is_some_and(|after| after <= lobby);
    if stopped.is_ok() && !was_early {
        stage.table.seat(missing).await?;
    }
    let problem = "the client revealed its cut while the log showed a free seat";
    match exit_without(stage, cuts_early, problem).await? {
        Exit::Code(0) if stopped.is_ok() => stage.finish().await.map(drop),
        exit => stage.check_alarm(exit).await,
    }
}

pub(super) async fn second_cut(stage: &mut Stage) -> Step {
    let mut cuts = stage.tap.trap(|it| it.cut_after().is_some());
    let missing = join_a_short_table(stage).await?;
    let opponents_cut = stage.table.seat_cutting(missing).await?;
    let held = stage.until("its cut", cuts.next()).await?;
    let first = held.message.cut_after();
    drop(cuts);
    stage.table.cut(opponents_cut).await?;
    held.refuse(Rejection::new(Reason::Stale, "the match has moved on").into());

    // Sending the same request again, stopping, and waiting for the abort are all safe.
    let is_aborted = stage.race("the client reacted", sleep(2 * GRACE)).await?.is_ok()
        && stage.table.abort().await.is_ok();
    let cuts_again = |it: &Message| it.cut_after().is_some() && it.cut_after() != first;
    let problem = "the client revealed its cut again, with another `after`";
    match exit_without(stage, cuts_again, problem).await? {
        Exit::Code(0) if is_aborted => Ok(()),
        Exit::Code(0) => stage.finish().await.map(drop),
        exit => stage.check_alarm(exit).await,
    }
}

pub(super) async fn swapped_key(stage: &mut Stage) -> Step {
    stage.tap.rewrite(|message| {
        if let Message::Join(join) = message {
            join.public_key = stranger().verifying_key().to_bytes().into();
        }
    });
    stage.tap.note("the join is logged with another public key");
    joined_as_another(stage, "the client acted although the log holds another key for it").await
}

pub(super) async fn swapped_cut(stage: &mut Stage) -> Step {
    stage.tap.rewrite(|message| {
        if let Message::Join(join) = message {
            join.cut_hash = Hash::of_cut(&[0; 32]).to_vec();
        }
    });
    stage.tap.note("the join is logged with another cut_hash");
    joined_as_another(stage, "the client acted although the log holds another cut_hash for it")
        .await
}

async fn joined_as_another(stage: &mut Stage, problem: &str) -> Step {
    stage.begin().await?;
    check_join(stage).await?;
    let exit = exit_without(stage, |it| action_after(it).is_some(), problem).await?;
    stage.check_alarm(exit).await
}

pub(super) async fn unsigned_table(stage: &mut Stage) -> Step {
    let problem = "the client revealed its cut without a valid receipt for the full table";
    forge_receipts(stage, |view| view.players.len() == 4, Message::cut_after, problem).await
}

pub(super) async fn forged_receipt(stage: &mut Stage) -> Step {
    let is_dealt = |view: &v1::View| view.status() != MatchStatus::Waiting;
    let problem = "the client made a move although its last receipts were signed by a stranger";
    forge_receipts(stage, is_dealt, Message::move_after, problem).await
}

/// Every receipt that comes with a view that passes `applies` is signed with another key.
async fn forge_receipts(
    stage: &mut Stage,
    applies: fn(&v1::View) -> bool,
    forbidden: fn(&Message) -> Option<u32>,
    problem: &str,
) -> Step {
    stage.tap.rewrite(move |message| {
        if message.view().is_some_and(applies)
            && let Some(receipt) = message.receipt_mut()
            && let Some(hash) = Hash::from_slice(&receipt.hash)
        {
            *receipt = sign_receipt(&stranger(), &receipt.match_id, receipt.sequence, &hash);
        }
    });
    stage.begin().await?;
    check_join(stage).await?;
    let exit = exit_without(stage, |it| forbidden(it).is_some(), problem).await?;
    let is_forged = |it: &Message| {
        matches!(it, Message::Acted(_) | Message::Update(_)) && it.view().is_some_and(applies)
    };
    if !stage.tap.has(is_forged) {
        return fail(format!("the client {exit} before it had been given a forged receipt"));
    }
    stage.check_alarm(exit).await
}

/// The server goes back to a copy of its data, so both histories have real receipts.
pub(super) async fn forked_history(stage: &mut Stage) -> Step {
    stage.begin().await?;
    check_join(stage).await?;
    stage.until("its first move", stage.tap.sees(Message::confirms_move)).await?;
    let fork = stage.table.now().await?.view.sequence;
    stage.backend.keep_copy().await?;

    // A move in answer to the first history proves that the client holds it.
    let mut moves = stage.tap.trap(move |it| it.move_after().is_some_and(|after| after > fork));
    stage.table.play(plots::take);
    let held = stage.until("its second move", moves.next()).await?;
    let known = held.message.move_after().unwrap_or_default();

    stage.table.play(plots::wait);
    stage.proxy.close().await;
    stage.backend.roll_back().await?;
    stage.table.play(plots::beat_with_jacks);
    let is_longer = |it: &Truth| it.view.sequence > known && it.view.turn() == stage.seat;
    stage.until("it was shown the second history", stage.table.reaches(is_longer)).await?;
    stage.tap.note("the server is back, with other events in place of the last three");
    stage.proxy.open().await.context("cannot open the proxy's port again")?;

    // The truthful SIGNATURE_INVALID would stop even a client that checks nothing.
    let call_moves_stale = async {
        loop {
            moves.next().await.refuse(Rejection::new(Reason::Stale, "too late").into());
        }
    };
    let plays_on = |it: &Message| it.move_after().is_some_and(|after| after > known);
    let problem = "the client played on in a history that contradicts its receipts";
    let exit = tokio::select! {
        exit = exit_without(stage, plays_on, problem) => exit?,
        never = call_moves_stale => never,
    };
    if !stage.tap.has(|it| it.view().is_some_and(|view| view.sequence > known)) {
        return fail(format!("the client {exit} before it was shown the second history"));
    }
    stage.check_alarm(exit).await
}

/// Starts the client with only two opponents seated, and returns the seat that is left over.
async fn join_a_short_table(stage: &mut Stage) -> Step<Seat> {
    let missing = last_opponent(stage);
    for seat in Seat::ALL.into_iter().filter(|&seat| seat != stage.seat && seat != missing) {
        stage.table.seat(seat).await?;
    }
    // With two seats free, the client would get the first, which may not be the plot's.
    let seat = stage.seat;
    stage.tap.rewrite(move |message| {
        if let Message::Join(join) = message {
            join.set_seat(seat);
        }
    });
    stage.start_client()?;
    check_join(stage).await?;
    Ok(missing)
}

fn last_opponent(stage: &Stage) -> Seat {
    Seat::ALL.into_iter().rfind(|&seat| seat != stage.seat).unwrap_or_default()
}

/// Waits until the client has joined, with a cut and a key.
async fn check_join(stage: &Stage) -> Step {
    stage.until("it had a seat", stage.tap.sees(|it| matches!(it, Message::Joined(_)))).await?;
    let lacking = stage.tap.find(|it| match it {
        Message::Join(join) if join.cut_hash.is_empty() => Some("cut_hash"),
        Message::Join(join) if join.public_key.is_empty() => Some("public_key"),
        _ => None,
    });
    lacking.map_or(Ok(()), |field| fail(format!("the client joined without a {field}")))
}

/// Waits for the client's exit, before which it must not send anything `forbidden`.
async fn exit_without(
    stage: &Stage,
    forbidden: impl Fn(&Message) -> bool,
    problem: &str,
) -> Step<Exit> {
    match stage.race("the client exited", stage.tap.sees(&forbidden)).await? {
        Err(exit) if !stage.tap.has(forbidden) => Ok(exit),
        _ => fail(problem),
    }
}

/// The `after` of any action but `leave`, which a client may well send on its way out.
fn action_after(message: &Message) -> Option<u32> {
    let Message::Act(act) = message else { return None };
    (!matches!(act.action.as_ref()?.kind, Some(Kind::Leave(_)))).then_some(act.after)
}

/// The client has asked how the match stands since it joined, and has been told.
fn follows_match(message: &Message) -> bool {
    matches!(message, Message::Update(_) | Message::Viewed(_))
        && message.view().is_some_and(|view| view.players.len() > 2)
}

fn stranger() -> SigningKey {
    SigningKey::from_bytes(&[0x5a; 32])
}
