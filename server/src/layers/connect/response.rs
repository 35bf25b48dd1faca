//! A gRPC answer as a Connect response.

use bytes::Bytes;
use futures_util::stream;
use http::{HeaderMap, HeaderValue, Response, StatusCode, header};
use http_body_util::Full;
use prost_reflect::DescriptorPool;
use serde_json::{Map, Value, json};
use tokio::time::Instant;
use tonic::{Code, Status, body::Body};

use super::{
    Call, by,
    frames::{self, END_OF_STREAM, PLAIN, Reader},
    refusal,
};

pub(in crate::layers) fn whole(
    status: StatusCode,
    kind: &'static str,
    body: Bytes,
) -> Response<Body> {
    let mut response = Response::new(Body::new(Full::new(body)));
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(kind));
    response
}

pub(super) async fn unary(answer: Response<Body>, call: &Call) -> Result<Response<Body>, Status> {
    let (head, body) = answer.into_parts();
    let (mut reader, mut message) = (Reader::new(body, None), Bytes::new());
    while let Some(read) = next_message(&mut reader, call).await? {
        message = read;
    }
    let mut response = whole(StatusCode::OK, call.content_type(), message);
    response.headers_mut().extend(metadata(&head.headers));
    Ok(response)
}

/// The refusal of a unary call, which is JSON whatever the request was.
pub(super) fn refused(status: &Status, descriptors: &DescriptorPool) -> Response<Body> {
    let body = format!("{}\n", refusal::to_json(status, descriptors));
    let mut response = whole(refusal::http_status(status.code()), "application/json", body.into());
    let headers = response.headers_mut();
    headers.extend(metadata(status.metadata().as_ref()));
    headers.insert(header::ACCEPT_ENCODING, HeaderValue::from_static("gzip"));
    if let Some(delay) = stich_proto::retry_delay_of(status) {
        headers.insert(header::RETRY_AFTER, (delay.as_secs_f64().ceil() as u64).into());
    }
    response
}

/// A stream's status is always 200, and its last frame says how it ended.
pub(super) fn stream(
    answer: Result<Response<Body>, Status>,
    call: Call,
    deadline: Option<Instant>,
) -> Response<Body> {
    let kind = HeaderValue::from_static(call.content_type());
    let (mut headers, body) = match answer {
        Ok(answer) => (metadata(answer.headers()), messages(answer.into_body(), call, deadline)),
        // Clients join the headers and the last frame's metadata, so it must not be in both.
        Err(status) => {
            let end = failure(&status, &HeaderMap::new(), &call);
            (metadata(status.metadata().as_ref()), Body::new(Full::new(end)))
        }
    };
    headers.insert(header::CONTENT_TYPE, kind);
    headers.insert("connect-accept-encoding", HeaderValue::from_static("gzip"));
    let mut response = Response::new(body);
    *response.headers_mut() = headers;
    response
}

fn messages(body: Body, call: Call, deadline: Option<Instant>) -> Body {
    let open = Some((Reader::new(body, None), call));
    frames::body(stream::unfold(open, move |open| async move {
        let (mut reader, call) = open?;
        let (frame, open) = match by(deadline, next_message(&mut reader, &call)).await {
            Ok(Some(message)) => (frames::frame(PLAIN, &message), Some((reader, call))),
            Ok(None) => (frames::frame(END_OF_STREAM, b"{}"), None),
            Err(status) => (failure(&status, &metadata(status.metadata().as_ref()), &call), None),
        };
        Some((Ok(frame), open))
    }))
}

/// `None` once the answer has ended with OK.
async fn next_message(reader: &mut Reader, call: &Call) -> Result<Option<Bytes>, Status> {
    if let Some((_, message)) = reader.next().await? {
        return call.codec.write(message, call.method.output()).await.map(Some);
    }
    match Status::from_header_map(&reader.trailers) {
        Some(status) if status.code() == Code::Ok => Ok(None),
        status => Err(status.unwrap_or_else(|| Status::internal("the answer has no status"))),
    }
}

fn failure(status: &Status, metadata: &HeaderMap, call: &Call) -> Bytes {
    let metadata = metadata.keys().map(|name| {
        let values = metadata.get_all(name).iter().filter_map(|value| value.to_str().ok());
        (name.to_string(), values.collect::<Value>())
    });
    let error = refusal::to_json(status, call.method.parent_pool());
    let end = json!({ "error": error, "metadata": metadata.collect::<Map<_, _>>() });
    frames::frame(END_OF_STREAM, end.to_string().as_bytes())
}

/// Without what belongs to gRPC's own form.
fn metadata(headers: &HeaderMap) -> HeaderMap {
    let is_kept = |name: &str| !name.starts_with("grpc-") && !name.starts_with("content-");
    let kept = headers.iter().filter(|(name, _)| is_kept(name.as_str()));
    kept.map(|(name, value)| (name.clone(), value.clone())).collect()
}
