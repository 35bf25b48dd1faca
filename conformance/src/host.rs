//! The kit as the match's host: it opens the match, plays three seats and reads what really
//! happened, all without the proxy.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use stich_proto::{
    Hash,
    v1::{self, Seat, seat_action::Kind},
};
use tokio::{
    sync::{Mutex, watch},
    task::JoinSet,
};
use tonic::{Request, Status};

use crate::{
    backend::{Upstream, authorized},
    setups::Strategy,
};

const RETRY_PAUSE: Duration = Duration::from_millis(25);

/// The whole log, and a spectator's view of it.
#[derive(Clone, Default)]
pub(crate) struct RealMatch {
    pub(crate) events: Vec<v1::MatchEvent>,
    pub(crate) view: v1::View,
}

/// A seat of the kit's that has yet to reveal its cut.
pub(crate) struct DueCut {
    token: String,
    entropy: [u8; 32],
}

#[derive(Clone)]
struct MatchCalls {
    upstream: Upstream,
    match_id: Arc<str>,
}

pub(crate) struct Host {
    calls: MatchCalls,
    host_token: String,
    invitations: Vec<v1::Invitation>,
    /// Of the kit's seats, as they join.
    tokens: Mutex<Vec<String>>,
    strategy: watch::Sender<Strategy>,
    opponents: Mutex<JoinSet<()>>,
}

impl Host {
    pub(crate) async fn create(
        upstream: Upstream,
        settings: v1::Settings,
        strategy: Strategy,
    ) -> Result<Self> {
        let request = v1::CreateMatchRequest { settings: Some(settings), ..Default::default() };
        let created = upstream.stub()?.create_match(request).await;
        let created = created.context("cannot create a match")?.into_inner();
        Ok(Self {
            calls: MatchCalls { upstream, match_id: created.match_id.into() },
            host_token: created.host_token,
            invitations: created.invitations,
            tokens: Mutex::default(),
            strategy: watch::Sender::new(strategy),
            opponents: Mutex::default(),
        })
    }

    pub(crate) fn match_id(&self) -> &str {
        &self.calls.match_id
    }

    /// Seats an opponent.
    pub(crate) async fn seat(&self, seat: Seat) -> Result<()> {
        self.join(seat, Vec::new()).await.map(drop)
    }

    /// Seats an opponent whose cut holds up the deal until `cut` is called.
    pub(crate) async fn seat_cutting(&self, seat: Seat) -> Result<DueCut> {
        let entropy = std::array::from_fn(|_| fastrand::u8(..));
        Ok(DueCut { token: self.join(seat, Hash::of_cut(&entropy).to_vec()).await?, entropy })
    }

    pub(crate) async fn cut(&self, cut: DueCut) -> Result<()> {
        let action =
            v1::SeatAction { kind: Some(Kind::Cut(v1::Cut { entropy: cut.entropy.into() })) };
        let after = self.now().await?.view.sequence;
        self.calls.act(&cut.token, after, action).await.context("an opponent cannot cut")
    }

    /// Calls the match off. The server refuses once the cards are dealt.
    pub(crate) async fn abort(&self) -> Result<(), Status> {
        let request = v1::AbortMatchRequest { match_id: self.match_id().into(), note: "".into() };
        let request = authorized(&self.host_token, request);
        self.calls.upstream.stub()?.abort_match(request).await.map(drop)
    }

    /// Frees a seat.
    pub(crate) async fn remove(&self, seat: Seat) -> Result<()> {
        let stay = self.now().await?.view.seats.into_iter().find(|it| it.seat() == seat);
        let v1::SeatState { seat, join_sequence, .. } = stay.unwrap_or_default();
        let request =
            v1::RemovePlayerRequest { match_id: self.match_id().into(), seat, join_sequence };
        let removed =
            self.calls.upstream.stub()?.remove_player(authorized(&self.host_token, request)).await;
        removed.map(drop).context("cannot remove a player")
    }

