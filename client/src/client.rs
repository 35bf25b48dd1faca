//! The connection, and the calls that need no seat.

use std::{fmt, time::Duration};

use stich_proto::v1::{self, Reason, match_service_client::MatchServiceClient};
use tokio::time::timeout;
use tonic::{
    Request, Response, Status,
    metadata::{Ascii, MetadataValue},
    service::{Interceptor, interceptor::InterceptedService},
    transport::Channel,
};

use crate::{Error, endpoint, retry::Backoff};

const DEFAULT_PATIENCE: Duration = Duration::from_secs(120);
/// After this long without a reply, a request counts as lost.
pub(crate) const REPLY_LIMIT: Duration = Duration::from_secs(10);
/// Any server sends a sign of life within 25 seconds. Pings find a dead connection sooner.
pub(crate) const SILENCE_LIMIT: Duration = Duration::from_secs(40);
/// The most that a record may hold, which is far above the largest possible match.
pub(crate) const RECORD_LIMIT_BYTES: usize = 32 << 20;

pub(crate) type Connection = InterceptedService<Channel, Headers>;
pub(crate) type Stub = MatchServiceClient<Connection>;

/// A connection to a server. Clones share it.
///
/// It connects on first use, and again whenever it has to. Every call is sent again, unchanged,
/// until it is answered or the client's [patience](Self::with_patience) runs out.
#[derive(Clone)]
pub struct Client {
    channel: Channel,
    address: String,
    headers: Headers,
    pub(crate) patience: Duration,
    pub(crate) trusted_keys: Vec<[u8; 32]>,
}

impl Client {
    /// A client for `HOST:PORT`, `http://…`, or `https://…` with the system's root certificates.
    ///
    /// Like all of this crate, it needs a Tokio runtime.
    pub fn new(address: &str) -> Result<Self, Error> {
        Self::open(address, None)
    }

    /// A client for a TLS server whose certificate comes from this authority, given as PEM.
    pub fn new_with_ca(address: &str, ca_pem: &[u8]) -> Result<Self, Error> {
        Self::open(address, Some(ca_pem))
    }

    fn open(address: &str, ca_pem: Option<&[u8]>) -> Result<Self, Error> {
        let endpoint = endpoint(address, ca_pem)?;
        if tokio::runtime::Handle::try_current().is_err() {
            return Err(Error::Invalid("a Stich client needs a Tokio runtime".into()));
        }
        Ok(Self {
            channel: endpoint.connect_lazy(),
            address: endpoint.uri().to_string().trim_end_matches('/').to_owned(),
            headers: Headers::default(),
            patience: DEFAULT_PATIENCE,
            trusted_keys: Vec::new(),
        })
    }

    /// A clone that sends this token: an invitation, the host's, the operator's or a seat's.
    pub fn with_token(&self, token: &str) -> Result<Self, Error> {
        let mut client = self.clone();
        client
            .headers
            .authorization
            .insert(header("a token", "Bearer ", token)?)
            .set_sensitive(true);
        Ok(client)
    }

    /// A clone that is given words for people, in `en` or `de`: each view's `guide`,
    /// [`Update::sentences`](crate::Update::sentences) and a refusal's `localized_message`.
    /// A language that the server lacks gets English.
    pub fn with_language(&self, language: &str) -> Result<Self, Error> {
        let mut client = self.clone();
        client.headers.language = Some(header("a language", "", language)?);
        Ok(client)
    }

    /// A clone that gives up once a call or a stream has failed for this long without a break.
    /// The default is two minutes; [`Duration::MAX`] never gives up.
    #[must_use]
    pub fn with_patience(&self, patience: Duration) -> Self {
        Self { patience, ..self.clone() }
    }

    /// A clone that plays and watches only matches signed by this key, or by one given before.
    /// Without any, it takes the key that a match's first event names, and holds the server to it.
    #[must_use]
    pub fn with_trusted_key(&self, server_key: [u8; 32]) -> Self {
        let mut client = self.clone();
        client.trusted_keys.push(server_key);
        client
    }

    /// The server's URL.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Opens a match. An empty `request_id` is filled in, so that a retry makes no second match.
    pub async fn create_match(
        &self,
        mut request: v1::CreateMatchRequest,
    ) -> Result<v1::CreateMatchResponse, Error> {
        if request.request_id.is_empty() {
            request.request_id = uuid::Uuid::new_v4().to_string();
        }
        let needs_version_2 = request.rules_version > 1
            || request.settings.as_ref().is_some_and(|it| {
                !it.reservations.is_empty() || it.call_limit.is_some() || it.away_limit.is_some()
            });
        let created =
            self.call(request, |mut stub, it| async move { stub.create_match(it).await }).await?;
        // An older server passes over the fields that it does not know.
        if needs_version_2 && created.view.as_ref().is_none_or(|it| it.rules_version < 2) {
            let _ = self.with_token(&created.host_token)?.abort_match(&created.match_id, "").await;
            let message = "the server is too old for rules version 2";
            return Err(Error::refused(v1::Reason::VersionUnknown, message));
        }
        Ok(created)
    }

