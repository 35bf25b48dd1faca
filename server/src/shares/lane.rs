//! Work that can pile up. So many jobs run at once, and the holders who wait take turns: one with a
//! thousand jobs waiting delays another's by a single job.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use stich_proto::{Rejection, v1::Reason};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use super::{Holder, Uninterruptible};

#[derive(Clone)]
pub(crate) struct Lane(Arc<Shared>);

struct Shared {
    width: usize,
    places: Arc<Semaphore>,
    doors: Mutex<Doors>,
}

/// Each lets as many of a holder's jobs into the common line as would fill the lane.
#[derive(Default)]
struct Doors {
    by_holder: HashMap<Holder, Weak<Semaphore>>,
    in_use_when_tidied: usize,
}

/// One holder's way into a lane.
#[derive(Clone)]
pub(crate) struct Queue(Lane, Holder);

/// A place in a lane, until the last clone is dropped.
#[derive(Clone)]
pub(crate) struct Turn {
    _permits: Arc<[Option<OwnedSemaphorePermit>; 2]>,
}

impl Lane {
    pub(crate) fn new(width: usize) -> Self {
        let places = Arc::new(Semaphore::new(width));
        Self(Arc::new(Shared { width, places, doors: Mutex::default() }))
    }

    pub(crate) fn queue(&self, holder: Holder) -> Queue {
        Queue(self.clone(), holder)
    }

    fn door(&self, holder: Holder) -> Arc<Semaphore> {
        let mut doors = self.0.doors.lock();
        if let Some(door) = doors.by_holder.get(&holder).and_then(Weak::upgrade) {
            return door;
        }
        if doors.by_holder.len() > 2 * doors.in_use_when_tidied {
            doors.by_holder.retain(|_, door| door.strong_count() > 0);
            doors.in_use_when_tidied = doors.by_holder.len();
        }
        let door = Arc::new(Semaphore::new(self.0.width));
        doors.by_holder.insert(holder, Arc::downgrade(&door));
        door
    }
}

impl Queue {
    pub(crate) fn holder(&self) -> Holder {
        self.1
    }

    pub(crate) async fn turn(&self) -> Turn {
        let Self(lane, holder) = self;
        let door = lane.door(*holder).acquire_owned().await.ok();
        let place = lane.0.places.clone().acquire_owned().await.ok();
        Turn { _permits: Arc::new([place, door]) }
    }

    /// A job that has begun runs to its end and keeps its turn, even if the caller hangs up: what
    /// it has asked of another thread would run on anyway.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        job: impl Future<Output = T> + Send + 'static,
    ) -> T {
        let turn = self.turn().await;
        Uninterruptible::new(async move { (job.await, turn).0 }).await
    }
}

impl Turn {
    /// Runs the job on a thread that gives way to the players', and that keeps the turn. The job
    /// can ask whether it is still wanted, which it is not once the caller has hung up.
    pub(crate) async fn in_background<T: Send + 'static>(
        &self,
        job: impl FnOnce(&dyn Fn() -> bool) -> Result<T, Rejection> + Send + 'static,
    ) -> Result<T, Rejection> {
        let ((answer, answered), turn) = (oneshot::channel(), self.clone());
        // A thread of its own, since one of tokio's could never get its priority back.
        let spawned = std::thread::Builder::new().name("background".into()).spawn(move || {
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

#[cfg(test)]
mod tests {
    use futures_util::{FutureExt, future::join_all};

    use super::{super::holder, *};

    #[tokio::test]
    async fn a_newcomer_waits_for_one_job_however_many_are_waiting() {
        let (lane, order) = (Lane::new(1), Mutex::new(Vec::new()));
        let job = async |number| {
            let _turn = lane.queue(holder(number)).turn().await;
            order.lock().push(number);
            tokio::task::yield_now().await;
        };
        join_all([1, 1, 1, 1, 2].map(job)).await;
        assert_eq!(*order.lock(), [1, 2, 1, 1, 1]);
    }

    #[tokio::test]
    async fn a_job_keeps_its_turn_when_its_caller_hangs_up() {
        let (queue, (finish, finished)) = (Lane::new(1).queue(holder(1)), oneshot::channel());
        assert!(queue.run(finished).now_or_never().is_none());
        tokio::task::yield_now().await;
        assert!(queue.turn().now_or_never().is_none());
        finish.send(()).unwrap();
        queue.turn().await;
    }
}
