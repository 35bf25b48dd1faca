//! How long a turn lasts: by the match's limit, by a call of the clock, or for a seat that is away.

use std::time::Duration;

use stich_engine::{PerSeat, Seat};
use stich_proto::{Rejection, v1::Reason};

use super::MatchState;
use crate::{Acted, Actor, RulesVersion, SeatAction, Sequence, Time};

/// So many moves of the clock's in a row make a person away.
const MISSES_UNTIL_AWAY: u32 = 2;

/// How a seat's player keeps up with the match.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Attendance {
    /// In the whole match.
    pub clock_moves: u32,
    /// The player's own last action. The clock's moves do not count.
    pub last_action: Sequence,
    /// The clock's moves for a person since then.
    misses: u32,
    /// It stands until the player moves or leaves.
    pub(super) call: Option<Call>,
}

/// A call of the clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Call {
    pub by: Seat,
    pub at: Sequence,
    time: Time,
}

/// When the clock moves for the seat on turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TurnLimit {
    pub from: Time,
    pub length: Duration,
    pub ground: Ground,
}

/// Which setting a turn's length comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Ground {
    #[default]
    TurnLimit,
    Called(Call),
    Away,
}

impl Attendance {
    pub fn is_away(&self) -> bool {
        self.misses >= MISSES_UNTIL_AWAY
    }
}

impl MatchState {
    pub fn attendance(&self) -> &PerSeat<Attendance> {
        &self.attendance
    }

    /// `None` unless a seat is on turn, and its time is limited.
    pub fn turn_limit(&self) -> Option<TurnLimit> {
        let (attendance, settings) = (self.attendance[self.turn()?], self.settings());
        let from = self.marks.waiting_since;
        let full = match (settings.turn_limit, attendance.call) {
            (Some(length), _) => TurnLimit { from, length, ground: Ground::TurnLimit },
            (None, Some(call)) => TurnLimit {
                from: from.max(call.time),
                length: settings.time_when_called(),
                ground: Ground::Called(call),
            },
            (None, None) => return None,
        };
        let short = TurnLimit { from, length: settings.time_when_away(), ground: Ground::Away };
        let is_short = self.marks.began_short && attendance.is_away() && short.length < full.length;
        Some(if is_short { short } else { full })
    }

    /// Those of calling the clock and coming back that are open to this seat.
    pub fn clock_actions(&self, seat: Seat) -> impl Iterator<Item = SeatAction> {
        let turn = self.turn().filter(|_| self.version() >= RulesVersion::V2);
        let call = turn.filter(|&on| self.obstacle_to_call(seat, on).is_none());
        let back = turn.filter(|_| self.attendance[seat].is_away()).map(|_| SeatAction::ComeBack);
        call.map(SeatAction::CallClock).into_iter().chain(back)
    }

    fn obstacle_to_call(&self, seat: Seat, on: Seat) -> Option<&'static str> {
        let people = self.roster.people();
        let obstacles = [
            (!people.contains(seat), "only a person calls the clock"),
            (self.turn() != Some(on), "that seat is not on turn"),
            (on == seat, "that is its own seat"),
            (!people.contains(on), "a bot plays there"),
            (self.turn_limit().is_some(), "that turn has a limit already"),
        ];
        obstacles.into_iter().find_map(|(applies, obstacle)| applies.then_some(obstacle))
    }

    pub(super) fn call_clock(&mut self, seat: Seat, on: Seat) -> Result<(), Rejection> {
        self.version().require_v2("calling the clock")?;
        if let Some(obstacle) = self.obstacle_to_call(seat, on) {
            let message = format!("{seat} cannot call the clock on {on}: {obstacle}");
            return Err(Rejection::new(Reason::ActionNotAvailable, message));
        }
        self.attendance[on].call = Some(Call { by: seat, at: self.sequence, time: self.time });
        Ok(())
    }

    /// Like any action of the player's own, it takes effect in `note_attendance`.
    pub(super) fn admit_coming_back(&self, seat: Seat) -> Result<(), Rejection> {
        self.version().require_v2("coming back")?;
        let not_away = || Rejection::new(Reason::ActionNotAvailable, format!("{seat} is not away"));
        self.attendance[seat].is_away().then_some(()).ok_or_else(not_away)
    }

    pub(super) fn note_attendance(&mut self, &Acted { seat, action, actor, .. }: &Acted) {
        let attendance = &mut self.attendance[seat];
        match actor {
            Actor::Player => {
                (attendance.last_action, attendance.misses) = (self.sequence, 0);
                attendance.call.take_if(|_| action.is_move() || action == SeatAction::Leave);
            }
            Actor::Clock => {
                attendance.clock_moves += 1;
                attendance.misses += u32::from(self.roster.people().contains(seat));
            }
            Actor::Bot => {}
        }
    }

    /// Whether a turn is short is settled at its start, so that only a call ever shortens one.
    pub(super) fn start_turn(&mut self) {
        let is_away = |seat: Seat| self.attendance[seat].is_away();
        self.marks.began_short = self.version() >= RulesVersion::V2
            && self.turn().is_some_and(is_away)
            && !self.roster.people().iter().all(is_away);
        self.marks.waiting_since = self.time;
    }
}
