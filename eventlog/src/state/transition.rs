//! From one state to the next: the one place where a cause is judged and carried out.

use std::{sync::Arc, time::Duration};

use stich_engine::{Action, Move, Outcome, Outcomes, Refusal, RefusalKind, Seat};
use stich_proto::{
    Hash,
    v1::{self, Reason},
};

use super::{MatchState, Phase};
use crate::{
    AbortCause, Acted, Actor, Cause, Fault, FaultReason, Joined, Removed, SeatAction, Secret,
    Secrets, Time, convert,
};

/// The next state, still without its hash, and what led to it.
pub(crate) struct Transition {
    pub next: MatchState,
    pub outcomes: Outcomes,
    /// The secret of the round that ended.
    revealed: Option<Secret>,
}

impl Transition {
    pub(crate) fn outcomes_to_proto(&self) -> impl Iterator<Item = v1::Outcome> {
        self.outcomes.iter().map(|it| convert::outcome_to_proto(it, self.revealed.as_ref()))
    }
}

impl MatchState {
    /// `leader` is who the log says leads a round whose secret is not known.
    pub(crate) fn transition(
        &self,
        cause: &Cause,
        time: Time,
        secrets: &impl Secrets,
        leader: Seat,
    ) -> Result<Transition, Fault> {
        let mut next = Self { sequence: self.sequence.next(), time, ..self.clone() };
        let mut outcomes = Outcomes::new();
        match cause {
            Cause::Joined(joined) => next.join(joined)?,
            Cause::Acted(acted) => {
                self.admit(acted, time)?;
                next.act(acted, &mut outcomes)?;
            }
            Cause::Aborted(aborted) => {
                self.admit_abort(aborted.cause, time)?;
                next.game.abort(&mut outcomes);
            }
            Cause::Removed(removed) => next.remove(removed)?,
        }
        let has_ended = outcomes.iter().any(|it| matches!(it, Outcome::RoundEnded { .. }));
        let revealed = if has_ended { Some(next.reveal_secret()?) } else { None };
        if next.game.awaits_deal() && next.roster.is_full() && next.roster.cuts_due().is_empty() {
            next.deal(secrets, leader, &mut outcomes);
        }
        Ok(Transition { next, outcomes, revealed })
    }

    fn ensure_not_over(&self) -> Result<(), Fault> {
        if self.is_over() {
            Err(Fault::refused(Reason::MatchOver, "the match is over"))
        } else {
            Ok(())
        }
    }

    fn join(&mut self, joined: &Joined) -> Result<(), Fault> {
        self.ensure_not_over()?;
        Arc::make_mut(&mut self.roster).join(joined, self.sequence)?;
        self.settings().reservations.iter().try_for_each(|it| it.admit(&joined.player))?;
        (self.marks.waiting_since, self.marks.active_at) = (self.time, self.time);
        if self.roster.is_full() {
            self.marks.barrier = self.sequence;
        }
        Ok(())
    }

    fn remove(&mut self, removed: &Removed) -> Result<(), Fault> {
        self.version().require_v2("removing a player")?;
        self.ensure_not_over()?;
        if !removed.by_operator {
            self.ensure_host()?;
        }
        Arc::make_mut(&mut self.roster).remove(removed, self.sequence)?;
        self.marks.active_at = self.time;
        Ok(())
    }

    fn ensure_host(&self) -> Result<(), Fault> {
        if self.created.is_hostless {
            return Err(Fault::refused(Reason::NotAllowed, "this rematch has no host"));
        }
        Ok(())
    }

