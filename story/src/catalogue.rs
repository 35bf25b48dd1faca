//! What a language must be able to say. The compiler finds any message that one lacks.

use stich_engine::{
    Action, Card, FinishedTrick, Move, Rank, RefusalKind, Rules, Seat, Suit, TrickFate,
    hardenberg::Contract,
};
use stich_eventlog::SeatAction;
use stich_proto::v1::Reason;

use crate::{Conclusion, News, Rule, Score, cast::Cast, english::English, german::German};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Language {
    #[default]
    English,
    German,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::German];

    /// Of a tag such as `de` or `de-AT`. A language that is not here gets English.
    pub fn of_tag(tag: &str) -> Self {
        let primary = tag.split(['-', '_', ',', ';']).next().unwrap_or_default().trim();
        Self::ALL.into_iter().find(|it| it.tag().eq_ignore_ascii_case(primary)).unwrap_or_default()
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::German => "de",
        }
    }

    /// Why a call has failed, as far as its reason tells, in words to a player.
    pub fn failure(self, reason: Reason) -> &'static str {
        self.catalogue().failure(reason)
    }

    pub fn conclusion(self, conclusion: Conclusion) -> String {
        self.catalogue().conclusion(conclusion)
    }

    pub(crate) fn catalogue(self) -> &'static dyn Catalogue {
        match self {
            Self::English => &English,
            Self::German => &German,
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

    /// What a button for it says.
    fn offer(&self, action: SeatAction, cast: &Cast<'_>) -> String;

    /// To the seat whose action it is.
    fn refusal(&self, refusal: RefusalKind, cast: &Cast<'_>) -> String;

    fn failure(&self, reason: Reason) -> &'static str;

    fn conclusion(&self, conclusion: Conclusion) -> String;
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
    Card(Card),
    /// `♥7 to ♥J`, in the solitaire.
    Row(Suit, Rank, Rank),
    /// What stands before the cards in the middle.
    OnTheTable,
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
    /// Of a seat's player.
    Left,
    Away,
    /// `first`.
    Place(u8),
    Title,
    /// The score sheet's last two rows.
    TotalRow,
    PlaceRow,
}
