//! A store's one write.

use bytes::Bytes;
use stich_eventlog::{MatchId, Sequence, Time};
use stich_proto::v1;

use crate::Listing;

/// Add these events and their receipt, atomically, if the log still ends at `after`.
#[derive(Debug, Clone)]
pub struct Append {
    pub match_id: MatchId,
    /// Zero for a new match.
    pub after: Sequence,
    pub events: Vec<Bytes>,
    /// For the last of them.
    pub receipt: v1::Receipt,
    /// Set for a new match, and whenever its summary changes.
    pub listing: Option<Listing>,
    /// When a server next has to act by itself; `None` once the match is over.
    pub due: Option<Time>,
}
