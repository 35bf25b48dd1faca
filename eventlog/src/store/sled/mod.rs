//! The default store: one sled database in a data folder, made really durable.
//!
//! sled's `flush` does not reach the device, its writes are readable before they are flushed, and
//! it recovers from damage by dropping data in silence. `disk`, `writer` and `database` each make
//! up for one of those. `segments` and `salvage` get back what sled would drop.

mod batch;
mod database;
mod disk;
mod folder;
mod guarded;
mod layout;
mod salvage;
mod segments;
mod writer;

use std::{
    path::Path,
    sync::{Arc, atomic::Ordering},
};

use async_trait::async_trait;
use bytes::Bytes;
use parking_lot::Mutex;
use stich_proto::v1;

use self::{
    database::Database,
    disk::Disk,
    segments::Tail,
    writer::{Write, Writer},
};
pub use self::{disk::OpenError, folder::DataFolder, salvage::Salvage};
use super::{Append, ListQuery, Listing, Store, StoreError};
use crate::{MatchId, Sequence, Time};

pub struct SledStore {
    /// `None` once it is closed.
    database: Mutex<Option<Arc<Database>>>,
    writer: Writer,
    opened_at: Time,
    open_at_start: Mutex<Vec<MatchId>>,
}

impl SledStore {
    /// Opens the store in a data folder, or starts one. Blocks, and refuses a store that is not whole.
    pub fn open(folder: &Path) -> Result<Self, OpenError> {
        let (lock, mark) = Disk::lock(folder)?;
        let tail = Tail::of(folder);
        let (database, contents) = Database::open_whole(folder, mark).inspect_err(|error| {
            if matches!(error, OpenError::Damaged { .. })
                && let Err(error) = tail.keep(folder)
            {
                tracing::error!(%error, "the end of the damaged store could not be kept");
            }
        })?;
        let database = Arc::new(database);
        let disk = Disk::open(folder, lock, contents.tip.batches)?;
        let writer = Writer::start(database.clone(), disk, &contents)
            .map_err(|source| OpenError::io(folder, source))?;
        Ok(Self {
            database: Mutex::new(Some(database)),
            writer,
            opened_at: std::time::SystemTime::now().into(),
            open_at_start: Mutex::new(contents.open_matches),
        })
    }

    /// Reads off the async threads, and returns only once all that it may have seen is durable.
    async fn read<T: Send + 'static>(
        &self,
        read: impl Fn(&Database) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let result = self.read_durable(read).await;
        self.writer.caught_up().await?;
        result
    }

    /// For what is known to be durable, and never changes.
    async fn read_durable<T: Send + 'static>(
        &self,
        read: impl Fn(&Database) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let database = self.database.lock().clone().ok_or_else(writer::closed)?;
        guarded::in_background(move || guarded::persisting(|| read(&database))).await?
    }
}

#[async_trait]
impl Store for SledStore {
    async fn append(&self, append: Append) -> Result<(), StoreError> {
        self.writer.write(Write::Append(Box::new(append))).await
    }

    async fn head(&self, id: MatchId) -> Result<Option<v1::Receipt>, StoreError> {
        self.read(move |database| Ok(database.head(id)?.map(|head| head.receipt(id)))).await
    }

    async fn events(
        &self,
        id: MatchId,
        after: Sequence,
        through: Sequence,
    ) -> Result<Vec<Bytes>, StoreError> {
        self.read_durable(move |database| database.events(id, after, through)).await
    }

    async fn list(&self, query: ListQuery) -> Result<Vec<Listing>, StoreError> {
        self.read(move |database| database.list(query)).await
    }

    async fn match_ids(&self) -> Result<Vec<MatchId>, StoreError> {
        self.read(|database| database.match_ids().collect()).await
    }

    async fn adopt_keys(&self, keys: &[[u8; 32]]) -> Result<Vec<[u8; 32]>, StoreError> {
        let known = self.read(Database::server_keys).await?;
        let others: Vec<_> = known.iter().filter(|key| !keys.contains(key)).copied().collect();
        if others.is_empty() {
            for key in keys.iter().filter(|key| !known.contains(key)) {
                self.writer.write(Write::ServerKey(*key)).await?;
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
        self.writer.progress().failure.get().is_none().then_some(self.opened_at)
    }

    async fn close(&self) {
        self.database.lock().take();
        self.writer.stop().await;
    }
}
