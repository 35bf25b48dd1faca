//! What an audit found.

use std::fmt;

use stich_engine::{Bot, CardSet, Deal, Ending, MatchResult, PerSeat, Rules, Seat, Standing};
use stich_eventlog::{AbortCause, MatchId, Previous, Sequence, Time, TitleHolder};
use stich_proto::{Hash, Printable, v1};
use stich_story::{Moment, Names, seat_and_name};

use crate::Reason;

#[derive(Debug, Clone, Default)]
pub struct Report {
    /// Where the match was found. Print it through `Printable`.
    pub source: String,
    /// `None` where not even the match's start is sound.
    pub rules: Option<Rules>,
    pub players: PerSeat<SeatHolder>,
    /// The first thing wrong comes first.
    pub findings: Vec<Finding>,
    pub notes: Vec<Note>,
    /// Caught or not.
    pub false_passes: Vec<FalsePass>,
    /// How many events or moments could be followed. All below is as of the last of them.
    pub followed: u32,
    /// The round that was dealt last.
    pub round: u32,
    pub result: Option<MatchResult>,
    /// In Hardenberg as of the last finished round. An aborted match has none.
    pub standings: Option<PerSeat<Standing>>,
    /// The deals that are known and that the host did not choose, in the order of play.
    pub shuffled_deals: Vec<Deal>,
    /// `None` for a transcript.
    pub seal: Option<Seal>,
}

/// Who has a seat.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct SeatHolder {
    /// Safe to print. A transcript need not give one.
    pub name: Option<String>,
    pub honorific: v1::Honorific,
    /// Where a bot joined; not where one took over.
    pub bot: Option<Bot>,
    pub key: Option<[u8; 32]>,
    pub has_cut: bool,
    /// Zero in a transcript.
    pub joined_at: Sequence,
    pub left_at: Option<Sequence>,
}

/// What only a record has.
#[derive(Debug, Clone, Default)]
pub struct Seal {
    pub match_id: Option<MatchId>,
    pub server_key: Option<[u8; 32]>,
    /// How many events the record holds.
    pub events: u32,
    /// The record's own receipt, where it and the chain hold: that key signed all of this.
    pub receipt: Option<v1::Receipt>,
    /// The key is one that the auditor gave.
    pub is_pinned: bool,
    /// The events for which the auditor gave receipts that this key signed.
    pub receipts_by_key: Vec<Sequence>,
    pub created_at: Option<Time>,
    pub last_hash: Hash,
    pub actions: PerSeat<Tally>,
    /// How many rounds have deals that the host chose.
    pub open_deals: u32,
    /// Some seat was still free after the last event.
    pub has_free_seat: bool,
    /// `None` too where a player's leaving ended the match.
    pub abort_cause: Option<AbortCause>,
    /// Who has the title after this match.
    pub title_holders: Vec<TitleHolder>,
    pub rematch: Option<Rematch>,
    /// All this is from a stub.
    pub is_deleted: bool,
}

/// What a rematch says of the tournament before it.
#[derive(Debug, Clone)]
pub struct Rematch {
    pub previous: Previous,
    /// That tournament's record bears it out.
    pub is_confirmed: bool,
}

/// A seat's actions, by who chose them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub signed: u32,
    pub unsigned: u32,
    pub by_bot: u32,
    pub by_clock: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Valid,
    Invalid,
    /// Sound so far, but not played to its end.
    Unfinished,
    /// There is only a stub.
    Deleted,
}

/// Where in a record or transcript something is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// Transcripts only.
    pub line: Option<u32>,
    /// What `--at` takes.
    pub number: u32,
}

/// Something that is wrong.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub at: Position,
    pub reason: Reason,
    /// Safe to print.
    pub message: String,
}

/// Something worth knowing that is no fault.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Note {
    pub at: Position,
    pub kind: NoteKind,
    /// Safe to print.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoteKind {
    UncaughtFalsePass,
    ClockMove,
    OpenDeals,
    RoundStillSecret,
    Aborted,
    /// A transcript neither gives nor implies all hands of a round.
    HandsUnknown,
    /// Text of a transcript that reads as part of the match, and is none.
    PassedOver,
    /// A word of a transcript that has a second meaning.
    TwoMeanings,
    ClockCalled,
    Away,
    Removed,
    Deleted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FalsePass {
    pub at: Position,
    pub round: u32,
    pub seat: Seat,
    /// The cards in that hand that could have been laid.
    pub fitted: CardSet,
    pub caught_at: Option<Position>,
}

