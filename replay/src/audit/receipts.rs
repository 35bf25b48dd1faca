//! Receipt files, and receipts for matches that are not there.

use std::{collections::BTreeSet, fs::File, io::Read, path::Path};

use anyhow::{Context, bail, ensure};
use serde_json::Value;
use stich_eventlog::{MatchId, Sequence, record};
use stich_proto::{public_key, receipt_is_signed_by, v1};

use super::{Report, Seal};
use crate::transcript;

/// Reads a `Receipt` in protobuf's JSON form, any JSON object with one as its `receipt`, or the
/// receipt of another record.
pub(super) fn read(path: &Path) -> anyhow::Result<v1::Receipt> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(record::SIZE_LIMIT as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| path.display().to_string())?;
    parse(bytes).with_context(|| format!("{}: not a receipt", path.display()))
}

fn parse(bytes: Vec<u8>) -> anyhow::Result<v1::Receipt> {
    let receipt = if record::is_record(&bytes) {
        record::decode(bytes.into())?.receipt.context("the record has none")?
    } else {
        ensure!(bytes.len() <= 1 << 20, "it is larger than 1 MiB");
        let json: Value = serde_json::from_str(&transcript::decode(&bytes)).context("no JSON")?;
        stich_proto::from_json(&json.get("receipt").unwrap_or(&json).to_string())?
    };
    receipt.match_id.parse::<MatchId>()?;
    ensure!(receipt.sequence > 0, "it has no sequence");
    Ok(receipt)
}

/// A receipt that no audited match was held against must not pass for one that fitted.
pub(super) fn account_for(
    receipt: &v1::Receipt,
    reports: &mut Vec<Report>,
    is_whole_store: bool,
) -> anyhow::Result<()> {
    let (id, at) = (receipt.match_id.parse::<MatchId>()?, Sequence(receipt.sequence));
    if reports.iter().any(|it| it.match_id() == Some(id)) {
        return Ok(());
    }
    let keys: BTreeSet<_> = reports.iter().filter_map(|it| it.seal.as_ref()?.server_key).collect();
    let has_signed = |key: &_| public_key(key).is_ok_and(|key| receipt_is_signed_by(receipt, &key));
    let signer = keys.into_iter().filter(|_| is_whole_store).find(|key| has_signed(&key[..]));
    match &mut reports[..] {
        _ if signer.is_some() => {
            let (match_id, receipts_by_key) = (Some(id), vec![at]);
            let seal = Seal { match_id, server_key: signer, receipts_by_key, ..Seal::default() };
            let mut lost = Report { source: id.to_string(), seal: Some(seal), ..Report::default() };
            let message = "the server signed your receipt, but its data folder lacks the match";
            lost.find(at.into(), "RECEIPT_CONTRADICTED", message);
            reports.push(lost);
        }
        [only] if only.match_id().is_some() => {
            let message = format!("your receipt is for match {id}, and this is another");
            only.find(Sequence::FIRST.into(), "RECEIPT_INVALID", message);
        }
        _ => bail!("the receipt is for match {id}, of which no record was audited"),
    }
    Ok(())
}
