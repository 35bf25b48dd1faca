//! Bringing a match from the store into memory, with its chain and its receipt checked.

use std::sync::Arc;

use bytes::Bytes;
use prost::Message;
use stich_eventlog::{Event, EventFault, MatchState, Sequence, Signatures, check_receipt, replay};
use stich_proto::{
    Rejection,
    v1::{self, Reason},
};
use tokio::task::spawn_blocking;
use tokio_util::task::AbortOnDropHandle;

use super::{
    Matches, damaged,
    live::{Live, Snapshot},
    store_failed,
};
use crate::{
    keys::MatchKeys,
    shares::{Holder, Queue, Uninterruptible},
};

/// A snapshot that is further behind is loaded anew, off the async threads.
const MOST_TO_FOLLOW: u32 = 256;

impl Matches {
    /// The match as it stands. Any reading from the store waits in `queue`.
    pub(super) async fn read(
        self: &Arc<Self>,
        live: &Arc<Live>,
        queue: &Queue,
    ) -> Result<Arc<Snapshot>, Rejection> {
        let known = live.trusted();
        if let Some(known) = &known
            && (self.store.shared().is_none() || self.is_latest(known, queue.holder()).await?)
        {
            return Ok(known.clone());
        }
        let turn = if known.is_none() { Some(queue.turn().await) } else { None };
        let gate = live.gate.clone().lock_owned().await;
        match live.trusted().filter(|_| self.store.shared().is_none()) {
            Some(loaded_meanwhile) => Ok(loaded_meanwhile),
            None => Ok(self.refresh(live, (gate, turn)).await?.0),
        }
    }

    async fn is_latest(&self, known: &Snapshot, holder: Holder) -> Result<bool, Rejection> {
        let (store, end) = (self.store.clone(), (known.state.id(), known.state.sequence()));
        let check = async move {
            let Some(store) = store.shared() else { return Ok(true) };
            Ok(store.ends(&[end.0]).await.map_err(store_failed)? == [end])
        };
        self.lanes.brief.queue(holder).run(check).await
    }

