//! Rebuilds a match from its events, taking nothing from them that can be computed.

use std::fmt;

use stich_engine::{Outcome, Outcomes, Seat};
use stich_proto::{Rejection, check_no_surplus, v1};

use crate::{
    Actor, Cause, Created, Event, EventFault, Fault, FaultReason, MatchState, Secrets, Sequence,
    Time, convert,
};

/// Whether players' signatures are verified, which is most of the cost of a signed log.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Signatures {
    Verify,
    /// For a server that reads what it has itself verified and signed.
    Trust,
}

/// One event that has been found sound.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub event: &'a Event,
    /// `None` for the first event.
    pub before: Option<&'a MatchState>,
    /// `None` for the first event.
    pub cause: Option<&'a Cause>,
    pub outcomes: &'a [Outcome],
    pub after: &'a MatchState,
}

/// Where a fold ended before its events did.
#[derive(thiserror::Error)]
#[error("{at}")]
pub struct Stop {
    pub at: EventFault,
    /// The state after the event before; `None` where the first is wrong.
    pub sound: Option<Box<MatchState>>,
}

/// Without the state, which holds hidden cards.
impl fmt::Debug for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.at.fmt(f)
    }
}

impl From<Stop> for EventFault {
    fn from(stop: Stop) -> Self {
        stop.at
    }
}

/// Folds a whole log, showing `visit` each event up to the first that is wrong.
pub fn replay(
    events: &[Event],
    secrets: &impl Secrets,
    signatures: Signatures,
    visit: impl FnMut(Step<'_>),
) -> Result<MatchState, Stop> {
    replay_while(&|| true, events, secrets, signatures, visit)
}

/// As `replay`, but it ends early, with the state so far, once it `is_wanted` no more.
pub fn replay_while(
    is_wanted: &dyn Fn() -> bool,
    events: &[Event],
    secrets: &impl Secrets,
    signatures: Signatures,
    visit: impl FnMut(Step<'_>),
) -> Result<MatchState, Stop> {
    let log = (signatures == Signatures::Verify).then_some(events);
    fold(None, events, secrets, log, is_wanted, visit)
}

/// Folds the events that follow a state, or that start a log. Their signatures are trusted.
pub fn resume(
    state: Option<MatchState>,
    events: &[Event],
    secrets: &impl Secrets,
    visit: impl FnMut(Step<'_>),
) -> Result<MatchState, Stop> {
    fold(state, events, secrets, None, &|| true, visit)
}

fn fold(
    state: Option<MatchState>,
    events: &[Event],
    secrets: &impl Secrets,
    log: Option<&[Event]>,
    is_wanted: &dyn Fn() -> bool,
    mut visit: impl FnMut(Step<'_>),
) -> Result<MatchState, Stop> {
    let at_first = |fault: Fault| Stop { at: fault.at(Sequence::FIRST), sound: None };
    let (mut state, rest) = match (state, events) {
        (Some(state), rest) => (state, rest),
        (None, [event, rest @ ..]) => {
            let state = MatchState::begin(event).map_err(at_first)?;
            visit(Step { event, before: None, cause: None, outcomes: &[], after: &state });
            (state, rest)
        }
        (None, []) => {
            return Err(at_first(FaultReason::ChainBroken.because("the log has no events")));
        }
    };
    for event in rest.iter().take_while(|_| is_wanted()) {
        let (next, cause, outcomes) = match state.step(event, secrets, log) {
            Ok(stepped) => stepped,
            Err(fault) => {
                let at = fault.at(state.sequence().next());
                return Err(Stop { at, sound: Some(state.into()) });
            }
        };
        let (before, cause) = (Some(&state), Some(&cause));
        visit(Step { event, before, cause, outcomes: &outcomes, after: &next });
        state = next;
    }
    Ok(state)
}

impl MatchState {
    /// The state after a log's first event.
    pub fn begin(event: &Event) -> Result<Self, Fault> {
        let created = event.created().ok_or_else(|| {
            FaultReason::ChainBroken.because("the log does not start with the match's creation")
        })?;
        let created = Created::from_proto(created)?;
        event.check_follows(Sequence::ZERO, None)?;
        let time = checked_time(event)?;
        if !event.message.outcomes.is_empty() || event.message.turn != 0 {
            return Err(
                FaultReason::OutcomeWrong.because("nothing follows from a match's creation")
            );
        }
        Ok(Self::after_creation(created, time, event.hash))
    }

    /// The state after the next stored event, whose signature is trusted.
    pub fn follow(&self, event: &Event, secrets: &impl Secrets) -> Result<Self, Fault> {
        self.step(event, secrets, None).map(|(next, ..)| next)
    }

    /// Verifies a signature where it is given the whole `log`, for the hash that was signed.
    fn step(
        &self,
        event: &Event,
        secrets: &impl Secrets,
        log: Option<&[Event]>,
    ) -> Result<(Self, Cause, Outcomes), Fault> {
        event.check_follows(self.sequence(), Some(&self.hash()))?;
        let time = checked_time(event)?;
        if time < self.time() {
            return Err(FaultReason::ChainBroken.because("its time is before the last event's"));
        }
        let message = &event.message;
        let cause = Cause::from_proto(message.cause.as_ref())?;
        if let Cause::Acted(acted) = &cause
            && acted.actor == Actor::Player
            && acted.after <= self.sequence()
            && let Some(occupant) = self.roster().at(acted.seat)
            && let Some(seen) = log.zip(acted.after.index()).and_then(|(log, at)| log.get(at))
        {
            self.check_signature(occupant, acted, seen.hash)?;
        }
        if self.turn().is_some() && self.secret().is_none() && event.ends_round() {
            return Err(self.secret_missing());
        }
        let leader = convert::seat(message.turn, "turn").unwrap_or(Seat::North);
        let mut transition = self.transition(&cause, time, secrets, leader)?;
        check_outcomes(&message.outcomes, transition.outcomes_to_proto())?;
        let turn = transition.next.turn();
        if message.turn != convert::optional_seat_number(turn) {
            let turn = turn.map_or("nobody".to_owned(), |seat| seat.to_string());
            let problem = format!("it names the wrong turn: by the rules {turn} moves next");
            return Err(FaultReason::OutcomeWrong.because(problem));
        }
        transition.next.seal(&cause, event.hash);
        Ok((transition.next, cause, transition.outcomes))
    }
}

/// The event's time, once it is known to hold nothing that its version does not define.
fn checked_time(event: &Event) -> Result<Time, Rejection> {
    check_no_surplus(&event.message, &event.bytes)
        .map_err(|surplus| Rejection::malformed("event", surplus))?;
    let time = event.message.time.and_then(Time::from_proto);
    time.ok_or_else(|| Rejection::malformed("time", "is missing or out of range"))
}

fn check_outcomes(
    stored: &[v1::Outcome],
    mut computed: impl Iterator<Item = v1::Outcome>,
) -> Result<(), Fault> {
    let mut stored = stored.iter();
    loop {
        match (stored.next(), computed.next()) {
            (None, None) => return Ok(()),
            (stored, computed) if stored == computed.as_ref() => {}
            (stored, computed) => return Err(crate::mismatch::fault(stored, computed.as_ref())),
        }
    }
}
