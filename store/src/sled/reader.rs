//! Reads the store as a whole: the backlog, laid over sled. All that either holds is durable.
//!
//! Each read blocks. It looks at the backlog first, since a checkpoint may meanwhile move that to sled.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashSet},
    ops::Bound,
    sync::atomic::{AtomicU64, Ordering},
};

use bytes::Bytes;
use parking_lot::{RwLock, RwLockReadGuard};
use stich_eventlog::{MatchId, Sequence};
use stich_proto::v1;

use super::{backlog::Backlog, database::Database, layout};
use crate::{Cursor, Ended, FeedPlace, ListQuery, Listing, StoreError};

pub(super) struct Reader {
    pub database: Database,
    /// Only the writer changes it.
    pub backlog: RwLock<Backlog>,
    /// How many commits the two hold.
    pub commits: AtomicU64,
    pub identity: u64,
}

impl Reader {
    /// The backlog, unless it has a stub of this match.
    fn backlog_for(&self, id: MatchId) -> Result<RwLockReadGuard<'_, Backlog>, StoreError> {
        let backlog = self.backlog.read();
        match backlog.stubs.get(&id) {
            Some(stub) => Err(StoreError::Deleted(stub.clone().into())),
            None => Ok(backlog),
        }
    }

    pub(super) fn head(&self, id: MatchId) -> Result<Option<v1::Receipt>, StoreError> {
        if let Some(receipt) = self.backlog_for(id)?.head(id) {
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
        let (start, newer) = self.backlog_for(id)?.events(id, after, through);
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
        page.extend(self.database.list(query, |id| !changed.contains(&id))?);
        page.sort_by_key(|(cursor, _)| Reverse(*cursor));
        Ok(page.into_iter().take(query.limit).map(|(_, listing)| listing).collect())
    }

    pub(super) fn feed(
        &self,
        from: Option<FeedPlace>,
        limit: usize,
    ) -> Result<Vec<(FeedPlace, Ended)>, StoreError> {
        // Of later commits, a checkpoint might show a part.
        let last = layout::feed_position(self.commits.load(Ordering::SeqCst));
        let from = from.map(|it| (it.position, it.match_id));
        let start = from.map_or(Bound::Unbounded, Bound::Included);
        let mut entries: BTreeMap<_, _> = (self.backlog.read().feed)
            .range((start, Bound::Unbounded))
            .take(limit)
            .map(|(&entry, &created)| (entry, created))
            .collect();
        entries.extend(self.database.feed(from).take(limit).collect::<Result<Vec<_>, _>>()?);
        let wanted =
            entries.into_iter().take(limit).take_while(|((position, _), _)| *position <= last);
        let read = wanted.map(|((position, match_id), time)| {
            let ended = self.ended(Cursor { time, match_id })?;
            Ok((FeedPlace { store: self.identity, position, match_id }, ended))
        });
        read.collect()
    }

    fn ended(&self, created: Cursor) -> Result<Ended, StoreError> {
        let listing = || {
            let newer = self.backlog_for(created.match_id)?.listing(created.match_id).cloned();
            let listing =
                newer.map_or_else(|| self.database.listing(created), |it| Ok(Some(it)))?;
            let lost = || StoreError::Damaged("the feed leads to no match".into());
            listing.ok_or_else(|| self.head(created.match_id).err().unwrap_or_else(lost))
        };
        match listing() {
            Err(StoreError::Deleted(stub)) => Ok(Ended::Deleted(stub)),
            other => other.map(|it| Ended::Kept(it.into())),
        }
    }

    pub(super) fn match_ids(&self) -> Result<Vec<MatchId>, StoreError> {
        let backlog = self.backlog.read();
        let newer = backlog.appends().map(|it| it.match_id).chain(backlog.stubs.keys().copied());
        let newer: Vec<_> = newer.map(Ok).collect();
        drop(backlog);
        let mut ids = self.database.match_ids().chain(newer).collect::<Result<Vec<_>, _>>()?;
        ids.sort();
        ids.dedup();
        Ok(ids)
    }

    /// The matches whose listing in sled is out of date, and the page among those alone.
    fn listed_in_backlog(&self, query: ListQuery) -> (HashSet<MatchId>, Vec<(Cursor, Listing)>) {
        let backlog = self.backlog.read();
        let placed = backlog.listings().map(|(match_id, listing)| {
            (Cursor { time: listing.time_among(query.status), match_id }, listing)
        });
        let mut wanted: Vec<_> = placed
            .filter(|(cursor, it)| query.admits(it) && query.after.is_none_or(|at| *cursor < at))
            .collect();
        wanted.sort_unstable_by_key(|(cursor, _)| Reverse(*cursor));
        let page = wanted.into_iter().take(query.limit).map(|(cursor, it)| (cursor, it.clone()));
        let changed = backlog.listings().map(|(id, _)| id).chain(backlog.stubs.keys().copied());
        (changed.collect(), page.collect())
    }
}
