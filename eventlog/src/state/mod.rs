//! A match after some event.

mod clock;
#[cfg(test)]
mod tests;
mod transition;
mod view;

use std::sync::Arc;

use stich_engine::{Game, Move, PerSeat, Seat};
use stich_proto::{
    ActionClaim, Hash, Rejection,
    v1::{self, Reason, match_event},
};

pub use self::{
    clock::{Attendance, Call, Ground, TurnLimit},
    view::{Reader, seat_states, table_view, unlogged_view, viewer_view},
};
use crate::{
    Acted, Cause, Created, Event, Fault, FaultReason, MatchId, Occupant, Previous, Roster,
    RulesVersion, Secret, Secrets, Sequence, Settings, Time, TitleHolder, convert,
};

/// The fold of a match's events. It is cheap to clone, and holds hidden cards: it has no `Debug`,
/// so that it cannot end up in a log.
#[derive(Clone)]
pub struct MatchState {
    created: Arc<Created>,
    create_time: Time,
    roster: Arc<Roster>,
    game: Game,
    sequence: Sequence,
    hash: Hash,
    time: Time,
    /// The commitment, or the secret that was revealed last.
    secret_before: Hash,
    /// Of the running round. An auditor lacks it until that round ends.
    secret: Option<Secret>,
    marks: Marks,
    attendance: PerSeat<Attendance>,
}

/// The latest events of the kinds that make an action stale, and that start a clock.
#[derive(Clone, Copy, Default)]
struct Marks {
    /// The table filled, or a round started.
    barrier: Sequence,
    any_move: Sequence,
    acted: PerSeat<Sequence>,
    /// The last join, deal or move.
    waiting_since: Time,
    /// The running turn began while its seat was away, and someone else was not.
    began_short: bool,
    /// The match was created, someone joined or was removed, or a player acted.
    active_at: Time,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// A seat is free.
    Lobby,
    /// The table is full, and waits for cuts.
    Cutting,
    Playing,
    Over,
}

impl MatchState {
    /// Starts a log.
    pub fn create(created: Created, time: Time) -> (Self, Event) {
        let event = Event::encode(v1::MatchEvent {
            sequence: Sequence::FIRST.0,
            time: Some(time.to_proto()),
            cause: Some(match_event::Cause::Created(created.to_proto())),
            ..Default::default()
        });
        (Self::after_creation(created, time, event.hash), event)
    }

    /// Extends the log by one event, if the cause is acceptable. Its signature is not looked at:
    /// see `check_signature`. A `now` before the last event counts as the time of that event.
    pub fn record(
        &self,
        cause: &Cause,
        now: Time,
        secrets: &impl Secrets,
    ) -> Result<(Self, Event), Fault> {
        let mut transition = self.transition(cause, now.max(self.time), secrets, Seat::North)?;
        let next = &transition.next;
        if next.phase() == Phase::Playing && next.secret.is_none() {
            return Err(
                FaultReason::SecretInvalid.because("the key does not give this match's secrets")
            );
        }
        let event = Event::encode(v1::MatchEvent {
            sequence: next.sequence.0,
            previous_hash: self.hash.to_vec(),
            time: Some(next.time.to_proto()),
            cause: Some(cause.to_proto()),
            outcomes: transition.outcomes_to_proto().collect(),
            turn: convert::optional_seat_number(next.turn()),
        });
        transition.next.seal(cause, event.hash);
        Ok((transition.next, event))
    }

    /// Checks that `occupant` signed this action where it has a key, and that there is no
    /// signature where it has none. `hash` is that of event `acted.after`.
    pub fn check_signature(
        &self,
        occupant: &Occupant,
        acted: &Acted,
        hash: Hash,
    ) -> Result<(), Rejection> {
        let seat = acted.seat;
        let problem = match (&occupant.player().key, &acted.signature) {
            (None, None) => return Ok(()),
            (None, Some(_)) => format!("{seat} joined without a public key, so cannot sign"),
            (Some(_), None) => format!("{seat} joined with a public key, so must sign each action"),
            (Some(key), Some(signature)) => {
                let claim = ActionClaim {
                    match_id: self.created.match_id.as_str(),
                    seat: convert::seat_to_proto(seat),
                    after: acted.after.0,
                    hash,
                    action: &acted.action.to_proto(),
                };
                if claim.is_signed_by(key, signature) {
                    return Ok(());
                }
                format!("{seat}'s key did not sign this action after event {}", acted.after)
            }
        };
        Err(Rejection::new(Reason::SignatureInvalid, problem))
    }

