//! The proxy between the client and the server: a port that can be closed, connections that can be
//! cut, and a hook on every message.

mod interceptor;
mod message;
mod service;

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use futures_util::stream;
pub(crate) use interceptor::{Breakpoint, HeldMessage, Interceptor};
pub(crate) use message::{Message, move_in};
use stich_proto::v1::match_service_server::MatchServiceServer;
use tokio::{
    io::DuplexStream,
    net::{TcpListener, TcpSocket},
    sync::{Mutex, mpsc},
    task::JoinSet,
};

use crate::backend::Upstream;

pub(crate) struct Proxy {
    pub(crate) interceptor: Arc<Interceptor>,
    address: SocketAddr,
    /// Bound but never listening: it keeps the port ours while the proxy is closed.
    _reservation: TcpSocket,
    _service: JoinSet<Result<(), tonic::transport::Error>>,
    to_service: mpsc::UnboundedSender<DuplexStream>,
    acceptor: Mutex<JoinSet<()>>,
    connections: Arc<Mutex<JoinSet<()>>>,
}

impl Proxy {
    pub(crate) async fn start(upstream: Upstream) -> io::Result<Self> {
        let reservation = bind((Ipv4Addr::LOCALHOST, 0).into())?;
        let interceptor = Arc::new(Interceptor::default());
        let (to_service, mut accepted) = mpsc::unbounded_channel();
        let incoming = stream::poll_fn(move |context| {
            accepted.poll_recv(context).map(|it| it.map(Ok::<_, io::Error>))
        });
        let api = MatchServiceServer::new(service::Service {
            interceptor: Arc::clone(&interceptor),
            upstream,
        });
        let mut service = JoinSet::new();
        service.spawn(tonic::transport::Server::builder().serve_with_incoming(api, incoming));
        let proxy = Self {
            interceptor,
            address: reservation.local_addr()?,
            _reservation: reservation,
            _service: service,
            to_service,
            acceptor: Mutex::default(),
            connections: Arc::default(),
        };
        proxy.open().await?;
        Ok(proxy)
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Cuts every TCP connection, with no word at the level of gRPC.
    pub(crate) async fn disconnect(&self) {
        self.interceptor.note("the connection is cut");
        self.connections.lock().await.shutdown().await;
    }

    /// Cuts every connection, and refuses new ones.
    pub(crate) async fn close(&self) {
        self.acceptor.lock().await.shutdown().await;
        self.disconnect().await;
    }

    pub(crate) async fn open(&self) -> io::Result<()> {
        let listener = bind(self.address)?.listen(128)?;
        let accepting = accept(listener, self.to_service.clone(), Arc::clone(&self.connections));
        self.acceptor.lock().await.spawn(accepting);
        Ok(())
    }
}

fn bind(address: SocketAddr) -> io::Result<TcpSocket> {
    let socket = TcpSocket::new_v4()?;
    socket.set_reuseport(true)?;
    socket.bind(address)?;
    Ok(socket)
}

/// Relays each connection to the service, so that ending the relay cuts it.
async fn accept(
    listener: TcpListener,
    to_service: mpsc::UnboundedSender<DuplexStream>,
    connections: Arc<Mutex<JoinSet<()>>>,
) {
    loop {
        let Ok((mut outer, _)) = listener.accept().await else {
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
            continue;
        };
        let _ = outer.set_nodelay(true);
        let (mut inner, served) = tokio::io::duplex(1 << 16);
        let _ = to_service.send(served);
        connections.lock().await.spawn(async move {
            let _ = tokio::io::copy_bidirectional(&mut outer, &mut inner).await;
        });
    }
}
