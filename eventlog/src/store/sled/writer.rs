//! The one thread that writes: take what is waiting, one batch, flush, sync, answer.
//!
//! sled's own `flush_async` deadlocks under concurrency.

use std::{
    io,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

use tokio::sync::{oneshot, watch};

use super::{
    batch::Batch,
    database::{Contents, Database},
    disk::Disk,
    guarded,
    layout::Tip,
};
use crate::store::{Append, StoreError};

/// Bounds how long the first write of a batch waits for the others.
const MOST_WRITES_IN_A_BATCH: usize = 1024;

/// A flush and a sync cost as much CPU as a dozen appends. So after a batch that shows the server
/// to be busy, the next is given time to fill. A table alone never waits.
fn pause_after(writes: usize) -> Duration {
    if writes < 4 { Duration::ZERO } else { Duration::from_micros(150) * writes.min(16) as u32 }
}

pub(super) enum Write {
    Append(Box<Append>),
    ServerKey([u8; 32]),
}

type Answer = oneshot::Sender<Result<(), StoreError>>;

/// Each live match has at most one write waiting, which bounds the queue.
enum Request {
    Write(Write, Answer),
    Stop,
}

pub(super) struct Progress {
    pub open_matches: AtomicU64,
    /// Set for good by the first failed write: sled stays broken until it is opened again.
    pub failure: OnceLock<StoreError>,
    /// The number of the last batch that readers may have seen.
    begun: AtomicU64,
}

pub(super) struct Writer {
    requests: mpsc::Sender<Request>,
    progress: Arc<Progress>,
    /// The number of the last batch that was synced, or failed. It closes when the thread ends.
    settled: watch::Receiver<u64>,
}

pub(super) fn closed() -> StoreError {
    StoreError::Unavailable("it is closed".into())
}

impl Writer {
    pub(super) fn start(database: Arc<Database>, disk: Disk, at: &Contents) -> io::Result<Self> {
        let (requests, queue) = mpsc::channel();
        let (settle, settled) = watch::channel(at.tip.batches);
        let progress = Arc::new(Progress {
            open_matches: AtomicU64::new(at.open_matches.len() as u64),
            failure: OnceLock::new(),
            begun: AtomicU64::new(at.tip.batches),
        });
        let worker = Worker { database, disk, tip: at.tip, progress: progress.clone(), settle };
        thread::Builder::new().name("stich-writer".into()).spawn(move || worker.run(&queue))?;
        Ok(Self { requests, progress, settled })
    }

    pub(super) fn progress(&self) -> &Progress {
        &self.progress
    }

    pub(super) async fn write(&self, write: Write) -> Result<(), StoreError> {
        let (answer, answered) = oneshot::channel();
        self.requests.send(Request::Write(write, answer)).map_err(|_| closed())?;
        answered.await.map_err(|_| closed())?
    }

    /// Waits until all that has been readable so far is durable.
    pub(super) async fn caught_up(&self) -> Result<(), StoreError> {
        let begun = self.progress.begun.load(Ordering::SeqCst);
        self.settled.clone().wait_for(|&settled| settled >= begun).await.map_err(|_| closed())?;
        self.progress.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Returns once the writes before it are done, and the folder is free.
    pub(super) async fn stop(&self) {
        self.requests.send(Request::Stop).ok();
        self.settled.clone().wait_for(|_| false).await.ok();
    }
}

/// The fields are dropped in this order: the database is closed before the folder is unlocked.
struct Worker {
    database: Arc<Database>,
    disk: Disk,
    tip: Tip,
    progress: Arc<Progress>,
    settle: watch::Sender<u64>,
}

impl Worker {
    fn run(mut self, queue: &mpsc::Receiver<Request>) {
        let mut is_stopping = false;
        while !is_stopping && let Ok(first) = queue.recv() {
            let (mut writes, mut answers) = (Vec::new(), Vec::new());
            for request in [first].into_iter().chain(queue.try_iter()).take(MOST_WRITES_IN_A_BATCH)
            {
                match request {
                    Request::Write(write, answer) => {
                        writes.push(write);
                        answers.push(answer);
                    }
                    Request::Stop => is_stopping = true,
                }
            }
            let pause = pause_after(writes.len());
            let results = self.attempt(|worker| worker.commit(writes));
            self.settle.send_replace(self.progress.begun.load(Ordering::SeqCst));
            for (index, answer) in answers.into_iter().enumerate() {
                let result =
                    results.as_ref().map_err(Clone::clone).and_then(|it| it[index].clone());
                answer.send(result).ok();
            }
            self.attempt(|worker| worker.disk.sync_mark_if_due().map_err(unavailable)).ok();
            thread::sleep(pause);
        }
        self.attempt(|worker| worker.disk.sync_mark().map_err(unavailable)).ok();
    }

    /// Does the work unless an earlier one has failed.
    fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        if let Some(failure) = self.progress.failure.get() {
            return Err(failure.clone());
        }
        guarded::catching(|| work(self)).flatten().map_err(|error| {
            let (failure, until) = match error.clone() {
                StoreError::Damaged(problem) => (
                    StoreError::Unavailable(problem),
                    "`stich-server export` and `import` have made a new store",
                ),
                other => (other, "a restart"),
            };
            tracing::error!(%error, "a write failed; nothing more is written until {until}");
            self.progress.failure.get_or_init(|| failure).clone()
        })
    }

    /// Returns each write's own result, once the accepted ones are on the device.
    fn commit(&mut self, writes: Vec<Write>) -> Result<Vec<Result<(), StoreError>>, StoreError> {
        let open_matches = &self.progress.open_matches;
        let mut batch = Batch::new(&self.database, self.tip, open_matches.load(Ordering::Relaxed));
        let results = writes.into_iter().map(|write| match write {
            Write::Append(append) => batch.append(*append),
            Write::ServerKey(key) => batch.add_server_key(&key),
        });
        let results = results.collect();
        if !batch.is_empty() {
            let (tip, open) = (batch.tip, batch.open_matches);
            self.progress.begun.store(tip.batches, Ordering::SeqCst);
            self.database.apply(&batch.finish())?;
            self.database.db.flush()?;
            self.disk.sync(tip.batches).map_err(unavailable)?;
            self.tip = tip;
            open_matches.store(open, Ordering::Relaxed);
        }
        Ok(results)
    }
}

fn unavailable(error: io::Error) -> StoreError {
    StoreError::Unavailable(error.to_string())
}
