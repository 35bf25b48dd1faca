//! A server's standing connection. Over it the server hears of the others' appends, reads the
//! database's clock, and learns whether there has been a break in the service.

use std::{
    sync::{
        Arc, Weak,
        atomic::{AtomicI64, Ordering},
    },
    time::{Duration, Instant, SystemTime},
};

use parking_lot::Mutex;
use stich_eventlog::{MatchId, Sequence, Time};
use tokio::{
    sync::mpsc,
    task::JoinHandle,
    time::{sleep, timeout},
};
use tokio_postgres::{Client, Statement};
use tokio_util::task::AbortOnDropHandle;

use super::{
    connect::{Connector, PATIENCE},
    error::{PostgresError, SessionError, with_causes},
};

const BEAT_INTERVAL: Duration = Duration::from_millis(250);

/// With no server heard of for this long, there has been a break, and every clock starts anew.
const LONGEST_SILENCE: Duration = Duration::from_secs(2);

/// Each server holds this lock shared. One that can take it alone knows that no other is serving.
const JOIN: &str = "
    LISTEN stich_changes;
    UPDATE stich_service SET last_seen = 0 WHERE pg_try_advisory_xact_lock(1937008995, 2);
    SELECT pg_advisory_lock_shared(1937008995, 2)";

const BEAT: &str = "
    WITH clock AS (SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint * 1000 AS now)
    UPDATE stich_service
    SET available_since = CASE WHEN now - last_seen > $1 THEN now ELSE available_since END,
        last_seen = now
    FROM clock
    RETURNING available_since, current_setting('fsync') = 'on'";

/// Apart from the beat, whose commit would come between the reading and its arrival.
const CLOCK: &str = "SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint * 1000";

const COUNT_OPEN: &str = "SELECT count(*) FROM stich_heads WHERE due IS NOT NULL";
const BEATS_FOR_A_COUNT: u32 = 4;

pub(super) struct Presence {
    /// Stands first in this server's notices, so that it can skip them.
    pub name: String,
    connector: Arc<Connector>,
    changes: mpsc::Sender<(MatchId, Sequence)>,
    /// The last beat's `available_since`, and when that beat was sent. `None` after a failure.
    beat: Mutex<Option<(Time, Instant)>>,
    /// The database's time at some instant.
    clock: Mutex<(Time, Instant)>,
    open_matches: AtomicI64,
    task: Mutex<Option<JoinHandle<()>>>,
}

struct Session {
    client: Client,
    beat: Statement,
    beats: u32,
    _connection: AbortOnDropHandle<()>,
}

impl Presence {
    pub(super) async fn start(
        connector: Arc<Connector>,
    ) -> Result<(Arc<Self>, mpsc::Receiver<(MatchId, Sequence)>), PostgresError> {
        let (changes, receiver) = mpsc::channel(1 << 14);
        let name = getrandom::u64().map_err(PostgresError::Randomness)?;
        let presence = Arc::new(Self {
            name: format!("{name:016x}"),
            connector,
            changes,
            beat: Mutex::new(None),
            clock: Mutex::new((SystemTime::now().into(), Instant::now())),
            open_matches: AtomicI64::new(0),
            task: Mutex::new(None),
        });
        let session = presence.beat(None).await?;
        *presence.task.lock() =
            Some(tokio::spawn(Self::keep_beating(Arc::downgrade(&presence), session)));
        Ok((presence, receiver))
    }

    pub(super) async fn stop(&self) {
        let task = self.task.lock().take();
        if let Some(task) = task {
            task.abort();
            task.await.ok();
        }
        *self.beat.lock() = None;
    }

    pub(super) fn is_away(&self) -> bool {
        self.beat.lock().is_none()
    }

    /// `None` also while a beat is late: the next may well report a break.
    pub(super) fn available_since(&self) -> Option<Time> {
        let (since, sent) = (*self.beat.lock())?;
        (sent.elapsed() <= LONGEST_SILENCE).then_some(since)
    }

    pub(super) fn now(&self) -> Time {
        let (time, at) = *self.clock.lock();
        time + Duration::from_micros(at.elapsed().as_micros() as u64)
    }

    pub(super) fn open_matches(&self) -> u64 {
        self.open_matches.load(Ordering::Relaxed).try_into().unwrap_or(0)
    }

    /// Keeps the count right for this server's own appends, until the next one is made.
    pub(super) fn count_opened(&self, change: i64) {
        self.open_matches.fetch_add(change, Ordering::Relaxed);
    }

    async fn keep_beating(presence: Weak<Self>, session: Session) {
        let mut session = Some(session);
        loop {
            sleep(BEAT_INTERVAL).await;
            let Some(presence) = presence.upgrade() else { return };
            let was_away = session.is_none();
            match presence.beat(session.take()).await {
                Ok(next) => {
                    session = Some(next);
                    if was_away {
                        tracing::info!("the database is back");
                    }
                }
                Err(error) => {
                    *presence.beat.lock() = None;
                    if !was_away {
                        tracing::error!("the database is away: {}", with_causes(&error));
                    }
                }
            }
        }
    }

    /// Connects first, if there is no session.
    async fn beat(&self, session: Option<Session>) -> Result<Session, SessionError> {
        let beat = async {
            let mut session = match session {
                Some(session) => session,
                None => self.join().await?,
            };
            self.read_clock(&session).await?;
            if session.beats % BEATS_FOR_A_COUNT == 0 {
                let count = session.client.query_typed_one(COUNT_OPEN, &[]).await?.try_get(0)?;
                self.open_matches.store(count, Ordering::Relaxed);
            }
            session.beats = session.beats.wrapping_add(1);
            let (sent, silence) = (Instant::now(), LONGEST_SILENCE.as_nanos() as i64);
            let row = session.client.query_one(&session.beat, &[&silence]).await?;
            if !row.try_get::<_, bool>(1)? {
                return Err(SessionError::FsyncOff);
            }
            *self.beat.lock() = Some((Time(row.try_get::<_, i64>(0)?.try_into()?), sent));
            Ok(session)
        };
        timeout(PATIENCE, beat).await?
    }

    async fn join(&self) -> Result<Session, SessionError> {
        let (name, changes) = (self.name.clone(), self.changes.clone());
        let listener = Box::new(move |notice: &str| pass_on(notice, &name, &changes));
        let (client, connection) = self.connector.connect(Some(listener)).await?;
        let _connection = AbortOnDropHandle::new(connection);
        client.batch_execute(JOIN).await?;
        Ok(Session { beat: client.prepare(BEAT).await?, client, beats: 0, _connection })
    }

    /// An answer is behind by up to the time that it took, so the clock is set back only beyond that.
    async fn read_clock(&self, session: &Session) -> Result<(), SessionError> {
        let sent = Instant::now();
        let time: i64 = session.client.query_typed_one(CLOCK, &[]).await?.try_get(0)?;
        let time = Time(time.try_into()?);
        if time > self.now() || time + sent.elapsed() < self.now() {
            *self.clock.lock() = (time, Instant::now());
        }
        Ok(())
    }
}

/// A notice is a server's name, and `MATCH:SEQUENCE` for each log that it has extended. Any that
/// finds no room is dropped, and made up for by polling.
fn pass_on(notice: &str, own_name: &str, changes: &mpsc::Sender<(MatchId, Sequence)>) {
    let mut words = notice.split(' ');
    if words.next() != Some(own_name) {
        let change = |word: &str| {
            let (id, end) = word.split_once(':')?;
            Some((id.parse().ok()?, Sequence(end.parse().ok()?)))
        };
        words.filter_map(change).for_each(|change| _ = changes.try_send(change));
    }
}
