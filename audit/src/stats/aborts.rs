//! Counts the aborts with which an operator could have vetoed a deal.

use stich_eventlog::AbortCause;

use crate::Report;

/// Of the recorded matches whose tables filled.
#[derive(Debug, Default)]
pub struct Aborts {
    pub full_tables: usize,
    pub during_cuts: usize,
    /// Among those `during_cuts`. The server may have kept a cut out of the log.
    pub for_missing_cut: usize,
    pub in_first_round: usize,
    pub later: usize,
}

impl Aborts {
    pub(super) fn count(&mut self, report: &Report) {
        let Some(seal) = report.seal.as_ref().filter(|it| !it.has_free_seat) else { return };
        self.full_tables += 1;
        self.for_missing_cut += usize::from(seal.abort_cause == Some(AbortCause::CutMissing));
        match report.round {
            _ if !report.is_aborted() => {}
            0 => self.during_cuts += 1,
            1 => self.in_first_round += 1,
            _ => self.later += 1,
        }
    }
}
