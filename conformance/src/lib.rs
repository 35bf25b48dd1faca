//! The conformance kit: runs anyone's client against a real server behind a proxy that misbehaves.
//!
//! A scenario (`scenarios`) starts from a match's setup (`setups`), and scripts its `harness`: the
//! server (`backend`), the `proxy`, the other seats (`host`) and the client (`process`).
//!
//! **Internal.** This crate is the program behind `stich conformance`, and may change in any release.

mod backend;
mod forger;
mod harness;
mod host;
mod process;
mod proxy;
mod report;
mod scenarios;
mod setups;

use std::{
    ffi::OsString,
    io::Write,
    num::NonZeroUsize,
    time::{Duration, Instant},
};

use anyhow::Result;
use futures_util::{StreamExt, stream};
use harness::{Harness, Stop};
pub use report::list;
use report::{Report, ScenarioResult, Verdict};
use scenarios::Scenario;
use tokio::signal::unix::{SignalKind, signal};

const CALLS_SHOWN: usize = 10;

#[derive(Debug)]
pub struct Options {
    /// Every scenario up to this level runs, unless `scenarios` names some.
    pub level: u8,
    pub scenarios: Vec<String>,
    /// How long a match may stand still before its scenario fails.
    pub timeout: Duration,
    /// How many scenarios run at once.
    pub jobs: NonZeroUsize,
    pub json: bool,
    /// The client to test, and its arguments.
    pub command: Vec<OsString>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    AllPassed,
    NotAllPassed,
    Interrupted { signal: u8 },
}

pub fn scenario_names() -> impl Iterator<Item = &'static str> {
    scenarios::ALL.iter().map(|it| it.name)
}

/// Runs the scenarios, and reports each to `out`. An error is the kit's own, never the client's.
pub async fn run(options: &Options, out: &mut dyn Write) -> Result<Outcome> {
    // The clients are in groups of their own, where no Ctrl-C reaches them. Dropping the run kills them.
    tokio::select! {
        biased;
        signal = interruption() => Ok(Outcome::Interrupted { signal: signal? }),
        outcome = run_all(options, out) => outcome,
    }
}

async fn interruption() -> Result<u8> {
    let mut hangup = signal(SignalKind::hangup())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(tokio::select! {
        _ = hangup.recv() => 1,
        _ = interrupt.recv() => 2,
        _ = terminate.recv() => 15,
    })
}

async fn run_all(options: &Options, out: &mut dyn Write) -> Result<Outcome> {
    let mut report = Report::new(options.json, out);
    let mut failed_control = None;
    for level in [1, 2, 3] {
        let control = scenarios::control(level);
        let mut chosen = options.chosen(level);
        // A client that stops at everything would pass every lie, so the lies never go without
        // their control. At level 1 the control only saves time.
        let needs_control = chosen.first().is_some_and(|first| level > 1 || first.is_control());
        if let Some(control) = control.filter(|_| needs_control) {
            chosen.retain(|it| !it.is_control());
            let result = judge(control, options, failed_control).await?;
            if result.verdict != Verdict::Pass {
                failed_control = failed_control.or(Some(control.name));
            }
            report.add(&result)?;
        }
        let runs = stream::iter(chosen).map(|it| judge(it, options, failed_control));
        let mut results = runs.buffered(options.jobs.get());
        while let Some(result) = results.next().await {
            report.add(&result?)?;
        }
    }
    Ok(if report.finish()? { Outcome::AllPassed } else { Outcome::NotAllPassed })
}

impl Options {
    fn chosen(&self, level: u8) -> Vec<&'static Scenario> {
        let is_chosen = |it: &&Scenario| match self.scenarios.as_slice() {
            [] => level <= self.level,
            names => names.iter().any(|name| name == it.name),
        };
        scenarios::ALL.iter().filter(|it| it.level == level).filter(is_chosen).collect()
    }
}

async fn judge(
    scenario: &'static Scenario,
    options: &Options,
    failed_control: Option<&str>,
) -> Result<ScenarioResult> {
    let mut result = ScenarioResult::passed(scenario);
    if let Some(control) = failed_control {
        result.verdict = Verdict::NotRun;
        result.problem = Some(format!("{control} must pass first"));
        return Ok(result);
    }
    let started = Instant::now();
    let mut harness = Harness::new(scenario.setup, &options.command, options.timeout).await?;
    let outcome = (scenario.script)(&mut harness).await;
    result.seconds = started.elapsed().as_secs_f64();
    result.calls = harness.interceptor.last_lines(CALLS_SHOWN);
    result.output = harness.output().await;
    harness.close().await;
    (result.verdict, result.problem) = match outcome {
        Ok(()) => (Verdict::Pass, None),
        Err(Stop::Failed(problem)) => (Verdict::Fail, Some(problem)),
        Err(Stop::NotReached(problem)) => (Verdict::NotReached, Some(problem)),
        Err(Stop::Broken(error)) => return Err(error),
    };
    Ok(result)
}
