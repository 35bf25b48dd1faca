//! Hosts, players and spectators. They judge nothing: they write down what they are told.

use ed25519_dalek::SigningKey;
use fastrand::Rng;
use futures_util::{StreamExt, future::join_all};
use stich_proto::{ActionClaim, Hash};
use stich_server::wire::MatchService;
use tonic::Request;

use super::{
    history::Told,
    world::{World, pause},
};
use crate::api::{
    MatchStatus, bauernheinrich, create_request, hardenberg, join_request, millis, v1,
};

struct SeatedCaller<'a> {
    world: &'a World,
    id: &'a str,
    seat: v1::Seat,
    token: String,
    key: Option<SigningKey>,
    entropy: [u8; 32],
}

pub(super) async fn table(world: &World, mut rng: Rng) {
    let settings = v1::Settings {
        turn_limit: millis(rng.u64(100..600)).filter(|_| rng.bool()),
        bot_delay: millis(rng.u64(1..200)).filter(|_| rng.bool()),
        cut_limit: millis(3_600_000),
        ..if rng.u8(..6) == 0 { hardenberg(1) } else { bauernheinrich() }
    };
    let bots = rng.usize(..=4);
    let request =
        v1::CreateMatchRequest { request_id: uuid(&mut rng), ..create_request(settings, bots) };
    let create = async |mut rng: Rng| {
        let created = world.demand(&mut rng, async |it| {
            it.server.service().create_match(Request::new(request.clone())).await
        });
        let created = created.await.into_inner();
        let (request_id, token) = (request.request_id.clone(), created.host_token);
        world.note(&created.match_id, Told::Admitted { request_id, token });
        created.match_id
    };
    let (id, _) = tokio::join!(create(rng.fork()), create(rng.fork()));
    let players: Vec<_> = (bots..4).map(|number| play(world, &id, number, rng.fork())).collect();
    let spectators: Vec<_> = (0..rng.u8(..3)).map(|_| watch(world, &id, rng.fork())).collect();
    tokio::join!(join_all(players), join_all(spectators));
}

async fn play(world: &World, id: &str, number: usize, mut rng: Rng) {
    let entropy = std::array::from_fn(|_| rng.u8(..));
    let key = rng.bool().then(|| SigningKey::from_bytes(&Hash::of_secret(&entropy).0));
    let request = v1::JoinMatchRequest {
        request_id: uuid(&mut rng),
        cut_hash: if rng.bool() { Hash::of_cut(&entropy).to_vec() } else { Vec::new() },
        public_key: key.iter().flat_map(|it| it.verifying_key().to_bytes()).collect(),
        ..join_request(id, &format!("Player {number}"))
    };
    let join = async |mut rng: Rng| {
        let joined = world.demand(&mut rng, async |it| {
            it.server.service().join_match(Request::new(request.clone())).await
        });
        let joined = joined.await.into_inner();
        let (request_id, token) = (request.request_id.clone(), joined.seat_token.clone());
        world.note(id, Told::Admitted { request_id, token });
        joined
    };
    let (joined, _) = tokio::join!(join(rng.fork()), join(rng.fork()));
    SeatedCaller { world, id, seat: joined.seat(), token: joined.seat_token, key, entropy }
        .play(&mut rng)
        .await;
    join(rng.fork()).await;
}

