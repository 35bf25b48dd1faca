//! The store that several servers share. PostgreSQL does all the coordinating.

mod columns;
mod connection;
mod error;
mod notices;
mod presence;
mod primary;
mod schema;
mod writer;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use async_trait::async_trait;
use bytes::Bytes;
use parking_lot::Mutex;
use stich_eventlog::{MatchId, Sequence, Stub, Time};
use stich_proto::v1::{self, MatchStatus};
use tokio::sync::mpsc;
use tokio_postgres::Row;

pub use self::error::PostgresError;
use self::{
    columns::{column, damaged, ensure_no_stub, listing, match_id, nanos, sequence},
    connection::Connector,
    error::{SessionError, unavailable},
    presence::Presence,
    primary::Values,
    writer::Writer,
};
use crate::{Append, Change, Ended, FeedPlace, ListQuery, Listing, SharedStore, Store, StoreError};

/// The server that made a match's last move sees to what is due. Another steps in this much later.
const TAKEOVER_DELAY: Duration = Duration::from_millis(500);
/// And has the match to itself for this long.
const TAKEOVER_LEASE: Duration = Duration::from_secs(2);

pub struct PostgresStore {
    presence: Arc<Presence>,
    writer: Writer,
    changes: Mutex<Option<mpsc::Receiver<Change>>>,
}

impl PostgresStore {
    /// Connects, and creates the tables or brings them up to date.
    pub async fn open(url: &str, vouches_for_fsync_off: bool) -> Result<Self, PostgresError> {
        Self::start(Connector::new(url, vouches_for_fsync_off)?, true).await
    }

    /// As [`Self::open`], but refuses a database that has never been a store.
    pub async fn reopen(url: &str, vouches_for_fsync_off: bool) -> Result<Self, PostgresError> {
        Self::start(Connector::new(url, vouches_for_fsync_off)?, false).await
    }

    async fn start(connector: Connector, may_be_new: bool) -> Result<Self, PostgresError> {
        let connector = Arc::new(connector);
        let start = async {
            let connect = async |host| connector.session(&host, None).await;
            let mut session = connector.first_to_succeed(connect).await?;
            if !may_be_new && !schema::exists(&session.client).await.map_err(SessionError::from)? {
                return Err(PostgresError::NoTables);
            }
            schema::migrate(&mut session.client).await?;
            drop(session);
            Presence::start(connector.clone()).await
        };
        let started = start.await;
        if started.is_err() {
            connector.finish_cancelling().await;
        }
        let (presence, changes) = started?;
        let writer = Writer::start(presence.clone());
        Ok(Self { presence, writer, changes: Mutex::new(Some(changes)) })
    }

    async fn query(&self, sql: &str, values: Values<'_>) -> Result<Vec<Row>, StoreError> {
        self.presence.primary()?.query(sql, values).await
    }

    async fn read(&self, sql: &str, values: Values<'_>) -> Result<Vec<Row>, StoreError> {
        self.presence.primary()?.read(sql, values).await
    }
}

#[async_trait]
impl Store for PostgresStore {
    async fn append(&self, append: Append) -> Result<(), StoreError> {
        self.writer.append(append).await
    }

    async fn delete(&self, stubs: Vec<Stub>) -> Result<(), StoreError> {
        let stubs: BTreeMap<_, _> = stubs.iter().map(|it| (it.match_id.as_str(), it)).collect();
        let ids: Vec<_> = stubs.keys().copied().collect();
        let ends: Vec<_> = stubs.values().map(|it| i64::from(it.receipt.sequence)).collect();
        let files: Vec<_> = stubs.values().map(|it| &it.file()[..]).collect();
        self.query(include_str!("delete.sql"), &[&ids, &ends, &files]).await.map(drop)
    }

