//! The bots. Each decides from one seat's `Sight` alone, so none can see a hidden card.

mod appraisal;
mod heuristic;
mod possible_deals;
mod search;

pub use appraisal::{Appraisal, Cost};
use fastrand::Rng;
pub use possible_deals::possible_deal;
pub use search::{appraise, appraise_among};

use crate::{Action, Move, Seat, Sight};

/// A way to choose moves. `docs/bots.md` says how each plays, and how well.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bot {
    /// Makes any legal move.
    Random,
    /// Plays by rules of thumb.
    Heuristic,
    /// Simulates the deals that fit what it has seen.
    Search,
}

impl Bot {
    /// One of the legal moves; `None` unless the seat is on turn.
    ///
    /// The search bot asks `keep_going` before each simulation, which takes microseconds, and
    /// settles for what it has found once that says no. It stops sooner where the choice is clear,
    /// so a caller who shows the move to others must hide how long it took.
    pub fn choose(
        self,
        sight: &Sight,
        rng: &mut Rng,
        keep_going: impl FnMut() -> bool,
    ) -> Option<Move> {
        match self {
            Self::Random => sight.legal_moves().by_lot(rng.u32(..)),
            Self::Heuristic => heuristic::choose_from(sight, rng),
            Self::Search => search::choose(sight, rng, keep_going),
        }
    }

    /// The seat to challenge, where the table and the bot's own hand prove that it passed falsely.
    pub fn challenge(sight: &Sight) -> Option<Seat> {
        sight.table.side_actions(sight.seat).find_map(|action| match action {
            Action::Challenge(seat) if !possible_deals::may_be_honest(sight, seat) => Some(seat),
            _ => None,
        })
    }
}
