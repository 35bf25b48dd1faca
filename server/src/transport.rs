//! tonic's settings, and the sockets under it.

use std::{convert::Infallible, io, net::SocketAddr, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use futures_util::Stream;
use http::{Request, Response};
use tokio::net::{TcpListener, TcpSocket};
use tonic::{
    body::Body,
    service::Routes,
    transport::{Server, server::TcpIncoming},
};
use tower::Service;

use crate::{
    Config, Limits,
    connections::{Connection, Connections},
    tls::Tls,
    wire::{MatchService, MatchServiceServer},
};

/// Finds the streams of callers who have vanished.
const PING_INTERVAL: Duration = Duration::from_secs(30);

/// Serves another service on the server's transport, and without its layers: the benchmark's floor.
pub async fn serve_bare(service: impl MatchService, listener: TcpListener) -> Result<()> {
    let routes = Routes::new(MatchServiceServer::new(service));
    serve_plain(routes, listener, Limits::default().max_connections).await
}

/// Without TLS or layers.
pub(crate) async fn serve_plain(
    routes: Routes,
    listener: TcpListener,
    most_connections: u32,
) -> Result<()> {
    let incoming = incoming(listener, Connections::new(most_connections));
    Ok(plain().serve_with_incoming(routes.prepare(), incoming).await?)
}

fn plain() -> Server {
    Server::builder().accept_http1(true).http2_keepalive_interval(Some(PING_INTERVAL))
}

pub(crate) struct Transport {
    tls: Option<Tls>,
}

impl Transport {
    pub(crate) fn configured(config: &Config) -> Result<Self> {
        let files = config.tls_cert.as_deref().zip(config.tls_key.as_deref());
        let tls = files.map(|(cert, key)| Tls::load(cert, key, config.limits.call_timeout));
        Ok(Self { tls: tls.transpose()? })
    }

    pub(crate) async fn serve<S>(
        self,
        service: S,
        listener: TcpListener,
        connections: Arc<Connections>,
        stopped: impl Future<Output = ()>,
    ) -> Result<(), tonic::transport::Error>
    where
        S: Service<Request<Body>, Response = Response<Body>, Error = Infallible, Future: Send>,
        S: Clone + Send + 'static,
    {
        let (server, incoming) = (plain(), incoming(listener, connections));
        match self.tls {
            Some(tls) => {
                server.serve_with_incoming_shutdown(service, tls.accept(incoming), stopped).await
            }
            None => server.serve_with_incoming_shutdown(service, incoming, stopped).await,
        }
    }
}

/// With a backlog for the moment after a restart, when every client connects at once.
pub(crate) fn listen(address: SocketAddr) -> Result<TcpListener> {
    let bind = || {
        let socket = match address {
            SocketAddr::V4(_) => TcpSocket::new_v4()?,
            SocketAddr::V6(_) => TcpSocket::new_v6()?,
        };
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(4096)
    };
    bind().with_context(|| format!("cannot listen on {address}"))
}

fn incoming(
    listener: TcpListener,
    connections: Arc<Connections>,
) -> impl Stream<Item = io::Result<Connection>> {
    let incoming = TcpIncoming::from(listener).with_nodelay(Some(true));
    connections.accept(incoming.with_keepalive(Some(PING_INTERVAL)))
}
