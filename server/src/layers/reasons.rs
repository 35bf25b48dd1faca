//! Gives a reason to the refusals that tonic makes itself. Without one, a client would take them
//! for faults of the transport, and retry for ever.

use http::Response;
use stich_proto::{Rejection, v1::Reason};
use tonic::{Code, Status};

use crate::limits::SizeLimit;

/// For a status without a reason. The handlers give none such, so the code says what tonic means.
pub(super) fn explain(status: &Status, size_limit: SizeLimit) -> Option<Rejection> {
    match status.code() {
        // As it was sent, and once it is decompressed.
        Code::OutOfRange | Code::ResourceExhausted => Some(size_limit.reached()),
        Code::Internal => Some(Rejection::malformed("request", status.message())),
        Code::Unimplemented if status.metadata().contains_key("grpc-accept-encoding") => {
            Some(unknown_compression())
        }
        Code::Unimplemented => Some(unknown_call()),
        _ => None,
    }
}

/// Keeps the other headers, such as the compressions that are accepted.
pub(super) fn restate<B>(rejection: Rejection, mut refusal: Response<B>) -> Response<B> {
    let (head, ()) = Status::from(rejection).into_http().into_parts();
    refusal.headers_mut().extend(head.headers);
    refusal
}

pub(super) fn unknown_compression() -> Rejection {
    Rejection::new(Reason::NotSupported, "a request may be compressed with gzip, or not at all")
}

pub(super) fn unknown_call() -> Rejection {
    Rejection::new(Reason::NotSupported, "this server has no such call; GET /help lists its calls")
}