    /// The opponent who joined last calls the clock on the seat on turn.
    pub(crate) async fn call_clock(&self) -> Result<()> {
        let (view, token) = (self.now().await?.view, self.tokens.lock().await.last().cloned());
        let action =
            v1::SeatAction { kind: Some(Kind::CallClock(v1::CallClock { seat: view.turn })) };
        let called = self.calls.act(&token.unwrap_or_default(), view.sequence, action).await;
        called.context("an opponent cannot call the clock")
    }

    /// Changes how the opponents play.
    pub(crate) fn play(&self, strategy: Strategy) {
        self.strategy.send_replace(strategy);
    }

    pub(crate) async fn now(&self) -> Result<RealMatch> {
        self.calls.follow(|_| true).await.context("cannot read the match")
    }

    /// Waits until the match passes the test.
    pub(crate) async fn reaches(&self, test: impl Fn(&RealMatch) -> bool) -> RealMatch {
        loop {
            match self.calls.follow(&test).await {
                Ok(real) => return real,
                Err(_) => tokio::time::sleep(RETRY_PAUSE).await,
            }
        }
    }

    async fn join(&self, seat: Seat, cut_hash: Vec<u8>) -> Result<String> {
        let request = v1::JoinMatchRequest {
            match_id: self.match_id().into(),
            name: format!("Kit {seat}"),
            seat: seat.into(),
            cut_hash,
            ..Default::default()
        };
        let request = match self.invitations.iter().find(|it| it.seat() == seat) {
            Some(invitation) => authorized(&invitation.token, request),
            None => Request::new(request),
        };
        let joined = self.calls.upstream.stub()?.join_match(request).await;
        let token = joined.with_context(|| format!("cannot seat {seat}"))?.into_inner().seat_token;
        self.tokens.lock().await.push(token.clone());
        let (calls, own_token, mut strategy) =
            (self.calls.clone(), token.clone(), self.strategy.subscribe());
        self.opponents.lock().await.spawn(async move {
            while calls.play(&own_token, &mut strategy).await.is_err() {
                tokio::time::sleep(RETRY_PAUSE).await;
            }
        });
        Ok(token)
    }
}

impl MatchCalls {
    fn watch_request(&self) -> v1::WatchRequest {
        v1::WatchRequest { match_id: self.match_id.to_string(), ..Default::default() }
    }

    async fn follow(&self, test: impl Fn(&RealMatch) -> bool) -> Result<RealMatch, Status> {
        let mut updates = self.upstream.stub()?.watch(self.watch_request()).await?.into_inner();
        let mut real = RealMatch::default();
        while let Some(update) = updates.message().await? {
            real.events.extend(update.events);
            if let Some(view) = update.view {
                real.view = view;
                if test(&real) {
                    return Ok(real);
                }
            }
        }
        std::future::pending().await
    }

    /// Plays a seat to the match's end. After any error it is called again, and starts afresh.
    async fn play(
        &self,
        token: &str,
        strategy: &mut watch::Receiver<Strategy>,
    ) -> Result<(), Status> {
        let request = authorized(token, self.watch_request());
        let mut updates = self.upstream.stub()?.watch(request).await?.into_inner();
        let (mut view, mut answered) = (v1::View::default(), 0);
        loop {
            tokio::select! {
                // A stream that has ended must be noticed before its last view is answered.
                biased;
                update = updates.message() => match update? {
                    Some(update) => view = update.view.unwrap_or_default(),
                    None => return Ok(()),
                },
                Ok(()) = strategy.changed() => {}
            }
            let choose = *strategy.borrow_and_update();
            if !view.legal_moves.is_empty()
                && view.sequence > answered
                && let Some(action) = choose(&view)
            {
                answered = view.sequence;
                self.act(token, view.sequence, action).await?;
            }
        }
    }

    async fn act(&self, token: &str, after: u32, action: v1::SeatAction) -> Result<(), Status> {
        let match_id = self.match_id.to_string();
        let request =
            v1::ActRequest { match_id, after, action: Some(action), ..Default::default() };
        self.upstream.stub()?.act(authorized(token, request)).await.map(drop)
    }
}
