//! The cards of one trick.

use std::hint::select_unpredictable;

use crate::{Card, CardSet, Seat};

/// A card in a trick, and who played it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Play {
    pub seat: Seat,
    pub card: Card,
}

/// Up to four cards, in the order played.
#[derive(Debug, Clone, Copy, Eq)]
pub struct Trick {
    /// Those past `len` mean nothing.
    plays: [Play; 4],
    len: u8,
    cards: CardSet,
}

impl Trick {
    pub const EMPTY: Self = Self {
        plays: [Play { seat: Seat::North, card: Card::ACE_OF_CLUBS }; 4],
        len: 0,
        cards: CardSet::EMPTY,
    };

    #[inline]
    pub fn plays(&self) -> &[Play] {
        &self.plays[..usize::from(self.len).min(4)]
    }

    #[inline]
    pub fn cards(&self) -> CardSet {
        self.cards
    }

    #[inline]
    pub fn len(&self) -> u8 {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The first card.
    #[inline]
    pub fn led(&self) -> Option<Card> {
        self.plays().first().map(|play| play.card)
    }

    /// The last card laid.
    #[inline]
    pub fn top(&self) -> Option<Card> {
        self.len.checked_sub(1).map(|last| self.plays[usize::from(last) % 4].card)
    }

    /// Who laid this card, which must be in the trick.
    #[inline]
    pub(crate) fn player_of(&self, card: Card) -> Seat {
        // Stopping at the card would cost a mispredicted branch in most tricks.
        let places = self.plays().iter().enumerate();
        let place: usize = places.map(|(place, it)| place * usize::from(it.card == card)).sum();
        self.plays[place % 4].seat
    }

    /// Both games finish a trick by its fourth card.
    #[inline]
    pub(crate) fn lay(&mut self, seat: Seat, card: Card) {
        self.plays[usize::from(self.len) % 4] = Play { seat, card };
        self.len += 1;
        self.cards = self.cards.with(card);
    }

    #[inline]
    pub(crate) fn clear_if(&mut self, is_over: bool) {
        self.len = select_unpredictable(is_over, 0, self.len);
        self.cards = select_unpredictable(is_over, CardSet::EMPTY, self.cards);
    }
}

impl PartialEq for Trick {
    fn eq(&self, other: &Self) -> bool {
        self.plays() == other.plays()
    }
}

/// A trick, and the seat that won, took or completed it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FinishedTrick {
    pub seat: Seat,
    pub trick: Trick,
    /// Zero or less.
    pub points: i32,
}

/// What becomes of a finished trick.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TrickFate {
    /// A seat scores it.
    Won,
    /// A seat picks it up, into its hand.
    Taken,
    /// A seat completes it, and it leaves the game.
    Cleared,
}
