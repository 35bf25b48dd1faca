//! A Connect request as a gRPC request.

use std::{io::Read, time::Duration};

use bytes::Bytes;
use flate2::read::MultiGzDecoder;
use futures_util::stream;
use http::{HeaderValue, Method, Request, Version, header, request::Parts};
use stich_proto::Rejection;
use tokio::time::Instant;
use tonic::{Status, body::Body, metadata::GRPC_CONTENT_TYPE};

use super::{
    Call,
    codec::{self, Codec},
    frames::{self, Bounds, COMPRESSED, PLAIN, Reader},
};
use crate::{Limits, layers::reasons, limits::SizeLimit};

/// What a request's headers ask for, and what it is held to.
#[derive(Clone, Copy)]
pub(super) struct Options {
    pub deadline: Option<Instant>,
    has_gzip: bool,
    bounds: Bounds,
}

impl Options {
    pub(super) fn of(head: &Parts, call: &Call, limits: &Limits) -> Result<Self, Rejection> {
        if head.headers.get("connect-protocol-version").is_some_and(|version| version != "1") {
            return Err(Rejection::malformed("connect-protocol-version", "must be 1"));
        }
        let timeout = head.headers.get("connect-timeout-ms").map(timeout).transpose()?;
        let name = if call.is_stream() { "connect-content-encoding" } else { "content-encoding" };
        let has_gzip = match head.headers.get(name).map(HeaderValue::as_bytes) {
            Some(coding) if coding.eq_ignore_ascii_case(b"gzip") => true,
            None | Some(b"" | b"identity") => false,
            Some(_) => return Err(reasons::unknown_compression()),
        };
        let size = limits.size_of_request(head.uri.path());
        let bounds = Bounds {
            size: if call.codec == Codec::Json { size.in_json() } else { size },
            // Before the call's own time is up, so that the refusal can name the cause.
            silence: (!call.method.is_client_streaming()).then_some(limits.call_timeout / 2),
        };
        Ok(Self { deadline: timeout.map(|it| Instant::now() + it), has_gzip, bounds })
    }
}

fn timeout(value: &HeaderValue) -> Result<Duration, Rejection> {
    let millis = value.to_str().ok().filter(|it| it.len() <= 10).and_then(|it| it.parse().ok());
    let problem = "must be a number of milliseconds, of at most 10 digits";
    millis
        .map(Duration::from_millis)
        .ok_or_else(|| Rejection::malformed("connect-timeout-ms", problem))
}

/// All other headers are the call's metadata.
pub(super) fn grpc(mut head: Parts, body: Body) -> Request<Body> {
    (head.method, head.version) = (Method::POST, Version::HTTP_2);
    head.headers.insert(header::CONTENT_TYPE, GRPC_CONTENT_TYPE);
    for name in ["content-length", "grpc-encoding", "grpc-accept-encoding"] {
        head.headers.remove(name);
    }
    Request::from_parts(head, body)
}

pub(super) fn refused(rejection: Rejection) -> Body {
    frames::body(stream::iter([Err(rejection.into())]))
}

pub(super) fn translated(body: Body, call: Call, options: Options) -> Body {
    let reader = Reader::new(body, Some(options.bounds));
    if !call.is_stream() {
        return frames::body(stream::once(async move {
            translate(reader.whole().await?, options.has_gzip, &call, options).await
        }));
    }
    frames::body(stream::try_unfold((reader, call), move |(mut reader, call)| async move {
        let Some((flags, message)) = reader.next().await? else { return Ok(None) };
        let frame = translate(message, flags == COMPRESSED, &call, options).await?;
        Ok(Some((frame, (reader, call))))
    }))
}

async fn translate(
    mut message: Bytes,
    is_compressed: bool,
    call: &Call,
    options: Options,
) -> Result<Bytes, Status> {
    if is_compressed && !options.has_gzip {
        let problem = "must say gzip where a frame is compressed";
        return Err(Rejection::malformed("connect-content-encoding", problem).into());
    }
    // The protocol says not to decompress what is empty.
    if is_compressed && !message.is_empty() {
        let size = options.bounds.size;
        message =
            codec::request_work(size.most_bytes(), move || Ok(gunzip(&message, size)?)).await?;
    }
    Ok(frames::frame(PLAIN, &call.codec.read(message, call.method.input()).await?))
}

fn gunzip(compressed: &[u8], size: SizeLimit) -> Result<Bytes, Rejection> {
    let mut message = Vec::new();
    MultiGzDecoder::new(compressed)
        .take((size.most_bytes() as u64).saturating_add(1))
        .read_to_end(&mut message)
        .map_err(|error| Rejection::malformed("request", format!("is not gzip: {error}")))?;
    size.allow(message.len())?;
    Ok(message.into())
}
