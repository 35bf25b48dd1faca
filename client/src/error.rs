//! Why a call failed.

use stich_proto::{Printable, Rejection, reason_of, retry_delay_of, v1::Reason};
use tonic::Status;
use tonic_types::StatusExt;

/// Why a call failed. Its text is safe to print, whatever the server sent.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server said no. Branch on [`Error::reason`].
    #[error("{} ({})", Printable(&.0.message), .0.reason.name())]
    Refused(Rejection),
    /// No answer came within the client's patience. The request may or may not have taken effect.
    #[error("no answer from {address}: {}", Printable(.cause))]
    #[non_exhaustive]
    Unreachable { address: String, cause: String },
    /// An argument is unusable, and nothing was sent.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    /// The server's reason, where it refused the call.
    pub fn reason(&self) -> Option<Reason> {
        match self {
            Self::Refused(rejection) => Some(rejection.reason),
            _ => None,
        }
    }

    pub(crate) fn from_status(status: &Status, address: &str) -> Self {
        let Some(reason) = reason_of(status) else {
            let cause = match std::error::Error::source(status) {
                Some(source) => root_cause(source),
                None if status.message().is_empty() => status.code().description().to_owned(),
                None => status.message().to_owned(),
            };
            return Self::Unreachable { address: address.to_owned(), cause };
        };
        let mut rejection = Rejection::new(reason, status.message());
        rejection.retry_delay = retry_delay_of(status);
        let violations = status.get_details_bad_request().map(|it| it.field_violations);
        rejection.field = violations.into_iter().flatten().next().map(|it| it.field);
        Self::Refused(rejection)
    }
}

/// The innermost cause: the outer ones say no more than "transport error".
pub(crate) fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
