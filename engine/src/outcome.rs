//! What follows from an action by the rules alone.

use arrayvec::ArrayVec;

use crate::{Deal, FinishedTrick, PerSeat, Seat, SeatSet, Suit, hardenberg::Contract};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    RoundStarted {
        /// Counted from 1 through the whole match.
        round: u32,
        dealer: Seat,
        /// Hardenberg only.
        contract: Option<Contract>,
        /// Bauernheinrich only.
        trumps: Option<PerSeat<Suit>>,
    },
    TrickWon(FinishedTrick),
    TrickTaken(FinishedTrick),
    TrickCleared(FinishedTrick),
    WentOut {
        seat: Seat,
        place: u8,
    },
    ChallengeFailed,
    FalsePassCaught(SeatSet),
    RoundEnded {
        round: u32,
        /// `None` where the hands were not known.
        deal: Option<Deal>,
        /// `None` in Bauernheinrich, and after an abort.
        scores: Option<RoundScores>,
    },
    MatchEnded(MatchResult),
}

/// A round's points, and the totals with them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RoundScores {
    pub scores: PerSeat<i32>,
    pub totals: PerSeat<i32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    PlayedOut,
    Requested,
    Threshold,
    Stalemate,
    Aborted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MatchResult {
    pub ending: Ending,
    /// `None` after an abort.
    pub standings: Option<PerSeat<Standing>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Standing {
    /// 1 is best. Seats that tie share the better place.
    pub place: u8,
    pub points: i32,
    pub holds_title: bool,
}

/// Is told of each outcome. `()` ignores them, at no cost to a simulation.
pub trait Observer {
    fn see(&mut self, outcome: Outcome);
}

impl Observer for () {
    #[inline]
    fn see(&mut self, _: Outcome) {}
}

impl Observer for Vec<Outcome> {
    fn see(&mut self, outcome: Outcome) {
        self.push(outcome);
    }
}

/// Room for all that one action leads to: a trick, a seat that goes out, the round's end, and
/// the next round's start or the match's end.
pub type Outcomes = ArrayVec<Outcome, 4>;

impl Observer for Outcomes {
    fn see(&mut self, outcome: Outcome) {
        self.push(outcome);
    }
}
