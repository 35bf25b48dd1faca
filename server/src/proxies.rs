//! Whose address a call counts against, where proxies pass it on.

use std::net::{IpAddr, SocketAddr};

use http::HeaderMap;
use ipnet::IpNet;

/// The networks of `--trusted-proxy`.
pub(crate) struct Proxies(pub Vec<IpNet>);

impl Proxies {
    pub(crate) fn caller_of(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").iter();
        let hops = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b','));
        self.caller(peer, hops)
    }

    /// Each proxy adds its own peer at the end. So the list is true from the end back to the first
    /// address that is no trusted proxy's; what stands before that, the caller may have written.
    fn caller<'a>(&self, peer: IpAddr, hops: impl DoubleEndedIterator<Item = &'a [u8]>) -> IpAddr {
        let (mut caller, mut hops) = (peer, hops.rev());
        while self.0.iter().any(|network| network.contains(&caller.to_canonical()))
            && let Some(earlier) = hops.next().and_then(address)
        {
            caller = earlier;
        }
        caller
    }
}

/// Some proxies add the port.
fn address(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|it: SocketAddr| it.ip())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caller_is_the_last_address_that_is_no_trusted_proxys() {
        let proxies = Proxies(vec!["10.0.0.0/8".parse().unwrap()]);
        for (peer, forwarded, caller) in [
            ("192.0.2.1", "192.0.2.2", "192.0.2.1"),
            ("10.0.0.1", "192.0.2.2", "192.0.2.2"),
            ("::ffff:10.0.0.1", "192.0.2.2:4711", "192.0.2.2"),
            ("10.0.0.1", "192.0.2.3, [2001:db8::1]:80, 10.0.0.2", "2001:db8::1"),
            ("10.0.0.1", "10.0.0.3, 10.0.0.2", "10.0.0.3"),
            ("10.0.0.1", "192.0.2.3, unknown", "10.0.0.1"),
            ("10.0.0.1", "", "10.0.0.1"),
        ] {
            let found =
                proxies.caller(peer.parse().unwrap(), forwarded.split(',').map(str::as_bytes));
            assert_eq!(found.to_string(), caller, "{forwarded} from {peer}");
        }
    }
}