    async fn head(&self, id: MatchId) -> Result<Option<v1::Receipt>, StoreError> {
        let sql = "SELECT sequence, hash, signature, stub FROM stich_heads WHERE match_id = $1";
        let rows = self.read(sql, &[&id.as_str()]).await?;
        let receipt = |row| {
            ensure_no_stub(row, 3)?;
            Ok(v1::Receipt {
                match_id: id.to_string(),
                sequence: sequence(row, 0)?.0,
                hash: column(row, 1)?,
                signature: column(row, 2)?,
            })
        };
        rows.first().map(receipt).transpose()
    }

    async fn events(
        &self,
        id: MatchId,
        after: Sequence,
        through: Sequence,
    ) -> Result<Vec<Bytes>, StoreError> {
        let sql = "SELECT event FROM stich_events
                   WHERE match_id = $1 AND sequence > $2 AND sequence <= $3 ORDER BY sequence";
        let (from, to) = (i64::from(after.0), i64::from(through.0));
        let rows = self.query(sql, &[&id.as_str(), &from, &to]).await?;
        if rows.len() != through.0.saturating_sub(after.0) as usize {
            // It may have been deleted.
            self.head(id).await?;
            return Err(StoreError::Damaged("events are missing from a log".into()));
        }
        rows.iter().map(|row| column::<Vec<u8>>(row, 0).map(Bytes::from)).collect()
    }

    async fn list(&self, query: ListQuery) -> Result<Vec<Listing>, StoreError> {
        // Each kind of listing has a statement, and so an index, of its own.
        let (order, of_status) = match query.status {
            MatchStatus::Unspecified => ("created", String::new()),
            status => ("ranked", format!("AND status = {}", status as i32)),
        };
        let only_listed = if query.with_unlisted { "" } else { "AND listed" };
        let sql = format!(
            "SELECT summary FROM stich_listings
             WHERE ({order}, match_id) < ($1, $2) {of_status} {only_listed}
             ORDER BY {order} DESC, match_id DESC LIMIT $3"
        );
        let time = query.after.map_or(i64::MAX, |it| nanos(it.time));
        let id = query.after.as_ref().map_or("~", |it| it.match_id.as_str());
        let rows = self.read(&sql, &[&time, &id, &(query.limit as i64)]).await?;
        rows.iter().map(|row| listing(row, 0)).collect()
    }

    async fn feed(
        &self,
        from: Option<FeedPlace>,
        limit: usize,
    ) -> Result<Vec<(FeedPlace, Ended)>, StoreError> {
        let sql = "SELECT (SELECT identity FROM stich_feed_end), position, match_id, stub, summary
                   FROM stich_feed JOIN stich_heads USING (match_id)
                   LEFT JOIN stich_listings USING (match_id)
                   WHERE position >= $1 ORDER BY position LIMIT $2";
        let from = from.map_or(0, |it| it.position.try_into().unwrap_or(i64::MAX));
        let entry = |row| {
            let number = |index| column(row, index).map(i64::cast_unsigned);
            let place =
                FeedPlace { store: number(0)?, position: number(1)?, match_id: match_id(row, 2)? };
            match ensure_no_stub(row, 3).and_then(|()| listing(row, 4)) {
                Err(StoreError::Deleted(stub)) => Ok((place, Ended::Deleted(stub))),
                listing => Ok((place, Ended::Kept(listing?.into()))),
            }
        };
        self.read(sql, &[&from, &(limit as i64)]).await?.iter().map(entry).collect()
    }

    async fn match_ids(&self) -> Result<Vec<MatchId>, StoreError> {
        let sql =
            "SELECT match_id FROM stich_heads WHERE match_id > $1 ORDER BY match_id LIMIT 10000";
        let mut ids: Vec<MatchId> = Vec::new();
        loop {
            let rows = self.query(sql, &[&ids.last().map_or("", MatchId::as_str)]).await?;
            if rows.is_empty() {
                return Ok(ids);
            }
            for row in &rows {
                ids.push(match_id(row, 0)?);
            }
        }
    }

