//! Refusals as `reason.proto` puts them on the wire.

use std::{collections::HashMap, time::Duration};

use tonic::{Code, Status, metadata::MetadataValue};
use tonic_types::{ErrorDetails, StatusExt};

use crate::{Rejection, v1::Reason};

const DOMAIN: &str = "stich.v1";
const TRAILER: &str = "stich-reason";

impl Reason {
    /// The status code that this reason comes with.
    pub fn code(self) -> Code {
        match self as i32 {
            1 => Code::InvalidArgument,
            10..20 => Code::Unauthenticated,
            20..30 => Code::PermissionDenied,
            30..40 => Code::NotFound,
            40..50 => Code::AlreadyExists,
            50..60 => Code::Aborted,
            60..70 => Code::OutOfRange,
            70..100 => Code::FailedPrecondition,
            100..110 => Code::ResourceExhausted,
            110..120 => Code::Unavailable,
            120..130 => Code::DataLoss,
            130..140 => Code::Unimplemented,
            _ => Code::Unknown,
        }
    }
}

impl From<Rejection> for Status {
    fn from(rejection: Rejection) -> Self {
        let Rejection { reason, message, field, retry_delay, .. } = rejection;
        let mut details = ErrorDetails::with_error_info(reason.name(), DOMAIN, HashMap::new());
        if let Some(field) = field {
            details.add_bad_request_violation(field, &message);
        }
        if retry_delay.is_some() {
            details.set_retry_info(retry_delay);
        }
        let mut status = Self::with_error_details(reason.code(), message, details);
        status.metadata_mut().insert(TRAILER, MetadataValue::from_static(reason.name()));
        status
    }
}

/// The reason of a failed call. `None` means that the error comes from the transport, and calls
/// for a retry. A reason that is newer than this program is `Unspecified`.
pub fn reason_of(status: &Status) -> Option<Reason> {
    let name = match status.metadata().get(TRAILER).and_then(|value| value.to_str().ok()) {
        Some(name) => name.to_owned(),
        None => status.get_details_error_info().filter(|info| info.domain == DOMAIN)?.reason,
    };
    Some(Reason::from_str_name(&format!("REASON_{name}")).unwrap_or_default())
}

/// Adds a `google.rpc.LocalizedMessage`, unless there is one.
#[doc(hidden)]
pub fn with_localized_message(status: Status, locale: &str, message: &str) -> Status {
    let mut details = status.get_error_details();
    if details.localized_message().is_some() {
        return status;
    }
    details.set_localized_message(locale, message);
    let metadata = status.metadata().clone();
    Status::with_error_details_and_metadata(status.code(), status.message(), details, metadata)
}

/// When the server said to try again.
pub fn retry_delay_of(status: &Status) -> Option<Duration> {
    status.get_details_retry_info()?.retry_delay
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_carries_the_reason_twice_and_names_the_field() {
        let mut status = Status::from(Rejection::malformed("name", "is empty"));
        assert_eq!((status.code(), status.message()), (Code::InvalidArgument, "name: is empty"));
        assert_eq!(status.get_details_bad_request().unwrap().field_violations[0].field, "name");
        assert_eq!(status.metadata_mut().remove(TRAILER).unwrap(), "MALFORMED");
        assert_eq!(reason_of(&status), Some(Reason::Malformed));
    }

    #[test]
    fn a_limit_says_when_to_retry() {
        let delay = Duration::from_millis(250);
        let status = Rejection::new(Reason::LimitReached, "busy").retry_in(delay).into();
        assert_eq!(retry_delay_of(&status), Some(delay));
    }

    #[test]
    fn a_transport_error_has_no_reason() {
        assert_eq!(reason_of(&Status::unavailable("connection reset")), None);
    }
}
