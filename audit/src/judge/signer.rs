//! Holds a record against what the auditor has from elsewhere: the server's key, and receipts.

use bytes::Bytes;
use stich_eventlog::{Event, FaultReason, Sequence};
use stich_proto::{Hash, public_key, receipt_is_signed_by, v1};

use super::Evidence;
use crate::{Reason, Report, Seal};

/// `log` is the events as stored, and `first` the first of them, decoded.
pub(super) fn check(
    report: &mut Report,
    seal: &mut Seal,
    log: &[Bytes],
    first: Option<&Event>,
    evidence: &Evidence,
) {
    let Some(created) = first.and_then(Event::created) else { return };
    seal.match_id = created.match_id.parse().ok();
    seal.server_key = created.server_key.as_slice().try_into().ok();
    if seal.server_key.is_none() {
        return;
    }
    check_key(report, seal, evidence);
    for receipt in evidence.receipts.iter().filter(|it| it.match_id == created.match_id) {
        if !check_signature(report, seal, receipt) {
            continue;
        }
        let at = Sequence(receipt.sequence);
        let (problem, cause) = match at.index().and_then(|index| log.get(index)) {
            Some(event) if Hash::of_event(event).0[..] == receipt.hash => continue,
            Some(_) => ("has another history up to there".to_owned(), "The history was rewritten"),
            None if report.result.is_some() => (
                format!("ends the match at event {}", report.followed),
                "The history was rewritten",
            ),
            None => (
                format!("ends at event {}", log.len()),
                "It was shortened, or exported before the receipt was given",
            ),
        };
        let message = format!(
            "the server signed your receipt for event {at}, but the record {problem}. {cause}"
        );
        report.find(at.into(), Reason::ReceiptContradicted, message);
    }
}

pub(super) fn check_key(report: &mut Report, seal: &mut Seal, evidence: &Evidence) {
    let server_key = seal.server_key.unwrap_or_default();
    seal.is_pinned = evidence.trusted_keys.contains(&server_key);
    if !seal.is_pinned && !evidence.trusted_keys.is_empty() {
        let key = data_encoding::HEXLOWER.encode(&server_key);
        let message = format!("the record names the server key {key}, which is not one you trust");
        report.find(Sequence::FIRST.into(), Reason::KeyUntrusted, message);
    }
}

/// Says whether the record's key has signed the receipt.
pub(super) fn check_signature(report: &mut Report, seal: &mut Seal, receipt: &v1::Receipt) -> bool {
    let (key, at) = (public_key(&seal.server_key.unwrap_or_default()), Sequence(receipt.sequence));
    let is_signed = key.is_ok_and(|key| receipt_is_signed_by(receipt, &key));
    if is_signed {
        seal.receipts_by_key.push(at);
    } else {
        let message = "your receipt is not signed by this record's server key: either the receipt \
                       was changed, or the record is not from the server that gave it";
        report.find(at.into(), FaultReason::ReceiptInvalid, message);
    }
    is_signed
}