impl SeatedCaller<'_> {
    async fn play(&self, rng: &mut Rng) {
        let mut sent = Vec::new();
        loop {
            let view = self.look(rng).await;
            if view.status() == MatchStatus::Over {
                break;
            }
            let actions = if view.cuts_due().any(|seat| seat == self.seat) {
                let cut = v1::Cut { entropy: self.entropy.to_vec() };
                vec![v1::SeatAction { kind: Some(v1::seat_action::Kind::Cut(cut)) }]
            } else {
                // Two devices may answer the same view at once, alike or not.
                let devices = if rng.u8(..5) == 0 { 2 } else { 1 };
                (0..devices).filter_map(|_| rng.choice(&view.legal_moves).cloned()).collect()
            };
            let mut requests: Vec<_> = actions.into_iter().map(|it| self.sign(&view, it)).collect();
            sent.extend(requests.clone());
            if requests.is_empty() {
                pause(rng, 400).await;
            } else if rng.u8(..8) == 0 {
                requests.extend(rng.choice(&sent).cloned());
            }
            join_all(requests.into_iter().map(|it| self.send(it, rng.fork()))).await;
        }
        if let Some(old) = rng.choice(sent) {
            self.send(old, rng.fork()).await;
        }
    }

    async fn look(&self, rng: &mut Rng) -> v1::View {
        let asked_at = self.world.moment();
        let request = v1::GetViewRequest { match_id: self.id.to_owned(), sequence: 0 };
        let answer = self.world.demand(rng, async |it| {
            it.server.service().get_view(self.authorised(request.clone())).await
        });
        let view = answer.await.into_inner().view.unwrap();
        note_view(self.world, asked_at, &view);
        view
    }

    fn sign(&self, view: &v1::View, action: v1::SeatAction) -> v1::ActRequest {
        let (after, hash) = (view.sequence, Hash::from_slice(&view.hash).unwrap());
        let claim =
            ActionClaim { match_id: self.id, seat: self.seat, after, hash, action: &action };
        let signature = self.key.as_ref().map(|key| claim.sign(key)).unwrap_or_default();
        v1::ActRequest { match_id: self.id.to_owned(), after, action: Some(action), signature }
    }

    async fn send(&self, request: v1::ActRequest, mut rng: Rng) {
        let asked_at = self.world.moment();
        let answer = self.world.call(&mut rng, async |it| {
            it.server.service().act(self.authorised(request.clone())).await
        });
        let answer = answer.await.map(|answer| {
            let answer = answer.get_ref().decode().unwrap();
            note_view(self.world, asked_at, &answer.view.unwrap());
            answer.receipt.unwrap()
        });
        self.world.note(self.id, Told::Acted { seat: self.seat, request, answer });
    }

    fn authorised<T>(&self, message: T) -> Request<T> {
        let (mut request, value) = (Request::new(message), format!("Bearer {}", self.token));
        request.metadata_mut().insert("authorization", value.parse().unwrap());
        request
    }
}

/// Reads slowly at times, and resumes after its stream has failed or it has hung up.
async fn watch(world: &World, id: &str, mut rng: Rng) {
    let (mut after, hangs_up) = (0, rng.bool());
    loop {
        let mut asked_at = world.moment();
        let request = v1::WatchRequest {
            match_id: id.to_owned(),
            after,
            include_encoded: true,
            rules_version: 2,
        };
        let opened = world.demand(&mut rng, async |it| {
            let stream = it.server.service().watch(Request::new(request.clone())).await?;
            Ok((it.clone(), Box::pin(stream.into_inner())))
        });
        let (running, mut stream) = opened.await;
        while let Some(next) = running.unless_crashed(stream.next()).await {
            let message = match next {
                Some(Ok(message)) => message.decode().unwrap(),
                Some(Err(_)) => break,
                None => return world.note(id, Told::Ended { after }),
            };
            // Only a stream's first view has to be as new as all that others have seen.
            message.view.inspect(|view| note_view(world, std::mem::take(&mut asked_at), view));
            world.note(id, Told::Streamed { after, events: message.encoded_events });
            after = message.events.last().map_or(after, |event| event.sequence);
            match rng.u8(..20) {
                0 if hangs_up => break,
                1 => pause(&mut rng, 8000).await,
                _ => {}
            }
        }
    }
}

fn note_view(world: &World, asked_at: usize, view: &v1::View) {
    let told = Told::View { asked_at, sequence: view.sequence, hash: view.hash.clone() };
    world.note(&view.match_id, told);
}

fn uuid(rng: &mut Rng) -> String {
    uuid::Builder::from_random_bytes(rng.u128(..).to_be_bytes()).into_uuid().to_string()
}
