//! Level 3: rules version 2, honest and forged.

use stich_proto::v1::{self, match_event::Cause};

use super::{
    forgeries::{forge, forge_creation, stops_at},
    lies::{action_after, check_join, exit_without, follows_match, join_a_short_table},
};
use crate::{
    harness::{Harness, Step, fail},
    host::RealMatch,
    process::Exit,
    proxy::move_in,
};

pub(super) async fn called_clock(harness: &mut Harness) -> Step {
    let seat = harness.seat;
    harness.host.seat(seat).await?;
    harness.host.remove(seat).await?;
    let mut moves = harness.interceptor.break_on(|it| it.move_after().is_some());
    harness.begin().await?;
    check_join(harness).await?;
    let held = harness.until("its first move", moves.next()).await?;
    harness.interceptor.note("the move is held up until the clock is called, and has moved");
    harness.host.call_clock().await?;
    let has_moved = |real: &RealMatch| real.events.iter().any(|it| move_in(it).is_some());
    harness.until("the clock moved", harness.host.reaches(has_moved)).await?;
    drop((moves, held));
    harness.finish().await.map(drop)
}

pub(super) async fn removed(harness: &mut Harness) -> Step {
    join_a_short_table(harness).await?;
    harness.until("it watched the lobby", harness.interceptor.sees(follows_match)).await?;
    harness.interceptor.note("the host removes the client");
    harness.host.remove(harness.seat).await?;
    match exit_without(harness, |it| action_after(it).is_some(), "the client acted").await? {
        Exit::Code(0) => fail("the client exited with 0, as if it had played its match"),
        exit => harness.check_alarm(exit).await,
    }
}

pub(super) async fn broken_reservation(harness: &mut Harness) -> Step {
    let note = "the first event reserves North's seat under another name";
    let problem = "the client acted although a stranger sits in a reserved seat";
    forge_creation(harness, note, problem, |created| {
        let reservations = created.settings.iter_mut().flat_map(|it| &mut it.reservations);
        reservations.for_each(|it| it.name = "Someone else".into());
    })
    .await
}

pub(super) async fn uncalled_clock(harness: &mut Harness) -> Step {
    let problem = "the client played on after the clock had moved without a call";
    forge_first_move(harness, "North's first move will be the clock's", problem, |cause| {
        if let Cause::Acted(acted) = cause {
            acted.set_actor(v1::Actor::Clock);
        }
    })
    .await
}

pub(super) async fn late_removal(harness: &mut Harness) -> Step {
    let problem = "the client played on after a removal from a full table";
    forge_first_move(harness, "North will be removed after the deal", problem, |cause| {
        let seat = v1::Seat::North.into();
        *cause = Cause::Removed(v1::PlayerRemoved { seat, join_sequence: 2, by_operator: true });
    })
    .await
}

async fn forge_first_move(
    harness: &mut Harness,
    note: &'static str,
    problem: &str,
    change: fn(&mut Cause),
) -> Step {
    let mut first = None;
    let forger = forge(harness, note, move |event| {
        if move_in(event).is_some() && *first.get_or_insert(event.sequence) == event.sequence {
            event.cause.iter_mut().for_each(change);
        }
    })?;
    harness.begin().await?;
    check_join(harness).await?;
    stops_at(harness, &forger, problem).await
}
