//! Seats, cards and keywords in English and German. A card of two letters is English.
//!
//! Every function takes a word in its plain form: in lower case, and `ü` as `u`.

use stich_engine::{Card, Rank, Seat, Suit};

const SEATS: [(Seat, &[&str]); 4] = [
    (Seat::North, &["n", "north", "nord", "norden"]),
    (Seat::East, &["e", "east", "o", "ost", "osten"]),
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

/// A card from its two parts. `B` and `D` are ranks only beside a suit's name or symbol, so that
/// `KD` and `D7` mean one thing.
pub(super) fn card_of(suit_word: &str, rank_word: &str) -> Option<Card> {
    let rank = match rank_word {
        "b" if suit_word.len() > 1 => Rank::JACK,
        "d" if suit_word.len() > 1 => Rank::QUEEN,
        _ => rank(rank_word)?,
    };
    Some(Card::new(suit(suit_word)?, rank))
}

/// A card in one word, suit first or rank first: `7h`, `♠10`, `kreuzbube`.
pub(super) fn card(word: &str) -> Option<Card> {
    // "Ass" is the German ace, not "As" of spades.
    if word == "ass" {
        return None;
    }
    suit_words().find_map(|suit| {
        let rests = [word.strip_prefix(suit), word.strip_suffix(suit)];
        rests.into_iter().flatten().find_map(|rank| card_of(suit, rank))
    })
}

/// The longest name of a suit that a word starts with.
pub(super) fn leading_suit(word: &str) -> Option<&'static str> {
    suit_words().filter(|suit| word.starts_with(suit)).max_by_key(|suit| suit.len())
}

fn suit_words() -> impl Iterator<Item = &'static str> {
    SUITS.iter().flat_map(|(_, names)| names.iter().copied())
}

/// A word that starts a statement other than play.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Keyword {
    Game,
    Option,
    Player,
    Round,
    Dealer,
    Deal,
    Score,
}

pub(super) fn keyword(word: &str) -> Option<Keyword> {
    Some(match word {
        "game" | "spiel" => Keyword::Game,
        "option" => Keyword::Option,
        "player" | "players" | "spieler" | "spielerin" | "spielerinnen" => Keyword::Player,
        "round" | "runde" => Keyword::Round,
        "dealer" | "geber" => Keyword::Dealer,
        "deal" | "hand" | "blatt" => Keyword::Deal,
        "score" | "scores" | "punkte" => Keyword::Score,
        _ => return None,
    })
}

pub(super) const TRICK: &[&str] = &["trick", "stich"];

/// `3`, or `3rd`.
pub(super) fn ordinal(word: &str) -> Option<u16> {
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|it| word.strip_suffix(it));
    digits.unwrap_or(word).parse().ok()
}
