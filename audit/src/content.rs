//! Tells what a file is by what it holds, whatever its name.

use bytes::Bytes;
use stich_eventlog::{
    Event, MatchId, Stub,
    record::{self, RecordError},
};
use stich_proto::{Rejection, v1};

use crate::transcript::{self, Transcript};

/// No transcript is read that is larger. That of the longest match takes a twentieth of it.
pub const TRANSCRIPT_LIMIT: usize = 8 << 20;

/// Nor one that holds more matches.
pub const MOST_MATCHES: usize = 1000;

/// A match as it was found, not yet judged.
#[derive(Debug, Clone)]
pub enum Content {
    Record(v1::MatchRecord),
    /// Starts as a record or a stub does, but cannot be taken apart. Holds the reason.
    Damaged(String),
    Transcript(Transcript),
    Stub(Box<Stub>),
}

/// Why there is no verdict.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unjudged {
    #[error("the file is too large: {}", RecordError::TooLarge)]
    RecordTooLarge,
    #[error("not a record, and too large for a transcript, which has at most {} MiB", TRANSCRIPT_LIMIT >> 20)]
    TranscriptTooLarge,
    #[error("a transcript holds at most {MOST_MATCHES} matches: split the file")]
    TooManyMatches,
    #[error("the file holds {0} matches, where one was expected")]
    SeveralMatches(usize),
    #[error("a record that is cut short, damaged, or of a newer format than this program")]
    UnknownFormat,
    #[error("not a record or a transcript: {0}")]
    NoMatch(String),
    #[error(transparent)]
    VersionUnknown(Rejection),
    /// There is a verdict, but not even the match's start can be read.
    #[error("there is nothing to replay: {0}")]
    NothingToReplay(String),
    #[error("the caller no longer waits for the verdict")]
    Abandoned,
}

impl Content {
    /// The matches that a file holds, in its order: at least one, and in a record no more.
    pub fn all_in(bytes: Bytes) -> Result<Vec<Self>, Unjudged> {
        if bytes.len() > record::SIZE_LIMIT {
            return Err(Unjudged::RecordTooLarge);
        }
        if Stub::starts(&bytes) {
            let stub = Stub::read(bytes).map(|it| Self::Stub(it.into()));
            return Ok(vec![stub.unwrap_or_else(|error| Self::Damaged(error.to_string()))]);
        }
        match record::decode(bytes.clone()) {
            Ok(record) => Ok(vec![Self::Record(record)]),
            Err(RecordError::Foreign) => Self::from_text(&bytes),
            Err(RecordError::TooLarge) => Err(Unjudged::RecordTooLarge),
            Err(error) => Ok(vec![Self::Damaged(error.to_string())]),
        }
    }

    /// The match of a file that holds one.
    pub fn from_bytes(bytes: Bytes) -> Result<Self, Unjudged> {
        let [only] = Self::all_in(bytes)?
            .try_into()
            .map_err(|all: Vec<_>| Unjudged::SeveralMatches(all.len()))?;
        Ok(only)
    }

    fn from_text(bytes: &[u8]) -> Result<Vec<Self>, Unjudged> {
        if bytes.len() > TRANSCRIPT_LIMIT {
            return Err(Unjudged::TranscriptTooLarge);
        }
        if bytes.get(2..9) == Some(b"stich.v") {
            return Err(Unjudged::UnknownFormat);
        }
        let matches = transcript::matches(&transcript::decode(bytes))?;
        Ok(matches.into_iter().map(Self::Transcript).collect())
    }

    /// The id that a record or a stub gives itself.
    pub fn match_id(&self) -> Option<MatchId> {
        let record = match self {
            Self::Record(record) => record,
            Self::Stub(stub) => return Some(stub.match_id),
            Self::Damaged(_) | Self::Transcript(_) => return None,
        };
        let first = record.events.first().filter(|it| it.len() <= record::EVENT_SIZE_LIMIT)?;
        Event::decode(first.clone()).ok()?.created()?.match_id.parse().ok()
    }
}
