//! What a language must be able to say. The compiler finds any message that one lacks.

use stich_engine::{
    Action, Card, FinishedTrick, Move, Rules, Seat, Suit, TrickFate, hardenberg::Contract,
};

use crate::{News, Rule, Score, cast::Cast, english::English};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Language {
    #[default]
    English,
}

impl Language {
    pub(crate) fn catalogue(self) -> &'static dyn Catalogue {
        match self {
            Self::English => &English,
        }
    }
}

pub(crate) trait Catalogue {
    fn news(&self, news: &News, cast: &Cast<'_>) -> String;

    fn prompt(&self, prompt: &Prompt, cast: &Cast<'_>) -> String;

    /// What a round is played for or, without a `contract`, the whole match.
    fn aim(&self, rules: Rules, contract: Option<Contract>) -> String;

    fn rule(&self, rule: Rule) -> String;

    fn label(&self, label: Label) -> String;
}

/// What a table waits for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Prompt {
    /// So many seats are free.
    Players(u8),
    Cuts,
    Turn {
        seat: Seat,
        is_bonus: bool,
        /// Cards are laid out in rows, not played to a trick.
        lays: bool,
        /// The legal ones, in the order of the hand. There are none for a reader who cannot see it.
        cards: Vec<Card>,
        is_whole_hand: bool,
        other: Option<Move>,
    },
    /// A yes, before a pass with these cards that fit.
    FalsePass(Vec<Card>),
}

/// A few words that are no sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    Seat(Seat),
    /// `no clubs`.
    Contract(Contract),
    /// `round 2 (no clubs)`.
    Round(u32, Option<Contract>),
    /// `Game 1 of 3, round 2: no clubs`.
    Heading {
        game: u32,
        last_game: Option<u32>,
        round: u32,
        contract: Contract,
    },
    /// What a seat has done: `played ♥4`.
    Done(Action),
    /// `West wins (-10)`, `West takes` or `West completes`.
    Fate(FinishedTrick, TrickFate),
    /// The same, once the trick has left the middle of the table.
    LastTrick(FinishedTrick, TrickFate),
    Cards(u32),
    Score(Score),
    TrumpSuit(Suit),
    Dealer,
    /// `first`.
    Place(u8),
    Title,
    /// The score sheet's last two rows.
    TotalRow,
    PlaceRow,
}
