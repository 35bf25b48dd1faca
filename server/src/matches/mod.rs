//! The matches that a server has in use, and everything that can be done to one.
//!
//! A match changes in one way only: `Matches::change` decides on its latest snapshot, appends to
//! the store, and publishes the next snapshot once that append is durable.

mod act;
mod change;
mod create;
mod delete;
mod draft;
mod duty;
mod history;
mod hosting;
mod listing;
mod live;
mod load;
mod lobby;
mod names;
mod past;
mod rematch;
mod results;
mod schedule;
mod upkeep;
mod watch;
mod words;

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use parking_lot::Mutex;
use stich_eventlog::{Fault, MatchId, MatchState, Reader};
use stich_proto::{
    Rejection,
    v1::{self, Reason},
};
use stich_store::{Store, StoreError};
use stich_story::Language;
use tokio::sync::Semaphore;
use tokio_util::task::TaskTracker;

pub(crate) use self::watch::LONGEST_POLL;
use self::{
    live::{Live, Snapshot},
    past::Past,
    schedule::Schedule,
};
use crate::{
    Limits,
    keys::{KeyRing, random_bytes},
    limits::{Admissions, Capacity},
    metrics::Metrics,
    tokens::{Bearer, Role},
};

pub(crate) struct Matches {
    pub store: Arc<dyn Store>,
    pub keys: KeyRing,
    pub metrics: Metrics,
    pub admissions: Admissions,
    limits: Limits,
    salt: Salt,
    has_threads: bool,
    live: Mutex<HashMap<MatchId, Arc<Live>>>,
    past: Past,
    schedule: Schedule,
    lanes: Lanes,
    streams: Capacity,
    spectators: Capacity,
    /// Matches that are being created, and that the store does not count yet.
    creating: Mutex<TaskTracker>,
    is_stopping: AtomicBool,
}

/// What matches take from the machine, beside the store and its clock.
pub(crate) struct Machine {
    pub cores: usize,
    pub salt: Salt,
    /// Without, logs are folded in place: when another thread is done is a matter of chance.
    pub has_threads: bool,
}

type Salt = fn() -> Result<[u8; 16], Rejection>;

impl Machine {
    pub(crate) fn real() -> Self {
        Self {
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            salt: random_bytes,
            has_threads: true,
        }
    }
}

/// Work that can pile up waits in a lane of its own, so that it delays only its like.
struct Lanes {
    /// Reading logs from the store, for callers with a token.
    players: Semaphore,
    /// The same for callers without one, and for listings.
    spectators: Semaphore,
    /// Loading matches whose clocks or bots are due.
    upkeep: Semaphore,
    /// The moves of tables at which only bots play.
    bot_tables: Semaphore,
    /// The search bot's thinking, where people wait for it.
    searches: Semaphore,
    /// The same where none does.
    idle_searches: Semaphore,
}

impl Matches {
    pub(crate) fn new(
        store: Arc<dyn Store>,
        keys: KeyRing,
        limits: Limits,
        machine: Machine,
    ) -> Arc<Self> {
        let Machine { cores, salt, has_threads } = machine;
        Arc::new(Self {
            store,
            keys,
            metrics: Metrics::default(),
            admissions: Admissions::new(limits),
            limits,
            salt,
            has_threads,
            live: Mutex::default(),
            past: Past::default(),
            schedule: Schedule::default(),
            lanes: Lanes {
                players: Semaphore::new(2 * cores),
                spectators: Semaphore::new(cores),
                upkeep: Semaphore::new(cores),
                bot_tables: Semaphore::new(8 * cores),
                searches: Semaphore::new(cores.div_ceil(2)),
                idle_searches: Semaphore::new(cores.div_ceil(4)),
            },
            streams: Capacity::new(limits.max_streams),
            spectators: Capacity::new(limits.max_spectators.min(limits.max_streams / 2)),
            creating: Mutex::default(),
            is_stopping: AtomicBool::new(false),
        })
    }

    pub(crate) fn live_count(&self) -> usize {
        self.live.lock().len()
    }

    pub(crate) fn stream_count(&self) -> u32 {
        self.streams.in_use()
    }

