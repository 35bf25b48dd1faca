//! The connections to one primary, for as long as this server's `Presence` there lasts.

use std::{sync::Arc, time::Duration};

use deadpool_postgres::{BuildError, Connect, Manager, ManagerConfig, Object, Pool};
use futures_util::future::{BoxFuture, try_join};
use tokio::{task::JoinHandle, time::timeout};
use tokio_postgres::{Client, Config, Row, types::ToSql};
use tokio_util::sync::CancellationToken;

use super::{
    connection::{Canceller, Connector, Host},
    error::{away, unavailable},
    writer::BATCHES_AT_ONCE,
};
use crate::StoreError;

const PATIENCE: Duration = Duration::from_secs(10);
/// With the writer's, the presence's and one that is still closing, that makes 11.
const READERS: usize = 9 - BATCHES_AT_ONCE;

/// PostgreSQL shows a commit that no standby has, if its wait was cancelled or the primary has
/// restarted. A later commit on the same connection returns only once the standby has both. This
/// one writes a few bytes of WAL, and nothing else.
const AWAIT_THE_STANDBY: &str = "
    SELECT pg_logical_emit_message(true, 'stich', '')
    WHERE current_setting('synchronous_standby_names') <> ''";

pub(super) type Values<'a> = &'a [&'a (dyn ToSql + Sync)];

pub(super) struct Primary {
    readers: Pool,
    /// Appends have connections of their own, so that no number of reads delays them.
    writers: Pool,
    canceller: Canceller,
    is_lost: CancellationToken,
}

struct Pooled(Arc<Connector>, Host);

impl Connect for Pooled {
    fn connect(
        &self,
        _: &Config,
    ) -> BoxFuture<'_, Result<(Client, JoinHandle<()>), tokio_postgres::Error>> {
        Box::pin(self.0.open(&self.1, None))
    }
}

impl Primary {
    pub(super) fn new(connector: &Arc<Connector>, host: &Host) -> Result<Self, BuildError> {
        let pool = |size| {
            let pooled = Pooled(connector.clone(), host.clone());
            let manager = Manager::from_connect(Config::new(), pooled, ManagerConfig::default());
            Pool::builder(manager).max_size(size).build()
        };
        let (readers, writers) = (pool(READERS)?, pool(BATCHES_AT_ONCE)?);
        Ok(Self { readers, writers, canceller: connector.canceller(), is_lost: Default::default() })
    }

    /// Runs one statement as a transaction of its own. What it has read may not be durable.
    pub(super) async fn query(
        &self,
        sql: &str,
        values: Values<'_>,
    ) -> Result<Vec<Row>, StoreError> {
        self.query_among(&self.readers, sql, values).await
    }

    /// As `query`, on a connection of the writer's.
    pub(super) async fn write(
        &self,
        sql: &str,
        values: Values<'_>,
    ) -> Result<Vec<Row>, StoreError> {
        self.query_among(&self.writers, sql, values).await
    }

    /// As `query`, for what is to be shown.
    pub(super) async fn read(&self, sql: &str, values: Values<'_>) -> Result<Vec<Row>, StoreError> {
        let client = self.client().await?;
        let read = async {
            let read = client.prepare_cached(sql).await?;
            let wait = client.prepare_cached(AWAIT_THE_STANDBY).await?;
            // They are sent together, and run in this order.
            try_join(client.query(&read, values), client.execute(&wait, &[])).await.map(|it| it.0)
        };
        let rows = self.in_time(read).await;
        rows.inspect_err(|error| self.give_up(client, error))
    }

    pub(super) async fn client(&self) -> Result<Object, StoreError> {
        self.in_time(self.readers.get()).await
    }

    /// Ends every statement that is under way, and closes the connections.
    pub(super) fn leave(&self) {
        self.is_lost.cancel();
        self.readers.close();
        self.writers.close();
    }

    async fn query_among(
        &self,
        pool: &Pool,
        sql: &str,
        values: Values<'_>,
    ) -> Result<Vec<Row>, StoreError> {
        let client = self.in_time(pool.get()).await?;
        let query = async { client.query(&client.prepare_cached(sql).await?, values).await };
        let rows = self.in_time(query).await;
        rows.inspect_err(|error| self.give_up(client, error))
    }

    async fn in_time<T>(
        &self,
        work: impl Future<Output = Result<T, impl std::error::Error>>,
    ) -> Result<T, StoreError> {
        let result = self.is_lost.run_until_cancelled(timeout(PATIENCE, work)).await;
        result.ok_or_else(away)?.map_err(unavailable)?.map_err(unavailable)
    }

    /// The connection may hang for good, or lead to a server that is no longer the primary.
    fn give_up(&self, client: Object, error: &StoreError) {
        self.canceller.cancel(Object::take(client).cancel_token());
        if !self.is_lost.is_cancelled() {
            tracing::warn!(%error, "a query failed");
        }
    }
}
