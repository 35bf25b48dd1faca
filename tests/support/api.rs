//! The API without a client library's retries and checks, for tests of the server itself.
#![allow(dead_code, unreachable_pub, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

use std::{fmt::Debug, time::Duration};

use stich_eventlog::{
    Event, MatchState, RevealedSecrets, Signatures, check_receipt, record, replay,
};
pub use stich_proto::v1::{self, MatchStatus, Reason, Seat};
use stich_proto::{
    reason_of,
    v1::{match_service_client::MatchServiceClient, replay_service_client::ReplayServiceClient},
};
use tonic::{Request, Status, Streaming, transport::Channel};
use tonic_health::pb::{
    HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient,
};

/// For what should happen at once, on a machine that may be very busy.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// A connection, and the token that its calls carry.
#[derive(Clone)]
pub struct Api {
    pub channel: Channel,
    pub token: Option<String>,
    pub language: Option<&'static str>,
}

macro_rules! rpcs {
    ($client:ident: $($name:ident($request:ident) -> $response:ty;)*) => {$(
        pub async fn $name(&self, message: v1::$request) -> Result<$response, Status> {
            let mut request = Request::new(message);
            if let Some(token) = &self.token {
                request.metadata_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
                // A proxy then spreads a match's seats over its servers, which must do no harm.
                request.metadata_mut().insert("stich-match", token.parse().unwrap());
            }
            if let Some(language) = self.language {
                request.metadata_mut().insert("stich-language", language.parse().unwrap());
            }
            Ok($client::new(self.channel.clone()).$name(request).await?.into_inner())
        }
    )*};
}

impl Api {
    rpcs! {
        ReplayServiceClient:
        audit_match(AuditMatchRequest) -> v1::AuditMatchResponse;
        list_steps(ListStepsRequest) -> v1::ListStepsResponse;
        explain_step(ExplainStepRequest) -> v1::ExplainStepResponse;
        review_moves(ReviewMovesRequest) -> v1::ReviewMovesResponse;
        suggest_move(SuggestMoveRequest) -> v1::SuggestMoveResponse;
    }

    rpcs! {
        MatchServiceClient:
        create_match(CreateMatchRequest) -> v1::CreateMatchResponse;
        join_match(JoinMatchRequest) -> v1::JoinMatchResponse;
        add_bot(AddBotRequest) -> v1::AddBotResponse;
        remove_player(RemovePlayerRequest) -> v1::RemovePlayerResponse;
        open_rematch(OpenRematchRequest) -> v1::OpenRematchResponse;
        watch_results(WatchResultsRequest) -> Streaming<v1::WatchResultsResponse>;
        delete_match(DeleteMatchRequest) -> v1::DeleteMatchResponse;
        act(ActRequest) -> v1::ActResponse;
        watch(WatchRequest) -> Streaming<v1::WatchResponse>;
        poll(PollRequest) -> v1::PollResponse;
        get_view(GetViewRequest) -> v1::GetViewResponse;
        list_matches(ListMatchesRequest) -> v1::ListMatchesResponse;
        export_record(ExportRecordRequest) -> Streaming<v1::ExportRecordResponse>;
        abort_match(AbortMatchRequest) -> v1::AbortMatchResponse;
        get_server_info(GetServerInfoRequest) -> v1::GetServerInfoResponse;
    }

    /// Connects on the first call.
    pub fn new(url: &str) -> Self {
        let channel = Channel::from_shared(url.to_owned()).unwrap().connect_lazy();
        Self { channel, token: None, language: None }
    }

    /// As `new`, but from the address `127.0.0.HOST`.
    pub fn at(host: u8, url: &str) -> Self {
        let endpoint = Channel::from_shared(url.to_owned()).unwrap();
        let channel = endpoint.local_address(Some([127, 0, 0, host].into())).connect_lazy();
        Self { channel, token: None, language: None }
    }

    pub fn with(&self, token: &str) -> Self {
        Self { token: Some(token.to_owned()), ..self.clone() }
    }

    pub fn speaking(&self, language: &'static str) -> Self {
        Self { language: Some(language), ..self.clone() }
    }

    async fn health(&self) -> ServingStatus {
        let mut client = HealthClient::new(self.channel.clone());
        client.check(HealthCheckRequest::default()).await.unwrap().into_inner().status()
    }

    pub async fn is_healthy(&self) -> bool {
        self.health().await == ServingStatus::Serving
    }

    pub async fn until_health_is(&self, is_serving: bool) {
        let wanted = if is_serving { ServingStatus::Serving } else { ServingStatus::NotServing };
        eventually(async || (self.health().await == wanted).then_some(()).ok_or(wanted)).await;
    }

    /// A match with so many heuristic bots.
    pub async fn create(&self, settings: v1::Settings, bots: usize) -> v1::CreateMatchResponse {
        self.create_match(create_request(settings, bots)).await.unwrap()
    }

