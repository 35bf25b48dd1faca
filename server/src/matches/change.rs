//! The one way in which a match changes.

use std::{
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
    time::{Duration, Instant},
};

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

/// What to store, if anything, and what to tell the caller.
pub(super) type Decision<T> = Result<(Option<Draft>, T), Rejection>;

/// After a write whose outcome is unknown, the match is read again at the latest after this.
const REREAD_DELAY: Duration = Duration::from_millis(100);

impl Matches {
    /// Decides on the latest snapshot and stores the result. Returns the match as it then stands.
    ///
    /// With other servers on the store, the snapshot may be behind. The append then fails, and a
    /// decision that needs no append is made again on a fresh one.
    pub(super) async fn change<T, Deciding: Future<Output = Decision<T>>>(
        self: &Arc<Self>,
        live: &Arc<Live>,
        decide: impl Fn(Arc<Snapshot>) -> Deciding,
    ) -> Result<(Arc<Snapshot>, T), Rejection> {
        if live.latest().is_none() {
            Box::pin(self.read(live, &self.lanes.players)).await?;
        }
        let mut may_be_behind = false;
        loop {
            let gate = live.gate.clone().lock_owned().await;
            let (snapshot, is_fresh) = match live.trusted().filter(|_| !may_be_behind) {
                Some(snapshot) => (snapshot, self.store.shared().is_none()),
                None => (Box::pin(self.refresh(live)).await?, true),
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
            let (append, next) = draft.finish(due);
            let is_new = append.after == Sequence::ZERO;
            if let Err(error) = matches.store.append(append).await {
                live.set_suspect(true);
                if error != StoreError::Conflict {
                    tracing::debug!(match_id = %id, %error, "an append failed");
                    matches.schedule.at_the_latest(id, matches.store.now() + REREAD_DELAY);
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
            let next = live.publish(next);
            matches.schedule.update(id, due);
            Ok(next)
        })
    }
}

/// A future that finishes on a task of its own if it is dropped. Until then it costs no task.
struct Uninterruptible<F: Future<Output: Send> + Send + 'static>(Option<Pin<Box<F>>>);

impl<F: Future<Output: Send> + Send + 'static> Uninterruptible<F> {
    fn new(future: F) -> Self {
        Self(Some(Box::pin(future)))
    }
}

impl<F: Future<Output: Send> + Send + 'static> Future for Uninterruptible<F> {
    type Output = F::Output;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        let Some(future) = &mut self.0 else { return Poll::Pending };
        let output = ready!(future.as_mut().poll(context));
        self.0 = None;
        Poll::Ready(output)
    }
}

impl<F: Future<Output: Send> + Send + 'static> Drop for Uninterruptible<F> {
    fn drop(&mut self) {
        if let Some(future) = self.0.take()
            && !std::thread::panicking()
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            runtime.spawn(future);
        }
    }
}