impl Report {
    pub fn verdict(&self) -> Verdict {
        match (self.findings.is_empty(), self.result) {
            (false, _) => Verdict::Invalid,
            _ if self.is_deleted() => Verdict::Deleted,
            (true, Some(_)) => Verdict::Valid,
            (true, None) => Verdict::Unfinished,
        }
    }

    /// A transcript that is invalid only in that a line of it could not be read.
    pub fn is_unreadable(&self) -> bool {
        self.seal.is_none() && matches!(&self.findings[..], [it] if it.reason == Reason::MALFORMED)
    }

    pub fn match_id(&self) -> Option<MatchId> {
        self.seal.as_ref()?.match_id
    }

    /// The record is signed, by a key that the auditor knows from elsewhere.
    pub fn is_trusted(&self) -> bool {
        let is_known = |seal: &Seal| seal.is_pinned || !seal.receipts_by_key.is_empty();
        self.seal.as_ref().is_some_and(|seal| seal.receipt.is_some() && is_known(seal))
            && self.findings.iter().all(|it| it.reason != Reason::KeyUntrusted)
    }

    pub fn is_deleted(&self) -> bool {
        self.seal.as_ref().is_some_and(|it| it.is_deleted)
    }

    pub fn is_aborted(&self) -> bool {
        self.result.is_some_and(|it| it.ending == Ending::Aborted)
    }

    /// `North (Anna)`, or `North` for a seat without a name.
    pub fn who(&self, seat: Seat) -> String {
        seat_and_name(seat, self.players[seat].name.as_deref())
    }

    /// Of those who have the seats at the end.
    pub fn names(&self) -> Names {
        Names::from_fn(|seat| self.players[seat].name.clone())
    }

    /// Keeps the findings in order.
    pub(crate) fn find(
        &mut self,
        at: Position,
        reason: impl Into<Reason>,
        message: impl AsRef<str>,
    ) {
        let (reason, message) = (reason.into(), Printable(message.as_ref()).to_string());
        let place = self.findings.partition_point(|it| it.at <= at);
        self.findings.insert(place, Finding { at, reason, message });
    }

    pub(crate) fn note(&mut self, at: Position, kind: NoteKind, message: String) {
        self.notes.push(Note { at, kind, message });
    }
}

impl SeatHolder {
    pub(crate) fn named(name: &str) -> Self {
        Self { name: Some(Printable(name).to_string()), ..Self::default() }
    }
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Invalid => "invalid",
            Self::Unfinished => "unfinished",
            Self::Deleted => "deleted",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl NoteKind {
    /// As `audit --json` names it.
    pub fn name(self) -> &'static str {
        match self {
            Self::UncaughtFalsePass => "UNCAUGHT_FALSE_PASS",
            Self::ClockMove => "CLOCK_MOVE",
            Self::OpenDeals => "OPEN_DEALS",
            Self::RoundStillSecret => "ROUND_STILL_SECRET",
            Self::Aborted => "ABORTED",
            Self::HandsUnknown => "HANDS_UNKNOWN",
            Self::PassedOver => "PASSED_OVER",
            Self::TwoMeanings => "TWO_MEANINGS",
            Self::ClockCalled => "CLOCK_CALLED",
            Self::Away => "AWAY",
            Self::Removed => "REMOVED",
            Self::Deleted => "DELETED",
        }
    }
}

impl From<Sequence> for Position {
    fn from(sequence: Sequence) -> Self {
        Self { line: None, number: sequence.0 }
    }
}

impl From<&Moment> for Position {
    fn from(moment: &Moment) -> Self {
        Self { line: moment.line, number: moment.number }
    }
}

/// `event 41` or `line 9`.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}"),
            None => write!(f, "event {}", self.number),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} [{}]", self.at, self.message, self.reason)
    }
}

impl fmt::Display for FalsePass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seat, fitted, round, .. } = self;
        write!(f, "{seat} passed in round {round} although {fitted} fitted, and ")?;
        match self.caught_at {
            Some(at) => write!(f, "was caught at {at}"),
            None => write!(f, "was not caught"),
        }
    }
}
