//! The feed: each match as it ends, and again if it is deleted, in the order of the commits.

use stich_eventlog::{MatchId, Stub};

use crate::Listing;

/// An entry's place. Entries never move, and none appears before one that has been read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FeedPlace {
    /// Drawn at random when the store was made.
    pub store: u64,
    pub position: u64,
    pub match_id: MatchId,
}

/// A match that is over, as it stands when its entry is read.
#[derive(Debug, Clone, PartialEq)]
pub enum Ended {
    Kept(Box<Listing>),
    Deleted(Box<Stub>),
}
