//! A running server: its services, its layers, and how it stops.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::Result;
use futures_util::future::OptionFuture;
use stich_proto::v1::{
    match_service_server,
    replay_service_server::{self, ReplayServiceServer},
};
use tokio::{net::TcpListener, sync::oneshot, time::timeout};
use tokio_util::task::AbortOnDropHandle;
use tonic::{codec::CompressionEncoding::Gzip, service::Routes};
use tonic_health::{ServingStatus, server::HealthReporter};
use tower::ServiceBuilder;

use crate::{
    Config,
    callers::Callers,
    connections::Connections,
    layers::{self, Guards, Page, Split},
    matches::{Machine, Matches},
    metrics,
    proxies::Proxies,
    replay::Replays,
    service::Service,
    tokens,
    transport::{Transport, listen},
    wire::MatchServiceServer,
};

/// tonic would wait for ever for a client that does not read its last message.
const TIME_FOR_CALLERS: Duration = Duration::from_secs(2);
const TIME_FOR_THE_STORE: Duration = Duration::from_secs(2);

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
        let transport = Transport::configured(&config)?;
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
        let matches = Matches::new(store, keys.clone(), config.limits, Machine::real());
        let (health, health_service) = tonic_health::server::health_reporter();
        set_health(&health, true).await;

        let limits = config.limits;
        let connections = Connections::new(limits.max_connections);
        let callers = Arc::new(Callers { keys, proxies: Proxies(config.trusted_proxy) });
        let service = Service {
            matches: matches.clone(),
            operator_only: config.operator_only,
            callers: callers.clone(),
        };
        let replays = Replays::new(matches.clone(), callers.clone());
        let tidy_replays = replays.keep_tidy();
        let reflection = || {
            tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(stich_proto::DESCRIPTOR_SET)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        };
        let service = MatchServiceServer::new(service)
            .accept_compressed(Gzip)
            .max_decoding_message_size(limits.max_request_bytes);
        let replays = ReplayServiceServer::new(replays)
            .accept_compressed(Gzip)
            .max_decoding_message_size(limits.max_file_bytes);
        let routes = Routes::new(service.clone())
            .add_service(replays)
            .add_service(health_service.accept_compressed(Gzip))
            .add_service(reflection().build_v1()?.accept_compressed(Gzip))
            .add_service(reflection().build_v1alpha()?.accept_compressed(Gzip));
        let guards = Guards::new(matches.metrics.clone(), limits, connections.clone(), callers);
        let invite_address = config.invite_host.map(|it| SocketAddr::new(it, address.port()));
        let page = (!config.no_page).then(|| Page::new(invite_address));
        let general = ServiceBuilder::new()
            .layer(layers::cors(&config.allow_origin))
            .layer(layers::front(matches.clone(), limits, page)?)
            .layer(tonic_web::GrpcWebLayer::new())
            .service(guards.around(routes.prepare()));
        let service = Split::new(guards.around(service), general);

        let (stop_accepting, stopped) = oneshot::channel();
        let serving = tokio::spawn(async move {
            let stopped = async move { _ = stopped.await };
            let served = transport.serve(service, listener, connections, stopped);
            if let Err(error) = served.await {
                tracing::error!(%error, "the listener has failed");
            }
        });
        let upkeep = background(matches.clone(), health.clone(), metrics_listener, config.keep);
        let background = tokio::spawn(async { _ = tokio::join!(upkeep, tidy_replays) });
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

async fn background(
    matches: Arc<Matches>,
    health: HealthReporter,
    metrics: Option<TcpListener>,
    keep: Option<Duration>,
) {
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
                if reported {
                    tracing::info!("the store takes writes again");
                } else {
                    tracing::warn!("the store takes no writes; health fails, and clocks stop");
                }
                set_health(&health, reported).await;
            }
        }
    };
    let delete_old = OptionFuture::from(keep.map(|time| matches.clone().keep_for(time)));
    tokio::join!(matches.clone().keep_up(), serve_metrics, report_health, delete_old);
}

async fn set_health(health: &HealthReporter, is_serving: bool) {
    let status = if is_serving { ServingStatus::Serving } else { ServingStatus::NotServing };
    for service in ["", match_service_server::SERVICE_NAME, replay_service_server::SERVICE_NAME] {
        health.set_service_status(service, status).await;
    }
}
