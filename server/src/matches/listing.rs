//! `ListMatches`, a page at a time.

use std::sync::Arc;

use data_encoding::BASE64URL_NOPAD;
use stich_eventlog::{MatchId, Time};
use stich_proto::{
    Rejection,
    v1::{self, MatchStatus},
};
use stich_store::{Cursor, ListQuery, Listing};

use super::{Matches, store_failed};
use crate::{callers::Caller, tokens::Role};

impl Matches {
    pub(crate) async fn list(
        self: &Arc<Self>,
        caller: Caller,
        request: v1::ListMatchesRequest,
    ) -> Result<v1::ListMatchesResponse, Rejection> {
        let role = self.role_of(caller).await?;
        let size = match usize::try_from(request.page_size) {
            Ok(0) => 50,
            Ok(size) => size.min(500),
            Err(_) => return Err(Rejection::malformed("page_size", "is negative")),
        };
        let status = MatchStatus::try_from(request.status).map_err(|_| {
            Rejection::malformed("status", format!("{} is no status", request.status))
        })?;
        let after = Some(&request.page_token).filter(|token| !token.is_empty()).map(|token| {
            cursor_of(token, status).ok_or_else(|| {
                Rejection::malformed("page_token", "is not from a listing of this status")
            })
        });
        let with_unlisted = role == Role::Operator;
        // One more than a page shows whether there is another.
        let query = ListQuery { with_unlisted, status, after: after.transpose()?, limit: size + 1 };
        let (store, queue) =
            (self.store.clone(), self.lanes.for_reading(with_unlisted, caller.holder));
        let mut page =
            queue.run(async move { store.list(query).await }).await.map_err(store_failed)?;
        let has_more = page.drain(size.min(page.len())..).next().is_some();
        let next_page_token = page.last().filter(|_| has_more).map(|it| token_after(it, status));
        Ok(v1::ListMatchesResponse {
            next_page_token: next_page_token.unwrap_or_default(),
            matches: page.into_iter().map(|it| self.with_connections(it)).collect(),
        })
    }

    fn with_connections(&self, Listing(summary): Listing) -> v1::MatchSummary {
        let id = summary.match_id.parse::<MatchId>().ok();
        let live = id.and_then(|id| self.live.lock().get(&id).cloned());
        let connected = live.map(|it| it.seat_streams.seats_where(|it| it.in_use() > 0).len());
        v1::MatchSummary { connected_seats: connected.unwrap_or(0).into(), ..summary }
    }
}

fn token_after(last: &Listing, status: MatchStatus) -> String {
    let time = last.time_among(status).0.to_be_bytes();
    BASE64URL_NOPAD.encode(&[&[status as u8][..], &time, last.0.match_id.as_bytes()].concat())
}

fn cursor_of(token: &str, status: MatchStatus) -> Option<Cursor> {
    let bytes = BASE64URL_NOPAD.decode(token.as_bytes()).ok()?;
    let (time, id) = bytes.strip_prefix(&[status as u8])?.split_first_chunk()?;
    Some(Cursor { time: Time(u64::from_be_bytes(*time)), match_id: MatchId::from_text(id).ok()? })
}
