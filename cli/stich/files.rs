//! Record files: writing one in a single step, and telling whether it may replace another.

use std::{fs, io, path::Path};

use anyhow::{Context, anyhow, ensure};
use stich_eventlog::{record, signed_events};
use stich_files::{Access, StagedFile};
use stich_proto::{Hash, v1};

/// Writes the whole file or nothing, and syncs it.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let replace = || -> io::Result<()> {
        if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
            return Err(io::Error::other("it is no regular file"));
        }
        let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
        StagedFile::write(path, bytes, Access::Ordinary)?.replace()
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// The start of a regular file, as much as a record can have and a byte more.
pub(crate) fn read_if_there(path: &Path) -> anyhow::Result<Option<Vec<u8>>> {
    let bytes = match stich_files::read_regular(path, record::SIZE_LIMIT + 1) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    };
    bytes.with_context(|| format!("cannot read {}", path.display()))
}

/// A record whose chain and receipt hold. Its rules are for an audit to judge.
pub(crate) struct History {
    hashes: Vec<Hash>,
    pub(crate) last: v1::MatchEvent,
}

/// How a record stands to one that was saved before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    Same,
    Longer,
    Shorter,
    /// They differ from this event on.
    Forked(usize),
}

impl History {
    pub(crate) fn check(file: &[u8], match_id: &str) -> anyhow::Result<Self> {
        let record = record::decode(file.to_vec().into())?;
        let mut events = signed_events(&record)?;
        let receipt = record.receipt.unwrap_or_default();
        ensure!(receipt.match_id == match_id, "this is the record of another match");
        let hashes = events.iter().map(|event| event.hash).collect();
        let last = events.pop().ok_or_else(|| anyhow!("the record has no events"))?;
        Ok(Self { hashes, last: last.message })
    }

    pub(crate) fn hash(&self) -> Hash {
        self.hashes.last().copied().unwrap_or_default()
    }

    pub(crate) fn is_over(&self) -> bool {
        let ends = |it: &v1::Outcome| matches!(it.kind, Some(v1::outcome::Kind::MatchEnded(_)));
        self.last.outcomes.iter().any(ends)
    }

    pub(crate) fn relation_to(&self, saved: &Self) -> Relation {
        match self.hashes.iter().zip(&saved.hashes).position(|(new, old)| new != old) {
            Some(index) => Relation::Forked(index + 1),
            None if self.hashes.len() < saved.hashes.len() => Relation::Shorter,
            None if self.hashes.len() > saved.hashes.len() => Relation::Longer,
            None => Relation::Same,
        }
    }
}

impl Relation {
    /// Why the server's record must not take the saved one's place.
    pub(crate) fn objection(self) -> Option<String> {
        match self {
            Self::Same | Self::Longer => None,
            Self::Shorter => Some("the server's record is shorter than the saved one".into()),
            Self::Forked(at) => {
                Some(format!("the server's record contradicts the saved one from event {at} on"))
            }
        }
    }
}
