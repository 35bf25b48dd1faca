//! A server's standing connection. Over it the server finds the primary, hears of the others'
//! appends, reads the database's clock, and learns whether there has been a break in the service.

use std::{
    sync::{
        Arc, Weak,
        atomic::{AtomicI64, Ordering},
    },
    time::{Duration, Instant, SystemTime},
};

use parking_lot::Mutex;
use stich_eventlog::Time;
use tokio::{
    sync::mpsc,
    task::JoinHandle,
    time::{sleep, timeout},
};
use tokio_postgres::Statement;

use super::{
    connection::{Connector, Host, Session},
    error::{PostgresError, SessionError, away, with_causes},
    notices,
    primary::Primary,
};
use crate::{Change, StoreError};

/// A primary that commits no beat for this long is given up.
const PATIENCE: Duration = Duration::from_secs(5);
const BEAT_INTERVAL: Duration = Duration::from_millis(250);

/// With no server heard of for this long, there has been a break, and every clock starts anew.
const LONGEST_SILENCE: Duration = Duration::from_secs(2);

/// Each server holds this lock shared, from its first beat on. One that can take it alone knows that
/// no other is serving.
const NOTE_A_BREAK: &str =
    "UPDATE stich_service SET last_seen = 0 WHERE pg_try_advisory_xact_lock(1937008995, 2)";
const SERVE: &str = "SELECT pg_advisory_lock_shared(1937008995, 2)";

const BEAT: &str = "
    WITH clock AS (SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint * 1000 AS now)
    UPDATE stich_service
    SET available_since = CASE WHEN now - last_seen > $1 THEN now ELSE available_since END,
        last_seen = now
    FROM clock
    RETURNING available_since, current_setting('fsync')";

/// Apart from the beat, whose commit would come between the reading and its arrival.
const CLOCK: &str = "SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint * 1000";

/// Each promotion starts the next. Some hosted databases do not say.
const TIMELINE: &str = "SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8)";

const COUNT_OPEN: &str = "SELECT count(*) FROM stich_heads WHERE due IS NOT NULL";
const BEATS_FOR_A_COUNT: u32 = 4;

pub(super) struct Presence {
    /// Tells this server from the others.
    pub name: i64,
    connector: Arc<Connector>,
    changes: mpsc::Sender<Change>,
    /// `None` while the database is away.
    primary: Mutex<Option<Arc<Primary>>>,
    /// The last beat's `available_since`, and when that beat was sent.
    beat: Mutex<Option<(Time, Instant)>>,
    /// The database's time at some instant.
    clock: Mutex<(Time, Instant)>,
    /// The latest that this server has been on, in hexadecimal digits.
    timeline: Mutex<Option<String>>,
    open_matches: AtomicI64,
    task: Mutex<Option<JoinHandle<()>>>,
}

struct Stay {
    host: Host,
    session: Session,
    beat: Statement,
    beats: u32,
}

impl Presence {
    pub(super) async fn start(
        connector: Arc<Connector>,
    ) -> Result<(Arc<Self>, mpsc::Receiver<Change>), PostgresError> {
        let (changes, receiver) = mpsc::channel(1 << 14);
        let name = getrandom::u64().map_err(PostgresError::Randomness)?;
        let presence = Arc::new(Self {
            name: name.cast_signed(),
            connector,
            changes,
            primary: Mutex::new(None),
            beat: Mutex::new(None),
            clock: Mutex::new((SystemTime::now().into(), Instant::now())),
            timeline: Mutex::new(None),
            open_matches: AtomicI64::new(0),
            task: Mutex::new(None),
        });
        let stay = presence.find_the_primary().await?;
        *presence.task.lock() =
            Some(tokio::spawn(Self::keep_beating(Arc::downgrade(&presence), stay)));
        Ok((presence, receiver))
    }

    pub(super) async fn stop(&self) {
        let task = self.task.lock().take();
        if let Some(task) = task {
            task.abort();
            task.await.ok();
        }
        self.leave();
        self.connector.finish_cancelling().await;
    }

