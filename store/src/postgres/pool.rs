//! A pool of connections, and queries that give up in time.

use std::sync::Arc;

use deadpool_postgres::{Connect, Manager, ManagerConfig, Object, Pool};
use futures_util::future::BoxFuture;
use tokio::{task::JoinHandle, time::timeout};
use tokio_postgres::{Client, Config, Row, types::ToSql};

use super::{
    connect::{Connector, PATIENCE},
    error::{PostgresError, unavailable},
    presence::Presence,
};
use crate::StoreError;

struct Pooled(Arc<Connector>);

impl Connect for Pooled {
    fn connect(
        &self,
        _: &Config,
    ) -> BoxFuture<'_, Result<(Client, JoinHandle<()>), tokio_postgres::Error>> {
        Box::pin(self.0.open_session(None))
    }
}

/// Some connections. While `Presence` finds the database away, or unsafe, they are not used.
#[derive(Clone)]
pub(super) struct Database {
    pool: Pool,
    presence: Arc<Presence>,
}

impl Database {
    pub(super) fn new(
        connector: Arc<Connector>,
        presence: Arc<Presence>,
        size: usize,
    ) -> Result<Self, PostgresError> {
        let manager =
            Manager::from_connect(Config::new(), Pooled(connector), ManagerConfig::default());
        Ok(Self { pool: Pool::builder(manager).max_size(size).build()?, presence })
    }

    pub(super) async fn client(&self) -> Result<Object, StoreError> {
        if self.presence.is_away() {
            return Err(StoreError::Unavailable("the database is away".into()));
        }
        timeout(PATIENCE, self.pool.get()).await.map_err(unavailable)?.map_err(unavailable)
    }

    /// Runs one statement as a transaction of its own.
    pub(super) async fn query(
        &self,
        sql: &str,
        parameters: &[&(dyn ToSql + Sync)],
    ) -> Result<Vec<Row>, StoreError> {
        let client = self.client().await?;
        let query = async { client.query(&client.prepare_cached(sql).await?, parameters).await };
        let error = match timeout(PATIENCE, query).await {
            Ok(Ok(rows)) => return Ok(rows),
            Ok(Err(error)) => unavailable(error),
            Err(elapsed) => unavailable(elapsed),
        };
        // The connection may hang for good, or lead to a server that is no longer the primary.
        drop(Object::take(client));
        tracing::warn!(%error, "a query failed");
        Err(error)
    }

    pub(super) fn close(&self) {
        self.pool.close();
    }
}
