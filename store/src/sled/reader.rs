//! Reads the store as a whole: the backlog, laid over sled. All that either holds is durable.
//!
//! Each read blocks. It looks at the backlog first, since a checkpoint may meanwhile move that to sled.

use std::cmp::Reverse;

use bytes::Bytes;
use parking_lot::RwLock;
use stich_eventlog::{MatchId, Sequence};
use stich_proto::v1;

use super::{backlog::Backlog, database::Database};
use crate::{Cursor, ListQuery, Listing, StoreError};

pub(super) struct Reader {
    pub database: Database,
    /// Only the writer changes it.
    pub backlog: RwLock<Backlog>,
}

impl Reader {
    pub(super) fn head(&self, id: MatchId) -> Result<Option<v1::Receipt>, StoreError> {
        if let Some(receipt) = self.backlog.read().head(id) {
            return Ok(Some(receipt));
        }
        Ok(self.database.head(id)?.map(|head| head.receipt(id)))
    }

    pub(super) fn events(
        &self,
        id: MatchId,
        after: Sequence,
        through: Sequence,
    ) -> Result<Vec<Bytes>, StoreError> {
        let (start, newer) = self.backlog.read().events(id, after, through);
        if start.0 + newer.len() as u32 != through.0 {
            return Err(StoreError::Damaged("a log ends before its head".into()));
        }
        let mut events =
            if after < start { self.database.events(id, after, start)? } else { Vec::new() };
        events.extend(newer);
        Ok(events)
    }

    pub(super) fn list(&self, query: ListQuery) -> Result<Vec<Listing>, StoreError> {
        let (changed, mut page) = self.listed_in_backlog(query);
        page.extend(self.database.list(query, |id| changed.binary_search(&id).is_err())?);
        page.sort_by_key(|(cursor, _)| Reverse(*cursor));
        Ok(page.into_iter().take(query.limit).map(|(_, listing)| listing).collect())
    }

    pub(super) fn match_ids(&self) -> Result<Vec<MatchId>, StoreError> {
        let newer: Vec<_> = self.backlog.read().appends().map(|it| Ok(it.match_id)).collect();
        let mut ids = self.database.match_ids().chain(newer).collect::<Result<Vec<_>, _>>()?;
        ids.sort();
        ids.dedup();
        Ok(ids)
    }

    /// The matches whose listing in sled is out of date, in order, and the page among those alone.
    fn listed_in_backlog(&self, query: ListQuery) -> (Vec<MatchId>, Vec<(Cursor, Listing)>) {
        let backlog = self.backlog.read();
        let placed = backlog.listings().map(|(match_id, listing)| {
            (Cursor { time: listing.time_among(query.status), match_id }, listing)
        });
        let mut wanted: Vec<_> = placed
            .filter(|(cursor, it)| query.admits(it) && query.after.is_none_or(|at| *cursor < at))
            .collect();
        wanted.sort_unstable_by_key(|(cursor, _)| Reverse(*cursor));
        let page = wanted.into_iter().take(query.limit).map(|(cursor, it)| (cursor, it.clone()));
        (backlog.listings().map(|(id, _)| id).collect(), page.collect())
    }
}
