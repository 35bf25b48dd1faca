//! `stich conformance`: tests anyone's client against a real server behind a proxy that misbehaves.

use std::{ffi::OsString, num::NonZeroUsize, process::ExitCode, time::Duration};

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use stich_conformance::{Options, Outcome};

const CONTRACT: &str = "\
COMMAND is run once for each scenario, with STICH_SERVER (a URL for plain gRPC), STICH_MATCH and \
STICH_STATE (a file that it may create) in its environment. It joins that match, plays it to its \
end and exits with 0. When the server contradicts itself, it writes the evidence to standard \
error and exits with another code.

Exit code: 0 if every scenario passed, 1 if not, 2 if the kit could not run.";

const COULD_NOT_RUN: u8 = 2;

#[derive(Debug, clap::Args)]
#[command(after_help = CONTRACT)]
pub(crate) struct Args {
    /// 1: faults and rare turns. 2: those, and a server that lies to a client that cuts and signs.
    /// 3: those, and rules version 2
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=3))]
    level: u8,
    /// Run only this scenario, whatever its level; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(stich_conformance::scenario_names()))]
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
    /// List the scenarios of all levels, and run none
    #[arg(long)]
    list: bool,
    /// The client to test, and its arguments
    #[arg(last = true, required_unless_present = "list")]
    command: Vec<OsString>,
}

pub(crate) async fn run(args: Args) -> Result<ExitCode> {
    let Args { level, scenario: scenarios, timeout, jobs, json, list, command } = args;
    let mut out = anstream::stdout();
    if list {
        stich_conformance::list(json, &mut out)?;
        return Ok(ExitCode::SUCCESS);
    }
    let options = Options { level, scenarios, timeout, jobs, json, command };
    Ok(match stich_conformance::run(&options, &mut out).await {
        Ok(Outcome::AllPassed) => ExitCode::SUCCESS,
        Ok(Outcome::NotAllPassed) => ExitCode::FAILURE,
        Ok(Outcome::Interrupted { signal }) => ExitCode::from(128 + signal),
        Err(error) => {
            remark!("stich: {error:#}");
            ExitCode::from(COULD_NOT_RUN)
        }
    })
}
