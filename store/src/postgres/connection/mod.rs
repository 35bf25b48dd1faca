//! Connections: from the URL to a session whose commits are known to be durable.

mod chain;
mod hosts;
mod parameters;
mod passfile;
mod tls;
mod verifier;

use std::{future::poll_fn, time::Duration};

use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::{
    task::JoinHandle,
    time::{sleep, timeout},
};
use tokio_postgres::{AsyncMessage, CancelToken, Client, config::SslMode, error::SqlState};
use tokio_postgres_rustls::MakeRustlsConnect;
use tokio_util::task::{AbortOnDropHandle, TaskTracker};

pub(super) use self::hosts::Host;
use self::{hosts::Hosts, parameters::Parameters};
use super::error::{PostgresError, SessionError, with_causes};

/// Each host is tried so long after the one before, whether or not that has answered.
const STAGGER: Duration = Duration::from_millis(250);
/// A host that has refused may be promoted any moment, so one that hangs is awaited only so long.
const TIME_AFTER_A_REFUSAL: Duration = Duration::from_secs(8);

/// `on` also waits for a synchronous standby; only `remote_apply` promises more. The plans are
/// pinned to the indexes, since one that is made while the tables are empty would be kept.
const SESSION: &str = "
    SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') <> 'remote_apply';
    SET default_transaction_isolation = 'read committed';
    SET idle_in_transaction_session_timeout = '30s';
    SET tcp_keepalives_idle = 10;
    SET tcp_keepalives_interval = 2;
    SET plan_cache_mode = force_generic_plan;
    SET enable_seqscan = off;
    SET enable_bitmapscan = off;
    SET jit = off;
    SET client_min_messages = warning";

type Listener = Box<dyn Fn(&str) + Send>;

pub(super) struct Connector {
    hosts: Hosts,
    tls_mode: SslMode,
    tls: MakeRustlsConnect,
    vouches_for_fsync_off: bool,
    cancellations: TaskTracker,
}

/// A connection outside a pool. Dropping it cancels its statement.
pub(super) struct Session {
    pub client: Client,
    canceller: Canceller,
    _connection: AbortOnDropHandle<()>,
}

/// A backend that waits for a standby does not notice that its connection has closed. So whoever
/// gives up on a statement must cancel it, or backends pile up until nobody can connect.
#[derive(Clone)]
pub(super) struct Canceller {
    tls: MakeRustlsConnect,
    patience: Duration,
    tasks: TaskTracker,
}

impl Connector {
    pub(super) fn new(url: &str, vouches_for_fsync_off: bool) -> Result<Self, PostgresError> {
        let parameters = Parameters::read(url)?;
        let (hosts, (tls_mode, tls)) = (Hosts::of(&parameters)?, tls::client(&parameters)?);
        let (tls, cancellations) = (MakeRustlsConnect::new(tls), TaskTracker::new());
        cancellations.close();
        Ok(Self { hosts, tls_mode, tls, vouches_for_fsync_off, cancellations })
    }

    /// The result of the first host with which the attempt succeeds. One that hangs holds up no other.
    pub(super) async fn first_to_succeed<T, Attempt>(
        &self,
        attempt: impl Fn(Host) -> Attempt,
    ) -> Result<T, SessionError>
    where
        Attempt: Future<Output = Result<T, SessionError>>,
    {
        let attempt = &attempt;
        let hosts = self.hosts.all.iter().map(|host| async move {
            let result = async { race(host.resolved().await?.into_iter().map(attempt)).await };
            result
                .await
                .map_err(|error| SessionError::Hosts(format!("{host}: {}", with_causes(&error))))
        });
        race(hosts).await
    }

    /// `listener` is given the payload of each notification.
    pub(super) async fn session(
        &self,
        host: &Host,
        listener: Option<Listener>,
    ) -> Result<Session, SessionError> {
        let connect = async {
            let (client, task) = self.open(host, listener).await?;
            let _connection = AbortOnDropHandle::new(task);
            self.check_fsync(client.query_typed_one("SHOW fsync", &[]).await?.try_get(0)?)?;
            Ok(Session { client, canceller: self.canceller(), _connection })
        };
        timeout(self.hosts.connect_timeout, connect).await.map_err(|_| SessionError::Silent)?
    }

    pub(super) fn check_fsync(&self, setting: &str) -> Result<(), SessionError> {
        (setting == "on" || self.vouches_for_fsync_off).then_some(()).ok_or(SessionError::FsyncOff)
    }

    pub(super) async fn open(
        &self,
        host: &Host,
        listener: Option<Listener>,
    ) -> Result<(Client, JoinHandle<()>), tokio_postgres::Error> {
        let connect = async |mode| self.hosts.config(host, mode).connect(self.tls.clone()).await;
        let (client, mut connection) = match connect(self.tls_mode).await {
            // pg_hba.conf may let us in without TLS alone.
            Err(refusal)
                if self.tls_mode == SslMode::Prefer
                    && refusal.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION) =>
            {
                connect(SslMode::Disable).await.map_err(|_| refusal)?
            }
            other => other?,
        };
        let task = tokio::spawn(async move {
            while let Some(Ok(message)) = poll_fn(|context| connection.poll_message(context)).await
            {
                match (message, &listener) {
                    (AsyncMessage::Notification(it), Some(listener)) => listener(it.payload()),
                    // The wait for the standby was cut short, and "success" is about to follow.
                    // Closing the connection first makes that an unknown outcome. The warning has
                    // no code of its own, and its text may be in any language.
                    (AsyncMessage::Notice(it), _) if it.file() == Some("syncrep.c") => {
                        return tracing::warn!("a commit may not have reached the standby");
                    }
                    _ => {}
                }
            }
        });
        client.batch_execute(SESSION).await?;
        Ok((client, task))
    }

    pub(super) fn canceller(&self) -> Canceller {
        let (tls, tasks) = (self.tls.clone(), self.cancellations.clone());
        Canceller { tls, patience: self.hosts.connect_timeout, tasks }
    }

    /// For before the process ends.
    pub(super) async fn finish_cancelling(&self) {
        timeout(Duration::from_secs(1), self.cancellations.wait()).await.ok();
    }
}

impl Canceller {
    pub(super) fn cancel(&self, token: CancelToken) {
        let Self { tls, patience, .. } = self.clone();
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            let cancel = async move { timeout(patience, token.cancel_query(tls)).await };
            self.tasks.spawn_on(cancel, &runtime);
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.canceller.cancel(self.client.cancel_token());
    }
}

/// The first success, or all that went wrong.
async fn race<T>(
    attempts: impl Iterator<Item = impl Future<Output = Result<T, SessionError>>>,
) -> Result<T, SessionError> {
    let delayed = attempts.zip(0..).map(|(attempt, place)| async move {
        sleep(STAGGER * place).await;
        attempt.await
    });
    let (mut running, mut causes) = (delayed.collect::<FuturesUnordered<_>>(), Vec::new());
    let mut next = running.next().await;
    while let Some(result) = next {
        match result {
            Ok(value) => return Ok(value),
            Err(error) => causes.push(with_causes(&error)),
        }
        next = timeout(TIME_AFTER_A_REFUSAL, running.next()).await.unwrap_or_default();
    }
    causes.dedup();
    Err(SessionError::Hosts(causes.join("; ")))
}
