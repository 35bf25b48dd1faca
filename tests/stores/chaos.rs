//! Three servers, each request sent to one at random, while servers are killed and the database
//! crashes or fails over. No receipt is lost, no history forks, and every match ends and passes its audit.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use parking_lot::Mutex;
use stich_proto::{Hash, reason_of};
use tokio::task::JoinSet;
use tonic::Status;

use crate::{api::*, nginx::Nginx, postgres::Postgres, support::TestServer};

const TABLES: usize = 4;

/// Stands in for the load balancer, and remembers all that any caller was shown.
#[derive(Default)]
struct Cluster {
    servers: Mutex<Vec<Api>>,
    /// Match, sequence and hash.
    shown: Mutex<Vec<(String, u32, Vec<u8>)>>,
    moves: AtomicUsize,
    retries: AtomicUsize,
    is_calm: AtomicBool,
}

impl Cluster {
    /// Sends a request to any server, and again to any other until its outcome is known.
    async fn call<T, Call: Future<Output = Result<T, Status>>>(
        &self,
        token: Option<&str>,
        call: impl Fn(Api) -> Call,
    ) -> Result<T, Status> {
        let started = std::time::Instant::now();
        loop {
            let server = fastrand::choice(&*self.servers.lock()).unwrap().channel.clone();
            match call(Api { channel: server, token: token.map(str::to_owned), language: None })
                .await
            {
                Err(it) if matches!(reason_of(&it), None | Some(Reason::StoreUnavailable)) => {
                    assert!(started.elapsed() < 3 * PATIENCE, "{it:?}");
                    self.retries.fetch_add(1, SeqCst);
                    tokio::time::sleep(Duration::from_millis(50)).await;
                }
                answer => return answer,
            }
        }
    }

    fn remember(&self, id: &str, sequence: u32, hash: &[u8]) {
        self.shown.lock().push((id.to_owned(), sequence, hash.to_vec()));
    }

    /// Plays one match after another, and returns their ids.
    async fn run_table(self: Arc<Self>, number: usize) -> Vec<String> {
        let mut ids = Vec::new();
        while !self.is_calm.load(SeqCst) {
            let game = if number == 0 { hardenberg(1) } else { bauernheinrich() };
            // Two people, a bot with a delay, and an absent player whom the clock moves for.
            let settings = v1::Settings {
                turn_limit: millis(100 + 50 * number as u64),
                bot_delay: millis(5),
                ..game
            };
            let request = &create_request(settings, 1);
            let created =
                self.call(None, |api| async move { api.create_match(request.clone()).await });
            let id = created.await.unwrap().match_id;
            tokio::join!(
                self.play(&id, "Anna", true),
                self.play(&id, "Ben", true),
                self.play(&id, "Carla", false)
            );
            ids.push(id);
        }
        ids
    }

    async fn play(&self, id: &str, name: &str, is_present: bool) {
        let request = &join_request(id, name);
        let joined = self.call(None, |api| async move { api.join_match(request.clone()).await });
        let token = joined.await.unwrap().seat_token;
        let mut after = 0;
        loop {
            let (events, view) = self.call(Some(&token), |api| news(api, id, after)).await.unwrap();
            for bytes in events {
                after += 1;
                self.remember(id, after, &Hash::of_event(&bytes).0);
            }
            assert_eq!(view.sequence, after, "a stream has no gap and no repeat");
            if view.result.is_some() {
                return;
            }
            if let Some(action) = any_move(&view).filter(|_| is_present) {
                let request = &v1::ActRequest {
                    match_id: id.into(),
                    after,
                    action: Some(action),
                    signature: vec![],
                };
                match self
                    .call(Some(&token), |api| async move { api.act(request.clone()).await })
                    .await
                {
                    Ok(v1::ActResponse { receipt, .. }) => {
                        let receipt = receipt.unwrap();
                        self.remember(id, receipt.sequence, &receipt.hash);
                        self.moves.fetch_add(1, SeqCst);
                    }
                    // The clock was quicker.
                    refused => {
                        assert!(matches!(reason(refused), Reason::Stale | Reason::MatchOver))
                    }
                }
            }
        }
    }

