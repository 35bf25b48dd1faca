//! A match's state after any event. Whoever steps through a match, in either direction, makes the
//! server fold it about once.
//!
//! A log is folded in blocks. The state at each block's end is kept as a bookmark, and all the
//! states of the blocks that were asked for last. A log never changes, so none of them gets old.

use std::num::NonZeroUsize;

use bytes::Bytes;
use lru::LruCache;
use parking_lot::Mutex;
use stich_eventlog::{Event, MatchId, MatchState, Sequence, Step, resume};
use stich_proto::Rejection;
use tokio::sync::Semaphore;

use super::{Matches, live::Snapshot, load::unsound, store_failed};

/// Few enough to fold on an async thread, which lets a caller's hanging up end the work.
const EVENTS_IN_A_BLOCK: u32 = 128;
/// A state has less than a KiB, so these two keep less than 48 MiB.
const MOST_BLOCKS: NonZeroUsize = NonZeroUsize::new(256).unwrap();
const MOST_BOOKMARKS: NonZeroUsize = NonZeroUsize::new(16_384).unwrap();
const _: () = assert!(size_of::<MatchState>() < 1024);

/// A match, and how many whole blocks come before.
type Place = (MatchId, u32);

pub(super) struct Past {
    blocks: Mutex<LruCache<Place, Vec<MatchState>>>,
    bookmarks: Mutex<LruCache<Place, MatchState>>,
}

impl Default for Past {
    fn default() -> Self {
        let (blocks, bookmarks) = (LruCache::new(MOST_BLOCKS), LruCache::new(MOST_BOOKMARKS));
        Self { blocks: blocks.into(), bookmarks: bookmarks.into() }
    }
}

impl Past {
    fn state(&self, place: Place, offset: usize) -> Option<MatchState> {
        self.blocks.lock().get(&place)?.get(offset).cloned()
    }

    /// The bookmark that is nearest before that block.
    fn bookmark(&self, (id, block): Place) -> Option<MatchState> {
        let mut bookmarks = self.bookmarks.lock();
        (1..=block).rev().find_map(|earlier| bookmarks.get(&(id, earlier)).cloned())
    }
}

impl Matches {
    /// `sequence` is within the log; before the first event there is no state. Any reading from the
    /// store waits in `lane`.
    pub(super) async fn state_at(
        &self,
        now: &Snapshot,
        sequence: Sequence,
        lane: &Semaphore,
    ) -> Result<Option<MatchState>, Rejection> {
        let (id, end) = (now.state.id(), now.state.sequence());
        let Some(index) = sequence.0.checked_sub(1) else { return Ok(None) };
        let (wanted, offset) = (index / EVENTS_IN_A_BLOCK, (index % EVENTS_IN_A_BLOCK) as usize);
        let known = (sequence == end).then(|| now.state.clone());
        if let Some(known) = known.or_else(|| self.past.state((id, wanted), offset)) {
            return Ok(Some(known));
        }
        let _place = lane.acquire().await;
        let mut state = self.past.bookmark((id, wanted));
        let first = state.as_ref().map_or(0, |it| it.sequence().0 / EVENTS_IN_A_BLOCK);
        let mut states = Vec::new();
        for block in first..=wanted {
            let after = Sequence(block * EVENTS_IN_A_BLOCK);
            let through = end.min(Sequence(after.0 + EVENTS_IN_A_BLOCK));
            let events = self.store.events(id, after, through).await.map_err(store_failed)?;
            let last = self.fold(now, state, &events, |step| {
                states.extend((block == wanted).then(|| step.after.clone()));
            })?;
            if through.0.is_multiple_of(EVENTS_IN_A_BLOCK) {
                self.past.bookmarks.lock().put((id, block + 1), last.clone());
            }
            state = Some(last);
        }
        let found = states.get(offset).cloned();
        self.past.blocks.lock().put((id, wanted), states);
        Ok(found)
    }

    /// Folds a few of the match's stored events, which follow `state` or start its log.
    pub(super) fn fold(
        &self,
        now: &Snapshot,
        state: Option<MatchState>,
        events: &[Bytes],
        visit: impl FnMut(Step<'_>),
    ) -> Result<MatchState, Rejection> {
        self.metrics.folded_events.inc_by(events.len() as u64);
        let events: Result<Vec<_>, _> = events.iter().cloned().map(Event::decode).collect();
        let events = events.map_err(super::refused)?;
        resume(state, &events, &now.keys.secrets, visit).map_err(|stop| unsound(stop.at))
    }
}
