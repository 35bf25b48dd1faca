//! Why a call failed.

use std::{io, path::PathBuf, sync::Arc};

use stich_proto::{Printable, Rejection, reason_of, retry_delay_of, v1::Reason};
use tonic::{Code, Status};
use tonic_types::StatusExt;

use crate::{Contradiction, connect::in_plain_words};

/// Why a call failed. Its text is safe to print, whatever the server sent.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server said no. Branch on [`Error::reason`]. The client itself says `VERSION_UNKNOWN`
    /// to a match that it cannot check.
    #[error("{} ({})", Printable(&.0.message), .0.reason.name())]
    Refused(Rejection),
    /// No answer came within the client's patience. The request may or may not have taken effect.
    #[error("no answer from {address}: {}", Printable(.cause))]
    #[non_exhaustive]
    Unreachable {
        /// The server's URL.
        address: String,
        /// What went wrong in the last attempt.
        cause: String,
    },
    /// The server contradicted itself, and nothing more is sent to it for this match.
    #[error(transparent)]
    Contradiction(Box<Contradiction>),
    /// The state file could not be read or written, or is not this seat's.
    #[error("cannot keep the seat in {}: {cause}", path.display())]
    #[non_exhaustive]
    StateFile {
        /// As given to [`Join::state_file`](crate::Join::state_file).
        path: PathBuf,
        /// `InvalidData` where the file holds something else.
        cause: Arc<io::Error>,
    },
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

    pub(crate) fn refused(reason: Reason, message: &str) -> Self {
        Self::Refused(Rejection::new(reason, message))
    }

    pub(crate) fn from_status(status: &Status, address: &str) -> Self {
        let Some(reason) = reason_of(status) else {
            // A proxy's 404 has this code too, but with a message.
            if status.code() == Code::Unimplemented && status.message().is_empty() {
                let message = "the server is too old for this call, or is no Stich server";
                return Self::refused(Reason::NotSupported, message);
            }
            let cause = match std::error::Error::source(status) {
                Some(source) => root_cause(source),
                None if status.message().is_empty() => status.code().description().to_owned(),
                None => status.message().to_owned(),
            };
            let cause = in_plain_words(cause, address);
            return Self::Unreachable { address: address.to_owned(), cause };
        };
        let mut rejection = Rejection::new(reason, status.message());
        rejection.retry_delay = retry_delay_of(status);
        let violations = status.get_details_bad_request().map(|it| it.field_violations);
        rejection.field = violations.into_iter().flatten().next().map(|it| it.field);
        rejection.localized_message = status.get_details_localized_message().map(|it| it.message);
        Self::Refused(rejection)
    }
}

/// The innermost cause: the outer ones say no more than "transport error".
pub(crate) fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
