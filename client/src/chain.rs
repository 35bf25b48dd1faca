//! The hash chain of a match, and everything that the server has said about it.
//!
//! A check that fails gives a sentence; [`Chain::contradiction`] adds the evidence.

use bytes::Bytes;
use ed25519_dalek::VerifyingKey;
use prost::Message;
use stich_proto::{
    Hash, RECORD_FORMAT, check_no_surplus, public_key, receipt_is_signed_by,
    v1::{self, match_event::Cause},
};

use crate::{Contradiction, Error, client::RECORD_LIMIT_BYTES};

/// The server's word, from outside the stream, on the hash of an event.
#[derive(Debug)]
struct Claim {
    sequence: u32,
    hash: Vec<u8>,
    /// A view is not signed.
    receipt: Option<v1::Receipt>,
}

#[derive(Debug)]
pub(crate) struct Chain {
    match_id: String,
    server_key: Option<VerifyingKey>,
    events: Vec<Bytes>,
    hashes: Vec<Hash>,
    size_bytes: usize,
    /// For the latest event that has one. Events after it are linked, but nobody vouches for them.
    receipt: Option<v1::Receipt>,
    /// Those that the signed events have not yet borne out.
    claims: Vec<Claim>,
}

impl Chain {
    pub(crate) fn new(match_id: &str) -> Self {
        Self {
            match_id: match_id.to_owned(),
            server_key: None,
            events: Vec::new(),
            hashes: Vec::new(),
            size_bytes: 0,
            receipt: None,
            claims: Vec::new(),
        }
    }

    pub(crate) fn match_id(&self) -> &str {
        &self.match_id
    }

    pub(crate) fn server_key(&self) -> Option<&VerifyingKey> {
        self.server_key.as_ref()
    }

    /// The last event received.
    pub(crate) fn head(&self) -> u32 {
        u32::try_from(self.events.len()).unwrap_or(u32::MAX)
    }

    /// The last event that a receipt covers.
    pub(crate) fn signed_head(&self) -> u32 {
        self.receipt.as_ref().map_or(0, |receipt| receipt.sequence)
    }

    /// The last event that the server has spoken of in any way.
    pub(crate) fn promised_head(&self) -> u32 {
        self.claims.iter().map(|claim| claim.sequence).fold(self.head(), u32::max)
    }

    pub(crate) fn hash(&self, sequence: u32) -> Option<Hash> {
        self.hashes.get((sequence as usize).checked_sub(1)?).copied()
    }

    pub(crate) fn encoded_after(&self, sequence: u32) -> Vec<Bytes> {
        self.events.get(sequence as usize..).unwrap_or_default().to_vec()
    }

    /// Links the next event.
    pub(crate) fn append(&mut self, encoded: Bytes) -> Result<v1::MatchEvent, String> {
        let next = self.head() + 1;
        self.size_bytes += encoded.len();
        if self.size_bytes > RECORD_LIMIT_BYTES {
            return Err("the log is longer than any match can be".into());
        }
        let event = v1::MatchEvent::decode(encoded.clone())
            .map_err(|error| format!("event {next} cannot be read: {error}"))?;
        check_no_surplus(&event, &encoded)
            .map_err(|surplus| format!("in event {next}, {surplus}"))?;
        if event.sequence != next {
            return Err(format!("it sent event {} where event {next} was due", event.sequence));
        }
        if event.previous_hash != self.hashes.last().map(Hash::to_vec).unwrap_or_default() {
            return Err(format!("event {next} does not follow from the events it sent before"));
        }
        match (&event.cause, next) {
            (Some(Cause::Created(created)), 1) if created.match_id == self.match_id => {
                let key = public_key(&created.server_key);
                self.server_key = Some(key.map_err(|error| format!("its key is bad: {error}"))?);
            }
            (_, 1) => return Err("the first event does not create this match".into()),
            (Some(Cause::Created(_)), _) => {
                return Err(format!("event {next} creates the match a second time"));
            }
            _ => {}
        }
        self.hashes.push(Hash::of_event(&encoded));
        self.events.push(encoded);
        Ok(event)
    }

    /// Takes the receipt for the last event, and holds the server's earlier claims against the log.
    pub(crate) fn seal(&mut self, receipt: &v1::Receipt) -> Result<(), String> {
        self.check_signature(receipt)?;
        let (sequence, head) = (receipt.sequence, self.head());
        if sequence != head {
            return Err(format!("it has sent {head} events, but says the log ends at {sequence}"));
        }
        if !self.has(sequence, &receipt.hash) {
            return Err(format!("its receipt for event {sequence} is for another history"));
        }
        self.receipt = Some(receipt.clone());
        self.settle_claims()
    }

    /// Fails unless the key of the first event signed this receipt, for this match.
    pub(crate) fn check_signature(&self, receipt: &v1::Receipt) -> Result<(), String> {
        let is_signed = self.server_key.is_some_and(|key| receipt_is_signed_by(receipt, &key));
        if is_signed && receipt.match_id == self.match_id {
            return Ok(());
        }
        let sequence = receipt.sequence;
        Err(format!("its receipt for event {sequence} is not signed with this match's key"))
    }

    /// Notes a receipt that the log will have to fit.
    pub(crate) fn expect_receipt(&mut self, receipt: v1::Receipt) {
        let (sequence, hash) = (receipt.sequence, receipt.hash.clone());
        self.claims.push(Claim { sequence, hash, receipt: Some(receipt) });
    }

    /// Notes a view that the log will have to fit.
    pub(crate) fn expect_view(&mut self, view: &v1::View) {
        self.claims.push(Claim { sequence: view.sequence, hash: view.hash.clone(), receipt: None });
    }

    /// Checks and forgets the claims about events that are signed by now.
    pub(crate) fn settle_claims(&mut self) -> Result<(), String> {
        let signed = self.signed_head();
        let is_broken = |it: &&Claim| it.sequence <= signed && !self.has(it.sequence, &it.hash);
        if let Some(Claim { sequence, receipt, .. }) = self.claims.iter().find(is_broken) {
            let what = if receipt.is_some() { "receipt" } else { "view" };
            return Err(format!("the log does not fit the {what} it gave for event {sequence}"));
        }
        self.claims.retain(|claim| claim.sequence > signed);
        Ok(())
    }

    fn has(&self, sequence: u32, hash: &[u8]) -> bool {
        self.hash(sequence).is_some_and(|own| own.0 == hash)
    }

    /// `latest` is the receipt, if any, that came with what does not fit.
    pub(crate) fn contradiction(&self, message: String, latest: Option<&v1::Receipt>) -> Error {
        let claimed = self.claims.iter().filter_map(|claim| claim.receipt.as_ref());
        let latest = latest.filter(|receipt| self.check_signature(receipt).is_ok());
        let mut receipts: Vec<v1::Receipt> = Vec::new();
        for receipt in claimed.chain(&self.receipt).chain(latest) {
            if !receipts.contains(receipt) {
                receipts.push(receipt.clone());
            }
        }
        receipts.sort_by_key(|receipt| receipt.sequence);
        let record = self.receipt.as_ref().map(|receipt| record(&self.events, receipt));
        Error::Contradiction(Box::new(Contradiction { message, receipts, record }))
    }
}

/// The record of those `events` that `receipt` covers.
pub(crate) fn record(events: &[Bytes], receipt: &v1::Receipt) -> v1::MatchRecord {
    v1::MatchRecord {
        format: RECORD_FORMAT.to_owned(),
        events: events.iter().take(receipt.sequence as usize).cloned().collect(),
        receipt: Some(receipt.clone()),
    }
}
