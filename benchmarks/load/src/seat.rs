//! One player's connection, which does as little as a client can: it shares a machine with the
//! server that it measures.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail};
use ed25519_dalek::SigningKey;
use prost::Message;
use stich_proto::{ActionClaim, Hash, Printable, reason_of, retry_delay_of, v1};
use tonic::{
    Request, Status, Streaming,
    client::Grpc,
    codegen::http::uri::PathAndQuery,
    metadata::AsciiMetadataValue,
    transport::{Channel, Endpoint},
};
use tonic_prost::ProstCodec;

/// A rate limit passes within this time. A server that asks for more is full.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// How many calls the server has put off with a limit.
pub(crate) static LIMITED: AtomicU64 = AtomicU64::new(0);

/// The part of a `View` that it takes to play. Decoding skips the rest.
#[derive(Clone, Message)]
pub(crate) struct PartialView {
    #[prost(uint32, tag = "2")]
    pub(crate) sequence: u32,
    #[prost(enumeration = "v1::MatchStatus", tag = "3")]
    status: i32,
    #[prost(message, repeated, tag = "14")]
    pub(crate) legal_moves: Vec<v1::SeatAction>,
    #[prost(bytes = "bytes", tag = "17")]
    hash: prost::bytes::Bytes,
}

/// The part of a `WatchResponse` that holds the view.
#[derive(Clone, Message)]
struct Update {
    #[prost(message, optional, tag = "3")]
    view: Option<PartialView>,
}

/// A connection, and the key of the player at its end.
#[derive(Clone)]
pub(crate) struct Connection {
    grpc: Grpc<Channel>,
    key: Option<SigningKey>,
    /// Of the match that it has joined.
    match_id: Option<AsciiMetadataValue>,
}

/// What it takes to act for a seat.
pub(crate) struct SeatClient {
    connection: Connection,
    seat: v1::Seat,
    token: AsciiMetadataValue,
}

/// What a seat sees.
pub(crate) struct SeatStream {
    updates: Streaming<Update>,
    pub(crate) view: PartialView,
}

impl Connection {
    pub(crate) async fn open(server: &Endpoint, signs: bool) -> Result<Self> {
        let channel = server.connect().await.map_err(|error| {
            let (url, error) = (server.uri().to_string(), anyhow::Error::from(error));
            let cause = stich_client::in_plain_words(error.root_cause().to_string(), &url);
            anyhow!("cannot connect to {url}: {cause}")
        })?;
        // The key guards a match that nobody cares about.
        let key = signs.then(|| SigningKey::from_bytes(&std::array::from_fn(|_| fastrand::u8(..))));
        Ok(Self { grpc: Grpc::new(channel), key, match_id: None })
    }

    /// A match of one game of Hardenberg: five deals, and about 270 moves.
    pub(crate) async fn create(&mut self) -> Result<String> {
        let rules = v1::HardenbergRules { max_games: 1, ..Default::default() };
        let game = Some(v1::settings::Game::Hardenberg(rules));
        let settings = Some(v1::Settings { game, ..Default::default() });
        let request = v1::CreateMatchRequest { settings, ..Default::default() };
        let created: v1::CreateMatchResponse =
            self.call("/stich.v1.MatchService/CreateMatch", None, request).await?;
        Ok(created.match_id)
    }

    /// Takes the seat. The number is the last event so far.
    pub(crate) async fn join(
        mut self,
        match_id: &str,
        seat: v1::Seat,
    ) -> Result<(SeatClient, u32)> {
        self.match_id = match_id.parse().ok();
        let public_key = self.key.as_ref().map(|key| key.verifying_key().to_bytes().to_vec());
        let request = v1::JoinMatchRequest {
            match_id: match_id.to_owned(),
            name: format!("Bench {seat}"),
            seat: seat.into(),
            public_key: public_key.unwrap_or_default(),
            ..Default::default()
        };
        let joined: v1::JoinMatchResponse =
            self.call("/stich.v1.MatchService/JoinMatch", None, request).await?;
        let token =
            format!("Bearer {}", joined.seat_token).parse().context("a token is no text")?;
        Ok((SeatClient { connection: self, seat, token }, joined.view.unwrap_or_default().sequence))
    }

    fn request<T>(&self, token: Option<&AsciiMetadataValue>, message: T) -> Request<T> {
        let mut request = Request::new(message);
        for (name, value) in [("authorization", token), ("stich-match", self.match_id.as_ref())] {
            value.map(|it| request.metadata_mut().insert(name, it.clone()));
        }
        request
    }

