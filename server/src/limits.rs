//! The refusal at a limit, and the limits on size. `shares` has those that callers compete for.

use stich_proto::{Rejection, v1::Reason};

use crate::Limits;

pub(crate) const REPLAY_PATH: &str = "/stich.v1.ReplayService/";

pub(crate) fn limit_reached(limit: impl std::fmt::Display, what: &str) -> Rejection {
    Rejection::new(Reason::LimitReached, format!("the server allows {limit} {what}"))
}

/// How large a request may be, once it is decompressed.
#[derive(Clone, Copy)]
pub(crate) enum SizeLimit {
    Request(usize),
    File(usize),
    /// The text may be longer by what base64 adds, so that the same files fit.
    FileInJson(usize),
}

impl Limits {
    pub(crate) fn size_of_request(&self, path: &str) -> SizeLimit {
        if path.starts_with(REPLAY_PATH) {
            SizeLimit::File(self.max_file_bytes)
        } else {
            SizeLimit::Request(self.max_request_bytes)
        }
    }
}

impl SizeLimit {
    pub(crate) fn in_json(self) -> Self {
        if let Self::File(bytes) = self { Self::FileInJson(bytes) } else { self }
    }

    pub(crate) fn most_bytes(self) -> usize {
        match self {
            Self::Request(bytes) | Self::File(bytes) => bytes,
            Self::FileInJson(bytes) => bytes.saturating_add(bytes / 3),
        }
    }

    pub(crate) fn allow(self, bytes: usize) -> Result<(), Rejection> {
        if bytes > self.most_bytes() { Err(self.reached()) } else { Ok(()) }
    }

    pub(crate) fn reached(self) -> Rejection {
        match self {
            Self::Request(bytes) => {
                limit_reached(bytes, "bytes in a request (--max-request-bytes)")
            }
            Self::File(bytes) | Self::FileInJson(bytes) => {
                limit_reached(bytes, "bytes in a request with a file (--max-file-bytes)")
            }
        }
    }
}
