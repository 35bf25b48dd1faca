//! Lets a caller finish sending a request that has been refused.
//!
//! A request that is not read to its end closes the connection, or over HTTP/2 resets the stream.
//! Many clients then report that and not the refusal, and would send the request again for ever.

use std::{
    pin::Pin,
    task::{Context, Poll},
    time::Duration,
};

use bytes::Bytes;
use http_body::{Body as _, Frame, SizeHint};
use http_body_util::BodyExt;
use tonic::{Status, body::Body};

const TIME_TO_FINISH: Duration = Duration::from_secs(10);

/// What is left of this body when it is dropped is read and thrown away.
pub(super) fn lingering(body: Body) -> Body {
    Body::new(Lingering(body))
}

struct Lingering(Body);

impl http_body::Body for Lingering {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        Pin::new(&mut self.0).poll_frame(context)
    }

    fn size_hint(&self) -> SizeHint {
        self.0.size_hint()
    }
}

impl Drop for Lingering {
    fn drop(&mut self) {
        let mut rest = std::mem::take(&mut self.0);
        if !rest.is_end_stream()
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            let discard = async move { while let Some(Ok(_)) = rest.frame().await {} };
            runtime.spawn(async { tokio::time::timeout(TIME_TO_FINISH, discard).await });
        }
    }
}