    /// Reads what the store has beyond the latest snapshot. What is `held`, the gate among it, is
    /// kept until that is done, even if the caller hangs up.
    pub(super) async fn refresh<Held: Send + 'static>(
        self: &Arc<Self>,
        live: &Arc<Live>,
        held: Held,
    ) -> Result<(Arc<Snapshot>, Held), Rejection> {
        let (matches, live) = (self.clone(), live.clone());
        Uninterruptible::new(async move { Ok((matches.catch_up_or_refuse(&live).await?, held)) })
            .await
    }

    async fn catch_up_or_refuse(&self, live: &Live) -> Result<Arc<Snapshot>, Rejection> {
        if let Some(refusal) = live.refusal.get() {
            return Err(refusal.clone());
        }
        let result = self.catch_up(live).await;
        match &result {
            Ok(_) => live.set_suspect(false),
            Err(it) if matches!(it.reason, Reason::LogDamaged | Reason::VersionUnknown) => {
                tracing::error!(match_id = %live.id, "the match is not served: {it}");
                live.refusal.get_or_init(|| it.clone());
                live.set_suspect(true);
                live.wake_watchers();
            }
            Err(_) => {}
        }
        result
    }

    async fn catch_up(&self, live: &Live) -> Result<Arc<Snapshot>, Rejection> {
        let id = live.id;
        let receipt = self.store.head(id).await.map_err(store_failed)?.ok_or_else(|| {
            Rejection::new(Reason::MatchNotFound, format!("there is no match {id}"))
        })?;
        let end = Sequence(receipt.sequence);
        if let Some(known) = live.latest() {
            if known.receipt == receipt {
                return Ok(known);
            }
            let after = known.state.sequence();
            if after < end && end.0 - after.0 <= MOST_TO_FOLLOW {
                let added = self.store.events(id, after, end).await.map_err(store_failed)?;
                if let Some(next) = self.extend(&known, &added, &receipt) {
                    return Ok(live.publish(next));
                }
            }
        }
        let log = self.store.events(id, Sequence::ZERO, end).await.map_err(store_failed)?;
        let keys = Arc::new(self.keys_for(log.first())?);
        if keys.id() != id {
            return Err(damaged("it is another match's"));
        }
        let state = self.rebuild(log.clone(), keys.clone(), receipt.clone()).await?;
        let table = self.tables.of_loaded(&state, self.clock.read());
        Ok(live.publish(Snapshot::loaded(&log, state, keys, table, receipt)))
    }

    /// `None` unless these events lead from the snapshot to the receipt.
    pub(super) fn extend(
        &self,
        known: &Snapshot,
        added: &[Bytes],
        receipt: &v1::Receipt,
    ) -> Option<Snapshot> {
        let state = added.iter().try_fold(known.state.clone(), |state, bytes| {
            state.follow(&Event::decode(bytes.clone()).ok()?, &known.keys.secrets).ok()
        })?;
        // Signing is deterministic, and costs half as much as verifying.
        (known.keys.receipt(state.sequence(), &state.hash()) == *receipt).then(|| {
            let table = self.tables.of_loaded(&state, self.clock.read());
            Snapshot::new(Some(known), added, state, known.keys.clone(), table, receipt.clone())
        })
    }

    fn keys_for(&self, first: Option<&Bytes>) -> Result<MatchKeys, Rejection> {
        let first = Event::decode(first.cloned().unwrap_or_default());
        let state = first.and_then(|event| MatchState::begin(&event));
        let state = state.map_err(|fault| unsound(fault.at(Sequence::FIRST)))?;
        self.keys.for_match(state.created()).ok_or_else(|| match self.store.shared() {
            // Another server has been given a new key before this one.
            Some(_) => {
                Rejection::new(Reason::StoreUnavailable, "this server lacks the match's key")
            }
            None => damaged("it is not signed by this server's key"),
        })
    }

    /// The events from `after + 1` to `through`. Any reading from the store waits in `queue`.
    pub(super) async fn events(
        &self,
        snapshot: &Snapshot,
        after: Sequence,
        through: Sequence,
        queue: &Queue,
    ) -> Result<Vec<Bytes>, Rejection> {
        if let Some(recent) = snapshot.recent(after, through) {
            return Ok(recent.to_vec());
        }
        let (store, id) = (self.store.clone(), snapshot.state.id());
        queue.run(async move { store.events(id, after, through).await }).await.map_err(store_failed)
    }

    /// As `events`, for a stream. A stream is not polled while its reader does not read, so it
    /// must not hold a place in a lane itself: a task does.
    pub(super) async fn events_for_stream(
        self: &Arc<Self>,
        snapshot: &Arc<Snapshot>,
        after: Sequence,
        through: Sequence,
        queue: &Queue,
    ) -> Result<Vec<Bytes>, Rejection> {
        let (matches, snapshot, queue) = (self.clone(), snapshot.clone(), queue.clone());
        let read = AbortOnDropHandle::new(tokio::spawn(async move {
            matches.events(&snapshot, after, through, &queue).await
        }));
        let events = read.await.map_err(|_| shutting_down())??;
        // They go out as they are, and must not spoil their message.
        events
            .iter()
            .try_for_each(|it| v1::MatchEvent::decode(&**it).map(drop).map_err(damaged))?;
        Ok(events)
    }

    /// Folds a log from its first event, off the async threads.
    async fn rebuild(
        &self,
        log: Vec<Bytes>,
        keys: Arc<MatchKeys>,
        receipt: v1::Receipt,
    ) -> Result<MatchState, Rejection> {
        self.metrics.folded_events.inc_by(log.len() as u64);
        let fold = move || {
            let (events, undecodable) = Event::decode_log(log);
            undecodable.map_or(Ok(()), Err)?;
            let state = replay(&events, &keys.secrets, Signatures::Trust, |_| {})?;
            check_receipt(&events, Some(&receipt)).map(|()| state)
        };
        let folded = if self.has_threads { spawn_blocking(fold).await } else { Ok(fold()) };
        folded.map_err(|_| shutting_down())?.map_err(unsound)
    }
}

/// Why a task has not finished.
pub(super) fn shutting_down() -> Rejection {
    Rejection::new(Reason::ShuttingDown, "the server is shutting down")
}

/// Names the event and the kind of fault. The finding's own message may name hidden cards.
pub(super) fn unsound(finding: EventFault) -> Rejection {
    if finding.fault.is_version_unknown() {
        return super::refused(finding.fault);
    }
    damaged(format_args!("event {} is unsound", finding.sequence))
}
