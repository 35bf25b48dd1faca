//! `stich-replay convert`.

mod json;

use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use prost::Message;
use stich_audit::{Content, Match};

use crate::{
    output::{self, Destination},
    source::Selection,
};

#[derive(Debug, clap::Args)]
#[command(after_help = "Exits with 1 where the match is invalid: \
                        a transcript then ends before the first thing wrong.")]
pub(crate) struct Args {
    #[command(flatten)]
    selection: Selection,
    /// What to write [default: by the ending of --output, else a transcript]
    #[arg(long, value_enum, value_name = "FORM")]
    to: Option<Form>,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Leave the players' names out of a transcript
    #[arg(long)]
    anonymous: bool,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Form {
    /// The deals and actions as text
    Transcript,
    /// The events in protobuf's JSON form
    Json,
    /// The record itself, as from a data folder
    Record,
}

impl Args {
    fn form(&self) -> Form {
        let ending = self.destination.file().and_then(|path| path.extension());
        let ends_in = |name| ending.is_some_and(|it| it.eq_ignore_ascii_case(name));
        match self.to {
            Some(form) => form,
            None if self.json || ends_in("json") => Form::Json,
            None if ends_in("stich") => Form::Record,
            None => Form::Transcript,
        }
    }
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (source, content) = args.selection.read()?;
    ensure!(
        !args.anonymous || matches!(args.form(), Form::Transcript),
        "only a transcript can be --anonymous: the events' hashes cover the names"
    );
    let loaded = Match::load(&source, content.clone()).context(source.clone())?;
    let loaded = if args.anonymous { loaded.anonymous() } else { loaded };
    let Args { destination, selection, .. } = args;
    match (args.form(), content) {
        (Form::Transcript, _) => destination.write(selection, loaded.to_transcript())?,
        (Form::Json, _) => destination.stream(selection, |out| json::write(&loaded, out))?,
        (Form::Record, Content::Record(record)) => {
            destination.write(selection, record.encode_to_vec())?
        }
        (Form::Record, _) => bail!("{source} is a transcript, and only a server can sign a record"),
    }
    let Some(finding) = loaded.report.findings.first() else { return Ok(ExitCode::SUCCESS) };
    let verdict = if loaded.report.is_unreadable() { "could not be read" } else { "is invalid" };
    output::complain(format_args!("{source} {verdict}: {finding}"));
    Ok(ExitCode::FAILURE)
}
