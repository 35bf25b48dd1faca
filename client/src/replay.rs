//! `ReplayService`: the audit and the steps of one match, on the server's word.

use std::{fmt, time::Duration, vec};

use stich_proto::v1::{self, Seat, replay_service_client::ReplayServiceClient, source::Kind};
use tonic::{Response, Status};

use crate::{
    Client, Error,
    client::{Connection, RECORD_LIMIT_BYTES},
};

/// These calls wait for their turn, and a review then thinks for seconds.
const WORK_LIMIT: Duration = Duration::from_secs(120);
/// The most that a server gives. A file is sent again for each page.
const PAGE_SIZE: i32 = 500;

/// A match to audit or step through, from [`Client::replay`] or [`Client::replay_file`].
///
/// The server does the work, and nothing that it answers is checked.
#[derive(Clone)]
pub struct Replay {
    client: Client,
    source: v1::Source,
    players: Vec<v1::KnownPlayer>,
}

impl Client {
    /// A match on this server. A round that is being played stays secret, whatever the token.
    pub fn replay(&self, match_id: &str) -> Replay {
        let source = v1::Source { kind: Some(Kind::MatchId(match_id.to_owned())), match_index: 0 };
        Replay { client: self.about(match_id), source, players: Vec::new() }
    }

    /// The match in the bytes of a record or a transcript.
    pub fn replay_file(&self, bytes: impl Into<Vec<u8>>) -> Replay {
        let source = v1::Source { kind: Some(Kind::File(bytes.into())), match_index: 0 };
        Replay { client: self.clone(), source, players: Vec::new() }
    }
}

impl Replay {
    /// Picks one of a file's several matches, counted from 0.
    #[must_use]
    pub fn match_index(mut self, index: u32) -> Self {
        self.source.match_index = index;
        self
    }

    /// In an audit, a seat under this name must have signed with this public key. It can be repeated.
    #[must_use]
    pub fn known_player(mut self, name: impl Into<String>, key: [u8; 32]) -> Self {
        self.players.push(v1::KnownPlayer { name: name.into(), public_key: key.into() });
        self
    }

    /// The verdict. Each receipt must fit the match, and one of any keys must have signed it.
    pub async fn audit(
        &self,
        receipts: &[v1::Receipt],
        trusted_keys: &[[u8; 32]],
    ) -> Result<v1::AuditMatchResponse, Error> {
        let request = v1::AuditMatchRequest {
            source: self.source(),
            receipts: receipts.to_vec(),
            trusted_keys: trusted_keys.iter().map(Vec::from).collect(),
            players: self.players.clone(),
        };
        self.call(request, |mut stub, it| async move { stub.audit_match(it).await }).await
    }

    /// The steps as `viewer` saw them, or with every hand that is known.
    pub fn steps(&self, viewer: Option<Seat>) -> Steps {
        let (page, next_page) = (Vec::new().into_iter(), Some(String::new()));
        Steps { replay: self.clone(), viewer: viewer.unwrap_or_default(), page, next_page }
    }

    /// What happened in a step, and why. The request's `source` is filled in.
    pub async fn explain(
        &self,
        request: v1::ExplainStepRequest,
    ) -> Result<v1::ExplainStepResponse, Error> {
        let request = v1::ExplainStepRequest { source: self.source(), ..request };
        self.call(request, |mut stub, it| async move { stub.explain_step(it).await }).await
    }

    /// What each decision cost, of one seat or round or of all. The reply holds every page.
    pub async fn review(
        &self,
        seat: Option<Seat>,
        round: Option<u32>,
    ) -> Result<v1::ReviewMovesResponse, Error> {
        let (seat, round) = (seat.unwrap_or_default().into(), round.unwrap_or_default());
        let (mut decisions, mut page_token) = (Vec::new(), String::new());
        loop {
            let source = self.source();
            let request = v1::ReviewMovesRequest { source, seat, round, page_size: 0, page_token };
            let page =
                self.call(request, |mut stub, it| async move { stub.review_moves(it).await });
            let mut page = page.await?;
            decisions.append(&mut page.decisions);
            if page.next_page_token.is_empty() {
                return Ok(v1::ReviewMovesResponse { decisions, ..page });
            }
            page_token = page.next_page_token;
        }
    }

    /// The legal moves of the seat on turn after that step, or after the last, the best first.
    pub async fn suggest(&self, sequence: Option<u32>) -> Result<v1::SuggestMoveResponse, Error> {
        let sequence = sequence.unwrap_or_default();
        let request = v1::SuggestMoveRequest { source: self.source(), sequence };
        self.call(request, |mut stub, it| async move { stub.suggest_move(it).await }).await
    }

    fn source(&self) -> Option<v1::Source> {
        Some(self.source.clone())
    }

    async fn call<Q: Clone, A, F>(
        &self,
        request: Q,
        send: impl Fn(ReplayServiceClient<Connection>, Q) -> F,
    ) -> Result<A, Error>
    where
        F: Future<Output = Result<Response<A>, Status>>,
    {
        // An audit has a note for each of the clock's moves, which may be past tonic's 4 MiB.
        let stub = ReplayServiceClient::new(self.client.connection())
            .max_decoding_message_size(RECORD_LIMIT_BYTES);
        self.client.until_answered(WORK_LIMIT, move || send(stub.clone(), request.clone())).await
    }
}

/// Leaves the file out.
impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay").field("client", &self.client).finish_non_exhaustive()
    }
}

/// A match's steps, from [`Replay::steps`]. Pages are fetched as they are needed.
#[derive(Debug)]
pub struct Steps {
    replay: Replay,
    viewer: Seat,
    page: vec::IntoIter<v1::Step>,
    /// Its token. `None` after the last.
    next_page: Option<String>,
}

impl Steps {
    /// `None` after the last step. It is safe to cancel, and to call again after an error.
    pub async fn next(&mut self) -> Result<Option<v1::Step>, Error> {
        while self.page.len() == 0
            && let Some(page_token) = self.next_page.clone()
        {
            let (source, viewer) = (self.replay.source(), self.viewer.into());
            let request = v1::ListStepsRequest {
                source,
                viewer,
                page_size: PAGE_SIZE,
                page_token,
                frames: false,
            };
            let page =
                self.replay.call(request, |mut stub, it| async move { stub.list_steps(it).await });
            let page = page.await?;
            self.next_page = Some(page.next_page_token).filter(|it| !it.is_empty());
            self.page = page.steps.into_iter();
        }
        Ok(self.page.next())
    }
}