    /// Everything about an action but the rules, in the order that `docs/api.md` gives.
    fn admit(&self, acted: &Acted, time: Time) -> Result<(), Fault> {
        let Acted { seat, action, after, .. } = *acted;
        if after > self.sequence {
            let message = format!("`after` is {after}, but the log ends at {}", self.sequence);
            return Err(Fault::refused(Reason::SequenceAhead, message));
        }
        let stale = |since: String| {
            Err(Fault::refused(Reason::Stale, format!("since event {after}, {since}")))
        };
        let Some(occupant) = self.roster.at(seat) else {
            return Err(Fault::refused(Reason::NotAllowed, format!("nobody sits at {seat}")));
        };
        if after < occupant.joined_at {
            return stale(format!("this player has taken {seat}'s seat"));
        }
        self.admit_actor(acted, occupant.bot().is_some())?;
        self.ensure_not_over()?;
        if after < self.marks.barrier {
            let is_cutting = self.phase() == Phase::Cutting;
            return stale(
                if is_cutting { "the table has filled" } else { "a round has started" }.into(),
            );
        }
        // A player who is away races the clock to come back, and must not lose by its moves.
        let (last_action, needs_same_turn) = match action {
            SeatAction::Cut(_) | SeatAction::Leave => return Ok(()),
            SeatAction::Game(_) => (self.marks.acted[seat], action.is_move()),
            SeatAction::CallClock(_) => (self.attendance[seat].last_action, true),
            SeatAction::ComeBack => (self.attendance[seat].last_action, false),
        };
        if self.phase() != Phase::Playing {
            return Err(Refusal { seat, kind: RefusalKind::NotDealt }.into());
        }
        if after < last_action {
            return stale(format!("{seat} has acted"));
        }
        if after < self.marks.any_move && needs_same_turn {
            return stale("another move has been made".into());
        }
        if let SeatAction::CallClock(on) = action
            && self.attendance[on].call.is_some_and(|call| call.at > after)
        {
            return stale("someone else has called the clock".into());
        }
        match (acted.actor, action) {
            (Actor::Clock, SeatAction::Game(action)) => self.admit_clock_move(seat, action, time),
            (Actor::Bot, SeatAction::Game(action)) => self.admit_bot_action(seat, action),
            _ => Ok(()),
        }
    }

    fn admit_actor(&self, acted: &Acted, is_bots_seat: bool) -> Result<(), Fault> {
        let Acted { seat, action, actor, after, signature } = *acted;
        let not_allowed = |message: String| Err(Fault::refused(Reason::NotAllowed, message));
        let is_move = action.is_move();
        let is_challenge = matches!(action, SeatAction::Game(Action::Challenge(_)));
        match actor {
            Actor::Player if is_bots_seat => {
                not_allowed(format!("no player acts for {seat}: the seat is left, or a bot's"))
            }
            Actor::Player => Ok(()),
            Actor::Bot if !is_bots_seat => not_allowed(format!("a bot acts for {seat}, a player")),
            Actor::Bot if !is_move && !is_challenge => {
                not_allowed("a bot makes no side action but a challenge".into())
            }
            Actor::Clock if !is_move => {
                Err(FaultReason::ClockMoveWrong.because("the clock makes moves only"))
            }
            _ if signature.is_some() => {
                Err(Fault::refused(Reason::SignatureInvalid, "a bot or the clock does not sign"))
            }
            _ if after != self.sequence => {
                Err(Fault::refused(Reason::Stale, "a bot or the clock answers the event before"))
            }
            _ => Ok(()),
        }
    }

    fn admit_clock_move(&self, seat: Seat, action: Action, time: Time) -> Result<(), Fault> {
        let wrong = |message: String| Err(FaultReason::ClockMoveWrong.because(message));
        match (self.turn_limit().map(|it| (time.since(it.from), it.length)), self.clock_move()) {
            (None, _) => wrong(format!("the clock moves for {seat}, whose turn has no limit")),
            (Some((taken, limit)), _) if taken < limit => {
                wrong(format!("the clock moves for {seat} after {}", of_limit(taken, limit)))
            }
            (_, Some(drawn)) if self.turn() == Some(seat) && action != Action::Move(drawn) => {
                wrong(format!("the clock chooses {action} for {seat}, but the lot gives {drawn}"))
            }
            _ => self.admit_bot_action(seat, action),
        }
    }