    /// Lets the tables make some moves.
    fn let_play(&self) {
        let (started, goal) = (std::time::Instant::now(), self.moves.load(SeqCst) + 15);
        while self.moves.load(SeqCst) < goal {
            assert!(started.elapsed() < 3 * PATIENCE, "the tables have stopped");
            std::thread::sleep(Duration::from_millis(fastrand::u64(1..40)));
        }
    }
}

/// At least one event after this one, and the view after the last of them.
async fn news(api: Api, id: &str, after: u32) -> Result<(Vec<Vec<u8>>, v1::View), Status> {
    let (mut stream, mut events) = (api.follow(id, after).await?, Vec::new());
    loop {
        let message = stream.message().await?.expect("a stream ends only with its match");
        events.extend(message.encoded_events);
        if let Some(view) = message.view.filter(|_| !events.is_empty()) {
            return Ok((events, view));
        }
    }
}

fn wreak_havoc(cluster: &Cluster, postgres: &Postgres, servers: &mut [TestServer], rounds: usize) {
    for round in 0..rounds {
        cluster.let_play();
        let victim = fastrand::usize(..servers.len());
        servers[victim].kill();
        cluster.let_play();
        servers[victim].restart();
        if round % 3 == 1 {
            cluster.let_play();
            postgres.crash();
            postgres.control(&["start"]);
        }
    }
    cluster.let_play();
}

#[test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
fn three_servers_keep_every_receipt_while_they_are_killed_and_the_database_restarts() {
    let rounds = std::env::var("CHAOS_ROUNDS").map_or(6, |text| text.parse().unwrap());
    let postgres = Postgres::start();
    let mut servers = [(); 3].map(|()| postgres.server());
    servers.iter_mut().for_each(TestServer::restart);
    let urls = servers.each_ref().map(TestServer::url);
    play_through(&urls, &postgres, |cluster| wreak_havoc(cluster, &postgres, &mut servers, rounds));
}

#[test]
#[ignore = "needs PostgreSQL and nginx: scripts/integration postgres"]
fn three_servers_behind_nginx_keep_every_receipt_through_a_hung_primary_and_a_killed_server() {
    let (mut primary, standby) = Postgres::with_a_standby();
    let mut servers = [(); 3].map(|()| primary.server());
    servers.iter_mut().for_each(TestServer::restart);
    let nginx = Nginx::before(&servers);
    play_through(std::slice::from_ref(&nginx.url), &standby, |cluster| {
        cluster.let_play();
        primary.hang();
        standby.control(&["promote"]);
        let promoted = std::time::Instant::now();
        cluster.let_play();
        println!("play went on {:.1?} after the promotion", promoted.elapsed());
        servers[0].kill();
        cluster.let_play();
        primary.wake();
        servers[0].restart();
        servers[1].kill();
        cluster.let_play();
    });
}

/// `postgres` is the primary in the end.
fn play_through(urls: &[String], postgres: &Postgres, faults: impl FnOnce(&Cluster)) {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let _context = runtime.enter();
    let servers = Mutex::new(urls.iter().map(|url| Api::new(url)).collect());
    let cluster = Arc::new(Cluster { servers, ..Default::default() });
    let tables: JoinSet<_> = (0..TABLES).map(|number| cluster.clone().run_table(number)).collect();
    faults(&cluster);
    cluster.is_calm.store(true, SeqCst);

    runtime.block_on(async {
        let ids = tokio::time::timeout(6 * PATIENCE, tables.join_all()).await.unwrap().concat();
        // A retried create has made no second match.
        assert_eq!(postgres.sql("SELECT count(*) FROM stich_heads"), ids.len().to_string());
        let shown = std::mem::take(&mut *cluster.shown.lock());
        for id in &ids {
            let (log, state) =
                audit(cluster.call(None, |api| async move { api.export(id).await }).await.unwrap());
            assert!(state.game().table().result.is_some_and(|it| it.standings.is_some()));
            for (_, sequence, hash) in shown.iter().filter(|(of, ..)| of == id) {
                assert_eq!(
                    log[*sequence as usize - 1].hash.to_vec(),
                    *hash,
                    "event {sequence} of {id}"
                );
            }
        }
        let retries = cluster.retries.load(SeqCst);
        assert!(retries > 0, "no request has met a fault");
        println!("{} matches, {} events shown, {retries} retries", ids.len(), shown.len());
    });
}
