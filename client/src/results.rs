//! `WatchResults`, across any number of connections.

use std::{fmt, time::Duration};

use stich_proto::v1;
use tonic::Streaming;

use crate::{Client, Error, client::REPLY_LIMIT, retry::Backoff};

/// Each match as it ends, and again if it is deleted, from [`Client::results`].
pub struct Results {
    client: Client,
    request: v1::WatchResultsRequest,
    stream: Option<Streaming<v1::WatchResultsResponse>>,
}

impl Client {
    /// Follows the results after the request's `cursor`, with the operator's token.
    pub fn results(&self, request: v1::WatchResultsRequest) -> Results {
        Results { client: self.clone(), request, stream: None }
    }
}

impl Results {
    /// Waits for the next. `None` comes only with `stop_at_end`. It is safe to cancel, and to call
    /// again after an error.
    pub async fn next(&mut self) -> Result<Option<v1::WatchResultsResponse>, Error> {
        let mut backoff = Backoff::new(self.client.patience);
        loop {
            match self.receive(&mut backoff).await {
                Ok(None) if self.request.stop_at_end => return Ok(None),
                Ok(Some(result)) => {
                    self.request.cursor.clone_from(&result.cursor);
                    return Ok(Some(result));
                }
                ended => {
                    self.stream = None;
                    let cut = || self.client.unreachable("the stream of results ended");
                    backoff.wait(ended.err().unwrap_or_else(cut)).await?;
                }
            }
        }
    }

    async fn receive(
        &mut self,
        backoff: &mut Backoff,
    ) -> Result<Option<v1::WatchResultsResponse>, Error> {
        let Self { client, request, stream } = self;
        let stream = match stream {
            Some(stream) => stream,
            none => {
                let reply = client
                    .within(REPLY_LIMIT, client.stub().watch_results(request.clone()))
                    .await?;
                // Hours may pass without a result, so an open stream is all that shows success.
                *backoff = Backoff::new(client.patience);
                none.insert(reply.into_inner())
            }
        };
        // The connection's pings find a server that has vanished.
        client.within(Duration::MAX, stream.message()).await
    }
}

impl fmt::Debug for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Results").field("request", &self.request).finish_non_exhaustive()
    }
}
