//! Connections: from the URL to a session that is known to be durable, and a pool of those.

use std::{future::poll_fn, sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow, bail};
use deadpool_postgres::{Connect, Manager, ManagerConfig, Object, Pool};
use futures_util::future::BoxFuture;
use tokio::{task::JoinHandle, time::timeout};
use tokio_postgres::{AsyncMessage, Client, Config, Row, types::ToSql};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{presence::Presence, tls};
use crate::StoreError;

/// A database that is silent for this long is taken to be away.
pub(super) const PATIENCE: Duration = Duration::from_secs(10);

/// `on` also waits for a synchronous standby; only `remote_apply` promises more. The plans are
/// pinned to the indexes, since one that is made while the tables are empty would be kept.
const SESSION: &str = "
    SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') <> 'remote_apply';
    SET default_transaction_isolation = 'read committed';
    SET idle_in_transaction_session_timeout = '30s';
    SET plan_cache_mode = force_generic_plan;
    SET enable_seqscan = off;
    SET enable_bitmapscan = off;
    SET jit = off;
    SET client_min_messages = warning";

pub(super) const FSYNC_IS_OFF: &str = "it runs with fsync off, so it could lose acknowledged moves";

type Listener = Box<dyn Fn(&str) + Send>;

/// It has no `Debug`: it holds the password.
pub(super) struct Connector {
    config: Config,
    tls: MakeRustlsConnect,
}

impl Connector {
    pub(super) fn new(url: &str) -> Result<Self> {
        if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            bail!("--store takes a URL that starts with postgres://");
        }
        let unreadable = || {
            anyhow!(
                "the URL of --store cannot be read. Check its parameters, and percent-encode any \
                 @ ? / : or % in the password"
            )
        };
        if url.matches('@').count() > 1 {
            return Err(unreadable());
        }
        let (url, wanted) = tls::split_off_parameters(url);
        // The parser's own message may quote a piece of the password.
        let mut config: Config = url.parse().map_err(|_| unreadable())?;
        if config.get_password().is_none()
            && let Ok(password) = std::env::var("PGPASSWORD")
        {
            config.password(password);
        }
        if config.get_application_name().is_none() {
            config.application_name("stich-server");
        }
        let (mode, tls) = wanted.into_client()?;
        config.ssl_mode(mode).connect_timeout(PATIENCE / 2).keepalives_idle(PATIENCE);
        Ok(Self { config, tls: MakeRustlsConnect::new(tls) })
    }

    /// A session whose commits are durable. `listener` is given the payload of each notification.
    pub(super) async fn connect(
        &self,
        listener: Option<Listener>,
    ) -> Result<(Client, JoinHandle<()>)> {
        let connect = async {
            let (client, task) = self.open_session(listener).await?;
            if client.query_one("SHOW fsync", &[]).await?.try_get::<_, &str>(0)? != "on" {
                bail!(FSYNC_IS_OFF);
            }
            Ok((client, task))
        };
        timeout(PATIENCE, connect).await.context("it does not answer")?
    }

    async fn open_session(
        &self,
        listener: Option<Listener>,
    ) -> Result<(Client, JoinHandle<()>), tokio_postgres::Error> {
        let (client, mut connection) = self.config.connect(self.tls.clone()).await?;
        let task = tokio::spawn(async move {
            while let Some(Ok(message)) = poll_fn(|context| connection.poll_message(context)).await
            {
                if let (AsyncMessage::Notification(notice), Some(listener)) = (message, &listener) {
                    listener(notice.payload());
                }
            }
        });
        client.batch_execute(SESSION).await?;
        Ok((client, task))
    }
}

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
    ) -> Result<Self> {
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

pub(super) fn unavailable(error: impl Into<anyhow::Error>) -> StoreError {
    StoreError::Unavailable(format!("{:#}", error.into()))
}
