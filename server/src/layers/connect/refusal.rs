//! A gRPC status as a Connect error.

use data_encoding::BASE64_NOPAD;
use http::StatusCode;
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage};
use serde_json::{Value, json};
use tonic::{Code, Status};

/// Each detail is there twice: encoded for Connect's clients, and as `debug` for those without
/// protobuf.
pub(super) fn to_json(status: &Status, descriptors: &DescriptorPool) -> Value {
    let details = tonic_types::Status::decode(status.details()).unwrap_or_default().details;
    let details = details.iter().map(|detail| {
        let name = detail.type_url.rsplit('/').next().unwrap_or_default();
        let kind = descriptors.get_message_by_name(name);
        let message = kind.and_then(|kind| DynamicMessage::decode(kind, &*detail.value).ok());
        let debug = serde_json::to_value(message).unwrap_or_default();
        json!({ "type": name, "value": BASE64_NOPAD.encode(&detail.value), "debug": debug })
    });
    let (code, details) = (in_connect(status.code()).0, details.collect::<Value>());
    json!({ "code": code, "message": status.message(), "details": details })
}

pub(super) fn http_status(code: Code) -> StatusCode {
    StatusCode::from_u16(in_connect(code).1).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}

fn in_connect(code: Code) -> (&'static str, u16) {
    match code {
        Code::Cancelled => ("canceled", 499),
        Code::Ok | Code::Unknown => ("unknown", 500),
        Code::InvalidArgument => ("invalid_argument", 400),
        Code::DeadlineExceeded => ("deadline_exceeded", 504),
        Code::NotFound => ("not_found", 404),
        Code::AlreadyExists => ("already_exists", 409),
        Code::PermissionDenied => ("permission_denied", 403),
        Code::ResourceExhausted => ("resource_exhausted", 429),
        Code::FailedPrecondition => ("failed_precondition", 400),
        Code::Aborted => ("aborted", 409),
        Code::OutOfRange => ("out_of_range", 400),
        Code::Unimplemented => ("unimplemented", 501),
        Code::Internal => ("internal", 500),
        Code::Unavailable => ("unavailable", 503),
        Code::DataLoss => ("data_loss", 500),
        Code::Unauthenticated => ("unauthenticated", 401),
    }
}
