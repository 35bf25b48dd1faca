//! What stays of a deleted match, as one file, `*.stub`.

use bytes::Bytes;
use ed25519_dalek::{Signature, Signer, VerifyingKey};
use prost::Message;
use stich_proto::{
    check_no_surplus, public_key, receipt_is_signed_by,
    v1::{self, match_event},
};

use crate::{Event, MatchId, MatchState, Time};

/// How every stub starts: its `format` field.
const START: &[u8] = b"\x0a\x0dstich.v1 stub";
/// The key and the length of the last field.
const SIGNATURE_FIELD: [u8; 2] = [10 << 3 | 2, Signature::BYTE_SIZE as u8];
/// No stub is longer.
const SIZE_LIMIT: usize = 512;

/// A stub that its server's key has signed.
#[derive(Debug, Clone, PartialEq)]
pub struct Stub {
    file: Bytes,
    pub match_id: MatchId,
    pub server_key: VerifyingKey,
    pub receipt: v1::Receipt,
    pub fields: v1::MatchStub,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the stub is not as a server signed it")]
pub struct BadStub;

impl Stub {
    /// Whether a file starts as a stub does.
    pub fn starts(file: &[u8]) -> bool {
        file.starts_with(START)
    }

    /// For a match that is over. `last` is its last event, and `receipt` that event's.
    pub fn of(
        state: &MatchState,
        last: &Event,
        receipt: v1::Receipt,
        key: &impl Signer<Signature>,
    ) -> Result<Self, BadStub> {
        let summary = state.summary();
        let abort_cause = match &last.message.cause {
            Some(match_event::Cause::Aborted(it)) => it.cause,
            _ => 0,
        };
        let fields = v1::MatchStub {
            receipt: Some(receipt),
            server_key: state.created().server_key.to_bytes().into(),
            ending: summary.result.ok_or(BadStub)?.ending,
            abort_cause,
            round: state.game().table().round,
            free_seat: !state.roster().is_full(),
            create_time: summary.create_time,
            end_time: summary.end_time,
            ..Default::default()
        };
        Self::sign(&fields, key)
    }

    /// The `fields` have neither a format nor a signature yet.
    pub fn sign(fields: &v1::MatchStub, key: &impl Signer<Signature>) -> Result<Self, BadStub> {
        let signed = [START, &fields.encode_to_vec()].concat();
        Self::read([&signed[..], &SIGNATURE_FIELD, &key.sign(&signed).to_bytes()].concat().into())
    }

    pub fn read(file: Bytes) -> Result<Self, BadStub> {
        let read = || {
            let (rest, signature) = file.split_last_chunk().filter(|_| file.len() <= SIZE_LIMIT)?;
            let signed = rest.strip_suffix(&SIGNATURE_FIELD).filter(|it| Self::starts(it))?;
            let fields = v1::MatchStub::decode(&*file).ok()?;
            check_no_surplus(&fields, &file).ok()?;
            let server_key = public_key(&fields.server_key).ok()?;
            server_key.verify_strict(signed, &Signature::from_bytes(signature)).ok()?;
            let receipt =
                fields.receipt.clone().filter(|it| receipt_is_signed_by(it, &server_key))?;
            let match_id = receipt.match_id.parse().ok()?;
            Some(Self { file: file.clone(), match_id, server_key, receipt, fields })
        };
        read().ok_or(BadStub)
    }

    /// The stub with which these bytes start, whatever follows it.
    pub fn at_start_of(bytes: &[u8]) -> Option<Self> {
        let near = bytes.get(..SIZE_LIMIT).unwrap_or(bytes);
        let last_fields = near.windows(SIGNATURE_FIELD.len() + Signature::BYTE_SIZE).enumerate();
        last_fields.filter(|(_, it)| it.starts_with(&SIGNATURE_FIELD)).find_map(|(at, field)| {
            Self::read(Bytes::copy_from_slice(&near[..at + field.len()])).ok()
        })
    }

    pub fn file(&self) -> &Bytes {
        &self.file
    }

    pub fn create_time(&self) -> Time {
        self.fields.create_time.and_then(Time::from_proto).unwrap_or_default()
    }

    pub fn end_time(&self) -> Time {
        self.fields.end_time.and_then(Time::from_proto).unwrap_or_default()
    }
}
