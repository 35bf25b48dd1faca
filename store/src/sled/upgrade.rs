//! Brings a new store, or one of format 1, to the current format.
//!
//! The format's number changes last, and each step can be made again, so a kill does no harm.

use std::hash::{BuildHasher, RandomState};

use stich_eventlog::Sequence;
use stich_proto::v1::MatchStatus;

use super::{
    backlog::Backlog,
    batch::Batch,
    database::Database,
    layout::{self, Tip},
};
use crate::{Cursor, ListQuery, Listing, StoreError};

const MATCHES_IN_A_BATCH: usize = 256;

/// What sled is given is flushed, but not synced.
pub(super) fn upgrade(database: &Database, mut tip: Tip) -> Result<Tip, StoreError> {
    if tip.format == layout::FORMAT {
        return Ok(tip);
    } else if tip.position > 0 {
        tracing::info!(
            format = layout::FORMAT,
            "migrating the store, which reads every match once"
        );
    }
    let batch = |tip| Batch::of(database, tip, &Backlog::default());
    let (mut after, mut over) = (None, Vec::new());
    loop {
        let status = MatchStatus::Unspecified;
        let query = ListQuery { with_unlisted: true, status, after, limit: MATCHES_IN_A_BATCH };
        let (page, mut changes) = (database.list(query, |_| true)?, batch(tip)?);
        let Some(&(last, _)) = page.last() else { break };
        for (created, listing) in page {
            if !listing.is_open() {
                over.push((listing.time_among(MatchStatus::Over), created));
            }
            // A summary of format 1 has neither its rules version nor its seats.
            if let Some(listing) = relisted(database, created).filter(|it| *it != listing) {
                changes.shelve(created, Some(&listing))?;
            }
        }
        (tip, after) = (changes.write(tip.commits)?, Some(last));
    }
    over.sort_unstable();
    let identity = RandomState::new().hash_one(tip.commits);
    let mut changes = batch(Tip { format: layout::FORMAT, identity, ..tip })?;
    for (position, (_, created)) in (0..).zip(over) {
        changes.add_to_feed((position, created.match_id), created.time)?;
    }
    changes.write(tip.commits)
}

/// `None` for a damaged match, which keeps the summary that it has.
fn relisted(database: &Database, Cursor { match_id, .. }: Cursor) -> Option<Listing> {
    let end = Sequence(database.head(match_id).ok()??.end.last);
    Listing::of_log(database.events(match_id, Sequence::ZERO, end).ok()?)
}
