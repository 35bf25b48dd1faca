//! The one thread that writes: take what is waiting, log it, sync, answer. Now and then it makes a
//! checkpoint, which moves the backlog into sled.

use std::{
    io,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use stich_eventlog::{MatchId, Sequence, Stub};
use tokio::sync::{oneshot, watch};

use super::{
    backlog::Backlog,
    batch::Batch,
    disk::Disk,
    guarded,
    layout::{self, Tip},
    pulse::Pulse,
    reader::Reader,
    recovery::Contents,
};
use crate::{Append, Cursor, DiskSpace, Listing, StoreError};

/// Bounds how long the first write of a commit waits for the others.
const MOST_WRITES_IN_A_COMMIT: usize = 1024;

/// Either one calls for a checkpoint. They bound how long it holds up the next commit, and the
/// backlog's memory.
const MOST_MATCHES_IN_THE_BACKLOG: usize = 256;
const MOST_BYTES_IN_THE_BACKLOG: usize = 2 << 20;

/// The first checkpoint comes after so many, and each next after twice as many. A sled that takes
/// no writes then shows itself soon after the start.
const BYTES_BEFORE_THE_FIRST_CHECKPOINT: usize = 16 << 10;

/// With nothing to write, the disk is tried this often, so that a stall shows before a move meets it.
const IDLE_INTERVAL: Duration = Duration::from_millis(500);
const SPACE_INTERVAL: Duration = Duration::from_millis(100);

/// A sync costs as much CPU as a dozen appends. So after a commit that shows the server to be
/// busy, the next is given time to fill, which saves about a fifth of a move's CPU. A table alone
/// never waits.
fn pause_after(writes: usize) -> Duration {
    if writes < 4 { Duration::ZERO } else { Duration::from_micros(200) * writes.min(16) as u32 }
}

type Answer = oneshot::Sender<Result<(), StoreError>>;

/// Each live match has at most one append waiting, which bounds the queue.
pub(super) enum Request {
    Append(Box<Append>, Answer),
    Delete(Vec<Stub>, Answer),
    ServerKey([u8; 32], Answer),
    /// Whether any write so far has failed.
    Check(Answer),
    Stop,
}

pub(super) struct Progress {
    pub open_matches: AtomicU64,
    /// Set for good by the first failed write: what a failed sync has left is unknown, and sled
    /// stays broken until it is opened again.
    pub failure: OnceLock<StoreError>,
    pub pulse: Pulse,
    pub disk_space: Mutex<Option<DiskSpace>>,
}

pub(super) struct Writer {
    requests: mpsc::Sender<Request>,
    progress: Arc<Progress>,
    /// Closes when the thread ends.
    running: watch::Receiver<()>,
}

pub(super) fn closed() -> StoreError {
    StoreError::Unavailable("it is closed".into())
}

impl Writer {
    pub(super) fn start(store: Arc<Reader>, disk: Disk, at: &Contents) -> io::Result<Self> {
        let (requests, queue) = mpsc::channel();
        let (_running, running) = watch::channel(());
        let progress = Arc::new(Progress {
            open_matches: AtomicU64::new(at.open_matches.len() as u64),
            failure: OnceLock::new(),
            pulse: Pulse::new(),
            disk_space: Mutex::new(disk.space()),
        });
        let worker = Worker {
            store,
            disk,
            tip: at.tip,
            commits: at.tip.commits,
            bytes_before_a_checkpoint: BYTES_BEFORE_THE_FIRST_CHECKPOINT,
            space_measured_at: Instant::now(),
            progress: progress.clone(),
            _running,
        };
        thread::Builder::new().name("stich-writer".into()).spawn(move || worker.run(&queue))?;
        Ok(Self { requests, progress, running })
    }

    pub(super) fn progress(&self) -> &Progress {
        &self.progress
    }

    pub(super) async fn ask(
        &self,
        request: impl FnOnce(Answer) -> Request,
    ) -> Result<(), StoreError> {
        let (answer, answered) = oneshot::channel();
        self.requests.send(request(answer)).map_err(|_| closed())?;
        answered.await.map_err(|_| closed())?
    }

    /// Returns once the writes before it are done, and the folder is free.
    pub(super) async fn stop(&self) {
        self.requests.send(Request::Stop).ok();
        self.running.clone().changed().await.ok();
    }
}

/// The fields are dropped in this order: the database is closed before the folder is unlocked.
struct Worker {
    store: Arc<Reader>,
    disk: Disk,
    /// Of sled, as of the last checkpoint.
    tip: Tip,
    /// How many are durable.
    commits: u64,
    bytes_before_a_checkpoint: usize,
    space_measured_at: Instant,
    progress: Arc<Progress>,
    _running: watch::Sender<()>,
}

impl Worker {
    fn run(mut self, queue: &mpsc::Receiver<Request>) {
        let mut is_stopping = false;
        while !is_stopping && let Some(first) = self.next_request(queue) {
            let (mut appends, mut answers) = (Vec::new(), Vec::new());
            for request in [first].into_iter().chain(queue.try_iter()).take(MOST_WRITES_IN_A_COMMIT)
            {
                match request {
                    Request::Append(append, answer) => {
                        appends.push(*append);
                        answers.push(answer);
                    }
                    Request::Delete(stubs, answer) => {
                        let mut commit = Backlog::default();
                        stubs.into_iter().for_each(|stub| commit.delete(stub));
                        answer.send(self.attempt(|worker| worker.log(commit))).ok();
                    }
                    Request::ServerKey(key, answer) => {
                        answer.send(self.attempt(|worker| worker.checkpoint(Some(key)))).ok();
                    }
                    Request::Check(answer) => _ = answer.send(self.attempt(|_| Ok(()))),
                    Request::Stop => is_stopping = true,
                }
            }
            let pause = pause_after(appends.len());
            let results = self.attempt(|worker| worker.commit(appends));
            for (index, answer) in answers.into_iter().enumerate() {
                let result =
                    results.as_ref().map_err(Clone::clone).and_then(|it| it[index].clone());
                answer.send(result).ok();
            }
            self.attempt(|worker| worker.tidy_up_or_wait(pause)).ok();
        }
        self.attempt(Self::finish).ok();
    }

    /// Looks after the disk meanwhile.
    fn next_request(&mut self, queue: &mpsc::Receiver<Request>) -> Option<Request> {
        loop {
            if self.space_measured_at.elapsed() >= SPACE_INTERVAL {
                let space = self.disk.space();
                *self.progress.disk_space.lock() = space;
                self.space_measured_at = Instant::now();
            }
            match queue.recv_timeout(IDLE_INTERVAL) {
                Err(RecvTimeoutError::Timeout) if self.progress.failure.get().is_none() => {
                    self.progress.pulse.during(|| self.disk.touch(self.commits));
                }
                Err(RecvTimeoutError::Timeout) => {}
                received => return received.ok(),
            }
        }
    }

    /// Does the work unless an earlier one has failed.
    fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        if let Some(failure) = self.progress.failure.get() {
            return Err(failure.clone());
        }
        let progress = self.progress.clone();
        progress.pulse.during(|| guarded::catching(|| work(self))).flatten().map_err(|error| {
            let (failure, until) = match error.clone() {
                StoreError::Damaged(problem) => (
                    StoreError::Unavailable(problem),
                    "`stich-server export` and `import` have made a new store",
                ),
                other => (other, "a restart"),
            };
            self.disk.forget_cached();
            tracing::error!(%error, "a write failed; nothing more is written until {until}");
            self.progress.failure.get_or_init(|| failure).clone()
        })
    }

    /// Returns each append's own result, once the accepted ones are on the device.
    fn commit(&mut self, appends: Vec<Append>) -> Result<Vec<Result<(), StoreError>>, StoreError> {
        let mut commit = Backlog::default();
        let mut open_matches = self.progress.open_matches.load(Ordering::Relaxed);
        let admit = |append: Append| {
            if self.end_of(append.match_id, &commit)? != append.after {
                return Err(StoreError::Conflict);
            }
            if let Some(listing) = &append.listing {
                let was_open = self.is_open(append.match_id, listing, &commit)?;
                open_matches = open_matches + u64::from(listing.is_open()) - u64::from(was_open);
            }
            commit.add(append);
            Ok(())
        };
        let results = appends.into_iter().map(admit).collect();
        self.log(commit)?;
        self.progress.open_matches.store(open_matches, Ordering::Relaxed);
        Ok(results)
    }

    /// Brings a commit to the device, and then shows it.
    fn log(&mut self, commit: Backlog) -> Result<(), StoreError> {
        if !commit.is_empty() {
            self.disk.log(self.commits + 1, &commit).map_err(unavailable)?;
            self.commits += 1;
            self.store.backlog.write().absorb(self.commits, commit);
            self.store.commits.store(self.commits, Ordering::SeqCst);
        }
        Ok(())
    }

    fn end_of(&self, id: MatchId, commit: &Backlog) -> Result<Sequence, StoreError> {
        if let Some(end) = commit.end(id).or_else(|| self.store.backlog.read().end(id)) {
            return Ok(end);
        }
        match guarded::persisting(|| self.store.head(id)) {
            Err(StoreError::Deleted(_)) => Err(StoreError::Conflict),
            head => Ok(Sequence(head?.map_or(0, |it| it.sequence))),
        }
    }

    /// Whether the match counts as open before it gets the listing `next`.
    fn is_open(&self, id: MatchId, next: &Listing, commit: &Backlog) -> Result<bool, StoreError> {
        if let Some(listing) = commit.listing(id).or(self.store.backlog.read().listing(id)) {
            return Ok(listing.is_open());
        }
        let created = Cursor { time: next.create_time(), match_id: id };
        let stored = guarded::persisting(|| self.store.database.listing(created))?;
        Ok(stored.is_some_and(|it| it.is_open()))
    }

    fn tidy_up_or_wait(&mut self, pause: Duration) -> Result<(), StoreError> {
        let matches = self.store.backlog.read().len();
        let bytes = self.bytes_before_a_checkpoint;
        if matches >= MOST_MATCHES_IN_THE_BACKLOG || self.disk.logged() >= bytes {
            self.bytes_before_a_checkpoint = MOST_BYTES_IN_THE_BACKLOG.min(2 * bytes);
            self.checkpoint(None)?;
        } else if !self.disk.is_mark_due() {
            thread::sleep(pause);
        }
        if self.disk.is_mark_due() { self.disk.sync_mark().map_err(unavailable) } else { Ok(()) }
    }

    /// A server key goes straight to sled, as a commit of its own.
    fn checkpoint(&mut self, server_key: Option<[u8; 32]>) -> Result<(), StoreError> {
        let commits = self.commits + u64::from(server_key.is_some());
        if commits == self.tip.commits {
            return Ok(());
        }
        let mut batch = Batch::of(&self.store.database, self.tip, &self.store.backlog.read())?;
        server_key
            .map_or(Ok(()), |key| batch.set(layout::server_key_key(&key), Some(Vec::new())))?;
        let tip = batch.write(commits)?;
        self.disk.checkpoint(commits).map_err(unavailable)?;
        (self.tip, self.commits) = (tip, commits);
        // Freed only after the lock is.
        let _moved = std::mem::take(&mut *self.store.backlog.write());
        Ok(())
    }

    /// Leaves everything in sled.
    fn finish(&mut self) -> Result<(), StoreError> {
        self.checkpoint(None)?;
        self.disk.close().map_err(unavailable)
    }
}

fn unavailable(error: io::Error) -> StoreError {
    StoreError::Unavailable(error.to_string())
}