    pub fn id(&self) -> MatchId {
        self.created.match_id
    }

    pub fn created(&self) -> &Created {
        &self.created
    }

    pub fn version(&self) -> RulesVersion {
        self.created.rules_version
    }

    pub fn settings(&self) -> &Settings {
        &self.created.settings
    }

    pub fn roster(&self) -> &Arc<Roster> {
        &self.roster
    }

    /// With its hidden cards. A server shows them through `view` alone.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Of the last event.
    pub fn sequence(&self) -> Sequence {
        self.sequence
    }

    /// Of the last event.
    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// Of the last event.
    pub fn time(&self) -> Time {
        self.time
    }

    pub fn create_time(&self) -> Time {
        self.create_time
    }

    pub fn phase(&self) -> Phase {
        let table = self.game.table();
        if table.result.is_some() {
            Phase::Over
        } else if table.round > 0 {
            Phase::Playing
        } else if self.roster.is_full() {
            Phase::Cutting
        } else {
            Phase::Lobby
        }
    }

    pub fn is_over(&self) -> bool {
        self.phase() == Phase::Over
    }

    pub fn turn(&self) -> Option<Seat> {
        self.game.table().turn()
    }

    /// The time of the last join, deal or move, from which the clock and the bots count.
    pub fn waiting_since(&self) -> Time {
        self.marks.waiting_since
    }

    /// When the match was created, someone joined, or a player acted.
    pub fn active_at(&self) -> Time {
        self.marks.active_at
    }

    /// The last event that the occupant of this seat, a bot or the clock has acted in for it.
    pub fn last_action_for(&self, seat: Seat) -> Sequence {
        self.marks.acted[seat]
    }

    /// When the clock moves for the seat on turn or, while cuts are due, aborts the match. The
    /// time counts anew from a later `server_start`.
    pub fn deadline(&self, server_start: Time) -> Option<Time> {
        let (from, length) = match self.phase() {
            Phase::Playing => self.turn_limit().map(|it| (it.from, it.length))?,
            Phase::Cutting => (self.marks.waiting_since, self.settings().time_for_cuts()),
            Phase::Lobby | Phase::Over => return None,
        };
        Some(from.max(server_start) + length)
    }

    /// The running round's secret, where it is known.
    pub fn secret(&self) -> Option<Secret> {
        self.secret
    }

    /// The running round's seed, where its secret is known.
    pub fn deal_seed(&self) -> Option<Hash> {
        self.secret.map(|secret| Hash::deal_seed(&secret, &self.roster.cuts()))
    }

    /// The move that the clock would draw for the seat on turn.
    pub fn clock_move(&self) -> Option<Move> {
        let lot = self.deal_seed()?.clock_lot(self.game.table().moves);
        self.game.legal_moves(self.turn()?).by_lot(lot)
    }

    /// Who has the title after this match. Until it has standings, those who came with it do.
    pub fn title_holders(&self) -> Vec<TitleHolder> {
        let Some(standings) = self.game.table().result.and_then(|it| it.standings) else {
            return self.created.title_holders().to_vec();
        };
        let players = self.roster.seated().map(Occupant::player);
        players
            .filter(|player| standings[player.seat].holds_title)
            .map(|player| TitleHolder { name: player.name.clone(), honorific: player.honorific })
            .collect()
    }

    /// What a rematch takes from this match, once it is over.
    pub fn legacy(&self) -> Previous {
        Previous { match_id: self.id(), hash: self.hash, title_holders: self.title_holders() }
    }

    pub(crate) fn after_creation(created: Created, time: Time, hash: Hash) -> Self {
        Self {
            game: Game::new(created.settings.rules),
            secret_before: created.commitment,
            secret: None,
            created: Arc::new(created),
            create_time: time,
            roster: Arc::default(),
            sequence: Sequence::FIRST,
            hash,
            time,
            marks: Marks { waiting_since: time, active_at: time, ..Marks::default() },
            attendance: PerSeat::default(),
        }
    }

    /// Completes a transition with the hash of the event that records it.
    pub(crate) fn seal(&mut self, cause: &Cause, hash: Hash) {
        self.hash = hash;
        if let Cause::Joined(joined) = cause {
            Arc::make_mut(&mut self.roster).seal(joined.player.seat, hash);
        }
    }
}
