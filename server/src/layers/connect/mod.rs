//! The [Connect protocol](https://connectrpc.com/docs/protocol), by translation to gRPC and back.
//! It knows the calls from their descriptors alone.
//!
//! A request is translated only as the service reads it, and one that is refused here still goes to
//! the service, with the refusal for a body. So the inner layers bound, time and count a Connect
//! call as they do any other.

mod codec;
mod frames;
mod fuzzing;
mod refusal;
mod request;
mod response;

use std::convert::Infallible;

use anyhow::Result;
use http::{HeaderValue, Method, Request, Response, StatusCode, header, request::Parts};
use prost_reflect::{DescriptorPool, MethodDescriptor};
use stich_proto::Rejection;
use tokio::time::{Instant, timeout_at};
use tonic::{Status, body::Body};
use tower::{Service, ServiceExt};

pub use self::fuzzing::echo_connect_call;
pub(super) use self::response::whole;
use self::{codec::Codec, request::Options};
use super::reasons;
use crate::Limits;

pub(super) struct Connect {
    descriptors: DescriptorPool,
    limits: Limits,
}

/// A method, and the form in which it is called.
#[derive(Clone)]
struct Call {
    method: MethodDescriptor,
    codec: Codec,
}

impl Call {
    fn is_stream(&self) -> bool {
        self.method.is_server_streaming() || self.method.is_client_streaming()
    }

    fn content_type(&self) -> &'static str {
        match (self.is_stream(), self.codec) {
            (false, Codec::Json) => "application/json",
            (false, Codec::Proto) => "application/proto",
            (true, Codec::Json) => "application/connect+json",
            (true, Codec::Proto) => "application/connect+proto",
        }
    }
}

impl Connect {
    pub(super) fn new(limits: Limits) -> Result<Self> {
        let mut descriptors = DescriptorPool::new();
        for set in [
            stich_proto::DESCRIPTOR_SET,
            tonic_types::pb::FILE_DESCRIPTOR_SET,
            tonic_health::pb::FILE_DESCRIPTOR_SET,
            tonic_reflection::pb::v1::FILE_DESCRIPTOR_SET,
            tonic_reflection::pb::v1alpha::FILE_DESCRIPTOR_SET,
        ] {
            descriptors.decode_file_descriptor_set(set)?;
        }
        Ok(Self { descriptors, limits })
    }

    /// The paths of Stich's own calls, for people.
    pub(super) fn calls(&self) -> impl Iterator<Item = String> {
        let services = self.descriptors.services().filter(|it| it.package_name() == "stich.v1");
        services.flat_map(|service| {
            let path = |method: MethodDescriptor| {
                let note = if method.is_server_streaming() { " (a stream)" } else { "" };
                format!("/{}/{}{note}", service.full_name(), method.name())
            };
            service.methods().map(path).collect::<Vec<_>>()
        })
    }

    pub(super) async fn call<S>(&self, request: Request<Body>, grpc: S) -> Response<Body>
    where
        S: Service<Request<Body>, Response = Response<Body>, Error = Infallible>,
    {
        let (head, body) = request.into_parts();
        let call = match self.recognize(&head) {
            Ok(call) => call,
            Err((http_status, rejection)) => {
                drop(body);
                let Ok(answer) =
                    grpc.oneshot(request::grpc(head, request::refused(rejection))).await;
                let status = Status::from_header_map(answer.headers());
                let status = status.unwrap_or_else(|| reasons::unknown_call().into());
                let mut response = response::refused(&status, &self.descriptors);
                *response.status_mut() = http_status;
                if http_status == StatusCode::METHOD_NOT_ALLOWED {
                    response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("POST"));
                }
                return response;
            }
        };
        let (deadline, body) = match Options::of(&head, &call, &self.limits) {
            Ok(options) => (options.deadline, request::translated(body, call.clone(), options)),
            Err(rejection) => (None, request::refused(rejection)),
        };
        let answer = async {
            let Ok(answer) = grpc.oneshot(request::grpc(head, body)).await;
            Status::from_header_map(answer.headers()).map_or(Ok(answer), Err)
        };
        if call.is_stream() {
            response::stream(by(deadline, answer).await, call, deadline)
        } else {
            let response = by(deadline, async { response::unary(answer.await?, &call).await });
            response.await.unwrap_or_else(|status| response::refused(&status, &self.descriptors))
        }
    }

    /// A request that is no Connect call is refused with one of HTTP's own statuses.
    fn recognize(&self, head: &Parts) -> Result<Call, (StatusCode, Rejection)> {
        let method = self.method_at(head.uri.path());
        let method = method.ok_or_else(|| (StatusCode::NOT_FOUND, reasons::unknown_call()))?;
        if head.method != Method::POST {
            let rejection = Rejection::malformed("method", "a call is made by POST");
            return Err((StatusCode::METHOD_NOT_ALLOWED, rejection));
        }
        let kind = head.headers.get(header::CONTENT_TYPE).and_then(|it| it.to_str().ok());
        let kind = kind.and_then(|it| it.split(';').next()).unwrap_or_default().trim();
        let calls = [Codec::Json, Codec::Proto].map(|codec| Call { method: method.clone(), codec });
        if let Some(call) = calls.iter().find(|it| it.content_type().eq_ignore_ascii_case(kind)) {
            return Ok(call.clone());
        }
        let (name, [json, proto]) = (method.name(), calls.each_ref().map(Call::content_type));
        let problem = if ["application/grpc", "application/grpc+proto"].contains(&kind) {
            "gRPC needs HTTP/2, also from a proxy to this server".into()
        } else if calls[0].is_stream() {
            format!(
                "{name} is a stream, and takes {json} or {proto}, with a frame for each message"
            )
        } else {
            format!("{name} takes {json} or {proto}")
        };
        Err((StatusCode::UNSUPPORTED_MEDIA_TYPE, Rejection::malformed("content-type", problem)))
    }

    fn method_at(&self, path: &str) -> Option<MethodDescriptor> {
        let (service, method) = path.strip_prefix('/')?.split_once('/')?;
        let service = self.descriptors.services().find(|it| it.full_name() == service)?;
        service.methods().find(|it| it.name() == method)
    }
}

/// The caller's own deadline. Its error has no reason, since the same call may well succeed.
async fn by<T>(
    deadline: Option<Instant>,
    work: impl Future<Output = Result<T, Status>>,
) -> Result<T, Status> {
    let Some(deadline) = deadline else { return work.await };
    let late = |_| Status::deadline_exceeded("the time in connect-timeout-ms has passed");
    timeout_at(deadline, work).await.map_err(late)?
}
