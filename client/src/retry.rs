//! When to send a request again.

use std::time::Duration;

use stich_proto::v1::Reason;
use tokio::time::{Instant, sleep};

use crate::Error;

const FIRST_DELAY: Duration = Duration::from_millis(50);
const LONGEST_DELAY: Duration = Duration::from_secs(2);

/// The waits between the attempts of one run of failures.
#[derive(Debug)]
pub(crate) struct Backoff {
    patience: Duration,
    first_failure: Option<Instant>,
    delay: Duration,
}

impl Backoff {
    pub(crate) fn new(patience: Duration) -> Self {
        Self { patience, first_failure: None, delay: FIRST_DELAY }
    }

    /// Waits until the next attempt is due, or gives the error back if there is to be none.
    pub(crate) async fn wait(&mut self, error: Error) -> Result<(), Error> {
        let Some(least) = least_delay(&error) else { return Err(error) };
        let spent = self.first_failure.get_or_insert_with(Instant::now).elapsed();
        if spent.saturating_add(least) >= self.patience {
            return Err(error);
        }
        // The jitter keeps clients that lost the server together from coming back together.
        let delay = least.max(self.delay.mul_f64(0.5 + fastrand::f64() / 2.0));
        self.delay = LONGEST_DELAY.min(self.delay * 2);
        sleep(delay).await;
        Ok(())
    }
}

/// Whether the server has yet to say yes or no.
pub(crate) fn is_transient(error: &Error) -> bool {
    least_delay(error).is_some()
}

/// `None` where the same request would only get the same answer.
fn least_delay(error: &Error) -> Option<Duration> {
    match error {
        Error::Unreachable { .. } => Some(Duration::ZERO),
        Error::Refused(rejection) => match rejection.reason {
            Reason::ShuttingDown | Reason::StoreUnavailable => {
                Some(rejection.retry_delay.unwrap_or_default())
            }
            _ => rejection.retry_delay,
        },
        _ => None,
    }
}
