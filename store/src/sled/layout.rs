//! The keys and values of the database. This is a stored format: `docs/storage.md` has it too.
//!
//! Events go into a journal in the order in which sled gets them, since sled writes such keys fastest and
//! smallest. Every other key is counted into a digest, which shows at the start whether one is lost.

use bytes::Bytes;
use stich_eventlog::{MatchId, Time};
use stich_proto::v1::{self, MatchStatus};

use crate::Cursor;

/// The version of this layout.
pub(super) const FORMAT: u32 = 2;

/// An entry stays below this unless one event is larger, so that sled needs no blob for its page.
pub(super) const ENTRY_BYTES: usize = 4096;

/// A log can be walked back by about so many events in one step.
pub(super) const BLOCK_EVENTS: u32 = 256;

pub(super) const TIP_KEY: &[u8] = b"t";
pub(super) const HEAD: u8 = b'h';
pub(super) const SERVER_KEY: u8 = b'k';
pub(super) const SHELF: u8 = b'l';
pub(super) const FEED: u8 = b'r';
/// The last prefix, so that the journal's end is the end of the tree.
const JOURNAL: u8 = b'z';

/// A position in the feed, and one of the matches there.
pub(super) type FeedEntry = (u64, MatchId);

/// The state of the whole database after its last checkpoint.
#[derive(Clone, Copy, PartialEq, prost::Message)]
pub(super) struct Tip {
    #[prost(uint32, tag = "1")]
    pub format: u32,
    /// How many commits it holds.
    #[prost(uint64, tag = "2")]
    pub commits: u64,
    /// Of the journal's last entry.
    #[prost(uint64, tag = "3")]
    pub position: u64,
    /// The sum of `fingerprint` over all heads, server keys, shelves and the feed.
    #[prost(fixed64, tag = "4")]
    pub digest: u64,
    /// Tells this store's feed from another's.
    #[prost(fixed64, tag = "5")]
    pub identity: u64,
}

/// An entry of the journal, and the last event in it. Position zero is before the first.
#[derive(Clone, Copy, PartialEq, prost::Message)]
pub(super) struct Link {
    #[prost(uint64, tag = "1")]
    pub position: u64,
    #[prost(uint32, tag = "2")]
    pub last: u32,
}

/// Some events of one match.
#[derive(Clone, PartialEq, prost::Message)]
pub(super) struct Entry {
    /// The match's entry before this one.
    #[prost(message, required, tag = "1")]
    pub previous: Link,
    /// The latest entry before this one that began a block.
    #[prost(message, required, tag = "2")]
    pub block: Link,
    #[prost(bytes = "bytes", repeated, tag = "3")]
    pub events: Vec<Bytes>,
}

/// Where a log ends.
#[derive(Clone, PartialEq, prost::Message)]
pub(super) struct Head {
    #[prost(message, required, tag = "1")]
    pub end: Link,
    /// The latest entry that began a block.
    #[prost(message, required, tag = "2")]
    pub block: Link,
    #[prost(bytes = "vec", tag = "3")]
    pub hash: Vec<u8>,
    #[prost(bytes = "vec", tag = "4")]
    pub signature: Vec<u8>,
    /// The head of a deleted match has nothing else.
    #[prost(bytes = "bytes", tag = "5")]
    pub stub: Bytes,
}

impl Head {
    pub(super) fn receipt(self, id: MatchId) -> v1::Receipt {
        let Self { end, hash, signature, .. } = self;
        v1::Receipt { match_id: id.to_string(), sequence: end.last, hash, signature }
    }
}

/// One listing, kept in its order. `ALL` holds the summaries; the others hold creation times,
/// which lead there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Shelf {
    pub only_listed: bool,
    pub status: MatchStatus,
}

impl Shelf {
    pub(super) const ALL: Self = Self { only_listed: false, status: MatchStatus::Unspecified };

    pub(super) fn prefix(self) -> [u8; 3] {
        [SHELF, self.only_listed.into(), self.status as u8]
    }

    pub(super) fn key(self, at: Cursor) -> Vec<u8> {
        [&self.prefix()[..], &at.time.0.to_be_bytes(), at.match_id.as_bytes()].concat()
    }

    /// The cursor in a key of this shelf.
    pub(super) fn cursor(self, key: &[u8]) -> Option<Cursor> {
        let (time, id) = key.strip_prefix(&self.prefix())?.split_first_chunk()?;
        Some(Cursor {
            time: Time(u64::from_be_bytes(*time)),
            match_id: MatchId::from_text(id).ok()?,
        })
    }
}

pub(super) fn head_key(id: MatchId) -> Vec<u8> {
    [&[HEAD][..], id.as_bytes()].concat()
}

/// Its value is the time of the match's creation, which leads to its summary.
pub(super) fn feed_key((position, id): FeedEntry) -> Vec<u8> {
    [&[FEED][..], &position.to_be_bytes(), id.as_bytes()].concat()
}

pub(super) fn feed_entry(key: &[u8]) -> Option<FeedEntry> {
    let (position, id) = key.strip_prefix(&[FEED])?.split_first_chunk()?;
    Some((u64::from_be_bytes(*position), MatchId::from_text(id).ok()?))
}

/// Where the feed has the matches of a commit. Those that were over in format 1 are counted from 0.
pub(super) fn feed_position(commit: u64) -> u64 {
    (1 << 48) + commit
}

pub(super) fn server_key_key(key: &[u8; 32]) -> Vec<u8> {
    [&[SERVER_KEY][..], key].concat()
}

pub(super) fn journal_key(position: u64) -> [u8; 9] {
    let mut key = [JOURNAL; 9];
    key[1..].copy_from_slice(&position.to_be_bytes());
    key
}

/// Guards against accidents only: receipts guard against intent.
pub(super) fn fingerprint(key: &[u8], value: &[u8]) -> u64 {
    let mut crc = crc32fast::Hasher::new();
    crc.update(key);
    crc.update(value);
    // The upper half of a sum counts the keys.
    1 << 32 | u64::from(crc.finalize())
}
