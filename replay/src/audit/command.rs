//! `stich-replay audit`.

use std::{path::PathBuf, process::ExitCode};

use super::{Evidence, Verdict};
use crate::{output, source};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Records, transcripts, or folders of those
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Audit only this match: its id, or any unique start of it
    #[arg(long = "match", value_name = "ID")]
    id: Option<String>,
    /// Print one line of JSON for each match
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut code = ExitCode::SUCCESS;
    for entry in source::find(&args.sources, args.id.as_deref())?.entries {
        let report = super::audit(&entry.name(), entry.read()?, &Evidence::default())?;
        output::print(match args.json {
            true => output::harmless_json(&report.to_json().to_string()),
            false => report.to_string(),
        })?;
        if report.verdict() == Verdict::Invalid {
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
}
