//! Four hands that make up a whole deck.

use crate::{Card, CardSet, PerSeat, Rules, Seat};

/// What each seat holds.
pub type Hands = PerSeat<CardSet>;

/// A game's deck, shared out evenly.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Deal(Hands);

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum DealError {
    #[error("{card} is dealt twice, to {first} and to {second}")]
    DealtTwice { card: Card, first: Seat, second: Seat },
    #[error("{seat} is dealt {card}, which is not in {game}'s deck")]
    NotInDeck { seat: Seat, card: Card, game: &'static str },
    #[error("{seat} is dealt {count} cards, not {expected}")]
    WrongCount { seat: Seat, count: u32, expected: u32 },
}

impl Deal {
    pub fn new(rules: Rules, hands: Hands) -> Result<Self, DealError> {
        for (seat, &hand) in hands.iter() {
            if let Some(card) = (hand - rules.deck()).first() {
                return Err(DealError::NotInDeck { seat, card, game: rules.name() });
            }
            for (first, &earlier) in hands.iter().take_while(|&(other, _)| other < seat) {
                if let Some(card) = (hand & earlier).first() {
                    return Err(DealError::DealtTwice { card, first, second: seat });
                }
            }
            let (count, expected) = (hand.len(), rules.hand_size());
            if count != expected {
                return Err(DealError::WrongCount { seat, count, expected });
            }
        }
        Ok(Self(hands))
    }

    /// Deals from the top, clockwise, starting with the seat after the dealer.
    pub(crate) fn in_packets(cards: &[Card], packets: &[usize], dealer: Seat) -> Self {
        let mut cards = cards.iter().copied();
        let mut hands = Hands::default();
        for &packet in packets {
            for seat in dealer.next().clockwise() {
                hands[seat] |= cards.by_ref().take(packet).collect();
            }
        }
        Self(hands)
    }

    pub fn hands(&self) -> &Hands {
        &self.0
    }

    pub fn holder_of(&self, card: Card) -> Option<Seat> {
        self.0.seats_where(|hand| hand.contains(card)).iter().next()
    }
}
