//! Where replays are worked out: on a few threads that give way to the players'.

use std::sync::Arc;

use stich_proto::{Rejection, v1::Reason};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

pub(super) struct Workers(Arc<Semaphore>);

/// A call's turn. It lasts until the call has ended, and its last job too.
pub(super) struct Worker(Arc<Option<OwnedSemaphorePermit>>);

impl Workers {
    /// At least two, so that a step need not wait for a review. Each may hold a long match.
    pub(super) fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self(Arc::new(Semaphore::new(cores.clamp(2, 4))))
    }

    pub(super) async fn take(&self) -> Worker {
        Worker(Arc::new(self.0.clone().acquire_owned().await.ok()))
    }
}

impl Worker {
    /// The job can ask whether it is still wanted, which it is not once the caller has hung up.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&dyn Fn() -> bool) -> Result<T, Rejection> + Send + 'static,
    ) -> Result<T, Rejection> {
        let ((answer, answered), turn) = (oneshot::channel(), self.0.clone());
        // A thread of its own, since one of tokio's could never get its priority back.
        let spawned = std::thread::Builder::new().name("replay".into()).spawn(move || {
            give_way();
            let result = job(&|| !answer.is_closed());
            drop((answer.send(result), turn));
        });
        let failed = || Rejection::new(Reason::LimitReached, "the server cannot do this work");
        spawned.map_err(|_| failed())?;
        answered.await.map_err(|_| failed())?
    }
}

/// Only on Linux is a priority a thread's own.
fn give_way() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(10).ok();
}
