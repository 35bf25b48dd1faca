//! Which game is played, and what differs between the games before the first card.

use crate::{CardSet, Deal, Rank, Seat, hardenberg::HouseRules, shuffle};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    Hardenberg(HouseRules),
    Bauernheinrich,
}

impl Rules {
    /// `Hardenberg` or `Bauernheinrich`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Hardenberg(_) => "Hardenberg",
            Self::Bauernheinrich => "Bauernheinrich",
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
