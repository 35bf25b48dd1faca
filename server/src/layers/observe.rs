//! Traces each call, counts refusals, and gives a reason to those that tonic makes itself.

use std::{
    sync::Arc,
    task::{Context, Poll},
};

use futures_util::future::BoxFuture;
use http::{Request, Response};
use stich_proto::reason_of;
use tonic::Status;
use tower::Service;
use tracing::Instrument;

use super::reasons;
use crate::{Limits, language, limits::SizeLimit, metrics::Metrics};

#[derive(Clone)]
pub(crate) struct Observe<S> {
    pub(super) inner: S,
    pub(super) observer: Arc<Observer>,
}

pub(super) struct Observer {
    pub metrics: Metrics,
    pub limits: Limits,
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
        let path = request.uri().path();
        let size_limit = self.observer.limits.size_of_request(path);
        let span = tracing::debug_span!(
            "call",
            method = path.rsplit('/').next(),
            match_id = tracing::field::Empty
        );
        let language = language::in_headers(request.headers());
        let (observer, answer) = (self.observer.clone(), self.inner.call(request));
        let observed = async move {
            let response = answer.await?;
            // Whether a move was refused, and why, tells of a hidden hand. So the log does not.
            tracing::debug!("answered");
            Ok(language::localized(observer.observe(response, size_limit), language))
        };
        Box::pin(observed.instrument(span))
    }
}

impl Observer {
    /// A refusal has its status among the headers.
    fn observe<B: Default>(&self, response: Response<B>, size_limit: SizeLimit) -> Response<B> {
        let Some(status) = Status::from_header_map(response.headers()) else { return response };
        let (reason, response) = match (reason_of(&status), reasons::explain(&status, size_limit)) {
            (Some(reason), _) => (reason, response),
            (None, Some(rejection)) => (rejection.reason, reasons::restate(rejection, response)),
            (None, None) => return response,
        };
        self.metrics.refusals.get_or_create(&[("reason", reason.name())]).inc();
        response
    }
}
