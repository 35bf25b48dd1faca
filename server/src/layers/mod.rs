//! The tower layers around every call, outermost first: `cors`, gRPC-Web, `Observe`, `Admit`.
//!
//! tower's own timeout and load shedding answer without a reason, which the API does not allow.

mod admit;
mod observe;

use std::time::Duration;

use http::{HeaderName, HeaderValue, Method};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

pub(crate) use self::{admit::Admit, observe::Observe};

const SERVICE_PATH: &str = "/stich.v1.MatchService/";

/// Lets pages from these origins call. Tokens are no cookies, so no page gains by another's.
pub(crate) fn cors(origins: &[HeaderValue]) -> CorsLayer {
    let allowed = if origins.iter().any(|origin| origin == "*") {
        AllowOrigin::any()
    } else {
        AllowOrigin::list(origins.iter().cloned())
    };
    let exposed = ["grpc-status", "grpc-message", "grpc-status-details-bin", "stich-reason"];
    CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods([Method::POST])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers(exposed.map(HeaderName::from_static))
        .max_age(Duration::from_secs(2 * 3600))
}
