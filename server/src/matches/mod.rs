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
mod following;
mod history;
mod hosting;
mod lanes;
mod listing;
mod live;
mod load;
mod lobby;
mod names;
mod past;
mod rematch;
mod results;
mod schedule;
mod tables;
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

pub(crate) use self::{create::cost_of, watch::LONGEST_POLL};
use self::{
    lanes::Lanes,
    live::{Live, Snapshot},
    past::Past,
    schedule::Schedule,
    tables::Tables,
};
use crate::{
    Limits,
    callers::Caller,
    clock::{Clock, MatchTime},
    keys::{KeyRing, random_bytes},
    metrics::Metrics,
    shares::{Admissions, Capacity, Disk, Pace},
    tokens::Role,
};

pub(crate) struct Matches {
    pub store: Arc<dyn Store>,
    pub keys: KeyRing,
    pub metrics: Metrics,
    pub admissions: Admissions,
    limits: Limits,
    salt: Salt,
    has_threads: bool,
    clock: Clock,
    live: Mutex<HashMap<MatchId, Arc<Live>>>,
    past: Past,
    schedule: Schedule,
    tables: Tables,
    lanes: Lanes,
    pace: Pace,
    disk: Disk,
    streams: Capacity,
    spectators: Capacity,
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

impl Matches {
    pub(crate) fn new(
        store: Arc<dyn Store>,
        keys: KeyRing,
        limits: Limits,
        machine: Machine,
    ) -> Arc<Self> {
        let Machine { cores, salt, has_threads } = machine;
        Arc::new(Self {
            clock: Clock::new(store.clone()),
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
            tables: Tables::new(limits.max_open_matches),
            lanes: Lanes::new(cores),
            pace: Pace::new(),
            disk: Disk::new(limits.min_free_disk),
            streams: Capacity::new(limits.max_streams),
            spectators: Capacity::new(limits.max_spectators.min(limits.max_streams / 2)),
            is_stopping: AtomicBool::new(false),
        })
    }

    pub(crate) fn live_count(&self) -> usize {
        self.live.lock().len()
    }

    pub(crate) fn stream_count(&self) -> u64 {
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
    pub(crate) async fn role_of(self: &Arc<Self>, caller: Caller) -> Result<Role, Rejection> {
        let Caller { bearer, holder } = caller;
        let Some(id) = bearer.match_id() else { return bearer.verify_alone(&self.keys) };
        match self.read(&self.live(id), &self.lanes.spectators.queue(holder)).await {
            Ok(snapshot) => self.verify(caller, &snapshot),
            Err(it) if matches!(it.reason, Reason::MatchNotFound | Reason::MatchDeleted) => {
                bearer.verify_alone(&self.keys)
            }
            Err(other) => Err(other),
        }
    }

    fn verify(&self, caller: Caller, snapshot: &Snapshot) -> Result<Role, Rejection> {
        caller.bearer.verify(&self.keys, &snapshot.keys, &snapshot.state)
    }

    fn time_in(&self, snapshot: &Snapshot) -> MatchTime {
        self.clock.read().of(snapshot.table.lead)
    }

    /// The match's place in memory, which is empty until it is loaded or created.
    fn live(&self, id: MatchId) -> Arc<Live> {
        let empty = || Arc::new(Live::new(id, self.limits.max_match_spectators));
        let live = self.live.lock().entry(id).or_insert_with(empty).clone();
        live.touch();
        live
    }

    fn reader(&self, role: Role, now: &Snapshot) -> Reader {
        let time = self.time_in(now);
        Reader {
            seat: role.seat(&now.state),
            rounds_ended: now.state.rounds_ended(),
            server_start: time.start,
            clock_ahead_nanos: time.to_wall_nanos,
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
