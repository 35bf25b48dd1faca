//! Showing this server's watchers what other servers append. It follows the matches that it has
//! watchers for, and hears of no others.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use stich_eventlog::{MatchId, Sequence};
use stich_store::{Change, SharedStore};
use tokio::time::sleep;

use super::{Matches, live::Live};
use crate::shares::Holder;

const POLL_INTERVAL: Duration = Duration::from_secs(1);
const FORGETTING_INTERVAL: Duration = Duration::from_secs(30);
const MATCHES_IN_A_QUERY: usize = 1000;
/// A caller who polls is no watcher between two calls.
const SWEEPS_UNTIL_UNFOLLOWED: u32 = 3;

impl Matches {
    /// Runs until it is dropped, where there are other servers.
    pub(super) async fn follow_others(self: &Arc<Self>) {
        if let Some(store) = self.store.shared() {
            tokio::join!(
                self.take_in_changes(store),
                self.poll_watched(store),
                self.forget_ended(store)
            );
        }
    }

    /// For a new watcher. Where this fails, the next poll makes up for it.
    pub(super) async fn follow_from_now(&self, live: &Live, holder: Holder) {
        if self.store.shared().is_some()
            && live.latest().is_none_or(|it| !it.state.is_over())
            && !live.is_followed.swap(true, Ordering::Relaxed)
        {
            let (store, id) = (self.store.clone(), live.id);
            let follow = async move { store.shared()?.follow(&[id]).await.ok() };
            self.lanes.brief.queue(holder).run(follow).await;
        }
    }

    async fn take_in_changes(self: &Arc<Self>, store: &dyn SharedStore) {
        let Some(mut changes) = store.take_changes() else { return };
        while let Some(change) = changes.recv().await {
            self.catch_up_with(change.match_id, Sequence(change.receipt.sequence), Some(change));
        }
    }

    /// Makes up for changes that are lost.
    async fn poll_watched(self: &Arc<Self>, store: &dyn SharedStore) {
        loop {
            sleep(POLL_INTERVAL).await;
            let (mut watched, mut left) = (Vec::new(), Vec::new());
            for live in self.live.lock().values() {
                if live.is_watched() {
                    live.is_followed.store(true, Ordering::Relaxed);
                    live.touch();
                    watched.push(live.id);
                } else if live.idle_sweeps() >= SWEEPS_UNTIL_UNFOLLOWED
                    && live.is_followed.swap(false, Ordering::Relaxed)
                {
                    left.push(live.id);
                }
            }
            for ids in left.chunks(MATCHES_IN_A_QUERY) {
                store.unfollow(ids).await.ok();
            }
            // A map's order is left to chance, and a simulation must repeat.
            watched.sort_unstable();
            for ids in watched.chunks(MATCHES_IN_A_QUERY) {
                for (id, end) in store.follow(ids).await.unwrap_or_default() {
                    self.catch_up_with(id, end, None);
                }
            }
        }
    }

    /// A match that was created here may well end elsewhere, and its owner is charged until then.
    async fn forget_ended(&self, store: &dyn SharedStore) {
        loop {
            sleep(FORGETTING_INTERVAL).await;
            for ids in self.tables.ids().chunks(MATCHES_IN_A_QUERY) {
                for id in store.over_among(ids).await.unwrap_or_default() {
                    self.tables.forget(id);
                    self.schedule.update(id, None);
                }
            }
        }
    }

    /// The store is read only where the change does not lead from the latest snapshot to `end`.
    fn catch_up_with(self: &Arc<Self>, id: MatchId, end: Sequence, change: Option<Change>) {
        let Some(live) = self.live.lock().get(&id).cloned() else { return };
        let is_there =
            move |live: &Live| live.latest().is_some_and(|it| it.state.sequence() >= end);
        if is_there(&live) {
            return;
        }
        let matches = self.clone();
        tokio::spawn(async move {
            let gate = live.gate.clone().lock_owned().await;
            let Some(known) = live.latest().filter(|_| !is_there(&live)) else { return };
            match change.and_then(|it| matches.extend(&known, &it.events, &it.receipt)) {
                Some(next) => drop(live.publish(next)),
                None if live.is_watched() => drop(matches.refresh(&live, gate).await),
                None => {}
            }
        });
    }
}
