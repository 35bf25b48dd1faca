//! Counting what is in use, and refusing what is too much.

use std::{
    net::{IpAddr, Ipv6Addr},
    sync::Arc,
    time::Duration,
};

use governor::{DefaultKeyedRateLimiter, Quota, clock::Clock};
use stich_proto::{Rejection, v1::Reason};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::Limits;

pub(crate) const REPLAY_PATH: &str = "/stich.v1.ReplayService/";

/// A limit on how many of something are in use. Past it, a caller is refused and does not wait.
pub(crate) struct Capacity {
    free: Arc<Semaphore>,
    limit: u32,
}

impl Capacity {
    pub(crate) fn new(limit: u32) -> Self {
        Self { free: Arc::new(Semaphore::new(limit as usize)), limit }
    }

    pub(crate) fn in_use(&self) -> u32 {
        self.limit - self.free.available_permits() as u32
    }

    /// `what` follows the limit in the refusal.
    pub(crate) fn take(&self, what: &str) -> Result<OwnedSemaphorePermit, Rejection> {
        let refusal = |_| limit_reached(self.limit, what).retry_in(Duration::from_secs(1));
        self.free.clone().try_acquire_owned().map_err(refusal)
    }
}

pub(crate) fn limit_reached(limit: impl std::fmt::Display, what: &str) -> Rejection {
    Rejection::new(Reason::LimitReached, format!("the server allows {limit} {what}"))
}

/// How large a request may be, once it is decompressed.
#[derive(Clone, Copy)]
pub(crate) enum SizeLimit {
    Request(usize),
    File(usize),
    /// The text may be longer by what base64 adds, so that the same files fit.
    FileInJson(usize),
}

impl Limits {
    pub(crate) fn size_of_request(&self, path: &str) -> SizeLimit {
        if path.starts_with(REPLAY_PATH) {
            SizeLimit::File(self.max_file_bytes)
        } else {
            SizeLimit::Request(self.max_request_bytes)
        }
    }
}

impl SizeLimit {
    pub(crate) fn in_json(self) -> Self {
        if let Self::File(bytes) = self { Self::FileInJson(bytes) } else { self }
    }

    pub(crate) fn most_bytes(self) -> usize {
        match self {
            Self::Request(bytes) | Self::File(bytes) => bytes,
            Self::FileInJson(bytes) => bytes.saturating_add(bytes / 3),
        }
    }

    pub(crate) fn allow(self, bytes: usize) -> Result<(), Rejection> {
        if bytes > self.most_bytes() { Err(self.reached()) } else { Ok(()) }
    }

    pub(crate) fn reached(self) -> Rejection {
        match self {
            Self::Request(bytes) => {
                limit_reached(bytes, "bytes in a request (--max-request-bytes)")
            }
            Self::File(bytes) | Self::FileInJson(bytes) => {
                limit_reached(bytes, "bytes in a request with a file (--max-file-bytes)")
            }
        }
    }
}

/// The rate of creates and joins for each address.
pub(crate) struct Admissions {
    limiter: DefaultKeyedRateLimiter<IpAddr>,
    limits: Limits,
}

impl Admissions {
    pub(crate) fn new(limits: Limits) -> Self {
        let most = const { std::num::NonZeroU32::new(1_000_000_000).unwrap() };
        let quota = Quota::per_second(limits.admission_rate.min(most));
        let limiter = DefaultKeyedRateLimiter::keyed(quota.allow_burst(limits.admission_burst));
        Self { limiter, limits }
    }

    pub(crate) fn admit(&self, address: IpAddr) -> Result<(), Rejection> {
        self.limiter.check_key(&network_of(address)).map_err(|until| {
            let Limits { admission_rate, admission_burst, .. } = self.limits;
            let what = format!(
                "creates and joins a second for one address, in bursts of {admission_burst} \
                 (--admission-rate, --admission-burst)"
            );
            limit_reached(admission_rate, &what)
                .retry_in(until.wait_time_from(self.limiter.clock().now()))
        })
    }

    /// Forgets the addresses that have their whole burst again.
    pub(crate) fn tidy(&self) {
        self.limiter.retain_recent();
        self.limiter.shrink_to_fit();
    }
}

/// With IPv6, one subscriber has a whole /64.
fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_a_burst_of_its_own_and_shares_it_with_its_ipv6_network() {
        let one = std::num::NonZeroU32::MIN;
        let limits = Limits { admission_rate: one, admission_burst: one, ..Limits::default() };
        let admissions = Admissions::new(limits);
        let admits = |address: &str| admissions.admit(address.parse().unwrap()).is_ok();
        assert!(admits("192.0.2.1") && admits("192.0.2.2") && admits("2001:db8::1"));
        let network = |address: &str| network_of(address.parse().unwrap());
        assert_eq!(network("::ffff:192.0.2.1"), network("192.0.2.1"));
        assert_eq!(network("2001:db8::1"), network("2001:db8::ffff:2"));
        assert_ne!(network("2001:db8::1"), network("2001:db8:0:1::1"));
    }
}
