//! The framing that gRPC and Connect's streams share: a byte of flags, four of length, a message.

use std::time::Duration;

use bytes::{Buf, BufMut, Bytes, BytesMut};
use futures_util::{Stream, TryStreamExt};
use http::HeaderMap;
use http_body::{Body as _, Frame};
use http_body_util::{BodyExt, StreamBody};
use stich_proto::Rejection;
use tonic::{Status, body::Body};

use crate::limits::{SizeLimit, limit_reached};

pub(super) const PLAIN: u8 = 0;
pub(super) const COMPRESSED: u8 = 1;
pub(super) const END_OF_STREAM: u8 = 2;
const HEAD_BYTES: usize = 5;

pub(super) fn frame(flags: u8, message: &[u8]) -> Bytes {
    let mut frame = Vec::with_capacity(HEAD_BYTES + message.len());
    frame.put_u8(flags);
    frame.put_u32(message.len() as u32);
    frame.put_slice(message);
    frame.into()
}

pub(super) fn body(frames: impl Stream<Item = Result<Bytes, Status>> + Send + 'static) -> Body {
    Body::new(StreamBody::new(frames.map_ok(Frame::data)))
}

/// What a caller's body is held to.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub size: SizeLimit,
    pub silence: Option<Duration>,
}

pub(super) struct Reader {
    body: Body,
    bounds: Option<Bounds>,
    buffer: BytesMut,
    pub trailers: HeaderMap,
}

impl Reader {
    pub(super) fn new(body: Body, bounds: Option<Bounds>) -> Self {
        Self { body, bounds, buffer: BytesMut::new(), trailers: HeaderMap::new() }
    }

    /// The next frame's flags and message.
    pub(super) async fn next(&mut self) -> Result<Option<(u8, Bytes)>, Status> {
        loop {
            if let Some(&[flags, length @ ..]) = self.buffer.first_chunk::<HEAD_BYTES>() {
                if flags > COMPRESSED {
                    return Err(unframed("does not start with 0, or 1 if it is compressed"));
                }
                let length = u32::from_be_bytes(length) as usize;
                self.allow(length)?;
                if self.buffer.len() - HEAD_BYTES >= length {
                    self.buffer.advance(HEAD_BYTES);
                    return Ok(Some((flags, self.buffer.split_to(length).freeze())));
                }
            }
            if !self.read_more().await? {
                return if self.buffer.is_empty() { Ok(None) } else { Err(unframed("ends early")) };
            }
        }
    }

    /// A body that has no frames.
    pub(super) async fn whole(mut self) -> Result<Bytes, Status> {
        self.allow(self.body.size_hint().lower().try_into().unwrap_or(usize::MAX))?;
        while self.read_more().await? {
            self.allow(self.buffer.len())?;
        }
        Ok(self.buffer.freeze())
    }

    fn allow(&self, bytes: usize) -> Result<(), Rejection> {
        self.bounds.map_or(Ok(()), |bounds| bounds.size.allow(bytes))
    }

    /// False at the body's end.
    async fn read_more(&mut self) -> Result<bool, Status> {
        let part = match self.bounds.and_then(|bounds| bounds.silence) {
            None => self.body.frame().await,
            Some(most) => tokio::time::timeout(most, self.body.frame()).await.map_err(|_| {
                let what = "of silence within a request (half of --call-timeout)";
                limit_reached(format_args!("{most:?}"), what).retry_in(Duration::from_secs(1))
            })?,
        };
        let Some(part) = part else { return Ok(false) };
        match part?.into_data() {
            Ok(data) => self.buffer.extend_from_slice(&data),
            Err(other) => self.trailers = other.into_trailers().unwrap_or_default(),
        }
        Ok(true)
    }
}

fn unframed(problem: &str) -> Status {
    let form = "a byte of flags, its message's length in four bytes, and the message";
    Rejection::malformed("request", format!("a frame {problem}; it has {form}")).into()
}
