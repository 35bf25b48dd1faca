//! The one way in which a match changes.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use stich_eventlog::Sequence;
use stich_proto::Rejection;
use stich_store::StoreError;
use tokio::sync::OwnedMutexGuard;

use super::{
    Matches,
    draft::Draft,
    live::{Live, Snapshot},
    store_failed,
};
use crate::shares::{Queue, Uninterruptible};

/// What to store, if anything, and what to tell the caller.
pub(super) type Decision<T> = Result<(Option<Draft>, T), Rejection>;

/// After a write whose outcome is unknown, the match is read again at the latest after this.
const REREAD_DELAY: Duration = Duration::from_millis(100);

impl Matches {
    /// Decides on the latest snapshot and stores the result. Returns the match as it then stands.
    /// Loading it waits in `queue`.
    ///
    /// With other servers on the store, the snapshot may be behind. The append then fails, and a
    /// decision that needs no append is made again on a fresh one.
    pub(super) async fn change<T, Deciding: Future<Output = Decision<T>>>(
        self: &Arc<Self>,
        live: &Arc<Live>,
        queue: &Queue,
        decide: impl Fn(Arc<Snapshot>) -> Deciding,
    ) -> Result<(Arc<Snapshot>, T), Rejection> {
        if live.latest().is_none() {
            Box::pin(self.read(live, queue)).await?;
        }
        let mut may_be_behind = false;
        loop {
            let gate = live.gate.clone().lock_owned().await;
            let (snapshot, gate, is_fresh) = match live.trusted().filter(|_| !may_be_behind) {
                Some(snapshot) => (snapshot, gate, self.store.shared().is_none()),
                None => self.refresh(live, gate).await.map(|(it, gate)| (it, gate, true))?,
            };
            match decide(snapshot.clone()).await {
                Ok((Some(draft), answer)) => match self.commit(live, gate, draft).await {
                    Ok(next) => return Ok((next, answer)),
                    Err(StoreError::Conflict) => {}
                    Err(error) => return Err(store_failed(error)),
                },
                Ok((None, answer)) if is_fresh => return Ok((snapshot, answer)),
                Err(rejection) if is_fresh => return Err(rejection),
                _ => {}
            }
            may_be_behind = true;
        }
    }

    /// Lets quick bots answer, stores all that, and then shows it. It runs to its end even if
    /// the caller hangs up.
    pub(super) fn commit(
        self: &Arc<Self>,
        live: &Arc<Live>,
        gate: OwnedMutexGuard<()>,
        mut draft: Draft,
    ) -> impl Future<Output = Result<Arc<Snapshot>, StoreError>> {
        let (matches, live) = (self.clone(), live.clone());
        Uninterruptible::new(async move {
            let _gate = gate;
            let due = matches.let_quick_bots_answer(&mut draft);
            let (id, moves, started) = (live.id, draft.moves, Instant::now());
            let (time, room) = (draft.time, draft.room.take());
            let (append, next) = draft.finish(due);
            matches.disk.charge(next.table.owner, append.events.iter().map(Bytes::len).sum());
            let is_new = append.after == Sequence::ZERO;
            if let Err(error) = matches.store.append(append).await {
                live.set_suspect(true);
                if error != StoreError::Conflict {
                    tracing::debug!(match_id = %id, %error, "an append failed");
                    matches.schedule.at_the_latest(id, matches.clock.read().steady + REREAD_DELAY);
                }
                return Err(error);
            }
            matches.metrics.commit_seconds.observe(started.elapsed().as_secs_f64());
            matches.metrics.moves.inc_by(moves);
            if is_new {
                tracing::info!(match_id = %id, game = next.state.settings().rules.name(), "created");
            }
            if let Some(result) = next.state.game().table().result {
                tracing::info!(match_id = %id, ending = ?result.ending, "over");
            }
            matches.tables.note_stored(&next.state, next.table, room);
            let next = live.publish(next);
            matches.schedule.update(id, due.map(|it| time.to_steady(it)));
            Ok(next)
        })
    }
}
