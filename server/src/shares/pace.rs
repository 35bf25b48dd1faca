//! How fast tables that no person attends may go. They share the store's commits with those that
//! people do attend, so they go slowly while anyone plays, and else as fast as they can.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until};

/// A person who has acted within this time is still playing.
const TIME_TO_THINK: Duration = Duration::from_secs(60);
/// Some twenty times what each takes of a core.
const FOR_A_COMMIT: Duration = Duration::from_millis(1);
const FOR_AN_EVENT: Duration = Duration::from_micros(200);

pub(crate) struct Pace(Mutex<Times>);

struct Times {
    slow_until: Instant,
    next_commit: Instant,
}

impl Pace {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(Times { slow_until: Instant::now(), next_commit: Instant::now() }))
    }

    pub(crate) fn note_a_person(&self) {
        self.0.lock().slow_until = Instant::now() + TIME_TO_THINK;
    }

    /// Returns when the next commit may be made.
    pub(crate) async fn wait(&self) {
        if let Some(start) = self.book(FOR_A_COMMIT) {
            sleep_until(start).await;
        }
    }

    pub(crate) fn charge(&self, events: u32) {
        self.book(FOR_AN_EVENT * events);
    }

    /// When the booked time starts, if not at once.
    fn book(&self, time: Duration) -> Option<Instant> {
        let (mut times, now) = (self.0.lock(), Instant::now());
        let start = (now < times.slow_until).then(|| times.next_commit.max(now))?;
        times.next_commit = start + time;
        (start > now).then_some(start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn commits_wait_by_their_size_but_only_while_someone_plays() {
        let pace = Pace::new();
        let after_a_large_commit = async || {
            let started = Instant::now();
            pace.charge(100);
            pace.wait().await;
            started.elapsed()
        };
        assert_eq!(after_a_large_commit().await, Duration::ZERO);
        pace.note_a_person();
        assert_eq!(after_a_large_commit().await, 100 * FOR_AN_EVENT);
        tokio::time::sleep(TIME_TO_THINK).await;
        assert_eq!(after_a_large_commit().await, Duration::ZERO);
    }
}
