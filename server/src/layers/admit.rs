//! Sheds load, and gives each call a time to answer in. Neither covers a stream once it is open.

use std::{
    net::SocketAddr,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use futures_util::future::BoxFuture;
use http::{Request, Response};
use stich_proto::{Rejection, v1::Reason};
use tonic::{
    Status,
    transport::server::{TcpConnectInfo, TlsConnectInfo},
};
use tower::Service;

use super::SERVICE_PATH;
use crate::{
    Limits,
    callers::{Caller, Callers},
    connections::Connections,
    limits::{REPLAY_PATH, limit_reached},
    matches::LONGEST_POLL,
    shares::{Capacity, Holder, Place},
    tokens::Bearer,
};

/// A replay gives way to players, so on a busy server it takes many times as long as it would.
const TIME_FOR_A_REPLAY: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub(crate) struct Admit<S> {
    pub(super) inner: S,
    pub(super) limits: Arc<CallLimits>,
}

/// Players are counted apart, so that no flood of other calls keeps one from looking or moving.
pub(super) struct CallLimits {
    call_timeout: Duration,
    connections: Arc<Connections>,
    callers: Arc<Callers>,
    acts: Capacity,
    seated: Capacity,
    others: Capacity,
    /// A poll that waits counts as a stream, and must not take the place of another call.
    polls: Capacity,
    replays: Capacity,
}

impl CallLimits {
    pub(super) fn new(
        limits: Limits,
        connections: Arc<Connections>,
        callers: Arc<Callers>,
    ) -> Self {
        let [acts, seated, others] = [limits.max_calls; 3].map(Capacity::new);
        let polls = Capacity::new(limits.max_streams.saturating_add(limits.max_calls));
        let replays = Capacity::new(limits.max_replay_calls);
        Self {
            call_timeout: limits.call_timeout,
            connections,
            callers,
            acts,
            seated,
            others,
            polls,
            replays,
        }
    }

    fn admit(&self, kind: Kind, holder: Holder) -> Result<Place, Rejection> {
        const CALLS: &str = "calls at once (--max-calls)";
        match kind {
            Kind::Act => self.acts.take(holder, CALLS),
            Kind::Seated => self.seated.take(holder, CALLS),
            Kind::Other => self.others.take(holder, CALLS),
            Kind::Poll => self.polls.take(holder, "polls at once (--max-streams and --max-calls)"),
            Kind::Replay => self.replays.take(holder, "replay calls at once (--max-replay-calls)"),
        }
    }

    fn time_for(&self, kind: Kind) -> Duration {
        match kind {
            Kind::Act | Kind::Seated | Kind::Other => self.call_timeout,
            Kind::Poll => self.call_timeout + LONGEST_POLL,
            Kind::Replay => TIME_FOR_A_REPLAY,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Act,
    Seated,
    Other,
    Poll,
    Replay,
}

impl Kind {
    /// `None` for health and reflection.
    fn of(path: &str, claims_a_seat: bool) -> Option<Self> {
        match path.strip_prefix(SERVICE_PATH) {
            Some("Poll") => Some(Self::Poll),
            Some("Act") if claims_a_seat => Some(Self::Act),
            Some(_) => Some(if claims_a_seat { Self::Seated } else { Self::Other }),
            None => path.starts_with(REPLAY_PATH).then_some(Self::Replay),
        }
    }

    fn too_late(self, time: Duration) -> Rejection {
        if self == Self::Replay {
            return limit_reached(time.as_secs(), "seconds for a replay call").retry_in(time);
        }
        let message = format!("no answer within {time:?}; send the same request again");
        Rejection::new(Reason::StoreUnavailable, message)
    }
}

impl<S, In, Out> Service<Request<In>> for Admit<S>
where
    S: Service<Request<In>, Response = Response<Out>, Future: Send + 'static>,
    Out: Default,
{
    type Response = S::Response;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<S::Response, S::Error>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request<In>) -> Self::Future {
        let bearer = Bearer::in_headers(request.headers()).ok().filter(Bearer::claims_a_role);
        let claims_a_seat = bearer.as_ref().is_some_and(Bearer::claims_a_seat);
        let Some(kind) = Kind::of(request.uri().path(), claims_a_seat) else {
            return Box::pin(self.inner.call(request));
        };
        let peer = address_of(&request);
        let holder = self.limits.callers.holder(bearer, request.headers(), peer);
        let claim = bearer.zip(peer).map(|(bearer, peer)| {
            (self.limits.connections.clone(), peer, Caller { bearer, holder })
        });
        let (time, admitted) = (self.limits.time_for(kind), self.limits.admit(kind, holder));
        let admitted = admitted.map(|place| (place, self.inner.call(request)));
        Box::pin(async move {
            let rejection = match admitted {
                Ok((_place, answer)) => match tokio::time::timeout(time, answer).await {
                    Ok(response) => {
                        // Only a refusal has its status among the headers. Any other token is valid.
                        if let Some(((connections, peer, caller), response)) =
                            claim.zip(response.as_ref().ok())
                            && !response.headers().contains_key(Status::GRPC_STATUS)
                        {
                            connections.vouch(peer, caller);
                        }
                        return response;
                    }
                    Err(_) => kind.too_late(time),
                },
                Err(rejection) => rejection,
            };
            Ok(Status::from(rejection).into_http())
        })
    }
}

fn address_of<B>(request: &Request<B>) -> Option<SocketAddr> {
    let over_tls = || Some(request.extensions().get::<TlsConnectInfo<TcpConnectInfo>>()?.get_ref());
    request.extensions().get::<TcpConnectInfo>().or_else(over_tls)?.remote_addr()
}
