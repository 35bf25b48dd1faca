//! Hardenberg's solitaire: open the way to one's own cards, and keep the others' way shut.

use super::{count, most};
use crate::{Card, CardSet, Move, Rank, hardenberg::Solitaire};

pub(super) fn choose(round: &Solitaire, hand: CardSet) -> Move {
    most(hand & round.fitting(), |card| urgency(card, hand)).map_or(Move::Pass, Move::Play)
}

fn urgency(card: Card, hand: CardSet) -> i32 {
    let suit = CardSet::of_suit(card.suit());
    let below = suit & CardSet::before(card);
    let above = (suit & CardSet::after(card)) - CardSet::of_rank(Rank::NINE);
    let downwards = || gain(below, (hand & below).first().map(CardSet::after), hand);
    let upwards = || gain(above, (hand & above).last().map(CardSet::before), hand);
    match card.rank() {
        // The bonus turn makes an ace free.
        Rank::ACE => i32::MAX,
        Rank::EIGHT | Rank::NINE => downwards() + upwards(),
        rank if rank < Rank::EIGHT => downwards(),
        _ => upwards(),
    }
}

/// What opening one end of a row is worth. The others' cards `on_the_way` to the seat's farthest
/// card have to be laid before it can go out; the rest of theirs are better kept waiting.
fn gain(end: CardSet, on_the_way: Option<CardSet>, hand: CardSet) -> i32 {
    let (theirs, on_the_way) = (end - hand, on_the_way.unwrap_or_default());
    3 * count(theirs & on_the_way) + count(end & hand) - count(theirs - on_the_way)
}
