//! How callers share a server. All that one of them uses is charged to a [`Holder`]. While there is
//! room, one holder may have everything; what runs short is taken from whoever holds the most.
//!
//! | What | Is shared by |
//! |---|---|
//! | places: calls, streams, open matches | a [`Capacity`] |
//! | work that waits: reading, folding, thinking | a [`Lane`], and a [`Pace`] where nobody waits for it |
//! | starting something new | [`Admissions`] |
//! | the last of the disk | [`Disk`] |
//! | connections | `connections`, with the same [`Ledger`] |

mod admissions;
mod capacity;
mod disk;
mod lane;
mod ledger;
mod pace;
mod uninterruptible;

use std::net::{IpAddr, Ipv6Addr};

pub(crate) use self::{
    admissions::Admissions,
    capacity::{Capacity, Place},
    disk::Disk,
    lane::{Lane, Queue, Turn},
    ledger::Ledger,
    pace::Pace,
    uninterruptible::Uninterruptible,
};

/// Tokens are free to make, so they do not tell holders apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Holder {
    Operator,
    Network(IpAddr),
    /// Of a match from before this server's start, or from another server.
    Unknown,
}

impl Holder {
    /// With IPv6, one subscriber has a whole /64.
    pub(crate) fn at(address: IpAddr) -> Self {
        Self::Network(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
}

#[cfg(test)]
fn holder(number: u8) -> Holder {
    Holder::at([192, 0, 2, number].into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ipv6_network_is_one_holder() {
        let at = |address: &str| Holder::at(address.parse().unwrap());
        assert_eq!(at("::ffff:192.0.2.1"), at("192.0.2.1"));
        assert_eq!(at("2001:db8::1"), at("2001:db8::ffff:2"));
        assert_ne!(at("2001:db8::1"), at("2001:db8:0:1::1"));
    }
}
