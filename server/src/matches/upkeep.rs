//! The server's background work: starting what is due, and freeing memory.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use stich_eventlog::Time;
use tokio::time::{sleep, timeout};

use super::{Matches, live::Live};
use crate::{
    cache::KEPT_UNUSED,
    clock::{Reading, TICK},
};

const SWEEP_INTERVAL: Duration = Duration::from_secs(1);
/// A match that is open, or being stepped through, stays in memory for so many sweeps after its last use.
const SWEEPS_FOR_AN_OPEN_MATCH: u32 = KEPT_UNUSED.div_duration_f32(SWEEP_INTERVAL) as u32;

/// Past so many in memory, some 100 MiB, none is kept that is not in use.
const MOST_MATCHES_KEPT: usize = 20_000;

impl Matches {
    /// Runs until it is dropped.
    pub(crate) async fn keep_up(self: Arc<Self>) {
        tokio::join!(
            self.start_duties(),
            self.adopt_unattended(),
            self.sweep(),
            self.follow_others()
        );
    }

    async fn start_duties(self: &Arc<Self>) {
        loop {
            let Reading { steady: now, unbroken_since, .. } = self.clock.read();
            let next = unbroken_since.map_or(Err(None), |_| self.schedule.take_due(now));
            match next {
                Ok(id) => {
                    tokio::spawn(self.clone().attend(id));
                    tokio::task::consume_budget().await;
                }
                Err(due) => {
                    let wait = due.map_or(TICK, |due| due.since(now).min(TICK));
                    timeout(wait, self.schedule.sooner.notified()).await.ok();
                }
            }
        }
    }

    /// Takes on the matches that were open at the start, or whose server has died.
    async fn adopt_unattended(&self) {
        loop {
            for id in self.store.unattended().await.unwrap_or_default() {
                self.schedule.at_the_latest(id, Time::default());
            }
            sleep(TICK).await;
        }
    }

    /// Memory holds only matches in use.
    async fn sweep(&self) {
        loop {
            sleep(SWEEP_INTERVAL).await;
            let is_crowded = self.live_count() > MOST_MATCHES_KEPT;
            let is_unused =
                |live: &Arc<Live>| Arc::strong_count(live) == 1 && has_expired(live, is_crowded);
            let unused: Vec<_> = {
                let mut live = self.live.lock();
                let unused = live.extract_if(|_, live| is_unused(live)).collect();
                let room = 4 * live.len();
                live.shrink_to(room);
                unused
            };
            // They are freed outside the lock.
            drop(unused);
            self.past.tidy();
            self.admissions.tidy();
            self.store.disk_space().map(|space| self.disk.notice(space));
        }
    }
}

fn has_expired(live: &Live, is_crowded: bool) -> bool {
    let is_worth_keeping = live.latest().is_some_and(|it| !it.state.is_over())
        || live.is_browsed.load(Ordering::Relaxed)
        || live.refusal.get().is_some();
    let is_kept = is_worth_keeping && !is_crowded || live.is_followed.load(Ordering::Relaxed);
    live.age() >= if is_kept { SWEEPS_FOR_AN_OPEN_MATCH } else { 1 }
}
