//! Hardenberg: a tournament of games, each of four rounds of tricks and a solitaire.

mod contract;
mod solitaire;
mod tournament;
mod tricks;

pub use contract::Contract;
pub use solitaire::Solitaire;
pub use tournament::Tournament;
pub use tricks::{Tricks, following, winning_card};

/// No tournament has more games.
pub const MOST_GAMES: u32 = 100;

/// The default is the standard game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HouseRules {
    /// End after this many games at the latest. Zero means `MOST_GAMES`.
    pub max_games: u32,
    /// End after a game that leaves some total below minus this. Zero means never.
    pub threshold: u32,
    /// The clubs round costs 20 for each club, not for each trick that holds one.
    pub clubs_per_card: bool,
    /// ♣J costs nothing in the clubs round.
    pub club_jack_exempt: bool,
    /// A false pass is refused, and there are no challenges.
    pub refuse_false_pass: bool,
}

impl HouseRules {
    pub const STANDARD: Self = Self {
        max_games: 0,
        threshold: 0,
        clubs_per_card: false,
        club_jack_exempt: false,
        refuse_false_pass: false,
    };

    pub const fn most_games(self) -> u32 {
        if matches!(self.max_games, 1..=MOST_GAMES) { self.max_games } else { MOST_GAMES }
    }
}

impl Default for HouseRules {
    fn default() -> Self {
        Self::STANDARD
    }
}

/// The game that a round belongs to. Both are counted from 1.
pub const fn game_of_round(round: u32) -> u32 {
    round.div_ceil(5)
}
