//! `stich conformance`: tests anyone's client against a real server behind a proxy that misbehaves.

mod backend;
mod plots;
mod process;
mod proxy;
mod report;
mod scenarios;
mod stage;
mod table;

use std::{
    ffi::OsString,
    num::NonZeroUsize,
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use futures_util::{StreamExt, stream};
use report::{Finding, Report, Verdict};
use scenarios::Scenario;
use stage::{Stage, Stop};
use tokio::signal::unix::{SignalKind, signal};

const CONTRACT: &str = "\
COMMAND is run once for each scenario, with STICH_SERVER (a URL for plain gRPC), STICH_MATCH and \
STICH_STATE (a file that it may create) in its environment. It joins that match, plays it to its \
end and exits with 0. When the server contradicts itself, it writes the evidence to standard \
error and exits with another code.

Exit code: 0 if every scenario passed, 1 if not, 2 if the kit could not run.";

const COULD_NOT_RUN: u8 = 2;
const CALLS_SHOWN: usize = 10;

#[derive(Debug, clap::Args)]
#[command(after_help = CONTRACT)]
pub(crate) struct Args {
    /// 1: faults and rare turns. 2: those, and a server that lies to a client that cuts and signs
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=2))]
    level: u8,
    /// Run only this scenario, whatever its level; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(scenarios::ALL.iter().map(|it| it.name)))]
    scenario: Vec<String>,
    /// How long a match may stand still before its scenario fails, in seconds or with a unit
    #[arg(long, value_name = "TIME", default_value = "30", value_parser = crate::bench::duration)]
    timeout: Duration,
    /// How many scenarios run at once
    #[arg(long, value_name = "N", default_value = "4")]
    jobs: NonZeroUsize,
    /// Print one JSON line for each scenario
    #[arg(long)]
    json: bool,
    /// List the scenarios of both levels, and run none
    #[arg(long)]
    list: bool,
    /// The client to test, and its arguments
    #[arg(last = true, required_unless_present = "list")]
    command: Vec<OsString>,
}

pub(crate) async fn run(args: Args) -> Result<ExitCode> {
    if args.list {
        report::list(args.json)?;
        return Ok(ExitCode::SUCCESS);
    }
    // The clients are in groups of their own, where no Ctrl-C reaches them. Dropping the run kills them.
    let outcome = tokio::select! {
        biased;
        number = interruption() => number.map(|number| ExitCode::from(128 + number)),
        outcome = run_all(&args) => outcome,
    };
    Ok(outcome.unwrap_or_else(|error| {
        remark!("stich: {error:#}");
        ExitCode::from(COULD_NOT_RUN)
    }))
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

async fn run_all(args: &Args) -> Result<ExitCode> {
    let mut report = Report::new(args.json);
    let mut failed_control = None;
    for level in [1, 2] {
        let control = scenarios::control(level);
        let mut chosen = args.chosen(level);
        // A client that stops at everything would pass every lie, so the lies never go without
        // their control. At level 1 the control only saves time.
        let needs_control = chosen.first().is_some_and(|first| level == 2 || first.is_control());
        if let Some(control) = control.filter(|_| needs_control) {
            chosen.retain(|it| !it.is_control());
            let finding = judge(control, args, failed_control).await?;
            if finding.verdict != Verdict::Pass {
                failed_control = failed_control.or(Some(control.name));
            }
            report.add(&finding)?;
        }
        let runs = stream::iter(chosen).map(|it| judge(it, args, failed_control));
        let mut findings = runs.buffered(args.jobs.get());
        while let Some(finding) = findings.next().await {
            report.add(&finding?)?;
        }
    }
    Ok(if report.finish()? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Args {
    fn chosen(&self, level: u8) -> Vec<&'static Scenario> {
        let is_chosen = |it: &&Scenario| match self.scenario.as_slice() {
            [] => level <= self.level,
            names => names.iter().any(|name| name == it.name),
        };
        scenarios::ALL.iter().filter(|it| it.level == level).filter(is_chosen).collect()
    }
}

async fn judge(
    scenario: &'static Scenario,
    args: &Args,
    failed_control: Option<&str>,
) -> Result<Finding> {
    let mut finding = Finding::passed(scenario);
    if let Some(control) = failed_control {
        finding.verdict = Verdict::NotRun;
        finding.problem = Some(format!("{control} must pass first"));
        return Ok(finding);
    }
    let started = Instant::now();
    let mut stage = Stage::new(scenario.plot, &args.command, args.timeout).await?;
    let outcome = (scenario.script)(&mut stage).await;
    finding.seconds = started.elapsed().as_secs_f64();
    finding.calls = stage.tap.last_lines(CALLS_SHOWN);
    finding.output = stage.output().await;
    stage.close().await;
    (finding.verdict, finding.problem) = match outcome {
        Ok(()) => (Verdict::Pass, None),
        Err(Stop::Failed(problem)) => (Verdict::Fail, Some(problem)),
        Err(Stop::NotReached(problem)) => (Verdict::NotReached, Some(problem)),
        Err(Stop::Broken(error)) => return Err(error),
    };
    Ok(finding)
}
