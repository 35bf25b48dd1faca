//! Traces each call, counts refusals, and gives a reason to those that tonic makes itself.

use std::{
    sync::Arc,
    task::{Context, Poll},
};

use futures_util::future::BoxFuture;
use http::{Request, Response};
use stich_proto::{Rejection, reason_of};
use tonic::{Code, Status};
use tower::Service;
use tracing::Instrument;

use super::SERVICE_PATH;
use crate::{limits::limit_reached, metrics::Metrics};

#[derive(Clone)]
pub(crate) struct Observe<S> {
    pub(super) inner: S,
    pub(super) observer: Arc<Observer>,
}

pub(super) struct Observer {
    pub metrics: Metrics,
    pub max_request_bytes: usize,
}

impl<S, In, Out> Service<Request<In>> for Observe<S>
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
        let span = tracing::debug_span!("call", method, match_id = tracing::field::Empty);
        let (observer, answer) = (self.observer.clone(), self.inner.call(request));
        let observed = async move {
            let response = answer.await?;
            // Whether a move was refused, and why, tells of a hidden hand. So the log does not.
            tracing::debug!("answered");
            Ok(observer.observe(response))
        };
        Box::pin(observed.instrument(span))
    }
}

impl Observer {
    /// A refusal has its status among the headers.
    fn observe<B: Default>(&self, response: Response<B>) -> Response<B> {
        let Some(status) = Status::from_header_map(response.headers()) else { return response };
        let (reason, response) = match (reason_of(&status), self.explain(&status)) {
            (Some(reason), _) => (reason, response),
            (None, Some(rejection)) => (rejection.reason, Status::from(rejection).into_http()),
            (None, None) => return response,
        };
        self.metrics.refusals.get_or_create(&[("reason", reason.name())]).inc();
        response
    }

    /// Without a reason, a client would take these for faults of the transport, and retry for ever.
    fn explain(&self, status: &Status) -> Option<Rejection> {
        const UNREADABLE: [&str; 4] =
            ["failed to decode", "Missing request message", "Unexpected EOF", "protocol error"];
        let message = status.message();
        match status.code() {
            Code::OutOfRange => Some(limit_reached(
                self.max_request_bytes,
                "bytes in a request (--max-request-bytes)",
            )),
            Code::Internal if UNREADABLE.iter().any(|start| message.starts_with(start)) => {
                Some(Rejection::malformed("request", message))
            }
            _ => None,
        }
    }
}
