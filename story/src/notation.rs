//! Cards and points as signs. One card is written by its `Display`: `♥10`.

use stich_engine::{Card, Trick};

/// `♥4 ♥K ♠2`, in the order given.
pub fn cards(cards: impl IntoIterator<Item = Card>) -> String {
    cards.into_iter().map(|card| card.to_string()).collect::<Vec<_>>().join(" ")
}

/// `N ♥4  E ♥K`.
pub fn plays(trick: &Trick) -> String {
    let plays = trick.plays().iter().map(|it| format!("{} {}", it.seat.letter(), it.card));
    plays.collect::<Vec<_>>().join("  ")
}

/// `-20`, `0` or `+200`.
pub fn signed(points: i32) -> String {
    if points > 0 { format!("+{points}") } else { points.to_string() }
}

pub(crate) fn in_order_played(trick: &Trick) -> impl Iterator<Item = Card> {
    trick.plays().iter().map(|play| play.card)
}
