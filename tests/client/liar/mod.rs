//! A gRPC server for one match of Bauernheinrich, which a test can make say anything.
//!
//! Left alone it is honest: the client sits North, and the other seats make their first legal move.

mod served_match;

use std::sync::{Arc, Mutex, MutexGuard};

use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use stich_client::{Client, Join, Player, Rejection};
use stich_proto::v1::{
    self, Reason,
    match_event::Cause,
    match_service_server::{MatchService, MatchServiceServer},
};
use tokio::sync::watch;
use tonic::{Request, Response, Status, transport::server::TcpIncoming};

pub(crate) use self::served_match::{Hook, ServedMatch};
use crate::{soon, until_on_turn};

pub(crate) const MATCH: &str = "aaaaaaaaaaaaaaaaaaaaaaaaaa";
/// Listed, but its log cannot be served.
pub(crate) const DAMAGED: &str = "bbbbbbbbbbbbbbbbbbbbbbbbbb";
/// Listed, and exported as the record of `MATCH`.
pub(crate) const SWAPPED: &str = "cccccccccccccccccccccccccc";

#[derive(Clone)]
pub(crate) struct Liar {
    pub(crate) address: String,
    served: Arc<Mutex<ServedMatch>>,
    changed: watch::Sender<()>,
}

impl Liar {
    pub(crate) fn start() -> Self {
        let incoming =
            TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap().with_nodelay(Some(true));
        let address = incoming.local_addr().unwrap().to_string();
        let liar = Self {
            address,
            served: Arc::new(ServedMatch::new().into()),
            changed: watch::Sender::new(()),
        };
        let service = MatchServiceServer::new(liar.clone());
        tokio::spawn(tonic::transport::Server::builder().serve_with_incoming(service, incoming));
        liar
    }

    /// Streams see what is done to the match once the guard is dropped.
    pub(crate) fn served(&self) -> MutexGuard<'_, ServedMatch> {
        let served = self.served.lock().unwrap();
        self.changed.send_replace(());
        served
    }

    /// Waits until the client has done something.
    pub(crate) async fn until(&self, is_so: impl Fn(&ServedMatch) -> bool) {
        let mut changed = self.changed.subscribe();
        while !is_so(&self.served.lock().unwrap()) {
            soon(changed.changed()).await.unwrap();
        }
    }

    pub(crate) fn client(&self) -> Client {
        Client::new(&self.address).unwrap()
    }

    pub(crate) async fn seated(&self) -> Player {
        soon(self.client().join(Join::new(MATCH, "Anna"))).await.unwrap()
    }

    pub(crate) async fn on_turn(&self) -> Player {
        let mut player = self.seated().await;
        self.served().fill();
        until_on_turn(&mut player).await;
        player
    }
}

type Reply<T> = Result<Response<T>, Status>;
type Messages<T> = BoxStream<'static, Result<T, Status>>;

#[tonic::async_trait]
impl MatchService for Liar {
    type WatchStream = Messages<v1::WatchResponse>;
    type ExportRecordStream = Messages<v1::ExportRecordResponse>;

    async fn create_match(
        &self,
        _: Request<v1::CreateMatchRequest>,
    ) -> Reply<v1::CreateMatchResponse> {
        Ok(Response::new(v1::CreateMatchResponse {
            match_id: MATCH.into(),
            host_token: "host".into(),
            ..Default::default()
        }))
    }

    async fn join_match(&self, it: Request<v1::JoinMatchRequest>) -> Reply<v1::JoinMatchResponse> {
        self.served().join(it.into_inner()).map(Response::new)
    }

    /// The reply that says yes is always lost.
    async fn add_bot(&self, it: Request<v1::AddBotRequest>) -> Reply<v1::AddBotResponse> {
        let (mut served, v1::BotSeat { seat, bot }) = (self.served(), it.into_inner().bot.unwrap());
        if served.view().unwrap().players.iter().any(|it| it.seat == seat) {
            return Err(Rejection::new(Reason::SeatTaken, "taken").into());
        }
        let player = Some(v1::Player { seat, bot, name: "Bot".into(), ..Default::default() });
        served.push(Cause::Joined(v1::PlayerJoined { player, ..Default::default() }));
        Err(Status::unavailable("lost"))
    }

    /// The reply that says yes is always lost.
    async fn abort_match(
        &self,
        _: Request<v1::AbortMatchRequest>,
    ) -> Reply<v1::AbortMatchResponse> {
        let (mut served, cause) = (self.served(), v1::match_aborted::Cause::Operator.into());
        if served.state().is_over() {
            return Err(Rejection::new(Reason::MatchOver, "over").into());
        }
        served.push(Cause::Aborted(v1::MatchAborted { cause, note: String::new() }));
        Err(Status::unavailable("lost"))
    }

    async fn act(&self, it: Request<v1::ActRequest>) -> Reply<v1::ActResponse> {
        self.served().act(it.into_inner()).map(Response::new)
    }

    async fn watch(&self, it: Request<v1::WatchRequest>) -> Reply<Self::WatchStream> {
        Ok(Response::new(self.messages(it.into_inner().after as usize)))
    }

    async fn get_view(&self, _: Request<v1::GetViewRequest>) -> Reply<v1::GetViewResponse> {
        Ok(Response::new(v1::GetViewResponse { view: self.served().view() }))
    }

    async fn list_matches(
        &self,
        _: Request<v1::ListMatchesRequest>,
    ) -> Reply<v1::ListMatchesResponse> {
        let summary = |id: &str| v1::MatchSummary { match_id: id.into(), ..Default::default() };
        let matches = [DAMAGED, "../outside", SWAPPED, MATCH].map(summary).into();
        Ok(Response::new(v1::ListMatchesResponse { matches, ..Default::default() }))
    }

    async fn export_record(
        &self,
        it: Request<v1::ExportRecordRequest>,
    ) -> Reply<Self::ExportRecordStream> {
        if it.into_inner().match_id == DAMAGED {
            return Err(Rejection::new(Reason::LogDamaged, "the log fails its check").into());
        }
        let chunk = v1::ExportRecordResponse { chunk: self.served().record() };
        Ok(Response::new(stream::iter([Ok(chunk)]).boxed()))
    }

    async fn get_server_info(
        &self,
        _: Request<v1::GetServerInfoRequest>,
    ) -> Reply<v1::GetServerInfoResponse> {
        Ok(Response::new(Default::default()))
    }
}

impl Liar {
    fn messages(&self, after: usize) -> Messages<v1::WatchResponse> {
        let number = {
            let mut served = self.served();
            served.watches += 1;
            served.watches - 1
        };
        let next = move |(liar, mut after, is_first): (Self, usize, bool)| async move {
            let mut changed = liar.changed.subscribe();
            loop {
                {
                    let mut served = liar.served.lock().unwrap();
                    if number < served.cut_before {
                        return None;
                    }
                    if number >= served.mute_before && (is_first || after < served.log.len()) {
                        return Some((served.message(&mut after), (liar.clone(), after, false)));
                    }
                }
                changed.changed().await.ok()?;
            }
        };
        stream::unfold((self.clone(), after, true), next).boxed()
    }
}
