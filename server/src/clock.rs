//! Time that nobody loses a turn to.
//!
//! The *wall* clock is the store's, and may be set. *Steady* time is the wall's without the steps that
//! it has taken since the server's start. Each match has a clock of its own, which is steady time
//! plus a fixed [`Lead`]: it starts on the wall's time, and never steps. So the times in a log are as
//! far apart as their events were, which an audit relies on.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use stich_eventlog::Time;
use stich_store::Store;
use tokio::time::Instant;

/// The clock must be read at least this often.
pub(crate) const TICK: Duration = Duration::from_millis(250);
/// So without a reading for this long, the whole process has stood still.
const STALL: Duration = Duration::from_secs(1);
/// Clocks that differ by less count as the same. A database's is known only so well.
const TOLERANCE_NANOS: i64 = 500_000_000;

/// How far a clock is ahead of steady time, in nanoseconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Lead(i64);

pub(crate) struct Clock {
    store: Arc<dyn Store>,
    last: Mutex<Last>,
}

struct Last {
    sample: Sample,
    wall_lead: Lead,
    /// As the store has said it, by the wall.
    available_since: Option<Time>,
    unbroken_since: Time,
}

/// The wall's time at some instant between two.
#[derive(Clone, Copy)]
struct Sample(Instant, Time, Instant);

#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub steady: Time,
    pub wall_lead: Lead,
    /// The steady time of the last start, outage or stall. `None` while the store takes no writes.
    pub unbroken_since: Option<Time>,
}

/// A reading of one match's clock.
#[derive(Clone, Copy)]
pub(crate) struct MatchTime {
    pub now: Time,
    /// No wait counts from before this.
    pub start: Time,
    /// Add it to a time of the match's to get the wall's.
    pub to_wall_nanos: i64,
    lead: Lead,
}

impl Clock {
    pub(crate) fn new(store: Arc<dyn Store>) -> Self {
        let (sample, wall_lead) = (Sample::of(&*store), Lead::default());
        let last = Last { sample, wall_lead, available_since: None, unbroken_since: Time(0) };
        Self { store, last: Mutex::new(last) }
    }

    /// Whoever reads first after a step or a stall finds it, so nothing is decided without knowing.
    pub(crate) fn read(&self) -> Reading {
        let mut last = self.last.lock();
        let (available_since, sample) = (self.store.available_since(), Sample::of(&*self.store));
        let earlier = std::mem::replace(&mut last.sample, sample);
        let step = sample.step_since(earlier);
        let stall = Some(sample.2 - earlier.2).filter(|&gap| gap > STALL);
        // Servers that start later know nothing of a step. To agree with them, all take one that
        // goes forward for an outage.
        let is_taken = self.store.shared().is_some() && step > Some(0);
        last.wall_lead.0 += step.filter(|_| !is_taken).unwrap_or(0);
        let (wall_lead, steady) = (last.wall_lead, sample.1.shifted(-last.wall_lead.0));
        if stall.is_some() || is_taken {
            last.unbroken_since = steady;
        }
        if let Some(since) = available_since.filter(|&it| last.available_since != Some(it)) {
            last.available_since = Some(since);
            last.unbroken_since = last.unbroken_since.max(since.shifted(-wall_lead.0).min(steady));
        }
        let unbroken_since = available_since.map(|_| last.unbroken_since);
        drop(last);
        if let Some(seconds) = step.map(|nanos| nanos as f64 / 1e9) {
            tracing::warn!("the clock has stepped by {seconds:+.1} s; nobody loses a turn to that");
        }
        if let Some(gap) = stall {
            tracing::warn!("the server stood still for {gap:.1?}; each turn starts anew");
        }
        Reading { steady, wall_lead, unbroken_since }
    }
}

impl Sample {
    fn of(store: &dyn Store) -> Self {
        Self(Instant::now(), store.now(), Instant::now())
    }

    /// In whole microseconds, as all times are.
    fn step_since(self, earlier: Self) -> Option<i64> {
        let [least, most] = [self.0 - earlier.2, self.2 - earlier.0].map(|it| it.as_nanos() as i64);
        let passed = nanos_between(earlier.1, self.1);
        let step = passed - passed.max(least).min(most);
        (step.abs() > TOLERANCE_NANOS).then_some(step / 1000 * 1000)
    }
}

impl Reading {
    pub(crate) fn of(self, lead: Lead) -> MatchTime {
        MatchTime {
            now: self.steady.shifted(lead.0),
            start: self.unbroken_since.unwrap_or(self.steady).shifted(lead.0),
            to_wall_nanos: self.wall_lead.0 - lead.0,
            lead,
        }
    }

    /// Where it is not known on which side of a step a time was taken, the earlier clock cuts no
    /// wait short.
    pub(crate) fn cautious_lead(self) -> Lead {
        self.wall_lead.min(Lead(0))
    }

    /// A log may be ahead, if the wall was set back before the start. Its clock goes on from there.
    pub(crate) fn lead_to_reach(self, last_event: Time, lead: Lead) -> Lead {
        let needed = nanos_between(self.steady, last_event);
        if needed.saturating_sub(lead.0) > TOLERANCE_NANOS { Lead(needed) } else { lead }
    }
}

impl MatchTime {
    pub(crate) fn to_steady(self, time: Time) -> Time {
        time.shifted(-self.lead.0)
    }

    pub(crate) fn to_wall(self, time: Time) -> Time {
        time.shifted(self.to_wall_nanos)
    }
}

fn nanos_between(from: Time, to: Time) -> i64 {
    to.0.wrapping_sub(from.0).cast_signed()
}
