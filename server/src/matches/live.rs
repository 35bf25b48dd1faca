//! One match in memory.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, AtomicU32, Ordering},
};

use bytes::Bytes;
use prost::Message;
use stich_engine::PerSeat;
use stich_eventlog::{MatchId, MatchState, Reader, Sequence};
use stich_proto::{Rejection, v1};
use stich_story::Language;
use tokio::sync::{Mutex, Notify, watch};

use super::tables::Table;
use crate::{keys::MatchKeys, shares::Capacity, wire};

/// So many events stay in memory, for watchers and retries that are a little behind.
const RECENT_EVENTS: usize = 8;

/// Enough for a player's devices, and for streams that are dead but not yet known to be.
const STREAMS_FOR_A_SEAT: u32 = 16;

/// A match as it durably stands. It never changes; the next one replaces it.
pub(super) struct Snapshot {
    pub state: MatchState,
    pub keys: Arc<MatchKeys>,
    pub table: Table,
    /// For the last event: one signature serves all its readers.
    pub receipt: v1::Receipt,
    /// The last events of the log.
    recent: Vec<Bytes>,
    common_view: OnceLock<Vec<u8>>,
}

impl Snapshot {
    /// `added` are the events that `before` does not have.
    pub(super) fn new(
        before: Option<&Self>,
        added: &[Bytes],
        state: MatchState,
        keys: Arc<MatchKeys>,
        table: Table,
        receipt: v1::Receipt,
    ) -> Self {
        let earlier = before.map_or(&[][..], |it| &it.recent);
        let kept = RECENT_EVENTS.saturating_sub(added.len()).min(earlier.len());
        let recent = [&earlier[earlier.len() - kept..], added].concat();
        Self { state, keys, table, receipt, recent, common_view: OnceLock::new() }
    }

    /// A snapshot of a log that has just been read whole. The events are copied, since a slice
    /// would keep all that was read in memory.
    pub(super) fn loaded(
        log: &[Bytes],
        state: MatchState,
        keys: Arc<MatchKeys>,
        table: Table,
        receipt: v1::Receipt,
    ) -> Self {
        let last = &log[log.len().saturating_sub(RECENT_EVENTS)..];
        let recent = last.iter().map(|event| Bytes::copy_from_slice(event)).collect();
        Self { state, keys, table, receipt, recent, common_view: OnceLock::new() }
    }

    /// Its common part is encoded once, for all readers.
    pub(super) fn view(&self, reader: Reader, language: Option<Language>) -> wire::View<'_> {
        let common = self.common_view.get_or_init(|| self.state.common_view().encode_to_vec());
        let own = self.state.own_view(reader);
        wire::View { common, own: super::words::with_guide(own, &self.state, reader, language) }
    }

    /// The events from `after + 1` to `through`, if they are all in memory.
    pub(super) fn recent(&self, after: Sequence, through: Sequence) -> Option<&[Bytes]> {
        let before_first = (self.state.sequence().0 as usize).checked_sub(self.recent.len())?;
        let index = |sequence: Sequence| (sequence.0 as usize).checked_sub(before_first);
        self.recent.get(index(after)?..index(through)?)
    }
}

pub(super) struct Live {
    pub id: MatchId,
    /// Held from reading the snapshot that a change is decided on, until the next is published.
    pub gate: Arc<Mutex<()>>,
    /// `None` until the match is loaded or created.
    latest: watch::Sender<Option<Arc<Snapshot>>>,
    /// The store may have more than `latest`: a write's outcome was unknown.
    is_suspect: AtomicBool,
    /// Why the match is not served. It is remembered, so that its log is not read again and again.
    pub refusal: OnceLock<Rejection>,
    /// Someone has looked at its past, and is likely to take another step.
    pub is_browsed: AtomicBool,
    /// Other servers tell this one of their appends.
    pub is_followed: AtomicBool,
    /// The event after which a duty is waiting for its turn, if any is.
    duty_after: AtomicU32,
    /// How many sweeps have found the match unused since it was last used.
    idle_sweeps: AtomicU32,
    pub spectators: Capacity,
    pub seat_streams: PerSeat<Capacity>,
    /// A seat's stream has opened.
    pub arrival: Notify,
}

pub(super) struct Claim<'a>(&'a Live, Sequence);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.duty_after.compare_exchange(self.1.0, 0, Ordering::SeqCst, Ordering::SeqCst).ok();
    }
}

impl Live {
    pub(super) fn new(id: MatchId, most_spectators: u32) -> Self {
        Self {
            id,
            gate: Arc::default(),
            latest: watch::Sender::new(None),
            is_suspect: AtomicBool::new(false),
            refusal: OnceLock::new(),
            is_browsed: AtomicBool::new(false),
            is_followed: AtomicBool::new(false),
            duty_after: AtomicU32::new(0),
            idle_sweeps: AtomicU32::new(0),
            spectators: Capacity::new(most_spectators),
            seat_streams: PerSeat::from_fn(|_| Capacity::new(STREAMS_FOR_A_SEAT)),
            arrival: Notify::new(),
        }
    }

    pub(super) fn latest(&self) -> Option<Arc<Snapshot>> {
        self.latest.borrow().clone()
    }

    /// The latest snapshot, unless this server has reason to think that the store has a later one.
    pub(super) fn trusted(&self) -> Option<Arc<Snapshot>> {
        self.latest().filter(|_| !self.is_suspect.load(Ordering::SeqCst))
    }

    pub(super) fn set_suspect(&self, is_suspect: bool) {
        self.is_suspect.store(is_suspect, Ordering::SeqCst);
    }

    pub(super) fn publish(&self, snapshot: Snapshot) -> Arc<Snapshot> {
        let snapshot = Arc::new(snapshot);
        self.latest.send_replace(Some(snapshot.clone()));
        snapshot
    }

    pub(super) fn subscribe(&self) -> watch::Receiver<Option<Arc<Snapshot>>> {
        self.latest.subscribe()
    }

    pub(super) fn is_watched(&self) -> bool {
        self.latest.receiver_count() > 0
    }

    pub(super) fn wake_watchers(&self) {
        self.latest.send_modify(|_| {});
    }

    /// `None` where another task is waiting to do the same. A shared store offers a match again
    /// and again while its duty is overdue.
    pub(super) fn claim_duty(&self, after: Sequence) -> Option<Claim<'_>> {
        (self.duty_after.swap(after.0, Ordering::SeqCst) != after.0).then(|| Claim(self, after))
    }

    pub(super) fn touch(&self) {
        self.idle_sweeps.store(0, Ordering::Relaxed);
    }

    pub(super) fn idle_sweeps(&self) -> u32 {
        self.idle_sweeps.load(Ordering::Relaxed)
    }

    /// Counts one more sweep without use, and returns how many there were before.
    pub(super) fn age(&self) -> u32 {
        self.idle_sweeps.fetch_add(1, Ordering::Relaxed)
    }
}
