//! `Watch`: a cursor on the log. It makes a message only when its reader has room for one, so a
//! slow reader never makes the server queue, drop or wait.

use std::{pin::Pin, sync::Arc, time::Duration};

use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use stich_eventlog::{MatchId, Sequence};
use stich_proto::{Rejection, v1};
use tokio::{
    sync::{OwnedSemaphorePermit, watch},
    time::{Instant, Sleep},
};
use tonic::Status;

use super::{
    Matches, damaged,
    history::within_log,
    live::{Live, Snapshot},
};
use crate::{
    tokens::{Bearer, Role},
    wire::WatchResponse,
};

const SIGN_OF_LIFE: Duration = Duration::from_secs(25);

/// A reader that never reads keeps about two messages in memory, so they are kept small.
const MOST_EVENTS_IN_A_MESSAGE: u32 = 256;

struct Watcher {
    matches: Arc<Matches>,
    live: Arc<Live>,
    snapshots: watch::Receiver<Option<Arc<Snapshot>>>,
    role: Role,
    include_encoded: bool,
    /// The last event that was sent.
    cursor: Sequence,
    /// `None` before the first message, which comes at once.
    sent_at: Option<Instant>,
    silence: Pin<Box<Sleep>>,
    _permits: Vec<OwnedSemaphorePermit>,
}

impl Matches {
    pub(crate) async fn watch(
        self: &Arc<Self>,
        id: MatchId,
        bearer: Bearer,
        request: v1::WatchRequest,
    ) -> Result<BoxStream<'static, Result<WatchResponse, Status>>, Rejection> {
        let live = self.live(id);
        // From here on the match counts as watched, so no other server's append is missed.
        let snapshots = live.subscribe();
        let snapshot = self.read(&live, self.lane_for(bearer)).await?;
        let role = self.verify(bearer, &snapshot)?;
        let watcher = Watcher {
            cursor: within_log(request.after, "after", &snapshot.state)?,
            _permits: self.count_stream(&live, &snapshot, role)?,
            matches: self.clone(),
            live,
            snapshots,
            role,
            include_encoded: request.include_encoded,
            sent_at: None,
            silence: Box::pin(tokio::time::sleep(SIGN_OF_LIFE)),
        };
        let messages = stream::try_unfold(Box::new(watcher), async |mut watcher| {
            Ok(watcher.next_message().await?.map(|message| (message, watcher)))
        });
        Ok(messages.boxed())
    }

    /// Spectators have a share of their own, so that no number of them locks a player out.
    pub(super) fn count_stream(
        &self,
        live: &Live,
        snapshot: &Snapshot,
        role: Role,
    ) -> Result<Vec<OwnedSemaphorePermit>, Rejection> {
        let mut permits = match role.seat(&snapshot.state) {
            Some(seat) => vec![live.seat_streams[seat].take("streams for a seat")?],
            None if role == Role::Operator => Vec::new(),
            None => vec![
                live.spectators.take("spectators at one match (--max-match-spectators)")?,
                self.spectators.take("spectators (--max-spectators, and half of --max-streams)")?,
            ],
        };
        permits.push(self.streams.take("streams (--max-streams)")?);
        Ok(permits)
    }
}

impl Watcher {
    /// `None` only after the match's last event.
    async fn next_message(&mut self) -> Result<Option<WatchResponse>, Rejection> {
        loop {
            let snapshot = self.snapshots.borrow_and_update().clone();
            let snapshot = snapshot.ok_or_else(|| damaged("the match has vanished"))?;
            let end = snapshot.state.sequence();
            let is_up_to_date = self.cursor == end && self.sent_at.is_some();
            if is_up_to_date && snapshot.state.is_over() {
                return Ok(None);
            }
            self.matches.ensure_running()?;
            self.live.refusal.get().cloned().map_or(Ok(()), Err)?;
            within_log(self.cursor.0, "the stream's position", &snapshot.state)?;
            if !is_up_to_date {
                return self.message(&snapshot).await.map(Some);
            }
            drop(snapshot);
            if self.wait().await == Woken::BySilence
                && let Some(snapshot) = self.live.latest()
            {
                return self.message(&snapshot).await.map(Some);
            }
        }
    }

    /// The timer is not set anew for each message: it goes off early, and is set then.
    async fn wait(&mut self) -> Woken {
        loop {
            tokio::select! {
                biased;
                _ = self.snapshots.changed() => return Woken::ByChange,
                () = &mut self.silence => {}
            }
            let due = self.sent_at.map(|sent_at| sent_at + SIGN_OF_LIFE);
            match due.filter(|&due| due > Instant::now()) {
                Some(due) => self.silence.as_mut().reset(due),
                None => return Woken::BySilence,
            }
        }
    }

    async fn message(&mut self, snapshot: &Arc<Snapshot>) -> Result<WatchResponse, Rejection> {
        let (matches, end) = (&self.matches, snapshot.state.sequence());
        let through = end.min(Sequence(self.cursor.0 + MOST_EVENTS_IN_A_MESSAGE));
        let events = match snapshot.recent(self.cursor, through) {
            Some(recent) => recent,
            // Boxed, as is all that a move rarely waits for, to keep its futures small.
            None => {
                &Box::pin(matches.events_for_stream(snapshot, self.role, self.cursor, through))
                    .await?
            }
        };
        (self.cursor, self.sent_at) = (through, Some(Instant::now()));
        let view = (through == end).then(|| snapshot.view(matches.reader(self.role, snapshot)));
        let latest = view.as_ref().map(|view| (view, &snapshot.receipt));
        Ok(WatchResponse::new(events, self.include_encoded, latest))
    }
}

#[derive(PartialEq, Eq)]
enum Woken {
    ByChange,
    BySilence,
}
