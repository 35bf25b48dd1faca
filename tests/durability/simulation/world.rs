//! The servers, their crashes, and the way of a call to one of them.

use std::{collections::BTreeMap, fs, sync::Arc, time::Duration};

use fastrand::Rng;
use futures_util::future::join_all;
use parking_lot::Mutex;
use stich_eventlog::{MatchId, Time};
use stich_proto::reason_of;
use stich_server::{Config, SimulatedServer};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};
use tonic::Status;

use super::{
    callers,
    history::{Entry, Told},
    store::{Disk, Handle, Honesty, Log},
};
use crate::api::Reason;

const TABLES: usize = 4;
/// Far more than any table needs, and less than the idle limit.
const TIME_TO_FINISH: Duration = Duration::from_secs(2 * 3600);

#[derive(Clone, Copy)]
pub(super) struct Setup {
    pub(super) seed: u64,
    pub(super) servers: usize,
    pub(super) honesty: Honesty,
}

pub(super) struct Run {
    pub(super) logs: BTreeMap<MatchId, Log>,
    pub(super) history: Vec<Entry>,
    pub(super) has_finished: bool,
    /// Of a call that the server had no cause to refuse. It has ended the run.
    pub(super) refusal: Option<Reason>,
    pub(super) counts: BTreeMap<&'static str, u64>,
}

pub(super) struct World {
    config: Config,
    disk: Arc<Disk>,
    servers: Mutex<Vec<Running>>,
    history: Mutex<Vec<Entry>>,
    refusal: watch::Sender<Option<Reason>>,
}

#[derive(Clone)]
pub(super) struct Running {
    pub(super) server: Arc<SimulatedServer>,
    store: Handle,
}

pub(super) async fn run(setup: Setup) -> Run {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(setup.seed));
    fs::write(folder.path().join("server.key"), format!("stich.v1 key {:064x}", setup.seed))
        .unwrap();
    let (config, disk) = (Config::local(folder.path()), Disk::new(setup));
    let (servers, history, (refusal, mut refused)) =
        (Mutex::default(), Mutex::default(), watch::channel(None));
    let world = World { config, disk, servers, history, refusal };
    for number in 0..setup.servers {
        let running = world.start(number).await;
        world.servers.lock().push(running);
    }
    let tables: Vec<_> = (0..TABLES).map(|_| callers::table(&world, rng.fork())).collect();
    let playing = async {
        tokio::select! {
            biased;
            _ = refused.wait_for(Option::is_some) => return,
            _ = join_all(tables) => {}
            () = world.crash_now_and_then(rng) => {}
        }
        // Bots play on with nobody there.
        while !world.disk.due_before(Time(u64::MAX)).is_empty() {
            sleep(Duration::from_secs(1)).await;
        }
    };
    let has_finished = timeout(TIME_TO_FINISH, playing).await.is_ok();
    let (logs, counts) = (world.disk.logs.lock().clone(), world.disk.counts.lock().clone());
    let refusal = *refused.borrow();
    Run { logs, history: world.history.into_inner(), has_finished, refusal, counts }
}

impl World {
    /// Sends a request until it has an answer: to any server, and often hanging up on it.
    pub(super) async fn call<T>(
        &self,
        rng: &mut Rng,
        request: impl AsyncFn(&Running) -> Result<T, Status>,
    ) -> Result<T, Reason> {
        loop {
            pause(rng, 30).await;
            let running = rng.choice(self.servers.lock().iter()).unwrap().clone();
            let patience =
                Duration::from_millis(if rng.u8(..6) == 0 { rng.u64(..15) } else { 3000 });
            match timeout(patience, running.unless_crashed(request(&running))).await {
                Ok(Some(Ok(answer))) => return Ok(answer),
                Ok(Some(Err(status))) => match reason_of(&status).unwrap() {
                    Reason::StoreUnavailable => {}
                    reason => return Err(reason),
                },
                Ok(None) => {}
                Err(_) => self.disk.count("hang-ups"),
            }
        }
    }

    /// As `call`, for a request that must succeed.
    pub(super) async fn demand<T>(
        &self,
        rng: &mut Rng,
        request: impl AsyncFn(&Running) -> Result<T, Status>,
    ) -> T {
        match self.call(rng, request).await {
            Ok(answer) => answer,
            Err(reason) => {
                self.refusal.send_replace(Some(reason));
                std::future::pending().await
            }
        }
    }

    pub(super) fn note(&self, match_id: &str, told: Told) {
        let durable = self.disk.length(match_id.parse().unwrap());
        self.history.lock().push(Entry { match_id: match_id.to_owned(), durable, told });
    }

    pub(super) fn moment(&self) -> usize {
        self.history.lock().len()
    }

    async fn start(&self, number: usize) -> Running {
        let store = self.disk.open(number);
        let server = SimulatedServer::start(&self.config, Arc::new(store.clone())).await.unwrap();
        Running { server: Arc::new(server), store }
    }

    /// After the last crash, nothing that is stuck gets help from a restart.
    async fn crash_now_and_then(&self, mut rng: Rng) {
        for _ in 0..rng.u8(..12) {
            pause(&mut rng, 15_000).await;
            let number = rng.usize(..self.servers.lock().len());
            self.servers.lock()[number].store.has_crashed.send_replace(true);
            self.disk.count("crashes");
            pause(&mut rng, 5000).await;
            let running = self.start(number).await;
            self.servers.lock()[number] = running;
        }
        std::future::pending().await
    }
}

impl Running {
    pub(super) async fn unless_crashed<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut has_crashed = self.store.has_crashed.subscribe();
        tokio::select! {
            biased;
            _ = has_crashed.wait_for(|&it| it) => None,
            result = work => Some(result),
        }
    }
}

pub(super) async fn pause(rng: &mut Rng, most_ms: u64) {
    sleep(Duration::from_millis(rng.u64(1..=most_ms))).await;
}
