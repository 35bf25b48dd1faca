//! Tables that play match after match on a server that comes and goes, as careful clients do:
//! after a failure they send the same request again.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use futures_util::future::join_all;
use stich_proto::reason_of;
use tokio::{sync::watch, task::JoinSet, time::timeout};
use tonic::Status;

use crate::{
    api::{
        Api, MatchStatus, PATIENCE, Reason, any_move, audit, bauernheinrich, create_request,
        eventually, hardenberg, join_request, v1,
    },
    witness::Witness,
};

pub(crate) struct Crowd {
    server: watch::Sender<Option<Api>>,
    caller: Caller,
    tables: JoinSet<()>,
}

#[derive(Clone)]
struct Caller {
    /// `None` while there is no server.
    server: watch::Receiver<Option<Api>>,
    witness: Witness,
    is_closing: Arc<AtomicBool>,
    has_met_a_failed_store: Arc<AtomicBool>,
}

impl Crowd {
    pub(crate) fn new(tables: usize) -> Self {
        let (server, receiver) = watch::channel(None);
        let caller = Caller {
            server: receiver,
            witness: Witness::default(),
            is_closing: Arc::default(),
            has_met_a_failed_store: Arc::default(),
        };
        let tables = (0..tables).map(|number| caller.clone().keep_playing(number)).collect();
        Self { server, caller, tables }
    }

    pub(crate) fn send_to(&self, url: &str) {
        self.server.send_replace(Some(Api::new(url)));
    }

    /// Calls that are under way go on. New ones wait, since the port may pass to another test.
    pub(crate) fn hold(&self) {
        self.server.send_replace(None);
    }

    pub(crate) fn has_met_a_failed_store(&self) -> bool {
        self.caller.has_met_a_failed_store.load(Ordering::SeqCst)
    }

    /// Waits until so many more events have been shown.
    pub(crate) async fn see_more(&mut self, events: usize) {
        let goal = self.caller.witness.events_seen() + events;
        eventually(async || {
            if let Some(ended) = self.tables.try_join_next() {
                ended.unwrap();
            }
            let seen = self.caller.witness.events_seen();
            if seen >= goal { Ok(()) } else { Err(format!("{seen} of {goal} events")) }
        })
        .await;
    }

    /// Plays every match out, audits it, and looks in it for all that was shown. Returns how many
    /// matches and shown events there were.
    pub(crate) async fn finish(self) -> (usize, usize) {
        let Self { caller, tables, server } = self;
        caller.is_closing.store(true, Ordering::SeqCst);
        timeout(3 * PATIENCE, tables.join_all()).await.expect("a match does not play on");
        let api = server.borrow().clone().unwrap();
        let ids = caller.witness.matches();
        for id in &ids {
            let (log, state) = audit(api.export(id).await.unwrap());
            caller.witness.check(id, &log);
            let ending = state.summary().result.unwrap().ending();
            assert_ne!(ending, v1::Ending::Aborted, "{id}");
        }
        (ids.len(), caller.witness.events_seen())
    }
}

impl Caller {
    /// The tables differ in their game and their number of bots. At one in five, only bots play.
    async fn keep_playing(self, number: usize) {
        while !self.is_closing.load(Ordering::SeqCst) {
            let settings = if number % 3 == 2 { hardenberg(1) } else { bauernheinrich() };
            let bots = (number + 3) % 5;
            let request = create_request(settings, bots);
            let created = self.call(|api| {
                let request = request.clone();
                async move { api.create_match(request).await }
            });
            let created = created.await;
            self.witness.saw_view(created.view.as_ref());
            let players = (bots..4).map(|seat| self.play(&created.match_id, seat));
            tokio::join!(join_all(players), self.follow(&created.match_id, None));
        }
    }

    async fn play(&self, id: &str, number: usize) {
        let request = join_request(id, &format!("Player {number}"));
        let joined = self.call(|api| {
            let request = request.clone();
            async move { api.join_match(request).await }
        });
        let joined = joined.await;
        self.witness.saw_view(joined.view.as_ref());
        self.follow(id, Some(&joined.seat_token)).await;
    }

    /// Watches to the end, resuming where a stream broke off, and moves where it has a seat.
    async fn follow(&self, id: &str, token: Option<&str>) {
        let mut after = 0;
        loop {
            let api = Api { token: token.map(str::to_owned), ..self.api().await };
            let watching = async {
                let mut stream = api.follow(id, after).await?;
                loop {
                    let message = stream.message().await?.expect("a stream ended before its match");
                    self.witness.saw_message(id, &message);
                    for event in &message.events {
                        after += 1;
                        assert_eq!(event.sequence, after, "a gap or a repeat in {id}");
                    }
                    match message.view {
                        Some(view) if view.status() == MatchStatus::Over => return Ok(()),
                        Some(view) => self.answer(&view, token).await,
                        None => {}
                    }
                }
            };
            match watching.await {
                Ok(()) => return,
                Err(status) => self.bear_with(status).await,
            }
        }
    }

    async fn answer(&self, view: &v1::View, token: Option<&str>) {
        let Some((action, token)) = any_move(view).zip(token) else { return };
        let (match_id, after) = (view.match_id.clone(), view.sequence);
        let request = v1::ActRequest { match_id, after, action: Some(action), signature: vec![] };
        let answer = self.call(|api| {
            let request = request.clone();
            async move { api.with(token).act(request).await }
        });
        self.witness.saw_answer(&answer.await);
    }

    async fn call<T, F: Future<Output = Result<T, Status>>>(&self, call: impl Fn(Api) -> F) -> T {
        loop {
            match call(self.api().await).await {
                Ok(answer) => return answer,
                Err(status) => self.bear_with(status).await,
            }
        }
    }

    /// Any refusal but these means that the server has forgotten something.
    async fn bear_with(&self, status: Status) {
        match reason_of(&status) {
            None | Some(Reason::ShuttingDown) => {}
            Some(Reason::StoreUnavailable) => {
                self.has_met_a_failed_store.store(true, Ordering::SeqCst);
            }
            Some(_) => panic!("{status:?}"),
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }

    async fn api(&self) -> Api {
        let mut server = self.server.clone();
        server.wait_for(Option::is_some).await.unwrap().clone().unwrap()
    }
}
