//! Takes plain gRPC calls of the match service past the router and the layers for browsers, which
//! would do nothing for them but add headers.

use std::{
    sync::Arc,
    task::{Context, Poll},
};

use futures_util::future::Either;
use http::{Request, Version, header};
use tower::{Service, ServiceExt, util::Oneshot};

use super::SERVICE_PATH;

/// tonic clones its service for each call. This clones only the way that the call takes.
pub(crate) struct Split<Direct, General>(Arc<(Direct, General)>);

impl<Direct, General> Split<Direct, General> {
    pub(crate) fn new(direct: Direct, general: General) -> Self {
        Self(Arc::new((direct, general)))
    }
}

impl<Direct, General> Clone for Split<Direct, General> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<Direct, General, In> Service<Request<In>> for Split<Direct, General>
where
    Direct: Service<Request<In>> + Clone,
    General: Service<Request<In>, Response = Direct::Response, Error = Direct::Error> + Clone,
{
    type Response = Direct::Response;
    type Error = Direct::Error;
    type Future = Either<Oneshot<Direct, Request<In>>, Oneshot<General, Request<In>>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Direct::Error>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<In>) -> Self::Future {
        let (direct, general) = &*self.0;
        let kind = request.headers().get(header::CONTENT_TYPE).map(|it| it.as_bytes());
        let is_plain = request.version() == Version::HTTP_2
            && matches!(kind, Some(b"application/grpc" | b"application/grpc+proto"))
            && !request.headers().contains_key(header::ORIGIN);
        if is_plain && request.uri().path().starts_with(SERVICE_PATH) {
            Either::Left(direct.clone().oneshot(request))
        } else {
            Either::Right(general.clone().oneshot(request))
        }
    }
}
