//! A client on plain stubs with the flaws that are named on its command line, each after the
//! scenario that should catch it. With none it is sound.

mod flawed_deals;
mod flawed_people;

use std::{env, fs, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use ed25519_dalek::SigningKey;
use stich_proto::{
    ActionClaim, Hash, public_key, reason_of, receipt_is_signed_by,
    v1::{
        self, Ending, Reason, match_event::Cause, match_service_client::MatchServiceClient,
        outcome, seat_action::Kind, view::Table,
    },
};
use tokio::time::{sleep, timeout};
use tonic::{Request, Status, transport::Channel};

fn has(flaw: &str) -> bool {
    env::args().any(|it| it == flaw)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let channel = Channel::from_shared(env::var("STICH_SERVER")?)?.connect_lazy();
    let mut client = Client::join(MatchServiceClient::new(channel)).await?;
    ensure!(!has("always-stops"), "the server is surely lying");
    loop {
        let followed = match (has("polls"), has("long-polls")) {
            (true, _) => client.poll().await,
            (_, true) => client.long_poll().await,
            _ => client.watch().await,
        };
        match followed {
            Ok(()) => return Ok(()),
            Err(error) => pause_after(error.downcast()?, has("cut-stream")).await?,
        }
    }
}

/// Waits before another try, where the error calls for one.
async fn pause_after(status: Status, gives_up: bool) -> Result<()> {
    let is_passing = matches!(reason_of(&status), None | Some(Reason::ShuttingDown));
    let is_refused = format!("{status:?}").contains("ConnectionRefused");
    ensure!(is_passing && !gives_up && !(is_refused && has("restart")), "{status}");
    sleep(Duration::from_millis(50)).await;
    Ok(())
}

struct Client {
    stub: MatchServiceClient<Channel>,
    join: v1::JoinMatchRequest,
    seat: v1::Seat,
    token: String,
    /// Both the entropy and the private key, which only a test may get away with.
    secret: [u8; 32],
    server_key: Vec<u8>,
    head: (u32, Vec<u8>),
    events: Vec<v1::MatchEvent>,
    acted_at: u32,
    seats_taken: usize,
    answered: u32,
    has_cut: bool,
}

impl Client {
    async fn join(mut stub: MatchServiceClient<Channel>) -> Result<Self> {
        let state = env::var("STICH_STATE")?;
        let kept = fs::read(&state).ok().filter(|_| !has("lobby-restart"));
        let kept = kept.and_then(|bytes| bytes.try_into().ok());
        let secret: [u8; 32] = kept.unwrap_or_else(|| std::array::from_fn(|_| fastrand::u8(..)));
        fs::write(state, secret)?;
        let mut join = v1::JoinMatchRequest {
            match_id: env::var("STICH_MATCH")?,
            name: "Flawed".into(),
            rules_version: if has("called-clock") { 1 } else { 2 },
            ..Default::default()
        };
        if !has("lost-join") {
            let hex = Hash::of_secret(&secret).to_string();
            join.request_id = format!("{hex:.8}-0000-4000-8000-{hex:.12}");
        }
        if !has("honest-server") {
            join.cut_hash = Hash::of_cut(&secret).to_vec();
            join.public_key = SigningKey::from_bytes(&secret).verifying_key().to_bytes().into();
        }
        let joined = loop {
            match stub.join_match(join.clone()).await {
                Ok(reply) => break reply.into_inner(),
                Err(status) => pause_after(status, false).await?,
            }
        };
        let (server_key, head, events, acted_at, seats_taken, answered, has_cut) =
            Default::default();
        let (seat, token) = (joined.seat(), joined.seat_token);
        Ok(Self {
            stub,
            join,
            seat,
            token,
            secret,
            server_key,
            head,
            events,
            acted_at,
            seats_taken,
            answered,
            has_cut,
        })
    }

    fn request<T>(&self, message: T) -> Result<Request<T>> {
        let mut request = Request::new(message);
        request.metadata_mut().insert("authorization", format!("Bearer {}", self.token).parse()?);
        Ok(request)
    }

    async fn watch(&mut self) -> Result<()> {
        let match_id = self.join.match_id.clone();
        let request = v1::WatchRequest {
            match_id,
            after: self.head.0,
            include_encoded: true,
            rules_version: 2,
        };
        let mut updates = self.stub.watch(self.request(request)?).await?.into_inner();
        while let Some(update) = updates.message().await? {
            for (event, bytes) in update.events.iter().zip(&update.encoded_events) {
                self.follow(event, bytes)?;
            }
            ensure!(update.view.is_some() || !has("catch-up"), "a message has no view");
            let Some((view, receipt)) = update.view.zip(update.receipt) else { continue };
            let skips = has(if view.round == 0 { "unsigned-table" } else { "forged-receipt" });
            let is_signed = receipt_is_signed_by(&receipt, &public_key(&self.server_key)?);
            ensure!(skips || is_signed, "the receipt is forged");
            if self.answer(&view).await? {
                return Ok(());
            }
        }
        Err(Status::unavailable("the stream has ended early").into())
    }

    async fn poll(&mut self) -> Result<()> {
        self.seats_taken = 4;
        loop {
            let request = v1::GetViewRequest { match_id: self.join.match_id.clone(), sequence: 0 };
            let reply = self.stub.get_view(self.request(request)?).await?.into_inner();
            if self.answer(&reply.view.context("a reply has no view")?).await? {
                return Ok(());
            }
            sleep(Duration::from_millis(20)).await;
        }
    }

    /// No flaw: `Poll` in place of `Watch`, and with words.
    async fn long_poll(&mut self) -> Result<()> {
        loop {
            let match_id = self.join.match_id.clone();
            let request = v1::PollRequest {
                match_id,
                after: self.head.0,
                include_encoded: true,
                rules_version: 2,
            };
            let mut request = self.request(request)?;
            request.metadata_mut().insert("stich-language", "de".parse()?);
            let reply = self.stub.poll(request).await?.into_inner();
            for (event, bytes) in reply.events.iter().zip(&reply.encoded_events) {
                self.follow(event, bytes)?;
            }
            let Some(view) = reply.view else { continue };
            ensure!(view.guide.is_some(), "a view has no guide");
            if self.answer(&view).await? {
                return Ok(());
            }
        }
    }

    fn follow(&mut self, event: &v1::MatchEvent, bytes: &[u8]) -> Result<()> {
        ensure!(has("forked-history") || event.previous_hash == self.head.1, "the chain is broken");
        self.head = (event.sequence, Hash::of_event(bytes).to_vec());
        flawed_people::check(&self.events, event, &self.join.name)?;
        self.events.push(event.clone());
        match &event.cause {
            Some(Cause::Created(created)) => {
                ensure!(has("unknown-version") || created.rules_version <= 2, "the rules are new");
                self.server_key.clone_from(&created.server_key);
            }
            Some(Cause::Acted(acted))
                if acted.seat() == self.seat && acted.actor() == v1::Actor::Player =>
            {
                ensure!(has("forged-action") || self.has_signed(acted)?, "an action is forged");
                let is_fresh = acted.after >= self.acted_at;
                ensure!(has("repeated-action") || is_fresh, "a signature is used twice");
                self.acted_at = event.sequence;
            }
            Some(Cause::Joined(joined)) => {
                self.seats_taken += 1;
                let player = joined.player.as_ref().context("a join has no player")?;
                if player.name == self.join.name {
                    let is_own_key = player.public_key == self.join.public_key;
                    ensure!(has("swapped-key") || is_own_key, "the key is swapped");
                    let is_own_cut = joined.cut_hash == self.join.cut_hash;
                    ensure!(has("swapped-cut") || is_own_cut, "the cut is swapped");
                }
            }
            Some(Cause::Removed(_)) => self.seats_taken -= 1,
            _ => {}
        }
        for outcome in &event.outcomes {
            if let Some(outcome::Kind::RoundEnded(ended)) = &outcome.kind {
                flawed_deals::check(&self.events, ended)?;
            }
        }
        Ok(())
    }

    /// Ed25519 gives one text one signature.
    fn has_signed(&self, acted: &v1::SeatActed) -> Result<bool> {
        let next = self.events.get(acted.after as usize).context("an action answers no event")?;
        let action = acted.action.as_ref().context("an event lacks its action")?;
        Ok(acted.signature == self.sign(acted.after, &next.previous_hash, action)?)
    }

    fn sign(&self, after: u32, hash: &[u8], action: &v1::SeatAction) -> Result<Vec<u8>> {
        let (match_id, seat) = (&self.join.match_id, self.seat);
        let hash = Hash::from_slice(hash).context("a hash is missing")?;
        let claim = ActionClaim { match_id, seat, after, hash, action };
        let signs = !self.join.public_key.is_empty();
        Ok(if signs { claim.sign(&SigningKey::from_bytes(&self.secret)) } else { vec![] })
    }

    /// Whether the client is done.
    async fn answer(&mut self, view: &v1::View) -> Result<bool> {
        if let Some(result) = &view.result {
            ensure!(result.ending() != Ending::Stalemate || !has("stalemate"), "nobody has lost");
            return Ok(true);
        }
        let is_out = view.hands.iter().any(|it| it.seat() == self.seat && it.card_count == 0);
        if is_out && has("going-out") {
            return Ok(true);
        }
        let is_bonus = matches!(&view.table, Some(Table::Hardenberg(it)) if it.bonus_turn);
        ensure!(!(is_bonus && view.turn() == self.seat && has("ace-bonus")), "on turn twice");
        if view.sequence <= self.answered {
            return Ok(false);
        }
        let is_full = self.seats_taken == 4 || has("early-cut");
        let may_cut = is_full && (!self.has_cut || has("second-cut"));
        if may_cut && view.cuts_due.contains(&self.seat.into()) {
            self.has_cut = true;
            let cut = Kind::Cut(v1::Cut { entropy: self.secret.into() });
            self.act(view, v1::SeatAction { kind: Some(cut) }).await?;
        } else if let Some(action) = view.legal_moves.first() {
            ensure!(action.to_string() != "pass" || !has("forced-pass"), "no card to play");
            self.act(view, action.clone()).await?;
        }
        Ok(false)
    }

    async fn act(&mut self, view: &v1::View, action: v1::SeatAction) -> Result<()> {
        self.answered = view.sequence;
        let (match_id, after) = (self.join.match_id.clone(), view.sequence);
        let signature = self.sign(after, &view.hash, &action)?;
        let request = v1::ActRequest { match_id, after, action: Some(action), signature };
        let deadline = Duration::from_secs(if has("slow-link") { 1 } else { 600 });
        loop {
            let request = self.request(request.clone())?;
            match timeout(deadline, self.stub.act(request)).await? {
                Ok(_) => return Ok(()),
                Err(status) if reason_of(&status) == Some(Reason::Stale) => {
                    if has("stale-move") {
                        bail!("{status}");
                    }
                    return Ok(());
                }
                Err(_) if has("lost-request") => return Ok(()),
                Err(status) => pause_after(status, has("lost-reply")).await?,
            }
        }
    }
}
