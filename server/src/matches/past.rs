//! A match's state after any event. Whoever steps through a match, in either direction, makes the
//! server fold it about once.
//!
//! A log is folded in blocks. The state at each block's end is kept as a bookmark, and all the
//! states of the blocks that were asked for last. A log never changes, so none of them gets old.

use std::sync::Arc;

use bytes::Bytes;
use stich_eventlog::{Event, MatchId, MatchState, Sequence, Step, resume};
use stich_proto::Rejection;

use super::{Matches, live::Snapshot, load::unsound, store_failed};
use crate::{cache::Cache, shares::Queue};

/// Few enough to fold on an async thread.
const EVENTS_IN_A_BLOCK: u32 = 128;
/// A state has less than a KiB, so these two keep less than 48 MiB.
const MOST_BLOCKS: usize = 256;
const MOST_BOOKMARKS: usize = 16_384;
const _: () = assert!(size_of::<MatchState>() < 1024);

/// A match, and how many whole blocks come before.
type Place = (MatchId, u32);

pub(super) struct Past {
    blocks: Cache<Place, Arc<[MatchState]>>,
    bookmarks: Cache<Place, MatchState>,
}

impl Default for Past {
    fn default() -> Self {
        Self { blocks: Cache::new(MOST_BLOCKS), bookmarks: Cache::new(MOST_BOOKMARKS) }
    }
}

impl Past {
    pub(super) fn tidy(&self) {
        drop((self.blocks.tidy(), self.bookmarks.tidy()));
    }

    fn state(&self, place: Place, offset: usize) -> Option<MatchState> {
        self.blocks.get(&place)?.get(offset).cloned()
    }

    /// The bookmark that is nearest before that block.
    fn bookmark(&self, (id, block): Place) -> Option<MatchState> {
        (1..=block).rev().find_map(|earlier| self.bookmarks.get(&(id, earlier)))
    }
}

impl Matches {
    /// `sequence` is within the log; before the first event there is no state. Any reading from the
    /// store waits in `queue`.
    pub(super) async fn state_at(
        self: &Arc<Self>,
        now: &Arc<Snapshot>,
        sequence: Sequence,
        queue: &Queue,
    ) -> Result<Option<MatchState>, Rejection> {
        let (id, end) = (now.state.id(), now.state.sequence());
        let Some(index) = sequence.0.checked_sub(1) else { return Ok(None) };
        let (wanted, offset) = (index / EVENTS_IN_A_BLOCK, (index % EVENTS_IN_A_BLOCK) as usize);
        let known = (sequence == end).then(|| now.state.clone());
        if let Some(known) = known.or_else(|| self.past.state((id, wanted), offset)) {
            return Ok(Some(known));
        }
        let (matches, now) = (self.clone(), now.clone());
        queue.run(async move { matches.fold_up_to(&now, wanted, offset).await }).await
    }

    async fn fold_up_to(
        &self,
        now: &Snapshot,
        wanted: u32,
        offset: usize,
    ) -> Result<Option<MatchState>, Rejection> {
        let (id, end) = (now.state.id(), now.state.sequence());
        if let Some(folded_meanwhile) = self.past.state((id, wanted), offset) {
            return Ok(Some(folded_meanwhile));
        }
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
                self.past.bookmarks.put((id, block + 1), last.clone(), 1);
            }
            state = Some(last);
        }
        let found = states.get(offset).cloned();
        self.past.blocks.put((id, wanted), states.into(), 1);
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
