//! Batches appends: whatever is waiting goes into one statement, and so into one commit.

use std::sync::Arc;

use prost::Message;
use stich_eventlog::Sequence;
use tokio::sync::{Semaphore, mpsc, oneshot};

use super::{
    columns::{column, nanos},
    pool::Database,
    presence::Presence,
};
use crate::{Append, StoreError};

/// While one batch waits for its flush, the next is already being executed.
pub(super) const BATCHES_AT_ONCE: usize = 2;

/// The notice of a batch names each of its matches, and must stay below 8,000 bytes.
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
    pub(super) fn start(database: Database, presence: Arc<Presence>) -> Self {
        let (sender, requests) = mpsc::unbounded_channel();
        tokio::spawn(run(requests, database, presence));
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

async fn run(
    mut requests: mpsc::UnboundedReceiver<Request>,
    database: Database,
    presence: Arc<Presence>,
) {
    let slots = Arc::new(Semaphore::new(BATCHES_AT_ONCE));
    let mut next = requests.recv().await;
    while let Some(Request::Append(first)) = next {
        let slot = slots.clone().acquire_owned().await;
        let mut batch = vec![*first];
        next = loop {
            match requests.try_recv() {
                Ok(Request::Append(waiting)) if has_room(&batch, &waiting.0) => {
                    batch.push(*waiting)
                }
                other => break other.ok(),
            }
        };
        let (database, presence) = (database.clone(), presence.clone());
        tokio::spawn(async move {
            commit(&database, &presence, batch).await;
            drop(slot);
        });
        if next.is_none() {
            next = requests.recv().await;
        }
    }
    let _all = slots.acquire_many(BATCHES_AT_ONCE as u32).await;
    database.close();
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

async fn commit(database: &Database, presence: &Presence, batch: Vec<Waiting>) {
    let appends: Vec<_> = batch.iter().map(|(append, _)| append).collect();
    let accepted = execute(database, &presence.name, &appends).await;
    for (append, answer) in batch {
        let result = match &accepted {
            Ok(ids) if ids.iter().any(|id| id == append.match_id.as_str()) => {
                let (begins, ends) = (append.after == Sequence::ZERO, append.due.is_none());
                presence.count_opened(i64::from(begins) - i64::from(ends));
                Ok(())
            }
            Ok(_) => Err(StoreError::Conflict),
            Err(error) => Err(error.clone()),
        };
        answer.send(result).ok();
    }
}

/// Returns the ids of the matches whose appends the database has accepted.
async fn execute(
    database: &Database,
    name: &str,
    appends: &[&Append],
) -> Result<Vec<String>, StoreError> {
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
    let rows = database
        .query(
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
                &name,
            ],
        )
        .await?;
    let accepted = rows.first().map(|row| column::<Option<Vec<String>>>(row, 0)).transpose()?;
    Ok(accepted.flatten().unwrap_or_default())
}
