//! The report on a deleted match: what its stub says, and that nothing else can be judged.

use stich_engine::{Ending, MatchResult};
use stich_eventlog::{Aborted, Sequence, Stub};
use stich_proto::{Hash, v1};

use super::{Audited, Evidence, signer};
use crate::{NoteKind, Reason, Report, Seal};

pub(super) fn judge(stub: &Stub, evidence: &Evidence) -> Audited {
    let (fields, end) = (&stub.fields, Sequence(stub.receipt.sequence));
    let aborted = v1::MatchAborted { cause: fields.abort_cause, note: String::new() };
    let mut seal = Seal {
        match_id: Some(stub.match_id),
        server_key: Some(stub.server_key.to_bytes()),
        receipt: Some(stub.receipt.clone()),
        created_at: Some(stub.create_time()),
        last_hash: Hash(stub.receipt.hash[..].try_into().unwrap_or_default()),
        has_free_seat: fields.free_seat,
        abort_cause: Aborted::from_proto(&aborted).ok().map(|it| it.cause),
        is_deleted: true,
        ..Seal::default()
    };
    let is_aborted = fields.ending() == v1::Ending::Aborted;
    let result = is_aborted.then_some(MatchResult { ending: Ending::Aborted, standings: None });
    let mut report = Report { round: fields.round, result, ..Report::default() };
    let how = if is_aborted { "was aborted" } else { "was played to its end" };
    let message = format!("the match {how}, in round {}, and was then deleted", fields.round);
    report.note(end.into(), NoteKind::Deleted, message);
    signer::check_key(&mut report, &mut seal, evidence);
    for receipt in evidence.receipts.iter().filter(|it| it.match_id == stub.receipt.match_id) {
        let at = Sequence(receipt.sequence);
        if !signer::check_signature(&mut report, &mut seal, receipt) {
            continue;
        } else if at > end || at == end && receipt.hash != stub.receipt.hash {
            let message = format!(
                "the server signed your receipt for event {at}, but its stub is of another \
                 history, which ends at event {end}"
            );
            report.find(at.into(), Reason::ReceiptContradicted, message);
        } else {
            let message =
                "the operator has deleted the match, so nothing can bear your receipt out";
            report.find(at.into(), Reason::Refused(v1::Reason::MatchDeleted), message);
        }
    }
    Audited { report: Report { seal: Some(seal), ..report }, refused: None, log: None }
}