    pub(crate) fn is_available(&self) -> bool {
        self.store.available_since().is_some()
    }

    /// Ends every stream, and refuses every call from now on.
    pub(crate) fn begin_stopping(&self) {
        self.is_stopping.store(true, Ordering::SeqCst);
        self.live.lock().values().for_each(|live| live.wake_watchers());
    }

    pub(crate) fn ensure_running(&self) -> Result<(), Rejection> {
        if self.is_stopping.load(Ordering::SeqCst) {
            let message = "the server is shutting down; send the same request again";
            return Err(Rejection::new(Reason::ShuttingDown, message));
        }
        Ok(())
    }

    /// Verifies the token of a call that is about no one match.
    pub(crate) async fn role_of(&self, bearer: Bearer) -> Result<Role, Rejection> {
        let Some(id) = bearer.match_id() else { return bearer.verify_alone(&self.keys) };
        match self.read(&self.live(id), &self.lanes.spectators).await {
            Ok(snapshot) => self.verify(bearer, &snapshot),
            Err(it) if matches!(it.reason, Reason::MatchNotFound | Reason::MatchDeleted) => {
                bearer.verify_alone(&self.keys)
            }
            Err(other) => Err(other),
        }
    }

    fn verify(&self, bearer: Bearer, snapshot: &Snapshot) -> Result<Role, Rejection> {
        bearer.verify(&self.keys, &snapshot.keys, &snapshot.state)
    }

    fn lane_for(&self, bearer: Bearer) -> &Semaphore {
        if bearer.claims_a_role() { &self.lanes.players } else { &self.lanes.spectators }
    }

    fn lane_of(&self, role: Role, now: &Snapshot) -> &Semaphore {
        let is_player = role == Role::Operator || role.seat(&now.state).is_some();
        if is_player { &self.lanes.players } else { &self.lanes.spectators }
    }

    /// The match's place in memory, which is empty until it is loaded or created.
    fn live(&self, id: MatchId) -> Arc<Live> {
        let empty = || Arc::new(Live::new(id, self.limits.max_match_spectators));
        let live = self.live.lock().entry(id).or_insert_with(empty).clone();
        live.touch();
        live
    }

    fn reader(&self, role: Role, now: &Snapshot) -> Reader {
        Reader {
            seat: role.seat(&now.state),
            rounds_ended: now.state.rounds_ended(),
            server_start: self.store.available_since().unwrap_or_else(|| self.store.now()),
        }
    }

    fn view(&self, role: Role, snapshot: &Snapshot, language: Option<Language>) -> v1::View {
        view_of(&snapshot.state, self.reader(role, snapshot), language)
    }
}

/// A client that checks the log would accuse an honest server over events that it does not know.
fn ensure_version_known(state: &MatchState, newest_known: u32) -> Result<(), Rejection> {
    let version = state.version().number();
    if version <= newest_known.max(1) {
        return Ok(());
    }
    let message = format!(
        "this match has rules version {version}, which this client does not know: upgrade it, or \
         send `rules_version` if it does"
    );
    Err(Rejection::new(Reason::VersionUnknown, message))
}

fn view_of(state: &MatchState, reader: Reader, language: Option<Language>) -> v1::View {
    words::with_guide(state.view(reader), state, reader, language)
}

/// Says no more than that: the cause may name the store's host or files, and is in the log.
fn store_failed(error: StoreError) -> Rejection {
    match error {
        StoreError::Damaged(problem) => damaged(problem),
        StoreError::Deleted(stub) => {
            let message = format!("the operator has deleted the match {}", stub.match_id);
            Rejection::new(Reason::MatchDeleted, message)
        }
        StoreError::Conflict | StoreError::Unavailable(_) => Rejection::new(
            Reason::StoreUnavailable,
            "the store is unavailable; send the same request again",
        ),
    }
}

fn damaged(problem: impl std::fmt::Display) -> Rejection {
    Rejection::new(Reason::LogDamaged, format!("the stored log fails its check: {problem}"))
}

fn refused(fault: Fault) -> Rejection {
    match fault {
        Fault::Refused(rejection) => rejection,
        Fault::Forged { reason, .. } => damaged(reason.name()),
    }
}
