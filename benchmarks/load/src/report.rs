//! What a run has found, as a sentence and as JSON.

use std::{fmt, time::Duration};

use serde_json::{Value, json};

use crate::Measurement;

pub struct Report {
    pub(crate) outcome: Outcome,
    /// How many calls the server put off with a limit.
    pub limited_calls: u64,
}

pub(crate) enum Outcome {
    OneSize(Measurement),
    Capacity(Capacity),
}

pub(crate) struct Capacity {
    pub pace: Duration,
    pub limit_ms: f64,
    pub steps: Vec<Measurement>,
    /// The step with the most tables that held.
    pub best: Option<Measurement>,
    /// What ended the search, if the p99 did not.
    pub obstacle: Option<String>,
}

impl Report {
    pub fn to_json(&self) -> Value {
        let mut json = match &self.outcome {
            Outcome::OneSize(measured) => json!(measured),
            Outcome::Capacity(it) => json!({
                "tables": it.tables(),
                "moves": it.steps.iter().map(|step| step.moves).sum::<usize>(),
                "moves_per_s": it.best.as_ref().map(|best| best.moves_per_s),
                "p50_ms": it.best.as_ref().map(|best| best.p50_ms),
                "p99_ms": it.best.as_ref().map(|best| best.p99_ms),
                "stopped_by": it.obstacle,
                "steps": it.steps,
            }),
        };
        json["limited_calls"] = self.limited_calls.into();
        json
    }
}

impl Capacity {
    fn tables(&self) -> usize {
        self.best.as_ref().map_or(0, |it| it.tables)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.outcome {
            Outcome::OneSize(measured) => measured.fmt(f),
            Outcome::Capacity(capacity) => capacity.fmt(f),
        }
    }
}

impl fmt::Display for Capacity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tables, limit_ms) = (self.tables(), self.limit_ms);
        let pace = humantime::format_duration(self.pace);
        write!(f, "{tables} tables at a move every {pace} hold a p99 under {limit_ms} ms.")?;
        if let Some(obstacle) = &self.obstacle {
            write!(f, " More might; the search was stopped by: {obstacle}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Measurement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tables, seconds, moves, moves_per_s, p50_ms, p99_ms, max_ms } = self;
        let plural = if *tables == 1 { "" } else { "s" };
        write!(
            f,
            "{tables} table{plural}: {moves} moves in {seconds:.1} s, {moves_per_s:.0} a second; \
             until all four seats have a move: p50 {p50_ms:.2} ms, p99 {p99_ms:.2} ms, \
             max {max_ms:.2} ms"
        )
    }
}
