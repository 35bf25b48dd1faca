//! Looking back: `GetView` at any event, and a match as a record.

use std::sync::{Arc, atomic::Ordering};

use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use stich_eventlog::{MatchId, MatchState, Reader, Sequence, record};
use stich_proto::{
    RECORD_FORMAT, Rejection,
    v1::{self, Reason},
};
use stich_story::Language;
use tonic::Status;

use super::{Matches, live::Snapshot, store_failed, view_of};
use crate::{
    callers::Caller,
    shares::{Holder, Queue},
};

const EVENTS_IN_A_CHUNK: u32 = 512;

impl Matches {
    /// Zero means now.
    pub(crate) async fn view_at(
        self: &Arc<Self>,
        id: MatchId,
        caller: Caller,
        sequence: u32,
        language: Option<Language>,
    ) -> Result<v1::View, Rejection> {
        let live = self.live(id);
        let now = self.read(&live, &self.lanes.by_claim(caller)).await?;
        let role = self.verify(caller, &now)?;
        let sequence = within_log(sequence, "sequence", &now.state)?;
        // Nobody needs the past to play, so even a player waits with the spectators for it.
        let then =
            self.state_at(&now, sequence, &self.lanes.spectators.queue(caller.holder)).await?;
        let Some(then) = then.filter(|_| sequence < now.state.sequence()) else {
            let rematch_id = self.rematch_for(role, &now, &self.lanes.by_claim(caller)).await?;
            return Ok(v1::View { rematch_id, ..self.view(role, &now, language) });
        };
        live.is_browsed.store(true, Ordering::Relaxed);
        let mut reader = Reader { clock_ahead_nanos: 0, ..self.reader(role, &now) };
        // A start that came after that event has moved no deadline that was then running.
        if reader.server_start > then.time() {
            reader.server_start = Default::default();
        }
        Ok(view_of(&then, reader, language))
    }

    /// The receipt for the match's last event, for a caller who may have its record.
    pub(crate) async fn head(
        self: &Arc<Self>,
        id: MatchId,
        caller: Caller,
    ) -> Result<v1::Receipt, Rejection> {
        let live = self.live(id);
        let now = self.read(&live, &self.lanes.spectators.queue(caller.holder)).await?;
        self.verify(caller, &now)?;
        live.is_browsed.store(true, Ordering::Relaxed);
        Ok(now.receipt.clone())
    }

    /// The record that ends with a receipt from `head`, in one piece.
    pub(crate) async fn record(
        &self,
        id: MatchId,
        head: v1::Receipt,
        holder: Holder,
    ) -> Result<v1::MatchRecord, Rejection> {
        let (store, end) = (self.store.clone(), Sequence(head.sequence));
        let read = async move { store.events(id, Sequence::ZERO, end).await };
        let events = self.lanes.spectators.queue(holder).run(read).await;
        let events = events.map_err(store_failed)?;
        Ok(v1::MatchRecord { format: RECORD_FORMAT.into(), events, receipt: Some(head) })
    }

    /// The log as it stands now, read from the store as the caller takes it.
    pub(crate) async fn export(
        self: &Arc<Self>,
        id: MatchId,
        caller: Caller,
    ) -> Result<BoxStream<'static, Result<v1::ExportRecordResponse, Status>>, Rejection> {
        let live = self.live(id);
        let snapshot = self.read(&live, &self.lanes.by_claim(caller)).await?;
        let role = self.verify(caller, &snapshot)?;
        let held = (self.count_stream(&live, &snapshot, caller.holder, role)?, live);
        let queue = self.lanes.by_role(caller.holder, role, &snapshot.state);
        let start = (Sequence::ZERO, (self.clone(), snapshot, queue, held));
        let chunks = stream::try_unfold(start, |(cursor, kept)| async move {
            let (matches, snapshot, queue, _) = &kept;
            let next = matches.chunk_after(cursor, snapshot, queue).await?;
            Ok(next.map(|(chunk, through)| (chunk, (through, kept))))
        });
        Ok(chunks.boxed())
    }

    async fn chunk_after(
        self: &Arc<Self>,
        cursor: Sequence,
        snapshot: &Arc<Snapshot>,
        queue: &Queue,
    ) -> Result<Option<(v1::ExportRecordResponse, Sequence)>, Rejection> {
        let end = snapshot.state.sequence();
        if cursor == end {
            return Ok(None);
        }
        self.ensure_running()?;
        let through = end.min(Sequence(cursor.0 + EVENTS_IN_A_CHUNK));
        let events = self.events_for_stream(snapshot, cursor, through, queue).await?;
        let receipt = (through == end).then(|| snapshot.receipt.clone());
        let chunk = record::encode_part(cursor == Sequence::ZERO, events, receipt);
        Ok(Some((v1::ExportRecordResponse { chunk }, through)))
    }
}

pub(super) fn within_log(
    number: u32,
    what: &str,
    state: &MatchState,
) -> Result<Sequence, Rejection> {
    let end = state.sequence();
    if number > end.0 {
        let message = format!("{what} is {number}, but the log ends at event {end}");
        return Err(Rejection::new(Reason::SequenceAhead, message));
    }
    Ok(Sequence(number))
}
