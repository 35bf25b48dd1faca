//! The command line of `stich-replay`.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::{audit, convert, explain, html, list, output, review, show, step, suggest};

/// Audits and replays Stich matches. It needs no server.
///
/// A SOURCE is a record (*.stich), a transcript, a folder of those, or the data folder of a
/// stopped server.
#[derive(Parser)]
#[command(name = "stich-replay", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check everything in a match that can be computed, and give the verdict
    Audit(audit::Args),
    /// Say in plain words what happened at one moment, how a deal came about, or how a score did
    Explain(explain::Args),
    /// Write a match as a transcript, as JSON, or as a record
    Convert(convert::Args),
    /// Show which matches there are, the oldest first
    List(list::Args),
    /// Print a whole match as text, or the table at one moment
    Show(show::Args),
    /// Step through a match in the terminal
    Step(step::Args),
    /// Write a match as one web page that loads nothing
    Html(html::Args),
    /// List each player's costliest moves, judged by the search bot
    Review(review::Args),
    /// Weigh each legal move of the seat on turn, from what that seat knew
    Suggest(suggest::Args),
}

/// Runs the command that the program's arguments name.
pub fn main() -> ExitCode {
    run(Cli::parse().command).unwrap_or_else(|error| {
        output::complain(format_args!("{error:#}"));
        ExitCode::from(output::COULD_NOT_JUDGE)
    })
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Audit(args) => return audit::run(&args),
        Command::Explain(args) => explain::run(&args)?,
        Command::Convert(args) => return convert::run(&args),
        Command::List(args) => return list::run(&args),
        Command::Show(args) => show::run(&args)?,
        Command::Step(args) => step::run(&args)?,
        Command::Html(args) => html::run(&args)?,
        Command::Review(args) => review::run(&args)?,
        Command::Suggest(args) => suggest::run(&args)?,
    }
    Ok(ExitCode::SUCCESS)
}