    /// Joins without a key or a cut.
    pub async fn join(&self, id: &str, name: &str) -> Sitter {
        self.join_as(join_request(id, name)).await.unwrap()
    }

    pub async fn join_as(&self, request: v1::JoinMatchRequest) -> Result<Sitter, Status> {
        let id = request.match_id.clone();
        let joined = self.join_match(request).await?;
        Ok(Sitter { api: self.with(&joined.seat_token), id, seat: joined.seat() })
    }

    /// A match with four people, North first.
    pub async fn table(&self, settings: v1::Settings) -> Vec<Sitter> {
        let id = self.create(settings, 0).await.match_id;
        let mut sitters = Vec::new();
        for name in ["Anna", "Ben", "Carla", "Deniz"] {
            sitters.push(self.join(&id, name).await);
        }
        sitters
    }

    pub async fn view_at(&self, id: &str, sequence: u32) -> Result<v1::View, Status> {
        let request = v1::GetViewRequest { match_id: id.into(), sequence };
        Ok(self.get_view(request).await?.view.unwrap())
    }

    pub async fn view(&self, id: &str) -> v1::View {
        self.view_at(id, 0).await.unwrap()
    }

    pub async fn follow(
        &self,
        id: &str,
        after: u32,
    ) -> Result<Streaming<v1::WatchResponse>, Status> {
        self.watch(v1::WatchRequest {
            match_id: id.into(),
            after,
            include_encoded: true,
            rules_version: 2,
        })
        .await
    }

    /// The first view from now on that passes the test.
    pub async fn until(&self, id: &str, test: impl Fn(&v1::View) -> bool) -> v1::View {
        let mut stream = self.follow(id, self.view(id).await.sequence).await.unwrap();
        let wait = async {
            loop {
                let message = stream.message().await.unwrap().expect("the match ended before that");
                if let Some(view) = message.view.filter(&test) {
                    return view;
                }
            }
        };
        tokio::time::timeout(PATIENCE, wait).await.expect("the match did not get there")
    }

    pub async fn until_over(&self, id: &str) -> v1::View {
        self.until(id, |view| view.status() == MatchStatus::Over).await
    }

    pub async fn export(&self, id: &str) -> Result<Vec<u8>, Status> {
        let mut stream =
            self.export_record(v1::ExportRecordRequest { match_id: id.into() }).await?;
        let mut file = Vec::new();
        while let Some(message) = stream.message().await? {
            file.extend(message.chunk);
        }
        Ok(file)
    }

    /// Page by page.
    pub async fn steps(&self, mut request: v1::ListStepsRequest) -> Vec<v1::Step> {
        let mut steps = Vec::new();
        loop {
            let page = self.list_steps(request.clone()).await.unwrap();
            steps.extend(page.steps);
            if page.next_page_token.is_empty() {
                return steps;
            }
            request.page_token = page.next_page_token;
        }
    }

    pub async fn poll_after(&self, id: &str, after: u32) -> Result<v1::PollResponse, Status> {
        self.poll(v1::PollRequest {
            match_id: id.into(),
            after,
            include_encoded: true,
            rules_version: 2,
        })
        .await
    }

    pub async fn delete(&self, id: &str) -> Result<Vec<u8>, Status> {
        Ok(self.delete_match(v1::DeleteMatchRequest { match_id: id.into() }).await?.stub)
    }

    /// Those that there are now.
    pub async fn results(&self, cursor: &str) -> Result<Vec<v1::WatchResultsResponse>, Status> {
        let request = v1::WatchResultsRequest { cursor: cursor.into(), stop_at_end: true };
        futures_util::TryStreamExt::try_collect(self.watch_results(request).await?).await
    }

    /// The id of a match that this person and three bots have played.
    pub async fn played_by(&self, name: &str) -> String {
        let id = self.create(bauernheinrich(), 3).await.match_id;
        self.join(&id, name).await.play_out().await;
        id
    }

    /// The match's events, which must pass their audit.
    pub async fn audited(&self, id: &str) -> Vec<Event> {
        audit(self.export(id).await.unwrap()).0
    }
}

/// Someone who has joined.
#[derive(Clone)]
pub struct Sitter {
    pub api: Api,
    pub id: String,
    pub seat: Seat,
}

impl Sitter {
    pub async fn view(&self) -> v1::View {
        self.api.view(&self.id).await
    }

    pub fn request(&self, after: u32, action: v1::SeatAction) -> v1::ActRequest {
        v1::ActRequest { match_id: self.id.clone(), after, action: Some(action), signature: vec![] }
    }

    /// `action` is text, such as `7H` or `leave`.
    pub async fn act(&self, after: u32, action: &str) -> Result<v1::ActResponse, Status> {
        self.api.act(self.request(after, action.parse().unwrap())).await
    }

    /// Answers the match as it stands.
    pub async fn act_now(&self, action: &str) -> Result<v1::ActResponse, Status> {
        self.act(self.view().await.sequence, action).await
    }

