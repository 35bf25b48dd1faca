//! The rate at which an address may start something: a match, a seat, or a game of bots alone.

use std::num::NonZeroU32;

use governor::{DefaultKeyedRateLimiter, Quota, clock::Clock};
use stich_proto::Rejection;

use super::Holder;
use crate::{Limits, limits::limit_reached};

pub(crate) struct Admissions {
    limiter: DefaultKeyedRateLimiter<Holder>,
    limits: Limits,
}

impl Admissions {
    pub(crate) fn new(limits: Limits) -> Self {
        let most = const { NonZeroU32::new(1_000_000_000).unwrap() };
        let quota = Quota::per_second(limits.admission_rate.min(most));
        let limiter = DefaultKeyedRateLimiter::keyed(quota.allow_burst(limits.admission_burst));
        Self { limiter, limits }
    }

    /// Nothing costs more than a whole burst.
    pub(crate) fn admit(&self, holder: Holder, cost: u32) -> Result<(), Rejection> {
        let Limits { admission_rate, admission_burst, .. } = self.limits;
        let (Holder::Network(_), Some(cost)) = (holder, NonZeroU32::new(cost)) else {
            return Ok(());
        };
        let Ok(Err(until)) = self.limiter.check_key_n(&holder, cost.min(admission_burst)) else {
            return Ok(());
        };
        let this = match cost.get() {
            1 => String::new(),
            games => format!("; this table may last {games} games"),
        };
        let what = format!(
            "creates, joins and games of bots alone a second for one address, in bursts of \
             {admission_burst} (--admission-rate, --admission-burst){this}"
        );
        Err(limit_reached(admission_rate, &what)
            .retry_in(until.wait_time_from(self.limiter.clock().now())))
    }

    /// Forgets the addresses that have their whole burst again.
    pub(crate) fn tidy(&self) {
        self.limiter.retain_recent();
        self.limiter.shrink_to_fit();
    }
}
