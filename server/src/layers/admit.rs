//! Sheds load, and gives each call a time to answer in. Neither covers a stream once it is open.

use std::task::{Context, Poll};

use futures_util::future::BoxFuture;
use http::{Request, Response};
use stich_proto::{Rejection, v1::Reason};
use tonic::Status;
use tower::{Layer, Service, layer::layer_fn};

use super::SERVICE_PATH;
use crate::{Limits, limits::Count};

#[derive(Clone)]
pub(crate) struct Admit<S> {
    inner: S,
    limits: Limits,
    /// `Act` is counted apart, so that no flood of other calls locks a player out.
    acts: Count,
    others: Count,
}

impl<S> Admit<S> {
    pub(crate) fn layer(limits: Limits) -> impl Layer<S, Service = Self> + Clone {
        let (acts, others) = (Count::default(), Count::default());
        layer_fn(move |inner| Self { inner, limits, acts: acts.clone(), others: others.clone() })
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
        let count = match request.uri().path().strip_prefix(SERVICE_PATH) {
            None => return Box::pin(self.inner.call(request)),
            Some("Act") => &self.acts,
            Some(_) => &self.others,
        };
        let Limits { max_calls, call_timeout, .. } = self.limits;
        let admitted = count.take(max_calls, "calls at once (--max-calls)");
        let admitted = admitted.map(|counted| (counted, self.inner.call(request)));
        Box::pin(async move {
            let rejection = match admitted {
                Ok((_counted, answer)) => match tokio::time::timeout(call_timeout, answer).await {
                    Ok(response) => return response,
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
