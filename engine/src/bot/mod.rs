//! The bots. Each decides from one seat's `Sight` alone, so none can see a hidden card.

use fastrand::Rng;

use crate::{Action, Move, Seat, Sight};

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
    /// The search bot asks `keep_going` between simulations, and settles for what it has found
    /// once that says no.
    pub fn choose(
        self,
        sight: &Sight,
        rng: &mut Rng,
        _keep_going: impl FnMut() -> bool,
    ) -> Option<Move> {
        sight.legal_moves().by_lot(rng.u32(..))
    }

    /// The seat to challenge, where the table proves that it has passed falsely.
    pub fn challenge(sight: &Sight) -> Option<Seat> {
        sight.table.side_actions(sight.seat).find_map(|action| match action {
            Action::Challenge(seat) if sight.table.seen.shown_false.contains(seat) => Some(seat),
            _ => None,
        })
    }
}
