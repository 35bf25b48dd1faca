//! What a server asks of any store.

use std::time::SystemTime;

use async_trait::async_trait;
use bytes::Bytes;
use stich_eventlog::{MatchId, Sequence, Stub, Time};
use stich_proto::v1;
use tokio::sync::mpsc;

use crate::{Append, Ended, FeedPlace, ListQuery, Listing, StoreError};

/// Whatever a store returns is durable.
#[async_trait]
pub trait Store: Send + Sync + 'static {
    /// Returns once the events are on the device. Appends of many matches share one flush.
    async fn append(&self, append: Append) -> Result<(), StoreError>;

    /// Puts each stub in place of all that the store has of its match, if anything. The match then
    /// takes no append, and reading it gives [`StoreError::Deleted`].
    async fn delete(&self, stubs: Vec<Stub>) -> Result<(), StoreError>;

    /// The receipt for a log's last event; `None` for a match that the store has never had.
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

    /// The entries from this place on, or from the first. `limit` is at least 1.
    async fn feed(
        &self,
        from: Option<FeedPlace>,
        limit: usize,
    ) -> Result<Vec<(FeedPlace, Ended)>, StoreError>;

    /// Every match, deleted or not, in the order of their ids.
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

    /// The wall clock.
    fn now(&self) -> Time {
        SystemTime::now().into()
    }

    /// `None` where the store is on another machine's disk.
    fn disk_space(&self) -> Option<DiskSpace> {
        None
    }

    /// Set where other servers write to this store too.
    fn shared(&self) -> Option<&dyn SharedStore> {
        None
    }
}

/// In bytes, as of a moment ago.
#[derive(Debug, Clone, Copy)]
pub struct DiskSpace {
    pub free: u64,
    pub size: u64,
}

/// Another server's append.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    pub match_id: MatchId,
    /// None, where they are too long to pass on.
    pub events: Vec<Bytes>,
    pub receipt: v1::Receipt,
}

/// How a server learns of what the others write.
#[async_trait]
pub trait SharedStore: Send + Sync {
    /// What others append to the matches that this server follows, once it is durable. Any of these
    /// may be lost, or come out of order. There is one reader.
    fn take_changes(&self) -> Option<mpsc::Receiver<Change>>;

    /// Where these logs end, but for deleted ones. That may not be durable yet, so it is good only
    /// for telling whether to read.
    async fn ends(&self, ids: &[MatchId]) -> Result<Vec<(MatchId, Sequence)>, StoreError>;

    /// The same, and has this server follow them from now on.
    async fn follow(&self, ids: &[MatchId]) -> Result<Vec<(MatchId, Sequence)>, StoreError> {
        self.ends(ids).await
    }

    async fn unfollow(&self, _ids: &[MatchId]) -> Result<(), StoreError> {
        Ok(())
    }

    async fn over_among(&self, _ids: &[MatchId]) -> Result<Vec<MatchId>, StoreError> {
        Ok(Vec::new())
    }

    /// Says that nothing is due before `due` while the log ends at `end`, as after an outage. It
    /// only spares `unattended` from offering the match again and again.
    async fn postpone(&self, _id: MatchId, _end: Sequence, _due: Time) -> Result<(), StoreError> {
        Ok(())
    }
}
