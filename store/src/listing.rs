//! Listings of matches, and their pages.

use bytes::Bytes;
use stich_eventlog::{Event, MatchId, RevealedSecrets, Signatures, Time, replay};
use stich_proto::v1;

/// A match as listings show it. It is derived from the events, and can be again.
#[derive(Debug, Clone, PartialEq)]
pub struct Listing(pub v1::MatchSummary);

impl Listing {
    /// Derives it again. `None` for a log that is not sound.
    pub(crate) fn of_log(log: Vec<Bytes>) -> Option<Self> {
        let (events, None) = Event::decode_log(log) else { return None };
        let state = replay(&events, &RevealedSecrets::in_log(&events), Signatures::Trust, |_| {});
        Some(Self(state.ok()?.summary()))
    }

    pub fn is_listed(&self) -> bool {
        self.0.settings.as_ref().is_some_and(|settings| settings.listed)
    }

    pub fn status(&self) -> v1::MatchStatus {
        self.0.status()
    }

    pub(crate) fn is_open(&self) -> bool {
        self.status() != v1::MatchStatus::Over
    }

    pub fn create_time(&self) -> Time {
        self.0.create_time.and_then(Time::from_proto).unwrap_or_default()
    }

    /// What a listing of this status is ordered by: the end for those that are over, else the creation.
    pub fn time_among(&self, status: v1::MatchStatus) -> Time {
        let end = self.0.end_time.filter(|_| status == v1::MatchStatus::Over);
        end.and_then(Time::from_proto).unwrap_or(self.create_time())
    }
}

/// A place in a listing, which runs from the greatest cursor down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cursor {
    pub time: Time,
    pub match_id: MatchId,
}

#[derive(Debug, Clone, Copy)]
pub struct ListQuery {
    pub with_unlisted: bool,
    /// `Unspecified` means any.
    pub status: v1::MatchStatus,
    /// Only matches that come after this one in the listing.
    pub after: Option<Cursor>,
    pub limit: usize,
}

impl ListQuery {
    /// Whether the match is in this listing, on any page.
    pub(crate) fn admits(&self, listing: &Listing) -> bool {
        (self.with_unlisted || listing.is_listed())
            && [v1::MatchStatus::Unspecified, listing.status()].contains(&self.status)
    }
}
