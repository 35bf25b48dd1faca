//! The server's clock, as events record it.

use std::{
    ops::Add,
    time::{Duration, SystemTime},
};

use prost_types::Timestamp;

const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// Nanoseconds since 1970.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Time(pub u64);

impl Time {
    /// `None` for a timestamp that is not normalised, or outside the years 1970 to 2553.
    pub fn from_proto(stamp: Timestamp) -> Option<Self> {
        let nanos = u64::try_from(stamp.nanos).ok().filter(|&nanos| nanos < NANOS_PER_SECOND)?;
        let seconds = u64::try_from(stamp.seconds).ok()?;
        seconds.checked_mul(NANOS_PER_SECOND)?.checked_add(nanos).map(Self)
    }

    pub fn to_proto(self) -> Timestamp {
        Timestamp {
            seconds: (self.0 / NANOS_PER_SECOND) as i64,
            nanos: (self.0 % NANOS_PER_SECOND) as i32,
        }
    }

    pub fn shifted(self, nanos: i64) -> Self {
        Self(self.0.saturating_add_signed(nanos))
    }

    /// Zero where `earlier` is not.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_nanos(self.0.saturating_sub(earlier.0))
    }
}

impl Add<Duration> for Time {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(u64::try_from(duration.as_nanos()).unwrap_or(u64::MAX)))
    }
}

/// Rounds down to microseconds, which every language's time type can hold.
impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Self {
        let Self(nanos) = Self(0) + time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        Self(nanos - nanos % 1000)
    }
}

impl From<Time> for SystemTime {
    fn from(time: Time) -> Self {
        Self::UNIX_EPOCH + Duration::from_nanos(time.0)
    }
}
