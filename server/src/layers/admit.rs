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
use crate::{Limits, connections::Connections, limits::Capacity, tokens::Bearer};

#[derive(Clone)]
pub(crate) struct Admit<S> {
    pub(super) inner: S,
    pub(super) limits: Arc<CallLimits>,
}

/// Players are counted apart, so that no flood of other calls keeps one from looking or moving.
pub(super) struct CallLimits {
    call_timeout: Duration,
    connections: Arc<Connections>,
    acts: Capacity,
    seated: Capacity,
    others: Capacity,
}

impl CallLimits {
    pub(super) fn new(limits: Limits, connections: Arc<Connections>) -> Self {
        let [acts, seated, others] = [limits.max_calls; 3].map(Capacity::new);
        Self { call_timeout: limits.call_timeout, connections, acts, seated, others }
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
        let Some(method) = request.uri().path().strip_prefix(SERVICE_PATH) else {
            return Box::pin(self.inner.call(request));
        };
        let bearer = Bearer::in_headers(request.headers()).ok().filter(Bearer::claims_a_role);
        let capacity = match bearer.filter(Bearer::claims_a_seat) {
            Some(_) if method == "Act" => &self.limits.acts,
            Some(_) => &self.limits.seated,
            None => &self.limits.others,
        };
        let holder =
            bearer.and_then(|_| Some((self.limits.connections.clone(), address_of(&request)?)));
        let call_timeout = self.limits.call_timeout;
        let admitted = capacity.take("calls at once (--max-calls)");
        let admitted = admitted.map(|permit| (permit, self.inner.call(request)));
        Box::pin(async move {
            let rejection = match admitted {
                Ok((_permit, answer)) => match tokio::time::timeout(call_timeout, answer).await {
                    Ok(response) => {
                        // Only a refusal has its status among the headers. Any other token is valid.
                        if let Some(((connections, address), response)) =
                            holder.zip(response.as_ref().ok())
                            && !response.headers().contains_key(Status::GRPC_STATUS)
                        {
                            connections.keep(address);
                        }
                        return response;
                    }
                    Err(_) => Rejection::new(
                        Reason::StoreUnavailable,
                        format!("no answer within {call_timeout:?}; send the same request again"),
                    ),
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
