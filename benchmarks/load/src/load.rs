//! Many tables at once, and what they measure.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use futures_util::{StreamExt, stream};
use serde::Serialize;
use tokio::{
    task::JoinSet,
    time::{Instant, timeout, timeout_at},
};
use tonic::transport::Endpoint;

use crate::table::SimulatedTable;

/// A server that keeps a table waiting this long counts as stuck.
const PATIENCE: Duration = Duration::from_secs(60);
/// Few enough not to overrun a server's queue of connections.
const SEATED_AT_ONCE: usize = 32;

#[derive(Debug, Clone, Serialize)]
pub struct Measurement {
    pub(crate) tables: usize,
    pub(crate) seconds: f64,
    pub(crate) moves: usize,
    pub(crate) moves_per_s: f64,
    pub(crate) p50_ms: f64,
    pub(crate) p99_ms: f64,
    pub(crate) max_ms: f64,
}

impl Measurement {
    fn new(tables: usize, elapsed: Duration, mut latencies: Vec<Duration>) -> Self {
        latencies.sort_unstable();
        let thousandths = |value: f64| (value * 1000.0).round() / 1000.0;
        // By nearest rank: a time that a move really took.
        let percentile = |percent: usize| {
            let rank = (latencies.len() * percent).div_ceil(100).saturating_sub(1);
            latencies.get(rank).map_or(0.0, |it| thousandths(it.as_secs_f64() * 1000.0))
        };
        Self {
            tables,
            seconds: thousandths(elapsed.as_secs_f64()),
            moves: latencies.len(),
            moves_per_s: thousandths(latencies.len() as f64 / elapsed.as_secs_f64()),
            p50_ms: percentile(50),
            p99_ms: percentile(99),
            max_ms: percentile(100),
        }
    }
}

pub(crate) struct Load {
    servers: Vec<Endpoint>,
    keeps_tables_together: bool,
    signs: bool,
    tables: Vec<SimulatedTable>,
}

impl Load {
    pub(crate) fn new(servers: Vec<Endpoint>, keeps_tables_together: bool, signs: bool) -> Self {
        Self { servers, keeps_tables_together, signs, tables: Vec::new() }
    }

    /// Opens or closes tables until there are this many.
    pub(crate) async fn seat(&mut self, count: usize) -> Result<()> {
        self.tables.truncate(count);
        let stride = usize::from(!self.keeps_tables_together);
        let open = |number: usize| {
            let server =
                |seat| self.servers.get((number + seat * stride) % self.servers.len().max(1));
            let servers = (0..4).filter_map(server).collect();
            timeout(PATIENCE, SimulatedTable::open(servers, self.signs))
        };
        let mut opened =
            stream::iter(self.tables.len()..count).map(open).buffer_unordered(SEATED_AT_ONCE);
        while let Some(table) = opened.next().await {
            let table = table.unwrap_or_else(|_| Err(stuck()));
            let number = self.tables.len() + 1;
            self.tables.push(table.with_context(|| format!("cannot open table {number}"))?);
        }
        Ok(())
    }

    pub(crate) async fn measure(
        &mut self,
        time: Duration,
        pace: Option<Duration>,
    ) -> Result<Measurement> {
        let start = Instant::now();
        let end = start + time;
        let mut playing = JoinSet::new();
        for mut table in self.tables.drain(..) {
            playing.spawn(async move { (table.play(start..end, pace).await, table) });
        }
        let mut latencies = Vec::new();
        while let Some(played) =
            timeout_at(end + PATIENCE, playing.join_next()).await.map_err(|_| stuck())?
        {
            let (played, table) = played?;
            latencies.extend(played?);
            self.tables.push(table);
        }
        ensure!(!latencies.is_empty(), "no move was due in that time: raise --seconds");
        Ok(Measurement::new(self.tables.len(), start.elapsed().max(time), latencies))
    }
}

fn stuck() -> anyhow::Error {
    anyhow!("the server has kept a table waiting for {} seconds", PATIENCE.as_secs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let latencies = (1..=200).rev().map(Duration::from_millis).collect();
        let it = Measurement::new(1, Duration::from_secs(4), latencies);
        assert_eq!((it.moves, it.moves_per_s), (200, 50.0));
        assert_eq!((it.p50_ms, it.p99_ms, it.max_ms), (100.0, 198.0, 200.0));
    }
}
