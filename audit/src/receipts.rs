//! Receipt files, and receipts for matches that are not there.

use std::collections::BTreeSet;

use serde_json::Value;
use stich_eventlog::{BadMatchId, FaultReason, MatchId, Sequence, record};
use stich_proto::{JsonError, public_key, receipt_is_signed_by, v1};

use crate::{Reason, Report, Seal, transcript};

const JSON_LIMIT: usize = 1 << 20;

/// Why a receipt is of no use.
#[derive(Debug, thiserror::Error)]
pub enum ReceiptError {
    #[error(transparent)]
    Record(#[from] record::RecordError),
    #[error("the record has none")]
    NoneInRecord,
    #[error("it is a seat's file that holds none yet")]
    NoneYet,
    #[error("it is larger than {} MiB", JSON_LIMIT >> 20)]
    TooLarge,
    #[error("no JSON: {0}")]
    NoJson(serde_json::Error),
    #[error(transparent)]
    Fields(#[from] JsonError),
    #[error(transparent)]
    MatchId(#[from] BadMatchId),
    #[error("it has no sequence")]
    NoSequence,
    #[error("the receipt is for match {0}, of which no record was audited")]
    NoRecord(MatchId),
}

/// Reads a `Receipt` in protobuf's JSON form, any JSON object with one as its `receipt`, or the
/// receipt of another record.
pub fn read(file: Vec<u8>) -> Result<v1::Receipt, ReceiptError> {
    let receipt = if record::is_record(&file) {
        record::decode(file.into())?.receipt.ok_or(ReceiptError::NoneInRecord)?
    } else if file.len() > JSON_LIMIT {
        return Err(ReceiptError::TooLarge);
    } else {
        let json: Value =
            serde_json::from_str(&transcript::decode(&file)).map_err(ReceiptError::NoJson)?;
        if json["receipt"].as_object().is_some_and(|it| it.is_empty()) {
            return Err(ReceiptError::NoneYet);
        }
        stich_proto::from_json(&json.get("receipt").unwrap_or(&json).to_string())?
    };
    place_of(&receipt).map(|_| receipt)
}

/// The match and the event that a receipt names.
pub fn place_of(receipt: &v1::Receipt) -> Result<(MatchId, Sequence), ReceiptError> {
    match (receipt.match_id.parse()?, Sequence(receipt.sequence)) {
        (_, Sequence::ZERO) => Err(ReceiptError::NoSequence),
        place => Ok(place),
    }
}

/// What the reports are of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Files,
    /// All the records of a folder, which may be older than a receipt.
    Folder,
    /// All that a server has.
    Store,
}

/// A receipt that no audited match was held against must not pass for one that fitted.
pub fn account_for(
    receipt: &v1::Receipt,
    reports: &mut Vec<Report>,
    scope: Scope,
) -> Result<(), ReceiptError> {
    let (id, at) = place_of(receipt)?;
    if reports.iter().any(|it| it.match_id() == Some(id)) {
        return Ok(());
    }
    let keys: BTreeSet<_> = reports.iter().filter_map(|it| it.seal.as_ref()?.server_key).collect();
    let has_signed = |key: &_| public_key(key).is_ok_and(|key| receipt_is_signed_by(receipt, &key));
    let signer = keys.into_iter().find(|key| has_signed(&key[..]));
    match &mut reports[..] {
        _ if scope != Scope::Files => {
            let (reason, message) = match (signer, scope) {
                (Some(_), Scope::Store) => (
                    Reason::ReceiptContradicted,
                    "the server signed your receipt, but its data folder lacks the match",
                ),
                (Some(_), _) => (
                    Reason::MatchMissing,
                    "the server signed your receipt, but the folder has no record or stub of the match",
                ),
                (None, _) => (
                    Reason::MatchMissing,
                    "the folder lacks your receipt's match, and no key of its records signed the receipt",
                ),
            };
            let receipts_by_key = signer.map(|_| at).into_iter().collect();
            let seal =
                Seal { match_id: Some(id), server_key: signer, receipts_by_key, ..Seal::default() };
            let mut lost = Report { source: id.to_string(), seal: Some(seal), ..Report::default() };
            lost.find(at.into(), reason, message);
            reports.push(lost);
        }
        [only] if only.match_id().is_some() => {
            let message = format!("your receipt is for match {id}, and this is another");
            only.find(Sequence::FIRST.into(), FaultReason::ReceiptInvalid, message);
        }
        _ => return Err(ReceiptError::NoRecord(id)),
    }
    Ok(())
}
