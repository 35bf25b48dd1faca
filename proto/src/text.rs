//! Seats, cards and actions as the text that is signed, and users' text made safe to print.

use std::{
    fmt::{self, Write},
    str::FromStr,
};

use data_encoding::HEXLOWER;

use crate::v1::{self, seat_action::Kind};

const SUITS: &str = "CSHD";
const RANKS: &str = "23456789TJQKA";

/// Text that names no seat, card or action.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("\"{}\" is not {expected}", Printable(.text))]
pub struct ParseError {
    text: String,
    expected: &'static str,
}

impl ParseError {
    fn new(text: &str, expected: &'static str) -> Self {
        Self { text: text.to_owned(), expected }
    }
}

impl v1::Seat {
    /// North first.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// `N`, `E`, `S` or `W`; `?` for no seat.
    pub fn letter(self) -> char {
        self.name().chars().next().filter(|_| self != Self::Unspecified).unwrap_or('?')
    }

    fn name(self) -> &'static str {
        match self {
            Self::Unspecified => "nobody",
            Self::North => "North",
            Self::East => "East",
            Self::South => "South",
            Self::West => "West",
        }
    }
}

/// `North`, `East`, `South` or `West`.
impl fmt::Display for v1::Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads a seat's name or letter, in any case.
impl FromStr for v1::Seat {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let is_named = |seat: &Self| {
            text.eq_ignore_ascii_case(seat.name()) || text.eq_ignore_ascii_case(&seat.name()[..1])
        };
        let seat = Self::ALL.into_iter().find(is_named);
        seat.ok_or_else(|| ParseError::new(text, "a seat: N, E, S or W"))
    }
}

/// Rank, then suit: `7H`, `TS`.
impl fmt::Display for v1::Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |letters: &str, number: i32, first: i32| {
            letters.chars().zip(first..).find(|&(_, n)| n == number).map_or('?', |(c, _)| c)
        };
        f.write_char(letter(RANKS, self.rank, 2))?;
        f.write_char(letter(SUITS, self.suit, 1))
    }
}

/// Reads `7H`, `h7`, `10s` or `♠T`.
impl FromStr for v1::Card {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let number = |letters: &str, letter: char, first: i32| {
            letters.chars().zip(first..).find(|&(c, _)| c == letter).map(|(_, n)| n)
        };
        let card = |rank: char, suit: char| {
            let suit = number(SUITS, suit, 1).or_else(|| number("♣♠♥♦", suit, 1))?;
            Some(Self { suit, rank: number(RANKS, rank, 2)? })
        };
        let letters: Vec<char> = text.to_ascii_uppercase().replace("10", "T").chars().collect();
        match letters[..] {
            [a, b] => card(a, b).or_else(|| card(b, a)),
            _ => None,
        }
        .ok_or_else(|| ParseError::new(text, "a card such as 7H or TS"))
    }
}

/// The action as it is signed: `7H`, `pass`, `take`, `challenge E`, `request-end`, `leave`,
/// `call-clock E`, `come-back`, or `cut` and the entropy in hex.
impl fmt::Display for v1::SeatAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Some(Kind::PlayCard(card)) => card.fmt(f),
            Some(Kind::PassTurn(_)) => f.write_str("pass"),
            Some(Kind::TakeTrick(_)) => f.write_str("take"),
            Some(Kind::Challenge(it)) => write!(f, "challenge {}", it.seat().letter()),
            Some(Kind::RequestEnd(_)) => f.write_str("request-end"),
            Some(Kind::Cut(cut)) => write!(f, "cut {}", HEXLOWER.encode(&cut.entropy)),
            Some(Kind::Leave(_)) => f.write_str("leave"),
            Some(Kind::CallClock(it)) => write!(f, "call-clock {}", it.seat().letter()),
            Some(Kind::ComeBack(_)) => f.write_str("come-back"),
            None => f.write_str("?"),
        }
    }
}

/// Reads what `Display` writes, in any case.
impl FromStr for v1::SeatAction {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let unknown = || {
            ParseError::new(text, "a card such as 7H, pass, take, challenge SEAT or request-end")
        };
        let lower = text.to_ascii_lowercase();
        let kind = match lower.split_whitespace().collect::<Vec<_>>()[..] {
            ["pass"] => Kind::PassTurn(v1::PassTurn {}),
            ["take"] => Kind::TakeTrick(v1::TakeTrick {}),
            ["request-end"] => Kind::RequestEnd(v1::RequestEnd {}),
            ["leave"] => Kind::Leave(v1::Leave {}),
            ["challenge", seat] => {
                Kind::Challenge(v1::Challenge { seat: seat.parse::<v1::Seat>()?.into() })
            }
            ["call-clock", seat] => {
                Kind::CallClock(v1::CallClock { seat: seat.parse::<v1::Seat>()?.into() })
            }
            ["come-back"] => Kind::ComeBack(v1::ComeBack {}),
            ["cut", hex] => Kind::Cut(v1::Cut {
                entropy: HEXLOWER.decode(hex.as_bytes()).map_err(|_| unknown())?,
            }),
            [card] => Kind::PlayCard(card.parse().map_err(|_| unknown())?),
            _ => return Err(unknown()),
        };
        Ok(Self { kind: Some(kind) })
    }
}

/// Displays a user's text so that it stays text: control characters, line separators and the
/// marks that reorder a line are written as `\u{…}`. Honours a width.
#[derive(Debug, Clone, Copy)]
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::with_capacity(self.0.len());
        for c in self.0.chars() {
            if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
                text.extend(c.escape_unicode());
            } else {
                text.push(c);
            }
        }
        f.pad(&text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn actions_are_read_as_they_are_written() {
        for text in ["7H", "TS", "AD", "pass", "take", "challenge E", "request-end", "cut 0aff"] {
            assert_eq!(text.parse::<v1::SeatAction>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn cards_are_read_in_any_order_and_case() {
        for text in ["10s", "S10", "♠T", "ts"] {
            assert_eq!(text.parse::<v1::Card>().unwrap().to_string(), "TS");
        }
        for text in ["", "1S", "7", "7HH", "XX"] {
            assert!(text.parse::<v1::Card>().is_err(), "{text}");
        }
    }

    #[test]
    fn printable_text_holds_no_escape_code() {
        let shown = Printable("Jörg\x1b[2J\n\u{202e}").to_string();
        assert_eq!(shown, r"Jörg\u{1b}[2J\u{a}\u{202e}");
    }
}
