//! `Watch` and `Poll`: a cursor on the log. It makes a message only when its reader has room for
//! one, so a slow reader never makes the server queue, drop or wait.

use std::{pin::Pin, sync::Arc, time::Duration};

use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use stich_eventlog::{MatchId, Sequence};
use stich_proto::{Rejection, v1};
use stich_story::Language;
use tokio::{
    sync::watch,
    time::{Instant, Sleep},
};
use tonic::Status;

use super::{
    Matches, damaged, ensure_version_known,
    history::within_log,
    live::{Live, Snapshot},
    words::Commentary,
};
use crate::{
    callers::Caller,
    shares::{Holder, Place, Queue},
    tokens::Role,
    wire::WatchResponse,
};

/// A browser cannot ping, so by this alone it finds out in time that its connection has died.
const SIGN_OF_LIFE: Duration = Duration::from_secs(8);
/// Below the 30 seconds after which many HTTP clients and proxies give up.
pub(crate) const LONGEST_POLL: Duration = Duration::from_secs(20);

/// A reader that never reads keeps about two messages in memory, so they are kept small.
const MOST_EVENTS_IN_A_MESSAGE: u32 = 256;

struct Watcher {
    matches: Arc<Matches>,
    live: Arc<Live>,
    snapshots: watch::Receiver<Option<Arc<Snapshot>>>,
    role: Role,
    queue: Queue,
    include_encoded: bool,
    commentary: Option<Commentary>,
    /// The last event that was sent.
    cursor: Sequence,
    /// `None` before the first message, which comes at once.
    sent_at: Option<Instant>,
    longest_silence: Duration,
    silence: Pin<Box<Sleep>>,
    _places: Vec<Place>,
}

impl Matches {
    pub(crate) async fn watch(
        self: &Arc<Self>,
        id: MatchId,
        caller: Caller,
        request: v1::WatchRequest,
        language: Option<Language>,
    ) -> Result<BoxStream<'static, Result<WatchResponse, Status>>, Rejection> {
        let watcher = self.watcher(id, caller, request, language, SIGN_OF_LIFE).await?;
        let messages = stream::try_unfold(Box::new(watcher), async |mut watcher| {
            Ok(watcher.next_message().await?.map(|message| (message, watcher)))
        });
        Ok(messages.boxed())
    }

    /// What a stream would send next, had it just sent the events up to `after`.
    pub(crate) async fn poll(
        self: &Arc<Self>,
        id: MatchId,
        caller: Caller,
        request: v1::WatchRequest,
        language: Option<Language>,
    ) -> Result<WatchResponse, Rejection> {
        let mut watcher = self.watcher(id, caller, request, language, LONGEST_POLL).await?;
        let is_over = watcher.live.latest().is_some_and(|it| it.state.is_over());
        watcher.sent_at = (!is_over).then(Instant::now);
        watcher.next_message().await?.ok_or_else(|| damaged("the match has ended without an event"))
    }

    async fn watcher(
        self: &Arc<Self>,
        id: MatchId,
        caller: Caller,
        request: v1::WatchRequest,
        language: Option<Language>,
        longest_silence: Duration,
    ) -> Result<Watcher, Rejection> {
        let live = self.live(id);
        // From here on the match counts as watched, so no other server's append is missed.
        let snapshots = live.subscribe();
        self.follow_from_now(&live, caller.holder).await;
        let snapshot = self.read(&live, &self.lanes.by_claim(caller)).await?;
        let role = self.verify(caller, &snapshot)?;
        if request.include_encoded {
            ensure_version_known(&snapshot.state, request.rules_version)?;
        }
        let cursor = within_log(request.after, "after", &snapshot.state)?;
        let _places = self.count_stream(&live, &snapshot, caller.holder, role)?;
        if role.seat(&snapshot.state).is_some() {
            live.arrival.notify_waiters();
        }
        let queue = self.lanes.by_role(caller.holder, role, &snapshot.state);
        let mut commentary = None;
        if let Some(language) = language {
            let told = self.state_at(&snapshot, cursor, &queue).await?;
            commentary = Some(Commentary { language, told });
        }
        Ok(Watcher {
            matches: self.clone(),
            live,
            snapshots,
            role,
            queue,
            include_encoded: request.include_encoded,
            commentary,
            cursor,
            sent_at: None,
            longest_silence,
            silence: Box::pin(tokio::time::sleep(longest_silence)),
            _places,
        })
    }

    /// Spectators have a share of their own, so that no number of them locks a player out.
    pub(super) fn count_stream(
        &self,
        live: &Live,
        snapshot: &Snapshot,
        holder: Holder,
        role: Role,
    ) -> Result<Vec<Place>, Rejection> {
        let mut places = match role.seat(&snapshot.state) {
            Some(seat) => vec![live.seat_streams[seat].take(holder, "streams for a seat")?],
            None if role == Role::Operator => Vec::new(),
            None => vec![
                live.spectators.take(holder, "spectators at one match (--max-match-spectators)")?,
                self.spectators
                    .take(holder, "spectators (--max-spectators, and half of --max-streams)")?,
            ],
        };
        places.push(self.streams.take(holder, "streams (--max-streams)")?);
        Ok(places)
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
            let due = self.sent_at.map(|sent_at| sent_at + self.longest_silence);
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
                &Box::pin(matches.events_for_stream(snapshot, self.cursor, through, &self.queue))
                    .await?
            }
        };
        (self.cursor, self.sent_at) = (through, Some(Instant::now()));
        let (reader, language) =
            (matches.reader(self.role, snapshot), self.commentary.as_ref().map(|it| it.language));
        let view = (through == end).then(|| snapshot.view(reader, language));
        let latest = view.as_ref().map(|view| (view, &snapshot.receipt));
        let sentences = match &mut self.commentary {
            Some(commentary) => matches.sentences(commentary, snapshot, self.role, events)?,
            None => Vec::new(),
        };
        Ok(WatchResponse::new(events, self.include_encoded, latest, &sentences))
    }
}

#[derive(PartialEq, Eq)]
enum Woken {
    ByChange,
    BySilence,
}
