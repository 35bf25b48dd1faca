//! When each open match next needs the server, whether or not it is in memory, in steady time.

use std::collections::{BTreeSet, HashMap};

use parking_lot::Mutex;
use stich_eventlog::{MatchId, Time};
use tokio::sync::Notify;

/// A time only ever moves forward in here by coming due. A move puts its match's deadline off,
/// which then costs nothing: the match is looked at too early once, and scheduled again.
#[derive(Default)]
pub(super) struct Schedule {
    times: Mutex<Times>,
    /// The earliest time has become earlier.
    pub sooner: Notify,
}

#[derive(Default)]
struct Times {
    by_match: HashMap<MatchId, Time>,
    in_order: BTreeSet<(Time, MatchId)>,
}

impl Schedule {
    pub(super) fn at_the_latest(&self, id: MatchId, due: Time) {
        let mut times = self.times.lock();
        if times.by_match.get(&id).is_some_and(|&scheduled| scheduled <= due) {
            return;
        }
        times.remove(id);
        times.by_match.insert(id, due);
        times.in_order.insert((due, id));
        if times.in_order.first() == Some(&(due, id)) {
            self.sooner.notify_one();
        }
    }

    /// `None` is for a match that is over.
    pub(super) fn update(&self, id: MatchId, due: Option<Time>) {
        match due {
            Some(due) => self.at_the_latest(id, due),
            None => self.times.lock().remove(id),
        }
    }

    /// Takes out a match that is due, or says when the next will be.
    pub(super) fn take_due(&self, now: Time) -> Result<MatchId, Option<Time>> {
        let mut times = self.times.lock();
        match times.in_order.first().copied() {
            Some((due, id)) if due <= now => {
                times.remove(id);
                Ok(id)
            }
            next => Err(next.map(|(due, _)| due)),
        }
    }
}

impl Times {
    fn remove(&mut self, id: MatchId) {
        if let Some(due) = self.by_match.remove(&id) {
            self.in_order.remove(&(due, id));
        }
    }
}
