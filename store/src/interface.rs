//! What a server asks of any store.

use std::time::SystemTime;

use async_trait::async_trait;
use bytes::Bytes;
use stich_eventlog::{MatchId, Sequence, Time};
use stich_proto::v1;
use tokio::sync::mpsc;

/// Add these events and their receipt, atomically, if the log still ends at `after`.
#[derive(Debug, Clone)]
pub struct Append {
    pub match_id: MatchId,
    /// Zero for a new match.
    pub after: Sequence,
    pub events: Vec<Bytes>,
    /// For the last of them.
    pub receipt: v1::Receipt,
    /// Set for a new match, and whenever its summary changes.
    pub listing: Option<Listing>,
    /// When a server next has to act by itself; `None` once the match is over.
    pub due: Option<Time>,
}

/// A match as listings show it. It is derived from the events, and can be again.
#[derive(Debug, Clone, PartialEq)]
pub struct Listing(pub v1::MatchSummary);

impl Listing {
    pub fn is_listed(&self) -> bool {
        self.0.settings.as_ref().is_some_and(|settings| settings.listed)
    }

    pub fn status(&self) -> v1::MatchStatus {
        self.0.status()
    }

    pub(crate) fn is_open(&self) -> bool {
        self.status() != v1::MatchStatus::Over
    }

    pub fn create_time(&self) -> Time {
        self.0.create_time.and_then(Time::from_proto).unwrap_or_default()
    }

    /// What a listing of this status is ordered by: the end for those that are over, else the creation.
    pub fn time_among(&self, status: v1::MatchStatus) -> Time {
        let end = self.0.end_time.filter(|_| status == v1::MatchStatus::Over);
        end.and_then(Time::from_proto).unwrap_or(self.create_time())
    }
}

/// A place in a listing, which runs from the greatest cursor down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cursor {
    pub time: Time,
    pub match_id: MatchId,
}

#[derive(Debug, Clone, Copy)]
pub struct ListQuery {
    pub with_unlisted: bool,
    /// `Unspecified` means any.
    pub status: v1::MatchStatus,
    /// Only matches that come after this one in the listing.
    pub after: Option<Cursor>,
    pub limit: usize,
}

impl ListQuery {
    /// Whether the match is in this listing, on any page.
    pub(crate) fn admits(&self, listing: &Listing) -> bool {
        (self.with_unlisted || listing.is_listed())
            && [v1::MatchStatus::Unspecified, listing.status()].contains(&self.status)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    /// Nothing was written.
    #[error("the log has grown meanwhile")]
    Conflict,
    /// After a write, its outcome is unknown.
    #[error("the store is unavailable: {0}")]
    Unavailable(String),
    #[error("the store is damaged: {0}")]
    Damaged(String),
}

/// Whatever a store returns is durable.
#[async_trait]
pub trait Store: Send + Sync + 'static {
    /// Returns once the events are on the device. Appends of many matches share one flush.
    async fn append(&self, append: Append) -> Result<(), StoreError>;

    /// The receipt for a log's last event; `None` for a match that the store does not have.
    async fn head(&self, id: MatchId) -> Result<Option<v1::Receipt>, StoreError>;

    /// Exactly the events from `after + 1` to `through`, which must not be past the head.
    async fn events(
        &self,
        id: MatchId,
        after: Sequence,
        through: Sequence,
    ) -> Result<Vec<Bytes>, StoreError>;

    /// Costs the page, not the store.
    async fn list(&self, query: ListQuery) -> Result<Vec<Listing>, StoreError>;

    /// Every match, in the order of their ids.
    async fn match_ids(&self) -> Result<Vec<MatchId>, StoreError>;

    /// Records these as the public keys of the store's server, unless it has others on record.
    /// Then nothing changes, and those others are returned.
    async fn adopt_keys(&self, keys: &[[u8; 32]]) -> Result<Vec<[u8; 32]>, StoreError>;

    /// Open matches that no running server may be attending to, which the caller now has to. A
    /// store of one server returns all that were open at its start, once.
    async fn unattended(&self) -> Result<Vec<MatchId>, StoreError>;

    /// How many matches are not over. It may lag a moment behind other servers' writes.
    fn open_matches(&self) -> u64;

    /// Since when the store has been served without a break; `None` while it takes no writes.
    fn available_since(&self) -> Option<Time>;

    /// Finishes the writes that are under way, and lets go of the store.
    async fn close(&self);

    /// The clock that events are stamped with.
    fn now(&self) -> Time {
        SystemTime::now().into()
    }

    /// Set where other servers write to this store too.
    fn shared(&self) -> Option<&dyn SharedStore> {
        None
    }
}

/// How a server learns of what the others write.
#[async_trait]
pub trait SharedStore: Send + Sync {
    /// Logs that have grown, and their new ends. Any of these may be lost. There is one reader.
    fn take_changes(&self) -> Option<mpsc::Receiver<(MatchId, Sequence)>>;

    /// Where these logs end.
    async fn ends(&self, ids: &[MatchId]) -> Result<Vec<(MatchId, Sequence)>, StoreError>;

    /// Says that nothing is due before `due` while the log ends at `end`, as after an outage. It
    /// only spares `unattended` from offering the match again and again.
    async fn postpone(&self, _id: MatchId, _end: Sequence, _due: Time) -> Result<(), StoreError> {
        Ok(())
    }
}
