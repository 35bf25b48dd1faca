//! The way in for the fuzzer.

use std::{convert::Infallible, sync::LazyLock};

use http::{HeaderName, HeaderValue, Method, Request, Response};
use http_body_util::{BodyExt, Full};
use tonic::body::Body;

use super::Connect;
use crate::{Limits, language, proxies::Proxies, tokens::Bearer};

/// Reads a path, lines of headers, an empty line and a body as a Connect call. The service behind it
/// answers with the request. Returns the answer's body.
pub async fn echo_connect_call(input: &[u8]) -> Option<bytes::Bytes> {
    static CONNECT: LazyLock<Option<Connect>> =
        LazyLock::new(|| Connect::new(Limits::default()).ok());
    let (head, body) = input.split_at(input.windows(2).position(|it| it == b"\n\n")?);
    let mut lines = head.split(|&byte| byte == b'\n');
    let body = Body::new(Full::from(body[2..].to_vec()));
    let mut request = Request::builder().method(Method::POST).uri(lines.next()?).body(body).ok()?;
    for line in lines {
        let (name, value) = line.split_at(line.iter().position(|&byte| byte == b':')?);
        let value = HeaderValue::from_bytes(value[1..].trim_ascii()).ok()?;
        request.headers_mut().append(HeaderName::from_bytes(name).ok()?, value);
    }
    let (headers, proxies) = (request.headers(), Proxies(vec![ipnet::IpNet::default()]));
    let _ = (Bearer::in_headers(headers), language::in_headers(headers));
    proxies.caller_of([0; 4].into(), headers);

    let echo = tower::service_fn(async |request: Request<Body>| {
        Ok::<_, Infallible>(match request.into_body().collect().await {
            Ok(frames) => Response::new(Body::new(frames)),
            Err(status) => status.into_http(),
        })
    });
    let answer = CONNECT.as_ref()?.call(request, echo).await;
    Some(answer.into_body().collect().await.ok()?.to_bytes())
}
