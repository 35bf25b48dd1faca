//! Seats, suits and ranks in English and German. Single letters are English.
//!
//! Every function takes a word in its plain form: in lower case, and `ü` as `u`.

use stich_engine::{Card, Rank, Seat, Suit};

const SEATS: [(Seat, &[&str]); 4] = [
    (Seat::North, &["n", "north", "nord", "norden"]),
    (Seat::East, &["e", "east", "ost", "osten"]),
    (Seat::South, &["s", "south", "sud", "sued", "suden", "sueden"]),
    (Seat::West, &["w", "west", "westen"]),
];

const SUITS: [(Suit, &[&str]); 4] = [
    (Suit::Clubs, &["c", "♣", "♧", "club", "clubs", "kreuz", "treff"]),
    (Suit::Spades, &["s", "♠", "♤", "spade", "spades", "pik"]),
    (Suit::Hearts, &["h", "♥", "♡", "❤", "heart", "hearts", "herz"]),
    (Suit::Diamonds, &["d", "♦", "♢", "diamond", "diamonds", "karo"]),
];

/// From the two up.
const RANKS: [&[&str]; 13] = [
    &["2", "two", "deuce", "zwei"],
    &["3", "three", "drei"],
    &["4", "four", "vier"],
    &["5", "five", "funf", "fuenf"],
    &["6", "six", "sechs"],
    &["7", "seven", "sieben"],
    &["8", "eight", "acht"],
    &["9", "nine", "neun"],
    &["10", "t", "ten", "zehn"],
    &["j", "jack", "knave", "bube", "bauer", "junge"],
    &["q", "queen", "dame"],
    &["k", "king", "konig", "koenig"],
    &["a", "ace", "ass", "as"],
];

pub(super) fn seat(word: &str) -> Option<Seat> {
    SEATS.iter().find(|(_, names)| names.contains(&word)).map(|&(seat, _)| seat)
}

pub(super) fn suit(word: &str) -> Option<Suit> {
    SUITS.iter().find(|(_, names)| names.contains(&word)).map(|&(suit, _)| suit)
}

pub(super) fn rank(word: &str) -> Option<Rank> {
    RANKS.iter().zip(2..).find(|(names, _)| names.contains(&word)).and_then(|(_, n)| Rank::new(n))
}

/// A card in one word, suit first or rank first: `7h`, `♠10`, `kreuzbube`.
pub(super) fn card(word: &str) -> Option<Card> {
    // "Ass" is the German ace, not "As" of spades.
    if word == "ass" {
        return None;
    }
    SUITS.iter().find_map(|&(suit, names)| {
        let rests =
            names.iter().flat_map(|name| [word.strip_prefix(name), word.strip_suffix(name)]);
        rests.flatten().find_map(rank).map(|rank| Card::new(suit, rank))
    })
}
