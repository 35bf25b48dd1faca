//! Following a match.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use bytes::Bytes;
use prost::Message;
use stich_proto::v1;
use tokio::{sync::mpsc, task::AbortHandle};

use crate::{Client, Error, chain, follower::Follower};

/// What has happened since the last update. All of it but the words has been checked.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Update {
    /// In order, without gap or repeat. There may be none, after a new connection.
    pub events: Vec<v1::MatchEvent>,
    /// The match after the last of them.
    pub view: v1::View,
    /// The server's signed word on the log up to there.
    pub receipt: v1::Receipt,
    /// The events in the server's words, for a client [with a language](Client::with_language).
    pub sentences: Vec<v1::Sentence>,
    pub(crate) encoded: Vec<Bytes>,
}

impl Update {
    fn extend(&mut self, later: Self) {
        self.events.extend(later.events);
        self.sentences.extend(later.sentences);
        self.encoded.extend(later.encoded);
        (self.view, self.receipt) = (later.view, later.receipt);
    }
}

/// A match as it goes on, from [`Client::watch`]. Dropping it closes the stream.
pub struct Watcher {
    /// The first update, until it is handed out.
    first: Option<Update>,
    inbox: mpsc::UnboundedReceiver<Result<Update, Error>>,
    failure: Option<Error>,
    view: v1::View,
    receipt: v1::Receipt,
    encoded: Vec<Bytes>,
    is_connected: Arc<AtomicBool>,
    task: AbortHandle,
}

impl Client {
    /// Follows a match from its first event, with the checks of a [`Player`](crate::Player) that
    /// need no seat. Returns once it has caught up.
    pub async fn watch(&self, match_id: &str) -> Result<Watcher, Error> {
        let mut follower = Follower::new(self.clone(), match_id, None);
        let first = follower.next().await?;
        let is_connected = follower.is_connected.clone();
        let (updates, inbox) = mpsc::unbounded_channel();
        let task = tokio::spawn(async move {
            while !follower.seating.is_over() {
                let update = follower.next().await;
                let has_failed = update.is_err();
                if updates.send(update).is_err() || has_failed {
                    break;
                }
            }
        });
        Ok(Watcher::new(first, inbox, is_connected, task.abort_handle()))
    }
}

impl Watcher {
    pub(crate) fn new(
        mut first: Update,
        inbox: mpsc::UnboundedReceiver<Result<Update, Error>>,
        is_connected: Arc<AtomicBool>,
        task: AbortHandle,
    ) -> Self {
        Self {
            view: first.view.clone(),
            receipt: first.receipt.clone(),
            encoded: std::mem::take(&mut first.encoded),
            first: Some(first),
            inbox,
            failure: None,
            is_connected,
            task,
        }
    }

    /// Waits for news, and returns all that there is. The first update starts at event 1; `None`
    /// comes after the match's last event. An error is final.
    ///
    /// It is safe to cancel, as in a `select!`: nothing is lost.
    pub async fn next(&mut self) -> Result<Option<Update>, Error> {
        if let Some(error) = &self.failure {
            return Err(error.clone());
        }
        let mut update = match self.first.take() {
            Some(first) => first,
            None => match self.inbox.recv().await {
                Some(Ok(update)) => update,
                Some(Err(error)) => return Err(self.failure.insert(error).clone()),
                None => return Ok(None),
            },
        };
        while let Ok(later) = self.inbox.try_recv() {
            match later {
                Ok(later) => update.extend(later),
                Err(error) => self.failure = Some(error),
            }
        }
        self.encoded.append(&mut update.encoded);
        (self.view, self.receipt) = (update.view.clone(), update.receipt.clone());
        Ok(Some(update))
    }

    /// The view of the latest update.
    pub fn view(&self) -> &v1::View {
        &self.view
    }

    /// The receipt of the latest update.
    pub fn receipt(&self) -> &v1::Receipt {
        &self.receipt
    }

    /// The bytes of a record file, up to the latest update, made from the events as they were sent.
    pub fn record(&self) -> Vec<u8> {
        chain::record(&self.encoded, &self.receipt).encode_to_vec()
    }

    /// The events up to the latest update, as the server stored and hashed them.
    #[doc(hidden)]
    pub fn encoded_events(&self) -> &[Bytes] {
        &self.encoded
    }

    /// False while the stream is lost and being opened again.
    pub fn is_connected(&self) -> bool {
        self.is_connected.load(Ordering::Relaxed)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// Leaves the cards out.
impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher")
            .field("match_id", &self.view.match_id)
            .field("sequence", &self.view.sequence)
            .finish_non_exhaustive()
    }
}