    /// What the server plays is among the legal moves, so it is never a false pass.
    fn admit_bot_action(&self, seat: Seat, action: Action) -> Result<(), Fault> {
        let fitting = self.game.cards_due(seat);
        if action == Action::Move(Move::Pass) && self.turn() == Some(seat) && !fitting.is_empty() {
            return Err(Refusal { seat, kind: RefusalKind::MustPlay { fitting } }.into());
        }
        Ok(())
    }

    fn act(&mut self, acted: &Acted, outcomes: &mut Outcomes) -> Result<(), Fault> {
        let seat = acted.seat;
        match acted.action {
            SeatAction::Game(action) => self.game.apply(seat, action, outcomes)?,
            SeatAction::Cut(entropy) => Arc::make_mut(&mut self.roster).cut(seat, entropy)?,
            SeatAction::Leave => {
                // Whoever has seen the others' cuts must not get another try at the same secrets.
                if self.phase() == Phase::Cutting {
                    self.game.abort(outcomes);
                }
                Arc::make_mut(&mut self.roster).leave(seat, self.sequence);
            }
            SeatAction::CallClock(on) => self.call_clock(seat, on)?,
            SeatAction::ComeBack => self.admit_coming_back(seat)?,
        }
        self.marks.acted[seat] = self.sequence;
        self.note_attendance(acted);
        if acted.action.is_move() {
            self.marks.any_move = self.sequence;
            self.start_turn();
        }
        if acted.actor == Actor::Player {
            self.marks.active_at = self.time;
        }
        Ok(())
    }

    fn admit_abort(&self, cause: AbortCause, time: Time) -> Result<(), Fault> {
        self.ensure_not_over()?;
        if cause == AbortCause::Host {
            self.ensure_host()?;
        }
        let (taken, limit) =
            (time.since(self.marks.waiting_since), self.settings().time_for_cuts());
        let problem = match (cause, self.phase()) {
            (AbortCause::Host, Phase::Playing) => {
                "the host may abort only until the first deal".into()
            }
            (AbortCause::CutMissing, Phase::Lobby | Phase::Playing) => {
                "the match is aborted for a missing cut, but none is due".into()
            }
            (AbortCause::CutMissing, _) if taken < limit => {
                format!("the match is aborted for a missing cut after {}", of_limit(taken, limit))
            }
            _ => return Ok(()),
        };
        Err(Fault::refused(Reason::NotAllowed, problem))
    }

    fn reveal_secret(&mut self) -> Result<Secret, Fault> {
        let secret = self.secret.take().ok_or_else(|| self.secret_missing())?;
        self.secret_before = Hash(secret);
        Ok(secret)
    }

    pub(crate) fn secret_missing(&self) -> Fault {
        let round = self.game.table().round;
        let message = format!("round {round} ends without the secret that the server committed to");
        FaultReason::SecretInvalid.because(message)
    }

    fn deal(&mut self, secrets: &impl Secrets, leader: Seat, outcomes: &mut Outcomes) {
        let round = self.game.table().round + 1;
        self.secret =
            secrets.of_round(round).filter(|it| Hash::of_secret(it) == self.secret_before);
        let (rules, dealer) = (self.settings().rules, self.game.next_dealer());
        let shuffled = || self.deal_seed().map(|seed| rules.shuffled_deal(&seed.0, dealer));
        match self.settings().open_deal(round).copied().or_else(shuffled) {
            Some(deal) => self.game.deal(deal, outcomes),
            None => self.game.deal_unseen(leader, outcomes),
        }
        self.marks.barrier = self.sequence;
        self.start_turn();
    }
}

fn of_limit(taken: Duration, limit: Duration) -> String {
    format!("{} s of the {} s allowed", taken.as_secs_f64(), limit.as_secs_f64())
}
