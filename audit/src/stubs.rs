//! Holds each stub against a record of its match, where one is at hand.

use std::collections::HashMap;

use stich_eventlog::Sequence;

use crate::{Reason, Report};

/// Adds a finding to each stub whose own key has signed a record that it does not fit.
pub fn check_stubs(reports: &mut [Report]) {
    let signed = |it: &Report| Some((it.match_id()?, it.seal.as_ref()?.server_key?));
    let mut records: HashMap<_, Vec<_>> = HashMap::new();
    for (index, it) in reports.iter().enumerate().filter(|(_, it)| !it.is_deleted()) {
        records.entry(signed(it)).or_default().push(index);
    }
    for index in 0..reports.len() {
        let stub = &reports[index];
        let mut of_match = records.get(&signed(stub)).into_iter().flatten();
        if stub.is_deleted() && of_match.any(|&record| reports[record].contradicts(stub)) {
            let at = Sequence(stub.signed_up_to());
            let message = "the server has signed a record of this match that does not end so";
            reports[index].find(at.into(), Reason::ReceiptContradicted, message);
        }
    }
}

impl Report {
    /// Whether this record cannot have ended as the stub says. One that is not sound to its last
    /// event shows nothing.
    pub fn contradicts(&self, stub: &Self) -> bool {
        let (Some(own), Some(its)) = (&self.seal, &stub.seal) else { return false };
        if own.receipt.is_none() || self.followed < own.events {
            return false;
        }
        let fits = if self.result.is_some() {
            (own.last_hash, own.abort_cause, own.has_free_seat, self.round, self.is_aborted())
                == (
                    its.last_hash,
                    its.abort_cause,
                    its.has_free_seat,
                    stub.round,
                    stub.is_aborted(),
                )
        } else {
            self.signed_up_to() < stub.signed_up_to()
                && self.round <= stub.round
                && (own.has_free_seat || !its.has_free_seat)
        };
        !fits || own.server_key != its.server_key
    }

    /// The last event that the server's receipt covers.
    pub(crate) fn signed_up_to(&self) -> u32 {
        self.seal.as_ref().and_then(|it| it.receipt.as_ref()).map_or(0, |it| it.sequence)
    }
}
