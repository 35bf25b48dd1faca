//! The floor: the server's transport and allocator, answering each `Act` with a reply and
//! four stream messages of the usual size. It has no layers, rules, tokens, signatures or store.

use std::{
    collections::HashMap,
    io::Write,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use futures_util::{StreamExt, stream, stream::BoxStream};
use stich_proto::v1::{self, MatchStatus};
use stich_server::wire::{self, MatchService};
use tokio::{net::TcpListener, sync::watch};
use tonic::{Request, Response, Status};

/// The event that deals, and the last one of a typical game of Hardenberg.
const DEALT: u32 = 5;
const LAST: u32 = 275;
/// In place of the event, view and receipt. With it, a move sends as many bytes as a real one.
const FILLER_BYTES: usize = 555;
const TOKEN_LENGTH: usize = 74;

type Reply<T> = Result<Response<T>, Status>;

pub(crate) async fn serve() -> anyhow::Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    writeln!(std::io::stdout(), "listening on {}", listener.local_addr()?)?;
    stich_server::serve_bare(Floor::default(), listener).await
}

/// A match is a counter.
#[derive(Default)]
struct Floor {
    created: AtomicU64,
    matches: Mutex<HashMap<String, Arc<watch::Sender<u32>>>>,
}

impl Floor {
    fn matches(&self) -> MutexGuard<'_, HashMap<String, Arc<watch::Sender<u32>>>> {
        self.matches.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn counter(&self, match_id: &str) -> Result<Arc<watch::Sender<u32>>, Status> {
        self.matches().get(match_id).cloned().ok_or_else(|| Status::not_found("no such match"))
    }
}

/// The seats are on turn in rotation.
fn view(sequence: u32, seat: Option<u32>) -> Option<v1::View> {
    let status = if sequence < LAST { MatchStatus::Playing } else { MatchStatus::Over };
    let pass = v1::SeatAction { kind: Some(v1::seat_action::Kind::PassTurn(v1::PassTurn {})) };
    let legal_moves = if seat == Some(sequence % 4) { vec![pass] } else { vec![] };
    let hash = vec![0; FILLER_BYTES];
    Some(v1::View { sequence, status: status.into(), legal_moves, hash, ..Default::default() })
}

fn absent<T>() -> Reply<T> {
    Err(Status::unimplemented("the floor serves only the calls of `stich bench`"))
}

#[tonic::async_trait]
impl MatchService for Floor {
    type WatchStream = BoxStream<'static, Result<wire::WatchResponse, Status>>;
    type WatchResultsStream = stream::Empty<Result<v1::WatchResultsResponse, Status>>;
    type ExportRecordStream = stream::Empty<Result<v1::ExportRecordResponse, Status>>;

    async fn create_match(
        &self,
        _: Request<v1::CreateMatchRequest>,
    ) -> Reply<v1::CreateMatchResponse> {
        let match_id = format!("{:026}", self.created.fetch_add(1, Ordering::Relaxed));
        self.matches().insert(match_id.clone(), Arc::new(watch::Sender::new(DEALT)));
        Ok(Response::new(v1::CreateMatchResponse { match_id, ..Default::default() }))
    }

    async fn join_match(&self, it: Request<v1::JoinMatchRequest>) -> Reply<v1::JoinMatchResponse> {
        let v1::JoinMatchRequest { seat, match_id, .. } = it.into_inner();
        let seat_token = format!("{match_id:x<TOKEN_LENGTH$}{seat}");
        Ok(Response::new(v1::JoinMatchResponse { seat, seat_token, view: view(DEALT, None) }))
    }

    async fn watch(&self, it: Request<v1::WatchRequest>) -> Reply<Self::WatchStream> {
        let token = it.metadata().get("authorization");
        let seat = token.and_then(|it| it.as_bytes().last()).map(|&digit| u32::from(digit) % 4);
        let mut counter = self.counter(&it.get_ref().match_id)?.subscribe();
        counter.mark_changed();
        let updates = stream::unfold(counter, move |mut counter| async move {
            counter.changed().await.ok()?;
            let view = view(*counter.borrow_and_update(), seat);
            Some((Ok(v1::WatchResponse { view, ..Default::default() }.into()), counter))
        });
        Ok(Response::new(updates.boxed()))
    }

    async fn act(&self, it: Request<v1::ActRequest>) -> Reply<wire::ActResponse> {
        let v1::ActRequest { match_id, after, .. } = it.into_inner();
        let sequence = after.saturating_add(1);
        self.counter(&match_id)?.send_replace(sequence);
        if sequence == LAST {
            // That ends the streams.
            self.matches().remove(&match_id);
        }
        let reply = v1::ActResponse { view: view(sequence, None), ..Default::default() };
        Ok(Response::new(reply.into()))
    }

    async fn poll(&self, _: Request<v1::PollRequest>) -> Reply<wire::WatchResponse> {
        absent()
    }

    async fn remove_player(
        &self,
        _: Request<v1::RemovePlayerRequest>,
    ) -> Reply<v1::RemovePlayerResponse> {
        absent()
    }

    async fn open_rematch(
        &self,
        _: Request<v1::OpenRematchRequest>,
    ) -> Reply<v1::OpenRematchResponse> {
        absent()
    }

    async fn add_bot(&self, _: Request<v1::AddBotRequest>) -> Reply<v1::AddBotResponse> {
        absent()
    }

    async fn get_view(&self, _: Request<v1::GetViewRequest>) -> Reply<v1::GetViewResponse> {
        absent()
    }

    async fn list_matches(
        &self,
        _: Request<v1::ListMatchesRequest>,
    ) -> Reply<v1::ListMatchesResponse> {
        absent()
    }

    async fn export_record(
        &self,
        _: Request<v1::ExportRecordRequest>,
    ) -> Reply<Self::ExportRecordStream> {
        absent()
    }

    async fn abort_match(
        &self,
        _: Request<v1::AbortMatchRequest>,
    ) -> Reply<v1::AbortMatchResponse> {
        absent()
    }

    async fn watch_results(
        &self,
        _: Request<v1::WatchResultsRequest>,
    ) -> Reply<Self::WatchResultsStream> {
        absent()
    }

    async fn delete_match(
        &self,
        _: Request<v1::DeleteMatchRequest>,
    ) -> Reply<v1::DeleteMatchResponse> {
        absent()
    }

    async fn get_server_info(
        &self,
        _: Request<v1::GetServerInfoRequest>,
    ) -> Reply<v1::GetServerInfoResponse> {
        absent()
    }
}
