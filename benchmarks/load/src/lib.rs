//! Loads a server as people would, with four connections to a table.
//!
//! **Internal.** This crate serves Stich's own programs, and may change in any release. What is
//! promised is the `stich bench` command.

mod load;
mod report;
mod search;
mod seat;
mod table;

use std::{sync::atomic::Ordering, time::Duration};

use anyhow::Result;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::runtime::Builder;
use tonic::transport::Endpoint;

use self::{
    load::Load,
    report::{Capacity, Outcome},
    search::Search,
};
pub use self::{load::Measurement, report::Report};

const CAPACITY_PACE: Duration = Duration::from_secs(2);

/// What load to make.
pub struct Plan {
    /// The seats of each table take these in turn.
    pub servers: Vec<Endpoint>,
    /// Or the tables do.
    pub keeps_tables_together: bool,
    pub tables: usize,
    pub time: Duration,
    pub signs: bool,
    /// How often each table moves; `None` for as often as it can.
    pub pace: Option<Duration>,
    /// Search for the most tables within these limits, from `tables` on.
    pub capacity: Option<CapacityLimits>,
    pub threads: usize,
}

#[derive(Clone, Copy)]
pub struct CapacityLimits {
    pub p99: Duration,
    pub tables: usize,
}

impl Plan {
    /// Blocks, on a runtime of its own. `on_step` is told of each size that a search has tried.
    pub fn run(&self, on_step: impl Fn(&Measurement)) -> Result<Report> {
        // Each table takes four sockets. Where this fails, the error comes with the first too many.
        let files = getrlimit(Resource::Nofile);
        let _ = setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files });
        // One thread that never hands work over leaves the most to a server on the same machine.
        let runtime = match self.threads {
            1 => Builder::new_current_thread().enable_all().build(),
            threads => Builder::new_multi_thread().worker_threads(threads).enable_all().build(),
        };
        let outcome = runtime?.block_on(self.measure(on_step))?;
        Ok(Report { outcome, limited_calls: seat::LIMITED.load(Ordering::Relaxed) })
    }

    async fn measure(&self, on_step: impl Fn(&Measurement)) -> Result<Outcome> {
        let mut load = Load::new(self.servers.clone(), self.keeps_tables_together, self.signs);
        if let Some(limits) = self.capacity {
            return self.find_capacity(&mut load, limits, on_step).await.map(Outcome::Capacity);
        }
        load.seat(self.tables).await?;
        load.measure(self.time, self.pace).await.map(Outcome::OneSize)
    }

    async fn find_capacity(
        &self,
        load: &mut Load,
        limits: CapacityLimits,
        on_step: impl Fn(&Measurement),
    ) -> Result<Capacity> {
        let pace = self.pace.unwrap_or(CAPACITY_PACE);
        let limit_ms = limits.p99.as_secs_f64() * 1000.0;
        let mut search = Search::new(self.tables, limits.tables);
        let (mut steps, mut best, mut obstacle) = (Vec::new(), None, None);
        while let Some(tables) = search.next() {
            match load.seat(tables).await {
                Ok(()) => {}
                Err(error) if steps.is_empty() => return Err(error),
                // Ports, open files or one of the server's limits ran out before its speed did.
                Err(error) => {
                    obstacle = Some(format!("{error:#}"));
                    break;
                }
            }
            // Every table must get a move.
            let measured = load.measure(self.time.max(pace), Some(pace)).await?;
            on_step(&measured);
            let has_held = measured.p99_ms < limit_ms;
            search.record(tables, has_held);
            best = has_held.then(|| measured.clone()).or(best);
            steps.push(measured);
        }
        let obstacle = obstacle.or((!search.has_found_limit()).then(|| "--max-tables".to_owned()));
        Ok(Capacity { pace, limit_ms, steps, best, obstacle })
    }
}
