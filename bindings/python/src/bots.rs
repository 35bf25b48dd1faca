//! The built-in bots, with a seed and a count of simulations in place of a server's key and clock.

use pyo3::Python;
use stich_engine::{Bot, Move, Sight};

use crate::seed::Seed;

#[derive(Clone, Copy)]
pub(crate) struct BuiltIn {
    pub level: Bot,
    pub simulations: u32,
}

impl BuiltIn {
    /// `None` unless the seat is on turn.
    pub(crate) fn choose(self, py: Python<'_>, sight: &Sight, seed: Seed) -> Option<Move> {
        let choose = || {
            let mut left = 0..self.simulations;
            self.level.choose(sight, &mut seed.bot_luck(&sight.table), || left.next().is_some())
        };
        match self.level {
            Bot::Search => py.detach(choose),
            // Getting the GIL back would take far longer than they do.
            Bot::Random | Bot::Heuristic => choose(),
        }
    }
}
