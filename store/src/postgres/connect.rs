//! Connections: from the URL to a session that is known to be durable.

use std::{future::poll_fn, time::Duration};

use tokio::{task::JoinHandle, time::timeout};
use tokio_postgres::{AsyncMessage, Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{
    error::{PostgresError, SessionError},
    tls,
};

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

type Listener = Box<dyn Fn(&str) + Send>;

/// It has no `Debug`: it holds the password.
pub(super) struct Connector {
    config: Config,
    tls: MakeRustlsConnect,
}

impl Connector {
    pub(super) fn new(url: &str) -> Result<Self, PostgresError> {
        if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            return Err(PostgresError::Scheme);
        }
        if url.matches('@').count() > 1 {
            return Err(PostgresError::Url);
        }
        let (url, wanted) = tls::split_off_parameters(url);
        // The parser's own message may quote a piece of the password.
        let mut config: Config = url.parse().map_err(|_| PostgresError::Url)?;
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
    ) -> Result<(Client, JoinHandle<()>), SessionError> {
        let connect = async {
            let (client, task) = self.open_session(listener).await?;
            if client.query_one("SHOW fsync", &[]).await?.try_get::<_, &str>(0)? != "on" {
                return Err(SessionError::FsyncOff);
            }
            Ok((client, task))
        };
        timeout(PATIENCE, connect).await?
    }

    pub(super) async fn open_session(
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
