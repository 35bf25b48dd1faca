//! Tells what a file is by what it holds, whatever its name.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, bail};
use bytes::Bytes;
use stich_eventlog::{
    Event, MatchId,
    record::{self, RecordError, SIZE_LIMIT},
};
use stich_proto::v1;

use crate::transcript;

/// No transcript is read that is larger. That of the longest match takes a twentieth of it.
pub const TRANSCRIPT_LIMIT: usize = 8 << 20;

/// A match as it was found, not yet judged.
#[derive(Debug, Clone)]
pub enum Content {
    Record(v1::MatchRecord),
    /// Starts as a record does, but cannot be taken apart. Holds the reason.
    Damaged(String),
    /// Text with a `game` line.
    Transcript(String),
}

impl Content {
    /// The error names the file.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let read = || {
            let file = File::open(path)?;
            let size = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
            if size > SIZE_LIMIT {
                bail!("the file is too large: {}", RecordError::TooLarge);
            }
            let mut bytes = Vec::with_capacity(size + 1);
            file.take(SIZE_LIMIT as u64 + 1).read_to_end(&mut bytes)?;
            Self::from_bytes(bytes.into())
        };
        read().with_context(|| path.display().to_string())
    }

    /// Fails on what is neither a record nor a transcript, and on what is too large.
    pub fn from_bytes(bytes: Bytes) -> anyhow::Result<Self> {
        match record::decode(bytes.clone()) {
            Ok(record) => Ok(Self::Record(record)),
            Err(RecordError::Foreign) => Self::from_text(&bytes),
            Err(error @ RecordError::TooLarge) => bail!("the file is too large: {error}"),
            Err(error) => Ok(Self::Damaged(error.to_string())),
        }
    }

    fn from_text(bytes: &[u8]) -> anyhow::Result<Self> {
        if bytes.len() > TRANSCRIPT_LIMIT {
            bail!(
                "not a record, and too large for a transcript, which has at most {} MiB",
                TRANSCRIPT_LIMIT >> 20
            );
        }
        if bytes.get(2..9) == Some(b"stich.v") {
            bail!("a record that is cut short, damaged, or of a newer format than this program");
        }
        let text = transcript::decode(bytes);
        transcript::find_game(&text).context("not a record or a transcript")?;
        Ok(Self::Transcript(text))
    }

    /// The id that a record gives itself.
    pub(crate) fn match_id(&self) -> Option<MatchId> {
        let Self::Record(record) = self else { return None };
        let first = record.events.first().filter(|it| it.len() <= record::EVENT_SIZE_LIMIT)?;
        Event::decode(first.clone()).ok()?.created()?.match_id.parse().ok()
    }
}
