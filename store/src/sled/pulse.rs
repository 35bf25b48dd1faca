//! Tells a disk that has stalled, while the writer is still waiting for it.

use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use stich_eventlog::Time;

/// A write that takes longer is a break in the service.
const STALL: Duration = Duration::from_secs(2);

pub(super) struct Pulse(Mutex<State>);

struct State {
    busy_since: Option<Instant>,
    unbroken_since: Time,
}

impl Pulse {
    pub(super) fn new() -> Self {
        Self(Mutex::new(State { busy_since: None, unbroken_since: SystemTime::now().into() }))
    }

    /// A break is noted before the write's result can be shown.
    pub(super) fn during<T>(&self, write: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        self.0.lock().busy_since = Some(started);
        let result = write();
        let mut state = self.0.lock();
        state.busy_since = None;
        let taken = started.elapsed();
        if taken > STALL {
            state.unbroken_since = SystemTime::now().into();
            drop(state);
            tracing::warn!("the disk stalled for {taken:.1?}; each turn starts anew");
        }
        result
    }

    /// `None` during a break.
    pub(super) fn unbroken_since(&self) -> Option<Time> {
        let state = self.0.lock();
        state.busy_since.is_none_or(|it| it.elapsed() <= STALL).then_some(state.unbroken_since)
    }
}
