//! What happened, and what lies on the table, in words.

use std::fmt::Write;

use stich_engine::{
    Ending, MatchResult, Move, PerSeat, Play, Rules, Seat, SeatSet, hardenberg::Contract,
};

use super::{LastTrick, Picture};
use crate::words::list;

/// `-20`, `0` or `+200`.
pub(crate) fn signed(points: i32) -> String {
    if points > 0 { format!("+{points}") } else { points.to_string() }
}

pub(crate) fn ordinal(place: u8) -> &'static str {
    match place {
        1 => "first",
        2 => "second",
        3 => "third",
        _ => "fourth",
    }
}

/// `♥4 ♥K ♠2 ♣J`, in the order played.
pub(crate) fn cards(plays: &[Play]) -> String {
    plays.iter().map(|play| play.card.to_string()).collect::<Vec<_>>().join(" ")
}

/// `North -40, East -100, South 0, West -120`.
pub(crate) fn scores(points: &PerSeat<i32>) -> String {
    Seat::ALL.map(|seat| format!("{seat} {}", signed(points[seat]))).join(", ")
}

/// How a match ended, who won and who has the title.
pub(crate) fn result(result: &MatchResult, name: impl Fn(Seat) -> String) -> String {
    let mut text = String::from(match result.ending {
        Ending::PlayedOut => "The match is over.",
        Ending::Requested => "The match is over, as requested.",
        Ending::Threshold => "The match is over: a total is past the threshold.",
        Ending::Stalemate => "The match ends in stalemate.",
        Ending::Aborted => "The match ends without standings.",
    });
    if let Some(standings) = result.standings {
        let mut tell = |who: SeatSet, one: &str, several: &str| {
            let verb = if who.len() == 1 { one } else { several };
            if !who.is_empty() {
                let _ = write!(text, " {} {verb}.", list(who.iter().map(&name)));
            }
        };
        tell(standings.seats_where(|it| it.place == 1), "wins", "share first place");
        tell(standings.seats_where(|it| it.holds_title), "gets the title", "share the title");
    }
    text
}

impl Picture {
    /// What this round is played for.
    pub fn aim(&self) -> &'static str {
        let Rules::Hardenberg(house) = self.rules else {
            return "Beat the top card or take the trick. The first without cards wins.";
        };
        match self.contract() {
            None => "Five rounds make a game. The lowest total gets the title.",
            Some(Contract::NoTricks) => "Each trick costs 10.",
            Some(Contract::NoClubs) => match (house.clubs_per_card, house.club_jack_exempt) {
                (false, false) => "Each trick with a club costs 20.",
                (false, true) => "Each trick with a club, other than the jack, costs 20.",
                (true, false) => "Each club costs 20.",
                (true, true) => "Each club but the jack costs 20.",
            },
            Some(Contract::NoQueens) => "Each queen costs 50.",
            Some(Contract::KingAndLast) => "The king of clubs and the last trick cost 100 each.",
            Some(Contract::Solitaire) => "A row starts with its 9, then 8. The first out wins 200.",
        }
    }

    /// How the match ended, once it has.
    pub fn ending(&self) -> Option<String> {
        Some(result(self.result.as_ref()?, |seat| self.who(seat)))
    }

    /// Who is on turn and, where the reader may know it, with which moves.
    pub fn prospect(&self) -> Option<String> {
        let seat = self.turn?;
        let bonus = if self.is_bonus_turn { "Bonus turn: " } else { "" };
        let cards = self.hand(seat).into_iter().filter(|&card| self.legal.cards.contains(card));
        let cards = cards.map(|card| card.to_string()).collect::<Vec<_>>().join(" ");
        let verb = if self.is_solitaire() { "lay" } else { "play" };
        let other = |it: Move| if it == Move::Take { "take the trick" } else { "pass" };
        let choice = match (self.legal.cards.len(), self.legal.other) {
            (0, None) => "is on turn".to_owned(),
            (0, Some(it)) => format!("must {}", other(it)),
            (1, None) => format!("must {verb} {cards}"),
            (all, None) if all == self.seats[seat].count => format!("may {verb} any card"),
            (_, None) => format!("may {verb} {cards}"),
            (_, Some(it)) => format!("may {verb} {cards}, or {}", other(it)),
        };
        Some(format!("{bonus}{seat} {choice}."))
    }

    /// `West wins (-10)`, `West takes` or `West completes`.
    pub(crate) fn fate(&self, trick: &LastTrick) -> String {
        let LastTrick { seat, points, .. } = trick;
        match self.rules {
            Rules::Bauernheinrich if self.last_trick_was_taken() => format!("{seat} takes"),
            Rules::Bauernheinrich => format!("{seat} completes"),
            Rules::Hardenberg(_) if *points == 0 => format!("{seat} wins"),
            Rules::Hardenberg(_) => format!("{seat} wins ({points})"),
        }
    }

    /// A few words to go under the middle of the table.
    pub(crate) fn caption(&self) -> String {
        match (&self.last_trick, self.finished_trick()) {
            (_, Some(trick)) => self.fate(trick),
            (Some(trick), None) if self.last_trick_was_taken() => {
                format!("{} took {}", trick.seat, cards(&trick.plays))
            }
            (Some(trick), None) if self.contract().is_none() => {
                format!("last: {}", cards(&trick.plays))
            }
            (Some(trick), None) => format!("last: {} to {}", cards(&trick.plays), trick.seat),
            (None, None) => String::new(),
        }
    }

    /// What stands under a seat's name, without its score: `deals`, `trumps ♥`, `first`.
    pub(crate) fn badges(&self, seat: Seat) -> Vec<String> {
        let sitter = &self.seats[seat];
        let has_title =
            self.result.and_then(|it| it.standings).is_some_and(|it| it[seat].holds_title);
        [
            sitter.trump.map(|suit| format!("trumps {}", suit.symbol())),
            (self.dealer == Some(seat) && self.result.is_none()).then(|| "dealer".to_owned()),
            sitter.place.map(|place| ordinal(place).to_owned()),
            has_title.then(|| "title".to_owned()),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}
