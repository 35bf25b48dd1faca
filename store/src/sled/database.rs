//! Opening, reading and writing the database. Everything here blocks.

use std::{
    fs, io,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use bytes::Bytes;
use prost::Message;
use sled::IVec;
use stich_eventlog::{MatchId, Sequence, Time};
use stich_proto::v1;

use super::{
    error::OpenError,
    guarded,
    layout::{self, Entry, FeedEntry, Head, Shelf},
};
use crate::{Cursor, ListQuery, Listing, StoreError};

pub(super) const SLED_FOLDER: &str = "sled";

/// Moves need none of it, and the kernel caches the file. Eight times as much made them no faster.
const CACHE_BYTES: u64 = 8 << 20;

/// Keys and their new values; `None` removes one.
pub(super) type Changes = Vec<(IVec, Option<IVec>)>;

#[derive(Clone)]
pub(super) struct Database {
    pub db: sled::Db,
}

impl From<sled::Error> for StoreError {
    fn from(error: sled::Error) -> Self {
        use io::ErrorKind::{InvalidData, NotFound, Other, UnexpectedEof};
        match error {
            // Only the kind of an error survives sled's copying it.
            sled::Error::Io(it)
                if ![InvalidData, NotFound, Other, UnexpectedEof].contains(&it.kind()) =>
            {
                Self::Unavailable(it.to_string())
            }
            sled::Error::Corruption { .. } => {
                Self::Damaged("one of sled's files fails its checks".into())
            }
            other => Self::Damaged(other.to_string()),
        }
    }
}

impl Database {
    /// Opens the database as sled recovers it, whole or not.
    pub(super) fn open(folder: &Path) -> Result<Self, OpenError> {
        let path = folder.join(SLED_FOLDER);
        remove_unfinished_snapshots(&path).map_err(|error| OpenError::io(&path, error))?;
        let config =
            sled::Config::new().path(&path).cache_capacity(CACHE_BYTES).flush_every_ms(None);
        let (started, refusal) = (Instant::now(), |error| OpenError::of_store(folder, error));
        loop {
            match guarded::catching(|| config.open()).map_err(refusal)? {
                Ok(db) => return Ok(Self { db }),
                // The folder is ours, but sled's threads let go of a closed database a little late.
                Err(sled::Error::Io(error)) if error.to_string().contains("acquire lock") => {
                    if started.elapsed() > Duration::from_secs(10) {
                        return Err(OpenError::InUse(folder.to_owned()));
                    }
                    thread::sleep(Duration::from_millis(10));
                }
                Err(error) => return Err(refusal(error.into())),
            }
        }
    }

    /// Makes the changes as one batch. A crash between two tries can leave part of it, which the
    /// digest then shows.
    pub(super) fn apply(&self, changes: &Changes) -> Result<(), StoreError> {
        guarded::persisting(|| {
            let mut batch = sled::Batch::default();
            for (key, value) in changes {
                match value {
                    Some(value) => batch.insert(key, value),
                    None => batch.remove(key),
                }
            }
            Ok(self.db.apply_batch(batch)?)
        })
    }

    pub(super) fn head(&self, id: MatchId) -> Result<Option<Head>, StoreError> {
        match self.get::<Head>(&layout::head_key(id))? {
            Some(Head { stub, .. }) if !stub.is_empty() => Err(StoreError::of_stub(stub)),
            head => Ok(head),
        }
    }

    /// Walks back from the head, by blocks as far as it can.
    pub(super) fn events(
        &self,
        id: MatchId,
        after: Sequence,
        through: Sequence,
    ) -> Result<Vec<Bytes>, StoreError> {
        let broken = || StoreError::Damaged("the entries of a log do not join up".into());
        let mut link = self.head(id)?.ok_or_else(broken)?.end;
        let mut newest_first = Vec::new();
        while link.last > after.0 {
            let Entry { previous, block, events } = self.entry(link.position)?;
            let is_joined = previous.last as usize + events.len() == link.last as usize;
            if !is_joined || previous.position >= link.position || block.position >= link.position {
                return Err(broken());
            }
            let numbered = (previous.last..link.last).zip(events).rev();
            let wanted = numbered.filter(|(before, _)| (after.0..through.0).contains(before));
            newest_first.extend(wanted.map(|(_, event)| event));
            link = if block.last >= through.0 { block } else { previous };
        }
        newest_first.reverse();
        let is_whole = newest_first.len() == through.0.saturating_sub(after.0) as usize;
        if is_whole { Ok(newest_first) } else { Err(broken()) }
    }

    /// A page of the matches that `is_wanted`.
    pub(super) fn list(
        &self,
        query: ListQuery,
        is_wanted: impl Fn(MatchId) -> bool,
    ) -> Result<Vec<(Cursor, Listing)>, StoreError> {
        let shelf = Shelf { only_listed: !query.with_unlisted, status: query.status };
        let start = shelf.prefix().to_vec();
        let end = query.after.map_or_else(|| [&start[..], &[0xff; 9]].concat(), |it| shelf.key(it));
        let broken = || StoreError::Damaged("a listing leads to no match".into());
        let mut page = Vec::new();
        for pair in self.db.range(start..end).rev() {
            let (key, value) = pair?;
            let cursor = shelf.cursor(&key).ok_or_else(broken)?;
            if !is_wanted(cursor.match_id) {
                continue;
            }
            let listing = if shelf == Shelf::ALL {
                Listing(decode(&value)?)
            } else {
                match self.listing(Cursor { time: time_in(&value)?, ..cursor })? {
                    Some(listing) => listing,
                    None if matches!(self.head(cursor.match_id), Err(StoreError::Deleted(_))) => {
                        continue;
                    }
                    None => return Err(broken()),
                }
            };
            // A match may have moved on since its key was read.
            if query.admits(&listing) {
                page.push((cursor, listing));
            }
            if page.len() >= query.limit {
                break;
            }
        }
        Ok(page)
    }

    /// `created` holds the time of the match's creation.
    pub(super) fn listing(&self, created: Cursor) -> Result<Option<Listing>, StoreError> {
        Ok(self.get::<v1::MatchSummary>(&Shelf::ALL.key(created))?.map(Listing))
    }

    /// The entries from this one on, with each match's time of creation.
    pub(super) fn feed(
        &self,
        from: Option<FeedEntry>,
    ) -> impl Iterator<Item = Result<(FeedEntry, Time), StoreError>> {
        let start = from.map_or(vec![layout::FEED], layout::feed_key);
        self.db.range(start..vec![layout::FEED + 1]).map(|pair| {
            let (key, value) = pair?;
            let broken = || StoreError::Damaged("an entry of the feed is cut short".into());
            Ok((layout::feed_entry(&key).ok_or_else(broken)?, time_in(&value)?))
        })
    }

    pub(super) fn match_ids(&self) -> impl Iterator<Item = Result<MatchId, StoreError>> {
        self.db.scan_prefix([layout::HEAD]).keys().map(|key| {
            MatchId::from_text(key?.get(1..).unwrap_or_default())
                .map_err(|error| StoreError::Damaged(error.to_string()))
        })
    }

    pub(super) fn server_keys(&self) -> Result<Vec<[u8; 32]>, StoreError> {
        let keys = self.db.scan_prefix([layout::SERVER_KEY]).keys().map(|key| {
            key?.last_chunk()
                .copied()
                .ok_or(StoreError::Damaged("a server key is cut short".into()))
        });
        keys.collect()
    }

    pub(super) fn entry(&self, position: u64) -> Result<Entry, StoreError> {
        self.get(&layout::journal_key(position))?
            .ok_or_else(|| StoreError::Damaged(format!("entry {position} of the journal is lost")))
    }

    pub(super) fn get<M: Message + Default>(&self, key: &[u8]) -> Result<Option<M>, StoreError> {
        self.db.get(key)?.map(|value| decode(&value)).transpose()
    }
}

/// A start that is killed, or runs out of space, leaves one, and sled takes it for a corrupt one.
fn remove_unfinished_snapshots(sled: &Path) -> io::Result<()> {
    let paths = fs::read_dir(sled).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|it| it.extension() == Some("generating".as_ref())).try_for_each(fs::remove_file)
}

fn time_in(value: &[u8]) -> Result<Time, StoreError> {
    let time = value.try_into().map(u64::from_be_bytes).map(Time);
    time.map_err(|_| StoreError::Damaged("a listing leads to no match".into()))
}

pub(super) fn decode<M: Message + Default>(value: &[u8]) -> Result<M, StoreError> {
    M::decode(value).map_err(|error| StoreError::Damaged(error.to_string()))
}
