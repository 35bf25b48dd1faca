//! What each of a game's five rounds is played for.

use std::fmt;

use super::{HouseRules, Solitaire, Tricks};
use crate::{Card, CardSet, Layout, Rank, Seat, Suit};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Contract {
    NoTricks,
    NoClubs,
    NoQueens,
    KingAndLast,
    Solitaire,
}

impl Contract {
    /// In the order of play.
    pub const ALL: [Self; 5] =
        [Self::NoTricks, Self::NoClubs, Self::NoQueens, Self::KingAndLast, Self::Solitaire];

    /// For a round counted from 1 through the whole match.
    pub const fn of_round(round: u32) -> Self {
        Self::ALL[(round % 5 + 4) as usize % 5]
    }

    /// The empty table of a round with this contract.
    pub fn layout(self, house: HouseRules, leader: Seat) -> Layout {
        match self {
            Self::Solitaire => Layout::Solitaire(Solitaire::new(house, leader)),
            _ => Layout::Tricks(Tricks::new(self, house, leader)),
        }
    }

    /// The cards that cost points in a trick. In the first round the trick itself does.
    #[inline]
    pub fn penalty_cards(self, house: HouseRules) -> CardSet {
        let clubs = CardSet::of_suit(Suit::Clubs);
        match self {
            Self::NoTricks | Self::Solitaire => CardSet::EMPTY,
            Self::NoClubs if house.club_jack_exempt => clubs.without(Card::JACK_OF_CLUBS),
            Self::NoClubs => clubs,
            Self::NoQueens => CardSet::of_rank(Rank::QUEEN),
            Self::KingAndLast => CardSet::of(Card::KING_OF_CLUBS),
        }
    }

    /// What each penalty costs. In the solitaire it is what the first seat out wins, and what a
    /// false pass costs if it is caught.
    #[inline]
    pub const fn stake(self) -> i32 {
        match self {
            Self::NoTricks => 10,
            Self::NoClubs => 20,
            Self::NoQueens => 50,
            Self::KingAndLast => 100,
            Self::Solitaire => 200,
        }
    }

    /// Whether a trick is a penalty in itself, whatever its cards.
    #[inline]
    pub const fn penalises_trick(self, is_last: bool) -> bool {
        match self {
            Self::NoTricks => true,
            Self::KingAndLast => is_last,
            Self::NoClubs | Self::NoQueens | Self::Solitaire => false,
        }
    }

    /// What a trick's winner scores.
    #[inline]
    pub fn points(self, house: HouseRules, trick: CardSet, is_last: bool) -> i32 {
        let cards = (trick & self.penalty_cards(house)).len().cast_signed();
        let counts_once = self == Self::NoClubs && !house.clubs_per_card;
        let cards = if counts_once { cards.min(1) } else { cards };
        -self.stake() * (cards + i32::from(self.penalises_trick(is_last)))
    }
}

impl fmt::Display for Contract {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NoTricks => "no tricks",
            Self::NoClubs => "no clubs",
            Self::NoQueens => "no queens",
            Self::KingAndLast => "king and last trick",
            Self::Solitaire => "solitaire",
        })
    }
}
