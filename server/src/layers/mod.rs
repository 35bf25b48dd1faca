//! The tower layers, outermost first: `cors`, `front` with Connect, gRPC-Web, `Observe`, `Admit`.
//! `Split` leaves out the first three for calls that do not need them.
//!
//! tower's own timeout and load shedding answer without a reason, which the API does not allow.

mod admit;
mod connect;
mod front;
mod linger;
mod observe;
mod page;
mod reasons;
mod split;

use std::{sync::Arc, time::Duration};

use http::{HeaderName, HeaderValue, Method};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

pub use self::connect::echo_connect_call;
use self::{
    admit::{Admit, CallLimits},
    observe::{Observe, Observer},
};
pub(crate) use self::{front::front, page::Page, split::Split};
use crate::{Limits, callers::Callers, connections::Connections, metrics::Metrics};

const SERVICE_PATH: &str = "/stich.v1.MatchService/";

/// The two inner layers. All the services that they are put around share their counts.
pub(crate) struct Guards {
    observer: Arc<Observer>,
    limits: Arc<CallLimits>,
}

impl Guards {
    pub(crate) fn new(
        metrics: Metrics,
        limits: Limits,
        connections: Arc<Connections>,
        callers: Arc<Callers>,
    ) -> Self {
        let observer = Arc::new(Observer { metrics, limits });
        Self { observer, limits: Arc::new(CallLimits::new(limits, connections, callers)) }
    }

    pub(crate) fn around<S>(&self, inner: S) -> Observe<Admit<S>> {
        Observe {
            inner: Admit { inner, limits: self.limits.clone() },
            observer: self.observer.clone(),
        }
    }
}

/// Lets pages from these origins call. Tokens are no cookies, so no page gains by another's.
pub(crate) fn cors(origins: &[HeaderValue]) -> CorsLayer {
    let allowed = if origins.iter().any(|origin| origin == "*") {
        AllowOrigin::any()
    } else {
        AllowOrigin::list(origins.iter().cloned())
    };
    let exposed =
        ["grpc-status", "grpc-message", "grpc-status-details-bin", "retry-after", "stich-reason"];
    CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods([Method::POST])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers(exposed.map(HeaderName::from_static))
        .max_age(Duration::from_secs(2 * 3600))
}