    async fn adopt_keys(&self, keys: &[[u8; 32]]) -> Result<Vec<[u8; 32]>, StoreError> {
        let mut client = self.presence.primary()?.client().await?;
        let others = schema::adopt_keys(&mut client, keys).await.map_err(unavailable)?;
        others.iter().map(|row| column::<&[u8]>(row, 0)?.try_into().map_err(damaged)).collect()
    }

    async fn unattended(&self) -> Result<Vec<MatchId>, StoreError> {
        let sql = "UPDATE stich_heads SET due = $2 WHERE match_id = ANY (ARRAY(
                       SELECT match_id FROM stich_heads WHERE due < $1
                       ORDER BY due LIMIT 1000 FOR UPDATE SKIP LOCKED))
                   RETURNING match_id";
        let now = self.now();
        let overdue = nanos(now) - TAKEOVER_DELAY.as_nanos() as i64;
        let rows = self.query(sql, &[&overdue, &nanos(now + TAKEOVER_LEASE)]).await?;
        rows.iter().map(|row| match_id(row, 0)).collect()
    }

    fn open_matches(&self) -> u64 {
        self.presence.open_matches()
    }

    fn available_since(&self) -> Option<Time> {
        self.presence.available_since()
    }

    async fn close(&self) {
        self.writer.stop().await;
        self.presence.stop().await;
    }

    /// The database's clock, so that it does not matter how the servers' clocks differ.
    fn now(&self) -> Time {
        self.presence.now()
    }

    fn shared(&self) -> Option<&dyn SharedStore> {
        Some(self)
    }
}

#[async_trait]
impl SharedStore for PostgresStore {
    fn take_changes(&self) -> Option<mpsc::Receiver<Change>> {
        self.changes.lock().take()
    }

    async fn ends(&self, ids: &[MatchId]) -> Result<Vec<(MatchId, Sequence)>, StoreError> {
        let sql =
            "SELECT match_id, sequence FROM stich_heads WHERE match_id = ANY ($1) AND stub IS NULL";
        ends_in(&self.query(sql, &[&texts(ids)]).await?)
    }

    async fn follow(&self, ids: &[MatchId]) -> Result<Vec<(MatchId, Sequence)>, StoreError> {
        ends_in(&self.query(include_str!("follow.sql"), &[&texts(ids), &self.presence.name]).await?)
    }

    async fn unfollow(&self, ids: &[MatchId]) -> Result<(), StoreError> {
        let sql = "UPDATE stich_heads SET followers = array_remove(followers, $2::bigint)
                   WHERE match_id = ANY (ARRAY(SELECT match_id FROM stich_heads
                       WHERE match_id = ANY ($1) ORDER BY match_id FOR UPDATE))";
        self.query(sql, &[&texts(ids), &self.presence.name]).await.map(drop)
    }

    async fn over_among(&self, ids: &[MatchId]) -> Result<Vec<MatchId>, StoreError> {
        let sql = "SELECT match_id FROM stich_heads WHERE match_id = ANY ($1) AND due IS NULL";
        self.read(sql, &[&texts(ids)]).await?.iter().map(|row| match_id(row, 0)).collect()
    }

    async fn postpone(&self, id: MatchId, end: Sequence, due: Time) -> Result<(), StoreError> {
        let sql =
            "UPDATE stich_heads SET due = $3 WHERE match_id = $1 AND sequence = $2 AND due < $3";
        self.query(sql, &[&id.as_str(), &i64::from(end.0), &nanos(due)]).await.map(drop)
    }
}

fn texts(ids: &[MatchId]) -> Vec<&str> {
    ids.iter().map(MatchId::as_str).collect()
}

fn ends_in(rows: &[Row]) -> Result<Vec<(MatchId, Sequence)>, StoreError> {
    rows.iter().map(|row| Ok((match_id(row, 0)?, sequence(row, 1)?))).collect()
}
