//! What a seat can do.

use std::fmt;

use crate::{Card, CardSet, Seat};

/// What the seat on turn can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Move {
    Play(Card),
    /// Hardenberg's solitaire: lay no card.
    Pass,
    /// Bauernheinrich: pick up the trick.
    Take,
}

/// A move, or a side action, which needs no turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Action {
    Move(Move),
    Challenge(Seat),
    RequestEnd,
}

/// The moves open to a seat: cards in deck order, then pass or take.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Moves {
    pub cards: CardSet,
    /// `Pass` or `Take`.
    pub other: Option<Move>,
}

impl Moves {
    #[inline]
    pub fn len(self) -> u32 {
        self.cards.len() + u32::from(self.other.is_some())
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn contains(self, it: Move) -> bool {
        match it {
            Move::Play(card) => self.cards.contains(card),
            other => self.other == Some(other),
        }
    }

    #[inline]
    pub fn nth(self, index: u32) -> Option<Move> {
        let other = self.other.filter(|_| index == self.cards.len());
        self.cards.nth(index).map(Move::Play).or(other)
    }

    /// The move that a number drawn by lot stands for.
    pub fn by_lot(self, lot: u32) -> Option<Move> {
        self.nth(lot.checked_rem(self.len())?)
    }

    pub fn iter(self) -> impl Iterator<Item = Move> {
        self.cards.iter().map(Move::Play).chain(self.other)
    }
}

/// `♥4`, `pass` or `take`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Play(card) => card.fmt(f),
            Self::Pass => f.pad("pass"),
            Self::Take => f.pad("take"),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(it) => it.fmt(f),
            Self::Challenge(seat) => write!(f, "challenge {seat}"),
            Self::RequestEnd => f.pad("request-end"),
        }
    }
}
