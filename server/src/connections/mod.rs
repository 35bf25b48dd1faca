//! Bounds the connections, so that no number of them takes the store's files or a player's place.
//! At the limit, a new connection replaces the one that the `roll` names.

mod roll;

use std::{
    io,
    net::SocketAddr,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    task::{Context, Poll},
    time::Duration,
};

use futures_util::{Stream, StreamExt, task::AtomicWaker};
use parking_lot::Mutex;
use rustix::process::{Resource, getrlimit};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
    sync::{OwnedSemaphorePermit, Semaphore},
};
use tonic::transport::server::{Connected, TcpConnectInfo, TcpIncoming};

use self::roll::{Arrival, Roll};
use crate::callers::Caller;

/// For the store, the key file, the listeners and the metrics.
const FILES_KEPT_BACK: u64 = 128;
const TIME_TO_CLOSE: Duration = Duration::from_secs(1);
/// tonic would try again at once, which spins for as long as the system has no file to give.
const PAUSE_AFTER_AN_ERROR: Duration = Duration::from_millis(10);

pub(crate) struct Connections {
    places: Arc<Semaphore>,
    roll: Mutex<Roll<Arc<Dismissal>>>,
    closed_for_room: AtomicU64,
}

#[derive(Default)]
struct Dismissal {
    is_given: AtomicBool,
    waker: AtomicWaker,
}

/// A reply lets the tasks that are ready go first, once. That of a move then shares one write with
/// the message of the player's stream.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reply {
    /// Nothing has been written yet. TLS tries only once to say why it refuses a handshake.
    First,
    None,
    /// Something has been read since the last write.
    Owed,
    HasWaited,
}

pub(crate) struct Connection {
    stream: TcpStream,
    arrival: Arrival,
    reply: Reply,
    dismissal: Arc<Dismissal>,
    connections: Arc<Connections>,
    /// Dropped after the stream, so that a free place is a free file.
    _place: OwnedSemaphorePermit,
}

impl Connections {
    pub(crate) fn new(most: u32) -> Arc<Self> {
        let files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
        let most = (files - FILES_KEPT_BACK.min(files / 2)).min(most.into());
        tracing::debug!(most, "the limit on connections");
        let places = Arc::new(Semaphore::new(most as usize));
        Arc::new(Self {
            places,
            roll: Mutex::new(Roll::new(most)),
            closed_for_room: AtomicU64::new(0),
        })
    }

    pub(crate) fn accept(
        self: Arc<Self>,
        incoming: TcpIncoming,
    ) -> impl Stream<Item = io::Result<Connection>> {
        incoming.filter_map(move |accepted| {
            let connections = self.clone();
            async move {
                if accepted.is_err() {
                    tokio::time::sleep(PAUSE_AFTER_AN_ERROR).await;
                }
                connections.admit(accepted.ok()?).await.map(Ok)
            }
        })
    }

    /// The connection from this address has carried that caller's valid token.
    pub(crate) fn vouch(&self, address: SocketAddr, caller: Caller) {
        self.roll.lock().vouch(address, caller.holder, caller.bearer.fingerprint());
    }

    async fn admit(self: Arc<Self>, stream: TcpStream) -> Option<Connection> {
        let address = stream.peer_addr().ok()?;
        if self.places.available_permits() == 0 {
            let dismissal = self.roll.lock().make_room()?;
            let closed = self.closed_for_room.fetch_add(1, Ordering::Relaxed) + 1;
            if closed.is_power_of_two() {
                tracing::warn!(
                    closed,
                    "connections are closed for room (--max-connections, ulimit -n)"
                );
            }
            dismissal.is_given.store(true, Ordering::SeqCst);
            dismissal.waker.wake();
        }
        let place = tokio::time::timeout(TIME_TO_CLOSE, self.places.clone().acquire_owned());
        let (_place, dismissal) = (place.await.ok()?.ok()?, Arc::<Dismissal>::default());
        let arrival = self.roll.lock().add(address, dismissal.clone());
        Some(Connection {
            stream,
            arrival,
            reply: Reply::First,
            dismissal,
            connections: self,
            _place,
        })
    }
}

impl Connection {
    fn stream(&mut self, context: &Context<'_>) -> io::Result<Pin<&mut TcpStream>> {
        self.dismissal.waker.register(context.waker());
        if self.dismissal.is_given.load(Ordering::SeqCst) {
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        Ok(Pin::new(&mut self.stream))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.connections.roll.lock().remove(self.arrival);
    }
}

impl Connected for Connection {
    type ConnectInfo = TcpConnectInfo;

    fn connect_info(&self) -> TcpConnectInfo {
        self.stream.connect_info()
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let read = self.stream(context)?.poll_read(context, buffer);
        if read.is_ready() && self.reply == Reply::None {
            self.reply = Reply::Owed;
        }
        read
    }
}

/// Not vectored, on purpose: HTTP/2 then copies frames of up to 1 KiB into one buffer, where it
/// would write each of over 256 bytes by a call of its own.
impl AsyncWrite for Connection {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        if self.reply == Reply::Owed {
            self.reply = Reply::HasWaited;
            context.waker().wake_by_ref();
            return Poll::Pending;
        }
        self.reply = Reply::None;
        self.stream(context)?.poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use tokio::{
        io::{AsyncReadExt, AsyncWriteExt},
        net::TcpListener,
    };

    use super::*;

    #[tokio::test]
    async fn a_reply_but_the_first_waits_once_even_while_the_caller_keeps_sending() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut caller = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let (accepted, _) = listener.accept().await.unwrap();
        accepted.writable().await.unwrap();
        let mut connection = Connections::new(1).admit(accepted).await.unwrap();
        for written in [Some(1), None, Some(1), None, Some(1)] {
            caller.write_u8(1).await.unwrap();
            connection.read_u8().await.unwrap();
            assert_eq!(connection.write(&[2]).now_or_never().map(Result::unwrap), written);
        }
        assert_eq!(connection.write(&[2]).now_or_never().map(Result::unwrap), Some(1));
    }
}
