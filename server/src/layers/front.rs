//! Sorts requests by their protocol, and answers those that are no calls.

use std::{
    convert::Infallible,
    sync::Arc,
    task::{Context, Poll},
};

use anyhow::Result;
use futures_util::future::{BoxFuture, Either};
use http::{HeaderValue, Method, Request, Response, StatusCode, Version, header};
use tonic::body::Body;
use tower::{Layer, Service, ServiceExt, layer::layer_fn};

use super::{
    connect::{self, Connect},
    linger,
    page::Page,
};
use crate::{Limits, matches::Matches};

const GRPC_WEB: [&str; 4] = [
    "application/grpc-web",
    "application/grpc-web+proto",
    "application/grpc-web-text",
    "application/grpc-web-text+proto",
];

/// What it is put around gets gRPC and gRPC-Web alone.
pub(crate) fn front<S>(
    matches: Arc<Matches>,
    limits: Limits,
    page: Option<Page>,
) -> Result<impl Layer<S, Service = Front<S>> + use<S>> {
    let site = Arc::new(Site { connect: Connect::new(limits)?, matches, page });
    Ok(layer_fn(move |inner| Front { inner, site: site.clone() }))
}

#[derive(Clone)]
pub(crate) struct Front<S> {
    inner: S,
    site: Arc<Site>,
}

struct Site {
    connect: Connect,
    page: Option<Page>,
    matches: Arc<Matches>,
}

impl<S> Service<Request<Body>> for Front<S>
where
    S: Service<Request<Body>, Response = Response<Body>, Error = Infallible, Future: Send>,
    S: Clone + Send + 'static,
{
    type Response = Response<Body>;
    type Error = Infallible;
    type Future = Either<S::Future, BoxFuture<'static, Result<Response<Body>, Infallible>>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        let kind = request.headers().get(header::CONTENT_TYPE).and_then(|it| it.to_str().ok());
        let kind = kind.filter(|_| request.method() == Method::POST).unwrap_or_default();
        if request.version() == Version::HTTP_2
            && kind.strip_prefix("application/grpc").is_some_and(|rest| !rest.starts_with('-'))
        {
            return Either::Left(self.inner.call(request));
        }
        let (is_grpc_web, is_head) = (GRPC_WEB.contains(&kind), request.method() == Method::HEAD);
        let request = request.map(linger::lingering);
        let Self { inner, site } = self.clone();
        Either::Right(Box::pin(async move {
            let mut response = match site.get(&request) {
                Some(answer) => answer,
                None if is_grpc_web => inner.oneshot(request).await?,
                None => site.connect.call(request, inner).await,
            };
            // nginx would otherwise hold a stream's messages back until its buffer is full.
            response.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
            Ok(if is_head { response.map(|_| Body::empty()) } else { response })
        }))
    }
}

impl Site {
    fn get(&self, request: &Request<Body>) -> Option<Response<Body>> {
        if ![Method::GET, Method::HEAD].contains(request.method()) {
            return None;
        }
        if let Some(file) = self.page.as_ref().and_then(|it| it.answer(request)) {
            return Some(file);
        }
        let is_serving = || self.matches.is_available() && self.matches.ensure_running().is_ok();
        let (status, text) = match request.uri().path() {
            "/" | "/help" => (StatusCode::OK, self.welcome()),
            "/healthz" if is_serving() => (StatusCode::OK, "SERVING\n".into()),
            "/healthz" => (StatusCode::SERVICE_UNAVAILABLE, "NOT_SERVING\n".into()),
            _ => return None,
        };
        let mut answer = connect::whole(status, "text/plain; charset=utf-8", text.into());
        answer.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
        Some(answer)
    }

    fn welcome(&self) -> String {
        let calls: String = self.connect.calls().map(|call| format!("  {call}\n")).collect();
        format!(
            "This is Stich {}, a card game server. It speaks gRPC, gRPC-Web and Connect, which is \
             JSON by POST:\n\n  \
             curl --json '{{}}' THIS_ADDRESS/stich.v1.MatchService/GetServerInfo\n\n\
             The calls:\n\n{calls}\nGET /healthz says whether it is serving.\n",
            env!("CARGO_PKG_VERSION")
        )
    }
}