    /// Gives a free seat to a bot, with the host's or the operator's token or, in a rematch, a
    /// seat's.
    pub async fn add_bot(
        &self,
        match_id: &str,
        seat: v1::Seat,
        bot: v1::Bot,
    ) -> Result<v1::View, Error> {
        let wanted = v1::BotSeat { seat: seat.into(), bot: bot.into() };
        let request = v1::AddBotRequest { match_id: match_id.to_owned(), bot: Some(wanted) };
        let (client, mut attempts) = (self.about(match_id), 0);
        let reply = client.call(request, |mut stub, it| {
            attempts += 1;
            async move { stub.add_bot(it).await }
        });
        match reply.await {
            Ok(reply) => Ok(reply.view.unwrap_or_default()),
            // The attempt whose reply was lost may be what took the seat.
            Err(error) if attempts > 1 && error.reason().is_some() => {
                let view = self.view(match_id).await?;
                let is_ours =
                    |it: &v1::Player| it.seat() == seat && it.bot() != v1::Bot::Unspecified;
                if view.players.iter().any(is_ours) { Ok(view) } else { Err(error) }
            }
            Err(error) => Err(error),
        }
    }

    /// Frees a seat until the table is full, with the host's or the operator's token.
    /// `join_sequence` is from the view's `seats`, and says which player is meant.
    pub async fn remove_player(
        &self,
        match_id: &str,
        seat: v1::Seat,
        join_sequence: u32,
    ) -> Result<v1::RemovePlayerResponse, Error> {
        let (client, match_id, seat) = (self.about(match_id), match_id.to_owned(), seat.into());
        let request = v1::RemovePlayerRequest { match_id, seat, join_sequence };
        client.call(request, |mut stub, it| async move { stub.remove_player(it).await }).await
    }

    /// The one rematch of a match that is over, with [a seat's token](crate::Player::token) or the
    /// operator's. Join it with the reply's invitation.
    pub async fn open_rematch(&self, match_id: &str) -> Result<v1::OpenRematchResponse, Error> {
        let request = v1::OpenRematchRequest { match_id: match_id.to_owned() };
        self.about(match_id)
            .call(request, |mut stub, it| async move { stub.open_rematch(it).await })
            .await
    }

    /// Deletes a match that is over, with the operator's token. Returns the bytes of its stub file.
    pub async fn delete_match(&self, match_id: &str) -> Result<Vec<u8>, Error> {
        let request = v1::DeleteMatchRequest { match_id: match_id.to_owned() };
        let client = self.about(match_id);
        let reply = client.call(request, |mut stub, it| async move { stub.delete_match(it).await });
        Ok(reply.await?.stub)
    }

    /// Ends a match without standings, with the host's or the operator's token. `note` is public.
    pub async fn abort_match(&self, match_id: &str, note: &str) -> Result<v1::View, Error> {
        let request = v1::AbortMatchRequest { match_id: match_id.to_owned(), note: note.into() };
        let (client, mut attempts) = (self.about(match_id), 0);
        let reply = client.call(request, |mut stub, it| {
            attempts += 1;
            async move { stub.abort_match(it).await }
        });
        match reply.await {
            Ok(reply) => Ok(reply.view.unwrap_or_default()),
            // The attempt whose reply was lost may be what ended the match.
            Err(error) if attempts > 1 && error.reason() == Some(Reason::MatchOver) => {
                let view = self.view(match_id).await?;
                let ending = view.result.as_ref().map(v1::MatchResult::ending);
                if ending == Some(v1::Ending::Aborted) { Ok(view) } else { Err(error) }
            }
            Err(error) => Err(error),
        }
    }

    /// The match as it stands, on the server's word alone.
    pub async fn view(&self, match_id: &str) -> Result<v1::View, Error> {
        self.view_at(match_id, 0).await
    }

    /// The match as it stood after event `sequence`, on the server's word alone.
    pub async fn view_at(&self, match_id: &str, sequence: u32) -> Result<v1::View, Error> {
        let request = v1::GetViewRequest { match_id: match_id.to_owned(), sequence };
        let client = self.about(match_id);
        let reply = client.call(request, |mut stub, it| async move { stub.get_view(it).await });
        Ok(reply.await?.view.unwrap_or_default())
    }