    pub(super) fn primary(&self) -> Result<Arc<Primary>, StoreError> {
        self.primary.lock().clone().ok_or_else(away)
    }

    /// `None` also while a beat is late: the next may well report a break.
    pub(super) fn available_since(&self) -> Option<Time> {
        let (since, sent) = (*self.beat.lock()).filter(|_| self.primary.lock().is_some())?;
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

    async fn keep_beating(presence: Weak<Self>, stay: Stay) {
        let (mut stay, mut logged) = (Some(stay), String::new());
        loop {
            sleep(BEAT_INTERVAL).await;
            let Some(presence) = presence.upgrade() else { return };
            if let Some(current) = &mut stay {
                if let Err(error) = in_time(presence.beat(current)).await {
                    presence.leave();
                    tracing::error!(
                        "the database is away: {}: {}",
                        current.host,
                        with_causes(&error)
                    );
                    (stay, logged) = (None, String::new());
                }
                continue;
            }
            match presence.find_the_primary().await.map_err(|it| it.to_string()) {
                Ok(next) => {
                    tracing::info!(host = %next.host, "the database is back");
                    stay = Some(next);
                }
                Err(causes) if causes != logged => {
                    tracing::warn!("there is no primary yet: {causes}");
                    logged = causes;
                }
                Err(_) => {}
            }
        }
    }

    fn leave(&self) {
        let primary = self.primary.lock().take();
        primary.inspect(|it| it.leave());
    }

    /// It is the host that commits a beat. One that was the primary may still take connections,
    /// but has no standby to confirm.
    async fn find_the_primary(&self) -> Result<Stay, SessionError> {
        let stay = self.connector.first_to_succeed(|host| self.join(host)).await?;
        let primary = Primary::new(&self.connector, &stay.host)?;
        *self.primary.lock() = Some(Arc::new(primary));
        Ok(stay)
    }

    async fn join(&self, host: Host) -> Result<Stay, SessionError> {
        let changes = self.changes.clone();
        // One that finds no room is made up for by polling.
        let pass_on =
            move |it: &str| notices::changes_in(it).for_each(|it| _ = changes.try_send(it));
        let session = self.connector.session(&host, Some(Box::new(pass_on))).await?;
        in_time(async {
            let timeline = session.client.query_typed_one(TIMELINE, &[]).await.ok();
            let timeline = timeline.and_then(|row| row.try_get(0).ok());
            if timeline.is_some() && timeline < *self.timeline.lock() {
                return Err(SessionError::Superseded);
            }
            let listen = format!("LISTEN {}; {NOTE_A_BREAK}", notices::channel_of(self.name));
            session.client.batch_execute(&listen).await?;
            let mut stay =
                Stay { host, beat: session.client.prepare(BEAT).await?, session, beats: 0 };
            self.beat(&mut stay).await?;
            stay.session.client.batch_execute(SERVE).await?;
            *self.timeline.lock() = timeline;
            Ok(stay)
        })
        .await
    }

    async fn beat(&self, stay: &mut Stay) -> Result<(), SessionError> {
        let client = &stay.session.client;
        self.read_clock(&stay.session).await?;
        if stay.beats.is_multiple_of(BEATS_FOR_A_COUNT) {
            let count = client.query_typed_one(COUNT_OPEN, &[]).await?.try_get(0)?;
            self.open_matches.store(count, Ordering::Relaxed);
        }
        stay.beats = stay.beats.wrapping_add(1);
        let (sent, silence) = (Instant::now(), LONGEST_SILENCE.as_nanos() as i64);
        let row = client.query_one(&stay.beat, &[&silence]).await?;
        self.connector.check_fsync(row.try_get(1)?)?;
        *self.beat.lock() = Some((Time(row.try_get::<_, i64>(0)?.try_into()?), sent));
        Ok(())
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

async fn in_time<T>(
    work: impl Future<Output = Result<T, SessionError>>,
) -> Result<T, SessionError> {
    timeout(PATIENCE, work).await.map_err(|_| SessionError::Stuck)?
}