    /// Sends the request again for as long as a limit says to wait.
    async fn call<T, U>(
        &mut self,
        path: &'static str,
        token: Option<&AsciiMetadataValue>,
        message: T,
    ) -> Result<U>
    where
        T: Message + Clone + 'static,
        U: Message + Default + 'static,
    {
        loop {
            self.grpc.ready().await?;
            let (request, route) =
                (self.request(token, message.clone()), PathAndQuery::from_static(path));
            let status = match self.grpc.unary(request, route, ProstCodec::default()).await {
                Ok(reply) => return Ok(reply.into_inner()),
                Err(status) => status,
            };
            let delay = retry_delay_of(&status).filter(|&delay| delay <= LONGEST_WAIT);
            let delay = delay.ok_or_else(|| refused(path, &status))?;
            LIMITED.fetch_add(1, Ordering::Relaxed);
            tokio::time::sleep(delay).await;
        }
    }
}

impl SeatClient {
    pub(crate) async fn watch(&mut self, match_id: &str, after: u32) -> Result<SeatStream> {
        const PATH: &str = "/stich.v1.MatchService/Watch";
        let watch = v1::WatchRequest { match_id: match_id.to_owned(), after, ..Default::default() };
        let (request, route) =
            (self.connection.request(Some(&self.token), watch), PathAndQuery::from_static(PATH));
        let grpc = &mut self.connection.grpc;
        grpc.ready().await?;
        let reply = grpc.server_streaming(request, route, ProstCodec::default()).await;
        let updates = reply.map_err(|status| refused(PATH, &status))?.into_inner();
        let mut stream = SeatStream { updates, view: PartialView::default() };
        stream.see(after).await?;
        Ok(stream)
    }

    /// A random one of the view's legal moves, signed where this player signs.
    pub(crate) fn choose(&self, match_id: &str, view: &PartialView) -> v1::ActRequest {
        let action = fastrand::choice(&view.legal_moves).cloned().unwrap_or_default();
        let (seat, after) = (self.seat, view.sequence);
        let signature = self.connection.key.as_ref().map_or_else(Vec::new, |key| {
            let hash = Hash::from_slice(&view.hash).unwrap_or_default();
            ActionClaim { match_id, seat, after, hash, action: &action }.sign(key)
        });
        v1::ActRequest { match_id: match_id.to_owned(), after, action: Some(action), signature }
    }

    pub(crate) async fn act(&mut self, request: v1::ActRequest) -> Result<()> {
        self.connection.call("/stich.v1.MatchService/Act", Some(&self.token), request).await
    }
}

impl SeatStream {
    /// Waits until the stream has shown this event.
    pub(crate) async fn see(&mut self, sequence: u32) -> Result<()> {
        while self.view.sequence < sequence {
            match self.updates.message().await.map_err(|status| refused("Watch", &status))? {
                Some(Update { view: Some(view) }) => self.view = view,
                Some(_) => {}
                None => bail!("a stream ended before event {sequence}"),
            }
        }
        Ok(())
    }

    /// Reads a finished match's stream to its end. Hanging up would make the server reset it.
    pub(crate) async fn close(&mut self) {
        while let Ok(Some(_)) = self.updates.message().await {}
    }
}

fn refused(path: &str, status: &Status) -> anyhow::Error {
    let call = path.rsplit('/').next().unwrap_or(path);
    let reason = reason_of(status).map_or(status.code().description(), v1::Reason::name);
    anyhow!("{call} failed: {reason}: {}", Printable(status.message()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_partial_view_reads_the_fields_of_a_real_update() {
        let view = v1::View {
            sequence: 9,
            status: v1::MatchStatus::Playing.into(),
            legal_moves: vec!["7H".parse().unwrap()],
            side_actions: vec!["request-end".parse().unwrap()],
            hash: vec![1; 32],
            ..Default::default()
        };
        let update = v1::WatchResponse { view: Some(view.clone()), ..Default::default() };
        let partial = Update::decode(&*update.encode_to_vec()).unwrap().view.unwrap();
        assert_eq!((partial.sequence, partial.status()), (9, v1::MatchStatus::Playing));
        assert_eq!((partial.legal_moves, partial.hash.to_vec()), (view.legal_moves, view.hash));
    }
}