    /// One page of the listed matches or, with the operator's token, of all.
    pub async fn list_matches(
        &self,
        request: v1::ListMatchesRequest,
    ) -> Result<v1::ListMatchesResponse, Error> {
        self.call(request, |mut stub, it| async move { stub.list_matches(it).await }).await
    }

    /// The match so far, as the bytes of a record file. It is for an audit to judge them.
    pub async fn export_record(&self, match_id: &str) -> Result<Vec<u8>, Error> {
        let mut backoff = Backoff::new(self.patience);
        loop {
            match self.about(match_id).export_once(match_id).await {
                Ok(bytes) => return Ok(bytes),
                Err(error) => backoff.wait(error).await?,
            }
        }
    }

    async fn export_once(&self, match_id: &str) -> Result<Vec<u8>, Error> {
        let request = v1::ExportRecordRequest { match_id: match_id.to_owned() };
        let mut chunks =
            self.within(REPLY_LIMIT, self.stub().export_record(request)).await?.into_inner();
        let mut bytes = Vec::new();
        while let Some(message) = self.within(SILENCE_LIMIT, chunks.message()).await? {
            bytes.extend(message.chunk);
            if bytes.len() > RECORD_LIMIT_BYTES {
                let message = "the record is larger than any match can be";
                return Err(Error::refused(Reason::LimitReached, message));
            }
        }
        Ok(bytes)
    }

    /// The server's version, public key and time.
    pub async fn server_info(&self) -> Result<v1::GetServerInfoResponse, Error> {
        let request = v1::GetServerInfoRequest {};
        self.call(request, |mut stub, it| async move { stub.get_server_info(it).await }).await
    }

    /// Sends `request` until it is answered.
    pub(crate) async fn call<Q: Clone, A, F>(
        &self,
        request: Q,
        mut send: impl FnMut(Stub, Q) -> F,
    ) -> Result<A, Error>
    where
        F: Future<Output = Result<Response<A>, Status>>,
    {
        self.until_answered(REPLY_LIMIT, move || send(self.stub(), request.clone())).await
    }

    /// Makes attempts, each of which counts as lost after `limit`.
    pub(crate) async fn until_answered<A, F>(
        &self,
        limit: Duration,
        mut attempt: impl FnMut() -> F,
    ) -> Result<A, Error>
    where
        F: Future<Output = Result<Response<A>, Status>>,
    {
        let mut backoff = Backoff::new(self.patience);
        loop {
            match self.within(limit, attempt()).await {
                Ok(reply) => return Ok(reply.into_inner()),
                Err(error) => backoff.wait(error).await?,
            }
        }
    }

    pub(crate) async fn within<T>(
        &self,
        limit: Duration,
        step: impl Future<Output = Result<T, Status>>,
    ) -> Result<T, Error> {
        match timeout(limit, step).await {
            Ok(result) => result.map_err(|status| Error::from_status(&status, &self.address)),
            Err(_) => Err(self.unreachable(format!("silent for {} seconds", limit.as_secs()))),
        }
    }

    pub(crate) fn unreachable(&self, cause: impl Into<String>) -> Error {
        Error::Unreachable { address: self.address.clone(), cause: cause.into() }
    }

    /// Its calls name the match, so that a proxy can send them all to one server.
    pub(crate) fn about(&self, match_id: &str) -> Self {
        let mut client = self.clone();
        client.headers.match_id = match_id.parse().ok().filter(|_| match_id.len() <= 64);
        client
    }

    pub(crate) fn stub(&self) -> Stub {
        MatchServiceClient::new(self.connection())
    }

    pub(crate) fn connection(&self) -> Connection {
        InterceptedService::new(self.channel.clone(), self.headers.clone())
    }
}

/// Leaves the token out.
impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("address", &self.address).finish_non_exhaustive()
    }
}

/// What goes with every call.
#[derive(Clone, Default)]
pub(crate) struct Headers {
    authorization: Option<MetadataValue<Ascii>>,
    language: Option<MetadataValue<Ascii>>,
    match_id: Option<MetadataValue<Ascii>>,
}

impl Interceptor for Headers {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        let headers = [
            ("authorization", &self.authorization),
            ("stich-language", &self.language),
            ("stich-match", &self.match_id),
        ];
        for (name, value) in headers {
            if let Some(value) = value {
                request.metadata_mut().insert(name, value.clone());
            }
        }
        Ok(request)
    }
}

fn header(what: &str, prefix: &str, word: &str) -> Result<MetadataValue<Ascii>, Error> {
    let word = word.trim();
    let is_word = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic());
    let value = format!("{prefix}{word}").parse().ok().filter(|_| is_word);
    value.ok_or_else(|| Error::Invalid(format!("{what} is one word of ASCII")))
}
