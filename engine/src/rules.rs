//! Which game is played, and what differs between the games before the first card.

use crate::{
    CardSet, Deal, Rank, Seat,
    hardenberg::{Contract, HouseRules},
    shuffle,
};

/// Code outside the engine asks this type, or matches it exhaustively, so that the compiler finds
/// all that another game needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    Hardenberg(HouseRules),
    Bauernheinrich,
}

impl Rules {
    /// Each game, without house rules.
    pub const ALL: &[Self] = &[Self::Hardenberg(HouseRules::STANDARD), Self::Bauernheinrich];

    /// The game of that name, in any letter case, without house rules.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rules| rules.name().eq_ignore_ascii_case(name))
    }

    /// `Hardenberg` or `Bauernheinrich`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Hardenberg(_) => "Hardenberg",
            Self::Bauernheinrich => "Bauernheinrich",
        }
    }

    /// `None` for a game that has none to choose.
    pub const fn house_rules(self) -> Option<HouseRules> {
        match self {
            Self::Hardenberg(house) => Some(house),
            Self::Bauernheinrich => None,
        }
    }

    /// How many games a match has at most.
    pub const fn most_games(self) -> u32 {
        match self {
            Self::Hardenberg(house) => house.most_games(),
            Self::Bauernheinrich => 1,
        }
    }

    /// Whether seats score points. If not, their places are the whole result.
    pub const fn has_points(self) -> bool {
        match self {
            Self::Hardenberg(_) => true,
            Self::Bauernheinrich => false,
        }
    }

    /// Whether a match ends with a title, which a rematch inherits.
    pub const fn has_title(self) -> bool {
        match self {
            Self::Hardenberg(_) => true,
            Self::Bauernheinrich => false,
        }
    }

    /// What a round, counted from 1, is played for. `None` in a game whose rounds are all alike.
    pub const fn contract(self, round: u32) -> Option<Contract> {
        match self {
            Self::Hardenberg(_) => Some(Contract::of_round(round)),
            Self::Bauernheinrich => None,
        }
    }

    pub const fn deck(self) -> CardSet {
        match self {
            Self::Hardenberg(_) => CardSet::ALL,
            Self::Bauernheinrich => CardSet::from_rank_up(Rank::SEVEN),
        }
    }

    pub const fn hand_size(self) -> u32 {
        self.deck().len() / 4
    }

    /// No match under these rules has more rounds.
    pub const fn most_rounds(self) -> u32 {
        match self {
            Self::Hardenberg(house) => house.most_games() * 5,
            Self::Bauernheinrich => 1,
        }
    }

    /// The hands that this seed gives.
    pub fn shuffled_deal(self, seed: &[u8; 32], dealer: Seat) -> Deal {
        let packets: &[usize] = match self {
            Self::Hardenberg(_) => &[1; 13],
            Self::Bauernheinrich => &[3, 2, 3],
        };
        Deal::in_packets(&shuffle::shuffled(self.deck(), seed), packets, dealer)
    }
}
