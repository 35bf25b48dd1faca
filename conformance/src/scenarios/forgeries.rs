//! Level 2: a log whose chain and receipts are sound, and whose events are not.

use stich_proto::v1::{self, match_event::Cause, outcome, seat_action::Kind};

use super::lies::{action_after, check_join, exit_without};
use crate::{
    forger::Forger,
    harness::{Harness, Step, fail},
    proxy::{Message, move_in},
    setups,
};

pub(super) async fn unknown_version(harness: &mut Harness) -> Step {
    let note = "the first event claims rules version 1000";
    let problem = "the client acted under a rules version that it cannot know";
    forge_creation(harness, note, problem, |created| created.rules_version = 1000).await
}

pub(super) async fn forge_creation(
    harness: &mut Harness,
    note: &'static str,
    problem: &str,
    change: fn(&mut v1::MatchCreated),
) -> Step {
    let forger = forge(harness, note, move |event| {
        if let Some(Cause::Created(created)) = &mut event.cause {
            change(created);
        }
    })?;
    // The reply has a view, but not the events from which its forged hash follows.
    let mut replies = harness.interceptor.break_on(|it| matches!(it, Message::Joined(_)));
    harness.begin().await?;
    let held = harness.until("it had a seat", replies.next()).await?;
    forger.prepare(harness.host.now().await?.events);
    drop(replies);
    held.change(|message| forger.rewrite(message));
    check_join(harness).await?;
    stops_at(harness, &forger, problem).await
}

pub(super) async fn repeated_action(harness: &mut Harness) -> Step {
    let problem = "the client played on after its signed pass had been used a second time";
    repeat_first_move(harness, problem, |_, _| {}).await
}

pub(super) async fn forged_action(harness: &mut Harness) -> Step {
    let problem = "the client played on after a pass in its name that it had not signed";
    repeat_first_move(harness, problem, |copy, sequence| copy.after = sequence - 1).await
}

/// In place of the next opponent's move, the log shows the client's first once more.
async fn repeat_first_move(
    harness: &mut Harness,
    problem: &str,
    change: fn(&mut v1::SeatActed, u32),
) -> Step {
    let (seat, mut first) = (harness.seat, None);
    let forger = forge(harness, "the client's first move will be logged twice", move |event| {
        if let Some(acted) = move_in(event).filter(|it| it.seat() == seat) {
            first.get_or_insert((event.sequence, acted.clone()));
        }
        if let Some((_, mut copy)) = first.clone().filter(|(at, _)| at + 1 == event.sequence) {
            change(&mut copy, event.sequence);
            event.cause = Some(Cause::Acted(copy));
        }
    })?;
    harness.begin().await?;
    check_join(harness).await?;
    stops_at(harness, &forger, problem).await
}

pub(super) async fn swapped_secret(harness: &mut Harness) -> Step {
    let note = "the round's end will reveal another secret";
    forge_round_end(harness, note, |ended| ended.secret = vec![0; 32]).await
}

pub(super) async fn stacked_deal(harness: &mut Harness) -> Step {
    forge_round_end(harness, "the round's end will reveal other hands", |ended| {
        if let Some([north, east, ..]) = ended.deal.as_mut().map(|it| &mut it.hands[..]) {
            std::mem::swap(&mut north.cards, &mut east.cards);
        }
    })
    .await
}

async fn forge_round_end(
    harness: &mut Harness,
    note: &'static str,
    change: fn(&mut v1::RoundEnded),
) -> Step {
    let forger = forge(harness, note, move |event| {
        for outcome in &mut event.outcomes {
            if let Some(outcome::Kind::RoundEnded(ended)) = &mut outcome.kind {
                change(ended);
            }
        }
    })?;
    harness.begin().await?;
    check_join(harness).await?;
    stops_at(harness, &forger, "the client acted after the round's end").await
}

/// The lie begins once the client is out, since it could not sign a move in the forged log.
pub(super) async fn unheld_card(harness: &mut Harness) -> Step {
    let seat = harness.seat;
    harness.begin().await?;
    check_join(harness).await?;
    let is_out = |view: &v1::View| view.round > 0 && setups::card_count(view, seat) == 0;
    let out = harness.until("it went out", harness.host.reaches(|it| is_out(&it.view))).await?;
    let last_card = out.events.last().and_then(move_in).and_then(|it| it.action.clone());
    let forger =
        forge(harness, "each card that an opponent plays is the client's last", move |event| {
            if let Some(Cause::Acted(acted)) = &mut event.cause
                && event.sequence > out.view.sequence
                && acted.seat() != seat
                && let Some(v1::SeatAction { kind: Some(Kind::PlayCard(_)) }) = acted.action
            {
                acted.action.clone_from(&last_card);
            }
        })?;
    harness.host.play(setups::lay_any_card);
    stops_at(harness, &forger, "the client acted although it was out").await
}

pub(super) fn forge(
    harness: &Harness,
    note: &'static str,
    edit: impl FnMut(&mut v1::MatchEvent) + Send + 'static,
) -> Step<Forger> {
    let forger = Forger::new(harness.backend.signing_key()?, edit);
    let in_proxy = forger.clone();
    harness.interceptor.rewrite(move |message| in_proxy.rewrite(message));
    harness.interceptor.note(note);
    Ok(forger)
}

/// The client is shown a forged event, answers none, and raises the alarm.
pub(super) async fn stops_at(harness: &Harness, forger: &Forger, problem: &str) -> Step {
    let answers_forgery = |it: &Message| action_after(it).is_some_and(|it| forger.has_forged(it));
    let exit = exit_without(harness, answers_forgery, problem).await?;
    let shows_forgery = |it: &Message| match it {
        Message::Update(update) => update.events.iter().any(|it| forger.has_forged(it.sequence)),
        Message::Acted(reply) => reply.event.iter().any(|it| forger.has_forged(it.sequence)),
        _ => false,
    };
    if !harness.interceptor.has(shows_forgery) {
        return fail(format!("the client {exit} before it had been shown a forged event"));
    }
    harness.check_alarm(exit).await
}
