//! A data folder as a [`Store`]: reads run off the async threads, and writes go to the one writer.

use std::{
    path::Path,
    sync::{Arc, atomic::Ordering},
};

use async_trait::async_trait;
use bytes::Bytes;
use parking_lot::Mutex;
use stich_eventlog::{MatchId, Sequence, Stub, Time};
use stich_proto::v1;

use super::{
    disk::Disk,
    error::OpenError,
    guarded,
    reader::Reader,
    recovery,
    segments::Tail,
    upgrade::upgrade,
    writer::{self, Request, Writer},
};
use crate::{Append, DiskSpace, Ended, FeedPlace, ListQuery, Listing, Store, StoreError};

pub struct SledStore {
    /// `None` once it is closed.
    reader: Mutex<Option<Arc<Reader>>>,
    writer: Writer,
    open_at_start: Mutex<Vec<MatchId>>,
}

impl SledStore {
    /// Opens the store in a data folder, or starts one. Blocks, and refuses a store that is not whole.
    pub fn open(folder: &Path) -> Result<Self, OpenError> {
        let (lock, mark) = Disk::lock(folder)?;
        let tail = Tail::of(folder);
        let (database, mut contents) = recovery::open_whole(folder, mark).inspect_err(|error| {
            if matches!(error, OpenError::Damaged { .. })
                && let Err(error) = tail.keep(folder)
            {
                tracing::error!(%error, "the end of the damaged store could not be kept");
            }
        })?;
        let upgraded = guarded::catching(|| upgrade(&database, contents.tip)).flatten();
        contents.tip = upgraded.map_err(|error| OpenError::of_store(folder, error))?;
        let (commits, identity) = (contents.tip.commits.into(), contents.tip.identity);
        let reader = Arc::new(Reader { database, backlog: Default::default(), commits, identity });
        let disk = Disk::open(folder, lock, contents.tip.commits)?;
        let writer = Writer::start(reader.clone(), disk, &contents)
            .map_err(|source| OpenError::io(folder, source))?;
        Ok(Self {
            reader: Mutex::new(Some(reader)),
            writer,
            open_at_start: Mutex::new(contents.open_matches),
        })
    }

    /// Fails once a write has, since the next start may find that write after all.
    async fn read<T: Send + 'static>(
        &self,
        read: impl Fn(&Reader) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let result = self.read_settled(read).await;
        self.writer.progress().failure.get().cloned().map_or(result, Err)
    }

    /// Reads off the async threads what no write can change.
    async fn read_settled<T: Send + 'static>(
        &self,
        read: impl Fn(&Reader) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let reader = self.reader.lock().clone().ok_or_else(writer::closed)?;
        let result = in_background(move || guarded::persisting(|| read(&reader))).await.flatten();
        if matches!(result, Err(StoreError::Damaged(_))) {
            // A checkpoint that fails leaves half of itself in sled's memory, which the next start mends.
            self.writer.ask(Request::Check).await?;
        }
        result
    }
}

#[async_trait]
impl Store for SledStore {
    async fn append(&self, append: Append) -> Result<(), StoreError> {
        self.writer.ask(|answer| Request::Append(Box::new(append), answer)).await
    }

    async fn delete(&self, stubs: Vec<Stub>) -> Result<(), StoreError> {
        self.writer.ask(|answer| Request::Delete(stubs, answer)).await
    }

    async fn head(&self, id: MatchId) -> Result<Option<v1::Receipt>, StoreError> {
        self.read(move |reader| reader.head(id)).await
    }

    async fn events(
        &self,
        id: MatchId,
        after: Sequence,
        through: Sequence,
    ) -> Result<Vec<Bytes>, StoreError> {
        self.read_settled(move |reader| reader.events(id, after, through)).await
    }

    async fn list(&self, query: ListQuery) -> Result<Vec<Listing>, StoreError> {
        self.read(move |reader| reader.list(query)).await
    }

    async fn feed(
        &self,
        from: Option<FeedPlace>,
        limit: usize,
    ) -> Result<Vec<(FeedPlace, Ended)>, StoreError> {
        self.read(move |reader| reader.feed(from, limit)).await
    }

    async fn match_ids(&self) -> Result<Vec<MatchId>, StoreError> {
        self.read(Reader::match_ids).await
    }

    async fn adopt_keys(&self, keys: &[[u8; 32]]) -> Result<Vec<[u8; 32]>, StoreError> {
        let known = self.read(|reader| reader.database.server_keys()).await?;
        let others: Vec<_> = known.iter().filter(|key| !keys.contains(key)).copied().collect();
        if others.is_empty() {
            for key in keys.iter().filter(|key| !known.contains(key)) {
                self.writer.ask(|answer| Request::ServerKey(*key, answer)).await?;
            }
        }
        Ok(others)
    }

    async fn unattended(&self) -> Result<Vec<MatchId>, StoreError> {
        Ok(std::mem::take(&mut *self.open_at_start.lock()))
    }

    fn open_matches(&self) -> u64 {
        self.writer.progress().open_matches.load(Ordering::Relaxed)
    }

    fn available_since(&self) -> Option<Time> {
        let progress = self.writer.progress();
        progress.pulse.unbroken_since().filter(|_| progress.failure.get().is_none())
    }

    fn disk_space(&self) -> Option<DiskSpace> {
        *self.writer.progress().disk_space.lock()
    }

    async fn close(&self) {
        self.reader.lock().take();
        self.writer.stop().await;
    }
}

/// Runs a read off the async threads. One that takes too long may be waiting for a stalled device,
/// which must not get its match refused as damaged.
async fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, StoreError> {
    let read = tokio::task::spawn_blocking(|| guarded::catching(work));
    match tokio::time::timeout(guarded::PATIENCE, read).await {
        Ok(Ok(result)) => result,
        Ok(Err(_)) => Err(writer::closed()),
        Err(_) => Err(StoreError::Unavailable("a read does not return".into())),
    }
}
