//! Counts the aborts with which an operator could have vetoed a deal.

use std::fmt;

use serde_json::{Value, json};
use stich_eventlog::AbortCause;

use crate::{Report, words::count};

/// Of the recorded matches whose tables filled.
#[derive(Debug, Default)]
pub(super) struct Aborts {
    full_tables: usize,
    during_cuts: usize,
    /// Among those `during_cuts`. The server may have kept a cut out of the log.
    for_missing_cut: usize,
    in_first_round: usize,
    later: usize,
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

    pub(super) fn to_json(&self) -> Value {
        json!({
            "full_tables": self.full_tables,
            "during_cuts": self.during_cuts,
            "for_missing_cut": self.for_missing_cut,
            "in_first_round": self.in_first_round,
            "later": self.later,
        })
    }
}

impl fmt::Display for Aborts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { full_tables, during_cuts, for_missing_cut, in_first_round, later } = *self;
        if full_tables == 0 {
            return Ok(());
        }
        let (around, tables) = (during_cuts + in_first_round, count(full_tables, "full table"));
        writeln!(f, "\nAborted around the cuts: {around} of {tables}.")?;
        if around + later == 0 {
            return Ok(());
        }
        writeln!(
            f,
            "  {during_cuts} while cuts were due ({for_missing_cut} for a missing cut), and \
             {in_first_round} in the first round. {later} more were aborted later."
        )?;
        if around > 0 {
            writeln!(f, "  An operator can veto deals so. Ask about a run of them.")?;
        }
        Ok(())
    }
}
