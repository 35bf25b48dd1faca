//! Batches appends: whatever is waiting goes into one statement, and so into one commit.

use std::{collections::HashMap, sync::Arc, time::Duration};

use prost::Message;
use stich_eventlog::{MatchId, Sequence};
use tokio::{
    sync::{Semaphore, mpsc, oneshot},
    time::{Instant, timeout_at},
};

use super::{
    columns::{column, match_id, nanos},
    notices::{self, Notices},
    presence::Presence,
};
use crate::{Append, StoreError};

/// While one batch waits for its flush, the next is already being executed.
pub(super) const BATCHES_AT_ONCE: usize = 2;

/// A commit costs the database as much as a dozen appends. So a busy server gives the next batch some
/// time to reach this size. A table alone never waits.
const WORTHWHILE_APPENDS: usize = 16;
const TIME_TO_FILL: Duration = Duration::from_millis(6);

const MOST_APPENDS: usize = 200;
const MOST_EVENTS: usize = 10_000;

type Waiting = (Append, oneshot::Sender<Result<(), StoreError>>);

enum Request {
    Append(Box<Waiting>),
    Stop(oneshot::Sender<()>),
}

/// Each live match has at most one append waiting, which bounds the queue.
pub(super) struct Writer(mpsc::UnboundedSender<Request>);

impl Writer {
    pub(super) fn start(presence: Arc<Presence>) -> Self {
        let (sender, requests) = mpsc::unbounded_channel();
        tokio::spawn(run(requests, presence));
        Self(sender)
    }

    pub(super) async fn append(&self, append: Append) -> Result<(), StoreError> {
        let closed = || StoreError::Unavailable("it is closed".into());
        let (answer, answered) = oneshot::channel();
        self.0.send(Request::Append(Box::new((append, answer)))).map_err(|_| closed())?;
        answered.await.map_err(|_| closed())?
    }

    /// Returns once the appends before it are done.
    pub(super) async fn stop(&self) {
        let (done, is_done) = oneshot::channel();
        self.0.send(Request::Stop(done)).ok();
        is_done.await.ok();
    }
}

async fn run(mut requests: mpsc::UnboundedReceiver<Request>, presence: Arc<Presence>) {
    let slots = Arc::new(Semaphore::new(BATCHES_AT_ONCE));
    let (mut next, mut is_busy) = (requests.recv().await, false);
    while let Some(Request::Append(first)) = next {
        let filled_by = Instant::now() + TIME_TO_FILL;
        let slot = slots.clone().acquire_owned().await;
        let mut batch = vec![*first];
        next = loop {
            let request = if is_busy && batch.len() < WORTHWHILE_APPENDS {
                timeout_at(filled_by, requests.recv()).await.ok().flatten()
            } else {
                requests.try_recv().ok()
            };
            match request {
                Some(Request::Append(waiting)) if has_room(&batch, &waiting.0) => {
                    batch.push(*waiting)
                }
                other => break other,
            }
        };
        is_busy = batch.len() > 2;
        let presence = presence.clone();
        tokio::spawn(async move {
            commit(&presence, batch).await;
            drop(slot);
        });
        if next.is_none() {
            next = requests.recv().await;
        }
    }
    let _all = slots.acquire_many(BATCHES_AT_ONCE as u32).await;
    if let Some(Request::Stop(done)) = next {
        done.send(()).ok();
    }
}

/// One statement cannot change a row twice.
fn has_room(batch: &[Waiting], append: &Append) -> bool {
    batch.len() < MOST_APPENDS
        && batch.iter().map(|(it, _)| it.events.len()).sum::<usize>() < MOST_EVENTS
        && batch.iter().all(|(it, _)| it.match_id != append.match_id)
}

async fn commit(presence: &Presence, batch: Vec<Waiting>) {
    let appends: Vec<_> = batch.iter().map(|(append, _)| append).collect();
    let (accepted, mut notices) = (execute(presence, &appends).await, Notices::default());
    for (append, answer) in batch {
        let result = match accepted.as_ref().map(|it| it.get(&append.match_id)) {
            Ok(Some(followers)) => {
                let (begins, ends) = (append.after == Sequence::ZERO, append.due.is_none());
                presence.count_opened(i64::from(begins) - i64::from(ends));
                notices.add(&append, followers);
                Ok(())
            }
            Ok(None) => Err(StoreError::Conflict),
            Err(error) => Err(error.clone()),
        };
        answer.send(result).ok();
    }
    // Within the commit, they would go out even where the standby has not confirmed it.
    if let (false, Ok(primary)) = (notices.texts.is_empty(), presence.primary()) {
        primary.write(notices::SEND, &[&notices.channels, &notices.texts]).await.ok();
    }
}

/// Returns the matches whose appends the database has accepted, and the other servers that follow each.
async fn execute(
    presence: &Presence,
    appends: &[&Append],
) -> Result<HashMap<MatchId, Vec<i64>>, StoreError> {
    fn each<'a, R, T>(rows: &'a [R], value: impl Fn(&'a R) -> T) -> Vec<T> {
        rows.iter().map(value).collect()
    }
    let events: Vec<_> = appends
        .iter()
        .flat_map(|it| {
            (i64::from(it.after.0) + 1..).zip(&it.events).map(|(n, event)| (&it.match_id, n, event))
        })
        .collect();
    let listings: Vec<_> =
        appends.iter().filter_map(|it| Some((&it.match_id, it.listing.as_ref()?))).collect();
    let rows = presence
        .primary()?
        .write(
            include_str!("append.sql"),
            &[
                &each(appends, |it| it.match_id.as_str()),
                &each(appends, |it| i64::from(it.after.0)),
                &each(appends, |it| i64::from(it.after.0) + it.events.len() as i64),
                &each(appends, |it| &it.receipt.hash),
                &each(appends, |it| &it.receipt.signature),
                &each(appends, |it| it.due.map(nanos)),
                &each(&events, |(id, ..)| id.as_str()),
                &each(&events, |&(_, sequence, _)| sequence),
                &each(&events, |(.., event)| &event[..]),
                &each(&listings, |(id, _)| id.as_str()),
                &each(&listings, |(_, it)| it.is_listed()),
                &each(&listings, |(_, it)| it.0.status),
                &each(&listings, |(_, it)| nanos(it.create_time())),
                &each(&listings, |(_, it)| nanos(it.time_among(it.status()))),
                &each(&listings, |(_, it)| it.0.encode_to_vec()),
                &presence.name,
            ],
        )
        .await?;
    let followers = |row| column::<Option<Vec<i64>>>(row, 1).map(Option::unwrap_or_default);
    rows.iter().map(|row| Ok((match_id(row, 0)?, followers(row)?))).collect()
}
