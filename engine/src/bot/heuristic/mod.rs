//! Rules of thumb. They also play the search bot's simulations, so they are quick and allocate
//! nothing.

mod bauernheinrich;
mod solitaire;
mod tricks;

use fastrand::Rng;

use crate::{Card, CardSet, Layout, Move, Seat, Seen, Sight};

/// `None` unless the seat is on turn.
pub(super) fn choose_from(sight: &Sight, rng: &mut Rng) -> Option<Move> {
    let layout = sight.table.layout.as_ref().filter(|_| sight.table.turn() == Some(sight.seat))?;
    choose(layout, &sight.table.seen, sight.seat, sight.hand, rng)
}

/// A legal move for `seat`, which is on turn and holds `hand`.
#[inline]
pub(super) fn choose(
    layout: &Layout,
    seen: &Seen,
    seat: Seat,
    hand: CardSet,
    rng: &mut Rng,
) -> Option<Move> {
    match layout {
        Layout::Tricks(round) => tricks::choose(round, seen, seat, hand).map(Move::Play),
        Layout::Solitaire(round) => Some(solitaire::choose(round, hand)),
        Layout::Bauernheinrich(round) => bauernheinrich::choose(round, seen, seat, hand, rng),
    }
}

/// The card with the lowest score; of equals, the first in the deck.
#[inline]
fn least(cards: CardSet, score: impl Fn(Card) -> i32) -> Option<Card> {
    if cards.iter().nth(1).is_none() {
        return cards.first();
    }
    cards.iter().min_by_key(|&card| score(card))
}

#[inline]
fn most(cards: CardSet, score: impl Fn(Card) -> i32) -> Option<Card> {
    least(cards, |card| -score(card))
}

#[inline]
fn count(cards: CardSet) -> i32 {
    cards.len().cast_signed()
}