    /// Waits for the turn and makes a legal move; `None` once the match is over.
    pub async fn make_a_move(&self) -> Option<v1::ActResponse> {
        let is_for_me = |view: &v1::View| !view.legal_moves.is_empty() || view.result.is_some();
        let mut view = self.view().await;
        if !is_for_me(&view) {
            view = self.api.until(&self.id, is_for_me).await;
        }
        Some(self.api.act(self.request(view.sequence, any_move(&view)?)).await.unwrap())
    }

    pub async fn play_out(&self) {
        while self.make_a_move().await.is_some() {}
    }
}

/// A legal move that depends on the view alone: a card where there is one.
pub fn any_move(view: &v1::View) -> Option<v1::SeatAction> {
    let is_card =
        |it: &&v1::SeatAction| matches!(it.kind, Some(v1::seat_action::Kind::PlayCard(_)));
    let cards = view.legal_moves.iter().filter(is_card).count().max(1);
    view.legal_moves.get(usize::from(*view.hash.first()?) % cards).cloned()
}

/// The one of the four who is on turn.
pub async fn on_turn(sitters: &[Sitter]) -> &Sitter {
    let turn = sitters[0].view().await.turn();
    sitters.iter().find(|it| it.seat == turn).expect("nobody is on turn")
}

pub fn bauernheinrich() -> v1::Settings {
    let game = v1::settings::Game::Bauernheinrich(v1::BauernheinrichRules {});
    v1::Settings { game: Some(game), ..Default::default() }
}

pub fn hardenberg(max_games: u32) -> v1::Settings {
    let game =
        v1::settings::Game::Hardenberg(v1::HardenbergRules { max_games, ..Default::default() });
    v1::Settings { game: Some(game), ..Default::default() }
}

pub fn millis(count: u64) -> Option<prost_types::Duration> {
    Duration::from_millis(count).try_into().ok()
}

pub fn request_id() -> String {
    uuid::Uuid::new_v4().to_string()
}

pub fn create_request(settings: v1::Settings, bots: usize) -> v1::CreateMatchRequest {
    let (settings, bots) = (Some(settings), vec![v1::BotSeat::default(); bots]);
    v1::CreateMatchRequest { request_id: request_id(), settings, bots, ..Default::default() }
}

pub fn join_request(id: &str, name: &str) -> v1::JoinMatchRequest {
    let (match_id, name) = (id.to_owned(), name.to_owned());
    v1::JoinMatchRequest { request_id: request_id(), match_id, name, ..Default::default() }
}

/// Why a call was refused. It must have been, with a reason and that reason's code.
#[track_caller]
pub fn reason<T>(result: Result<T, Status>) -> Reason {
    let Err(status) = result else { panic!("the call succeeded") };
    let reason = reason_of(&status).unwrap_or_else(|| panic!("no reason in {status:?}"));
    assert_eq!(status.code(), reason.code(), "{status:?}");
    reason
}

/// Panics unless the record is sound.
pub fn audit(file: Vec<u8>) -> (Vec<Event>, MatchState) {
    let record = record::decode(file.into()).unwrap();
    let (events, undecodable) = Event::decode_log(record.events);
    assert_eq!(undecodable, None);
    check_receipt(&events, record.receipt.as_ref()).unwrap();
    let state = replay(&events, &RevealedSecrets::in_log(&events), Signatures::Verify, |_| {});
    (events, state.unwrap())
}

/// Polls until the check gives `Ok`.
pub async fn eventually<T, E: Debug>(mut check: impl AsyncFnMut() -> Result<T, E>) -> T {
    let started = std::time::Instant::now();
    loop {
        match check().await {
            Ok(value) => return value,
            Err(error) if started.elapsed() > PATIENCE => panic!("still not so: {error:?}"),
            Err(_) => tokio::time::sleep(Duration::from_millis(25)).await,
        }
    }
}

pub fn stored(id: &str) -> Option<v1::Source> {
    Some(v1::Source { kind: Some(v1::source::Kind::MatchId(id.into())), match_index: 0 })
}

pub fn uploaded(file: impl Into<Vec<u8>>) -> Option<v1::Source> {
    Some(v1::Source { kind: Some(v1::source::Kind::File(file.into())), match_index: 0 })
}

pub fn version_2(settings: v1::Settings, bots: usize) -> v1::CreateMatchRequest {
    v1::CreateMatchRequest { rules_version: 2, ..create_request(settings, bots) }
}

pub fn reserved(
    seat: Seat,
    name: &str,
    key: Option<&ed25519_dalek::SigningKey>,
) -> v1::Reservation {
    let public_key = key.map(|it| it.verifying_key().to_bytes().to_vec()).unwrap_or_default();
    v1::Reservation { seat: seat.into(), name: name.into(), public_key }
}

/// Each match's id, and whether it is deleted.
pub fn ended(results: &[v1::WatchResultsResponse]) -> Vec<(&str, bool)> {
    results.iter().map(|it| (&*it.r#match.as_ref().unwrap().match_id, it.deleted)).collect()
}
