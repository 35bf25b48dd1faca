//! Word of a lost connection, for output that goes line by line.

use std::time::Duration;

use tokio::time::{Interval, MissedTickBehavior};

/// Tells the user when the server is lost, and when it is back.
pub(crate) struct Outage {
    timer: Interval,
    is_reported: bool,
}

impl Outage {
    pub(crate) fn new() -> Self {
        let mut timer = tokio::time::interval(Duration::from_millis(500));
        timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { timer, is_reported: false }
    }

    /// Resolves when it is time to call [`Self::report`].
    pub(crate) async fn tick(&mut self) {
        self.timer.tick().await;
    }

    pub(crate) fn report(&mut self, is_connected: bool) {
        match (self.is_reported, is_connected) {
            (false, false) => remark!("The server does not answer. Trying again…"),
            (true, true) => remark!("The server is back."),
            _ => {}
        }
        self.is_reported = !is_connected;
    }
}
