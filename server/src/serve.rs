//! A running server: its sockets, its layers, and how it stops.

use std::{net::SocketAddr, path::Path, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use stich_proto::v1::match_service_server::{MatchServiceServer, SERVICE_NAME};
use tokio::{net::TcpListener, sync::oneshot, time::timeout};
use tokio_util::task::AbortOnDropHandle;
use tonic::transport::{Identity, ServerTlsConfig, server::TcpIncoming};
use tonic_health::{ServingStatus, server::HealthReporter};

use crate::{
    Config,
    connections::Connections,
    layers::{self, Admit, Observe},
    matches::{Machine, Matches},
    metrics,
    service::Service,
    tokens,
};

/// tonic would wait for ever for a client that does not read its last message.
const TIME_FOR_CALLERS: Duration = Duration::from_secs(2);
const TIME_FOR_THE_STORE: Duration = Duration::from_secs(2);

/// Finds the streams of callers who have vanished.
const PING_INTERVAL: Duration = Duration::from_secs(30);

pub struct Server {
    address: SocketAddr,
    metrics_address: Option<SocketAddr>,
    matches: Arc<Matches>,
    health: HealthReporter,
    stop_accepting: oneshot::Sender<()>,
    serving: AbortOnDropHandle<()>,
    background: AbortOnDropHandle<()>,
}

impl Server {
    /// Returns once the server accepts calls.
    pub async fn start(config: Config) -> Result<Self> {
        let transport = transport(&config)?;
        let store = config.storage.open_store().await?;
        let prepared = async {
            let keys = config.storage.keys_for(&*store).await?;
            let metrics = match config.metrics_listen {
                Some(address) => Some(listen(address)?),
                None => None,
            };
            anyhow::Ok((keys, listen(config.listen)?, metrics))
        };
        let (keys, listener, metrics_listener) = match prepared.await {
            Ok(prepared) => prepared,
            Err(error) => {
                store.close().await;
                return Err(error);
            }
        };
        let address = listener.local_addr()?;
        let metrics_address = metrics_listener.as_ref().map(TcpListener::local_addr).transpose()?;
        let matches = Matches::new(store, keys, config.limits, Machine::real());
        let (health, health_service) = tonic_health::server::health_reporter();
        set_health(&health, true).await;

        let limits = config.limits;
        let connections = Connections::new(limits.max_connections);
        let service = Service { matches: matches.clone(), operator_only: config.operator_only };
        let reflection = || {
            tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(stich_proto::DESCRIPTOR_SET)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        };
        let router = transport
            .layer(layers::cors(&config.allow_origin))
            .layer(tonic_web::GrpcWebLayer::new())
            .layer(Observe::layer(matches.metrics.clone(), limits.max_request_bytes))
            .layer(Admit::layer(limits, connections.clone()))
            .add_service(
                MatchServiceServer::new(service)
                    .max_decoding_message_size(limits.max_request_bytes),
            )
            .add_service(health_service)
            .add_service(reflection().build_v1()?)
            .add_service(reflection().build_v1alpha()?);

        let (stop_accepting, stopped) = oneshot::channel();
        let incoming = TcpIncoming::from(listener)
            .with_nodelay(Some(true))
            .with_keepalive(Some(PING_INTERVAL));
        let incoming = connections.accept(incoming);
        let serving = tokio::spawn(async move {
            let stopped = async move { _ = stopped.await };
            if let Err(error) = router.serve_with_incoming_shutdown(incoming, stopped).await {
                tracing::error!(%error, "the listener has failed");
            }
        });
        let background =
            tokio::spawn(background(matches.clone(), health.clone(), metrics_listener));
        let (serving, background) =
            (AbortOnDropHandle::new(serving), AbortOnDropHandle::new(background));
        Ok(Self { address, metrics_address, matches, health, stop_accepting, serving, background })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.metrics_address
    }

    pub fn operator_token(&self) -> String {
        tokens::operator_token(&self.matches.keys)
    }

    /// Ends streams with `SHUTTING_DOWN`, finishes writes and frees the store, within four seconds.
    pub async fn stop(self) {
        set_health(&self.health, false).await;
        self.matches.begin_stopping();
        drop((self.background, self.stop_accepting));
        timeout(TIME_FOR_CALLERS, self.serving).await.ok();
        if timeout(TIME_FOR_THE_STORE, self.matches.store.close()).await.is_err() {
            tracing::warn!("the store has not finished its last writes, which nobody was shown");
        }
    }
}

fn transport(config: &Config) -> Result<tonic::transport::Server> {
    let transport = tonic::transport::Server::builder()
        .accept_http1(true)
        .http2_keepalive_interval(Some(PING_INTERVAL));
    let Some((cert, key)) = config.tls_cert.as_deref().zip(config.tls_key.as_deref()) else {
        return Ok(transport);
    };
    let read = |path: &Path| {
        std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
    };
    let tls = ServerTlsConfig::new().identity(Identity::from_pem(read(cert)?, read(key)?));
    transport.tls_config(tls.timeout(config.limits.call_timeout)).with_context(|| {
        format!("{} and {} are no PEM certificate and its key", cert.display(), key.display())
    })
}

/// With a backlog for the moment after a restart, when every client connects at once.
fn listen(address: SocketAddr) -> Result<TcpListener> {
    let bind = || {
        let socket = match address {
            SocketAddr::V4(_) => tokio::net::TcpSocket::new_v4()?,
            SocketAddr::V6(_) => tokio::net::TcpSocket::new_v6()?,
        };
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(4096)
    };
    bind().with_context(|| format!("cannot listen on {address}"))
}

async fn background(matches: Arc<Matches>, health: HealthReporter, metrics: Option<TcpListener>) {
    let serve_metrics = async {
        if let Some(listener) = metrics {
            metrics::serve(listener, matches.clone()).await;
        }
    };
    let report_health = async {
        let mut reported = true;
        loop {
            tokio::time::sleep(Duration::from_millis(100)).await;
            if matches.is_available() != reported {
                reported = !reported;
                set_health(&health, reported).await;
            }
        }
    };
    tokio::join!(matches.clone().keep_up(), serve_metrics, report_health);
}

async fn set_health(health: &HealthReporter, is_serving: bool) {
    let status = if is_serving { ServingStatus::Serving } else { ServingStatus::NotServing };
    for service in ["", SERVICE_NAME] {
        health.set_service_status(service, status).await;
    }
}
