//! `DeleteMatch`, and `--keep`.

use std::{sync::Arc, time::Duration};

use stich_eventlog::{Event, MatchId, Stub, Time};
use stich_proto::{
    Rejection,
    v1::{MatchStatus, Reason},
};
use stich_store::{Cursor, ListQuery, StoreError};

use super::{Matches, damaged, load::shutting_down, refused, store_failed};

const PAGE: usize = 100;

impl Matches {
    pub(crate) async fn delete(self: &Arc<Self>, id: MatchId) -> Result<Stub, Rejection> {
        if let Err(StoreError::Deleted(stub)) = self.store.head(id).await {
            return Ok(*stub);
        }
        let stub = self.stub_of(id).await?;
        // It runs to its end, so that memory never shows what the store has deleted.
        let deleting = tokio::spawn(self.clone().put_in_place(vec![stub.clone()]));
        deleting.await.map_err(|_| shutting_down())?.map(|()| stub)
    }

    /// Deletes each match once it has been over for so long. Runs until it is dropped.
    pub(crate) async fn keep_for(self: Arc<Self>, time: Duration) {
        let pause = (time / 10).clamp(Duration::from_millis(100), Duration::from_secs(60));
        loop {
            let clock = self.clock.read();
            let before =
                clock.of(clock.cautious_lead()).now.0.saturating_sub(time.as_nanos() as u64);
            if let Err(error) = self.delete_those_over_before(Time(before)).await {
                tracing::warn!("old matches are not deleted yet: {error}");
            }
            tokio::time::sleep(pause).await;
        }
    }

    async fn delete_those_over_before(self: &Arc<Self>, time: Time) -> Result<(), Rejection> {
        let (status, mut after) =
            (MatchStatus::Over, Cursor { time, match_id: MatchId::from_bits([0; 16]) });
        loop {
            let query = ListQuery { with_unlisted: true, status, after: Some(after), limit: PAGE };
            let (page, mut stubs) =
                (self.store.list(query).await.map_err(store_failed)?, Vec::new());
            if page.is_empty() {
                return Ok(());
            }
            for listing in page {
                let match_id = listing.0.match_id.parse().map_err(damaged)?;
                after = Cursor { time: listing.time_among(status), match_id };
                // Another server may have been quicker, and a damaged match is in the log.
                stubs.extend(self.stub_of(match_id).await);
            }
            self.clone().put_in_place(stubs).await?;
        }
    }

    async fn stub_of(self: &Arc<Self>, id: MatchId) -> Result<Stub, Rejection> {
        let snapshot = self.read(&self.live(id), &self.lanes.for_upkeep()).await?;
        let (state, end) = (&snapshot.state, snapshot.state.sequence());
        if !state.is_over() {
            let message = format!("the match {id} is not over: abort it first");
            return Err(Rejection::new(Reason::MatchNotOver, message));
        }
        let mut last =
            self.events(&snapshot, end.previous(), end, &self.lanes.for_upkeep()).await?;
        let last = Event::decode(last.pop().unwrap_or_default()).map_err(refused)?;
        snapshot.keys.stub(state, &last).map_err(damaged)
    }

    async fn put_in_place(self: Arc<Self>, stubs: Vec<Stub>) -> Result<(), Rejection> {
        let ids: Vec<_> = stubs.iter().map(|it| it.match_id).collect();
        let deleted = self.store.delete(stubs).await;
        for id in ids {
            let live = self.live(id);
            // Whoever holds the gate may be loading the match, and would then trust it again.
            let _gate = live.gate.lock().await;
            live.set_suspect(true);
            if deleted.is_ok() {
                tracing::info!(match_id = %id, "deleted");
            }
        }
        deleted.map_err(store_failed)
    }
}
