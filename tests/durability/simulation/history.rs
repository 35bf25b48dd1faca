//! What callers were told, in the order in which they were told it.

use crate::api::{Reason, v1};

pub(super) struct Entry {
    pub(super) match_id: String,
    /// How many of the match's events the store had at that moment.
    pub(super) durable: u32,
    pub(super) told: Told,
}

pub(super) enum Told {
    /// The answer to a create or a join, which may have been sent before.
    Admitted { request_id: String, token: String },
    /// A view, for a call that began when the history had `asked_at` entries.
    View { asked_at: usize, sequence: u32, hash: Vec<u8> },
    /// The last word on an action.
    Acted { seat: v1::Seat, request: v1::ActRequest, answer: Result<v1::Receipt, Reason> },
    /// The next message of a stream that had come as far as `after`.
    Streamed { after: u32, events: Vec<Vec<u8>> },
    /// A stream has ended with OK.
    Ended { after: u32 },
}
