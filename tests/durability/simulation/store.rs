//! A store in memory that fails, stalls, and reports failure after it has succeeded.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
    time::Duration,
};

use async_trait::async_trait;
use bytes::Bytes;
use fastrand::Rng;
use parking_lot::Mutex;
use stich_eventlog::{MatchId, Sequence, Stub, Time};
use stich_store::{
    Append, Change, Ended, FeedPlace, ListQuery, Listing, SharedStore, Store, StoreError,
};
use tokio::{
    sync::{mpsc, watch},
    time::{Instant, sleep},
};

use super::world::Setup;
use crate::api::v1;

const EPOCH: Time = Time(1_800_000_000_000_000_000);
/// Another server takes a match on when nothing has happened for this long after it was due.
const TAKEOVER_DELAY: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Honesty {
    Honest,
    /// It breaks the one promise of a store, to show that the checker would notice.
    AnswersEarly,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Log {
    pub(super) events: Vec<Bytes>,
    pub(super) receipt: v1::Receipt,
    pub(super) listing: Option<Listing>,
    due: Option<Time>,
}

/// What outlives the servers.
pub(super) struct Disk {
    setup: Setup,
    began: Instant,
    pub(super) logs: Mutex<BTreeMap<MatchId, Log>>,
    pub(super) counts: Mutex<BTreeMap<&'static str, u64>>,
    listeners: Mutex<Vec<mpsc::Sender<Change>>>,
}

/// One server's hold on the disk, from its start to its crash.
#[derive(Clone)]
pub(super) struct Handle {
    disk: Arc<Disk>,
    server: usize,
    since: Time,
    open_at_start: Arc<Mutex<Vec<MatchId>>>,
    pub(super) has_crashed: watch::Sender<bool>,
}

impl Disk {
    pub(super) fn new(setup: Setup) -> Arc<Self> {
        let (logs, counts, listeners) = Default::default();
        Arc::new(Self { setup, began: Instant::now(), logs, counts, listeners })
    }

    pub(super) fn open(self: &Arc<Self>, server: usize) -> Handle {
        Handle {
            disk: self.clone(),
            server,
            since: self.now(),
            open_at_start: Arc::new(Mutex::new(self.due_before(Time(u64::MAX)))),
            has_crashed: watch::Sender::new(false),
        }
    }

    pub(super) fn count(&self, what: &'static str) {
        *self.counts.lock().entry(what).or_default() += 1;
    }

    pub(super) fn length(&self, id: MatchId) -> u32 {
        self.logs.lock().get(&id).map_or(0, |log| log.events.len() as u32)
    }

    pub(super) fn due_before(&self, time: Time) -> Vec<MatchId> {
        let logs = self.logs.lock();
        logs.iter().filter(|(_, it)| it.due.is_some_and(|due| due < time)).map(|it| *it.0).collect()
    }

    fn now(&self) -> Time {
        EPOCH + self.began.elapsed()
    }

    fn apply(&self, append: Append, luck: &mut Rng) -> Result<(), StoreError> {
        let id = append.match_id;
        if self.length(id) != append.after.0 {
            self.count("conflicts");
            return Err(StoreError::Conflict);
        }
        self.count("appends");
        let (events, receipt) = (append.events.clone(), append.receipt.clone());
        let change = Change { match_id: id, events, receipt };
        let mut logs = self.logs.lock();
        let log = logs.entry(id).or_default();
        log.events.extend(append.events);
        log.listing = append.listing.or(log.listing.take());
        (log.receipt, log.due) = (append.receipt, append.due);
        self.listeners.lock().retain(|listener| {
            if luck.u8(..3) == 0 || listener.try_send(change.clone()).is_err() {
                self.count("lost notices");
            }
            !listener.is_closed()
        });
        Ok(())
    }
}

impl Handle {
    /// Luck that does not depend on the order in which tasks run within one moment.
    fn luck(&self, call: impl Hash) -> Rng {
        let mut hasher = DefaultHasher::new();
        (self.disk.setup.seed, self.server, self.disk.now(), call).hash(&mut hasher);
        Rng::with_seed(hasher.finish())
    }

    /// The way to the store, or back. A server that has crashed gets no further.
    async fn travel(&self, luck: &mut Rng, failure: &'static str) -> Result<(), StoreError> {
        let stalls = luck.u8(..60) == 0;
        if stalls {
            self.disk.count("stalls");
        }
        sleep(Duration::from_millis(luck.u64(1..if stalls { 5000 } else { 10 }))).await;
        if *self.has_crashed.borrow() {
            std::future::pending::<()>().await;
        }
        if luck.u8(..25) == 0 {
            self.disk.count(failure);
            return Err(StoreError::Unavailable(failure.into()));
        }
        Ok(())
    }

    /// What it returns may be out of date by then.
    async fn read<T>(&self, call: impl Hash, read: impl FnOnce() -> T) -> Result<T, StoreError> {
        let luck = &mut self.luck(call);
        self.travel(luck, "failed reads").await?;
        let result = read();
        self.travel(luck, "failed reads").await.map(|()| result)
    }

    fn apply_later(&self, append: Append, mut luck: Rng) {
        let (disk, delay) = (self.disk.clone(), Duration::from_millis(luck.u64(10..2000)));
        tokio::spawn(async move {
            sleep(delay).await;
            disk.apply(append, &mut luck).ok();
        });
    }
}

#[async_trait]
impl Store for Handle {
    async fn append(&self, append: Append) -> Result<(), StoreError> {
        let mut luck = self.luck(&append.receipt.hash);
        self.travel(&mut luck, "failed writes").await?;
        if self.disk.setup.honesty == Honesty::AnswersEarly && luck.u8(..50) == 0 {
            self.apply_later(append, luck);
            return Ok(());
        }
        // A database can commit after its client has given up on it.
        if self.shared().is_some() && luck.u8(..40) == 0 {
            self.disk.count("writes after their failure");
            self.apply_later(append, luck);
            return Err(StoreError::Unavailable("no answer".into()));
        }
        self.disk.apply(append, &mut luck)?;
        self.travel(&mut luck, "failures after success").await
    }

    async fn head(&self, id: MatchId) -> Result<Option<v1::Receipt>, StoreError> {
        self.read(id, || self.disk.logs.lock().get(&id).map(|log| log.receipt.clone())).await
    }

    async fn events(
        &self,
        id: MatchId,
        after: Sequence,
        through: Sequence,
    ) -> Result<Vec<Bytes>, StoreError> {
        let range = after.0 as usize..through.0 as usize;
        self.read((id, after), || self.disk.logs.lock()[&id].events[range].to_vec()).await
    }

    async fn list(&self, _: ListQuery) -> Result<Vec<Listing>, StoreError> {
        unreachable!("no caller lists")
    }

    async fn delete(&self, _: Vec<Stub>) -> Result<(), StoreError> {
        unreachable!("no caller deletes")
    }

    async fn feed(
        &self,
        _: Option<FeedPlace>,
        _: usize,
    ) -> Result<Vec<(FeedPlace, Ended)>, StoreError> {
        unreachable!("no caller reads the results")
    }

    async fn match_ids(&self) -> Result<Vec<MatchId>, StoreError> {
        Ok(self.disk.logs.lock().keys().copied().collect())
    }

    async fn adopt_keys(&self, _: &[[u8; 32]]) -> Result<Vec<[u8; 32]>, StoreError> {
        Ok(Vec::new())
    }

    async fn unattended(&self) -> Result<Vec<MatchId>, StoreError> {
        if self.shared().is_none() {
            return Ok(std::mem::take(&mut self.open_at_start.lock()));
        }
        let long_ago = Time(self.now().0 - TAKEOVER_DELAY.as_nanos() as u64);
        self.read("unattended", || self.disk.due_before(long_ago)).await
    }

    fn open_matches(&self) -> u64 {
        self.disk.due_before(Time(u64::MAX)).len() as u64
    }

    fn available_since(&self) -> Option<Time> {
        Some(self.since)
    }

    async fn close(&self) {}

    fn now(&self) -> Time {
        self.disk.now()
    }

    fn shared(&self) -> Option<&dyn SharedStore> {
        (self.disk.setup.servers > 1).then_some(self)
    }
}

#[async_trait]
impl SharedStore for Handle {
    fn take_changes(&self) -> Option<mpsc::Receiver<Change>> {
        let (sender, receiver) = mpsc::channel(8);
        self.disk.listeners.lock().push(sender);
        Some(receiver)
    }

    async fn ends(&self, ids: &[MatchId]) -> Result<Vec<(MatchId, Sequence)>, StoreError> {
        let mut ids = ids.to_vec();
        ids.sort();
        let end = |&id| (id, Sequence(self.disk.length(id)));
        self.read("ends", || ids.iter().map(end).collect()).await
    }
}
