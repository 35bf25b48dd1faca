//! `WatchResults`: a cursor on the store's feed.

use std::{sync::Arc, time::Duration};

use data_encoding::BASE64URL_NOPAD;
use futures_util::{
    StreamExt, TryStreamExt,
    stream::{self, BoxStream},
};
use stich_eventlog::MatchId;
use stich_proto::{Rejection, v1};
use stich_store::{Ended, FeedPlace};
use tonic::Status;

use super::{Matches, store_failed};
use crate::shares::Holder;

const PAGE: usize = 128;
/// How often a stream that has caught up looks again. Any server may have written.
const PAUSE: Duration = Duration::from_millis(200);

impl Matches {
    pub(crate) async fn results(
        self: &Arc<Self>,
        request: v1::WatchResultsRequest,
    ) -> Result<BoxStream<'static, Result<v1::WatchResultsResponse, Status>>, Rejection> {
        let place = self.streams.take(Holder::Operator, "streams (--max-streams)")?;
        let given = Some(&request.cursor).filter(|it| !it.is_empty());
        let after = given.map(|it| place_of(it).ok_or_else(foreign_cursor)).transpose()?;
        let first = self.results_after(after).await?;
        let start = (self.clone(), first, after, place);
        let pages =
            stream::try_unfold(start, move |(matches, mut page, after, place)| async move {
                if page.is_empty() {
                    page = matches.results_after(after).await?;
                }
                while page.is_empty() && !request.stop_at_end {
                    tokio::time::sleep(PAUSE).await;
                    page = matches.results_after(after).await?;
                }
                let last = page.last().map(|it| it.0);
                let messages = stream::iter(page).map(message).map(Ok);
                Ok::<_, Status>(last.map(|_| (messages, (matches, Vec::new(), last, place))))
            });
        Ok(pages.try_flatten().boxed())
    }

    /// A store that lacks the cursor's own entry, such as one set back to an older copy, could
    /// put results before it.
    async fn results_after(
        &self,
        after: Option<FeedPlace>,
    ) -> Result<Vec<(FeedPlace, Ended)>, Rejection> {
        self.ensure_running()?;
        let mut page = self.store.feed(after, PAGE).await.map_err(store_failed)?.into_iter();
        if after.is_some() && page.next().map(|it| it.0) != after {
            return Err(foreign_cursor());
        }
        Ok(page.collect())
    }
}

fn message((place, ended): (FeedPlace, Ended)) -> v1::WatchResultsResponse {
    let FeedPlace { store, position, match_id } = place;
    let cursor = [&store.to_be_bytes()[..], &position.to_be_bytes(), match_id.as_bytes()].concat();
    let (summary, stub) = match ended {
        Ended::Kept(listing) => (listing.0, Vec::new()),
        Ended::Deleted(stub) => (
            v1::MatchSummary { match_id: match_id.to_string(), ..Default::default() },
            stub.file().to_vec(),
        ),
    };
    let (cursor, deleted) = (BASE64URL_NOPAD.encode(&cursor), !stub.is_empty());
    v1::WatchResultsResponse { r#match: Some(summary), cursor, deleted, stub }
}

fn place_of(cursor: &str) -> Option<FeedPlace> {
    let bytes = BASE64URL_NOPAD.decode(cursor.trim().as_bytes()).ok()?;
    let (store, rest) = bytes.split_first_chunk()?;
    let (position, id) = rest.split_first_chunk()?;
    let (store, position) = (u64::from_be_bytes(*store), u64::from_be_bytes(*position));
    Some(FeedPlace { store, position, match_id: MatchId::from_text(id).ok()? })
}

fn foreign_cursor() -> Rejection {
    Rejection::malformed("cursor", "is not from this store's results: start again without one")
}
