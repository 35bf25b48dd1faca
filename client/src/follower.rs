//! Reads a match's stream across any number of connections, and lets nothing through unchecked.

use std::{
    mem,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use prost::Message;
use stich_proto::v1::{self, Reason, match_event::Cause};
use tonic::Streaming;

use crate::{
    Client, Error, Update,
    chain::Chain,
    client::{REPLY_LIMIT, SILENCE_LIMIT},
    retry::Backoff,
    seating::{Identity, Seating},
};

/// The newest edition of the rules and events that this client can check.
pub(crate) const RULES_VERSION: u32 = 2;

struct Stream {
    messages: Streaming<v1::WatchResponse>,
    /// What the server had spoken of when the stream was opened: its log cannot end before that.
    floor: u32,
    has_caught_up: bool,
}

pub(crate) struct Follower {
    pub(crate) client: Client,
    pub(crate) chain: Chain,
    pub(crate) seating: Seating,
    pub(crate) is_connected: Arc<AtomicBool>,
    stream: Option<Stream>,
    backoff: Backoff,
    /// Events that wait for a receipt.
    unsigned: Vec<v1::MatchEvent>,
    /// What the server has said of those.
    sentences: Vec<v1::Sentence>,
}

impl Follower {
    pub(crate) fn new(client: Client, match_id: &str, me: Option<Identity>) -> Self {
        Self {
            chain: Chain::new(match_id),
            seating: Seating::new(me),
            is_connected: Arc::default(),
            stream: None,
            backoff: Backoff::new(client.patience),
            unsigned: Vec::new(),
            sentences: Vec::new(),
            client: client.about(match_id),
        }
    }

    /// Has the next update come from a new stream, and so show the match as it stands by then.
    pub(crate) fn reopen(&mut self) {
        self.stream = None;
    }

    /// The next news, or the first word on a new stream. Safe to cancel.
    pub(crate) async fn next(&mut self) -> Result<Update, Error> {
        loop {
            match self.receive().await {
                Ok(message) => {
                    self.is_connected.store(true, Ordering::Relaxed);
                    self.backoff = Backoff::new(self.client.patience);
                    self.check_version(&message)?;
                    let receipt = message.receipt.clone();
                    let checked = self.check(message);
                    let lie = |problem| self.chain.contradiction(problem, receipt.as_ref());
                    if let Some(update) = checked.map_err(lie)? {
                        return Ok(update);
                    }
                }
                Err(error) => {
                    self.is_connected.store(false, Ordering::Relaxed);
                    self.stream = None;
                    let error = self.denial(error);
                    self.backoff.wait(error).await?;
                }
            }
        }
    }

    async fn receive(&mut self) -> Result<v1::WatchResponse, Error> {
        let stream = match &mut self.stream {
            Some(stream) => stream,
            none => {
                let match_id = self.chain.match_id().to_owned();
                let request = v1::WatchRequest {
                    match_id,
                    after: self.chain.head(),
                    include_encoded: true,
                    rules_version: RULES_VERSION,
                };
                let reply =
                    self.client.within(REPLY_LIMIT, self.client.stub().watch(request)).await?;
                let floor = self.chain.promised_head();
                none.insert(Stream { messages: reply.into_inner(), floor, has_caught_up: false })
            }
        };
        // Nobody reads on after the match's last event, so any end is a cut.
        let message = self.client.within(SILENCE_LIMIT, stream.messages.message()).await?;
        message.ok_or_else(|| self.client.unreachable("the stream ended before the match did"))
    }

    /// Turns a refusal that takes back what the server has said into a contradiction.
    fn denial(&self, error: Error) -> Error {
        let promised = self.chain.promised_head();
        let what = match error.reason() {
            Some(Reason::SequenceAhead | Reason::MatchNotFound) if promised > 0 => {
                format!("event {promised}, which it has shown")
            }
            Some(Reason::TokenInvalid) if self.seating.is_player() => "the seat it gave".into(),
            _ => return error,
        };
        self.chain.contradiction(format!("it no longer knows {what}: {error}"), None)
    }

    /// It comes before all other checks: under other rules, what fails them may be honest.
    fn check_version(&self, message: &v1::WatchResponse) -> Result<(), Error> {
        let first = message.encoded_events.first().filter(|_| self.chain.head() == 0);
        match first.and_then(|it| v1::MatchEvent::decode(it.as_slice()).ok()?.cause) {
            Some(Cause::Created(created))
                if !(1..=RULES_VERSION).contains(&created.rules_version) =>
            {
                let version = created.rules_version;
                let problem = format!(
                    "the match has rules version {version}, which this client cannot check"
                );
                Err(Error::refused(Reason::VersionUnknown, &problem))
            }
            _ => Ok(()),
        }
    }

    fn check(&mut self, message: v1::WatchResponse) -> Result<Option<Update>, String> {
        let v1::WatchResponse { events, encoded_events, view, receipt, sentences } = message;
        if events.len() != encoded_events.len() {
            return Err("it sent events without their bytes, or bytes without their events".into());
        }
        for (shown, encoded) in events.into_iter().zip(encoded_events) {
            let event = self.chain.append(encoded.into())?;
            if event != shown {
                return Err(format!("event {} is not what its bytes say", event.sequence));
            }
            self.unsigned.push(event);
        }
        self.sentences.extend(sentences);
        let (view, receipt) = match (view, receipt) {
            (Some(view), Some(receipt)) => (view, receipt),
            (None, None) => return Ok(None),
            _ => return Err("it sent a view without a receipt, or the other way round".into()),
        };

        let signed_before = self.chain.signed_head();
        self.chain.seal(&receipt)?;
        self.check_key()?;
        let floor = self.stream.as_ref().map_or(0, |stream| stream.floor);
        if receipt.sequence < floor {
            return Err(format!(
                "it has shown event {floor}, but now ends at {}",
                receipt.sequence
            ));
        }
        let events = mem::take(&mut self.unsigned);
        events.iter().try_for_each(|event| self.seating.apply(event, &self.chain))?;
        self.seating.check_view(&view, &self.chain)?;

        let had_caught_up =
            self.stream.as_mut().is_some_and(|it| mem::replace(&mut it.has_caught_up, true));
        if had_caught_up && events.is_empty() {
            return Ok(None);
        }
        let sentences = mem::take(&mut self.sentences);
        let encoded = self.chain.encoded_after(signed_before);
        Ok(Some(Update { events, view, receipt, sentences, encoded }))
    }

    fn check_key(&self) -> Result<(), String> {
        let trusted = &self.client.trusted_keys;
        match self.chain.server_key().map(|key| key.to_bytes()) {
            Some(key) if !trusted.is_empty() && !trusted.contains(&key) => Err(format!(
                "the match is signed with the key {}, which is not a trusted one",
                data_encoding::HEXLOWER.encode(&key)
            )),
            _ => Ok(()),
        }
    }
}
