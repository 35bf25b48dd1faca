//! Who makes a call: by its token, and by its address.

use std::net::SocketAddr;

use http::HeaderMap;
use stich_proto::Rejection;
use tonic::Request;

use crate::{
    keys::KeyRing,
    proxies::Proxies,
    shares::Holder,
    tokens::{Bearer, Role},
};

#[derive(Clone, Copy)]
pub(crate) struct Caller {
    pub bearer: Bearer,
    /// Whom the call is charged to.
    pub holder: Holder,
}

pub(crate) struct Callers {
    pub keys: KeyRing,
    pub proxies: Proxies,
}

impl Callers {
    pub(crate) fn of<T>(&self, request: &Request<T>) -> Result<Caller, Rejection> {
        let headers = request.metadata().as_ref();
        let bearer = Bearer::in_headers(headers)?;
        Ok(Caller { bearer, holder: self.holder(Some(bearer), headers, request.remote_addr()) })
    }

    pub(crate) fn holder(
        &self,
        bearer: Option<Bearer>,
        headers: &HeaderMap,
        peer: Option<SocketAddr>,
    ) -> Holder {
        let role =
            bearer.filter(|it| it.match_id().is_none()).map(|it| it.verify_alone(&self.keys));
        match (role, peer) {
            (Some(Ok(Role::Operator)), _) => Holder::Operator,
            (_, Some(peer)) => Holder::at(self.proxies.caller_of(peer.ip(), headers)),
            (_, None) => Holder::Unknown,
        }
    }
}
