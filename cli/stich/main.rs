//! `stich`: the API from a terminal.

#[macro_use]
mod output;

mod list;
mod remote;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Play, watch and keep matches of Hardenberg and Bauernheinrich.
#[derive(Debug, Parser)]
#[command(name = "stich", version, after_help = "New here? Try `stich demo`.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// List a server's matches
    List(list::Args),
}

impl Command {
    async fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::List(args) => list::run(args).await,
        }
    }
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let outcome = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
        let outcome = runtime.block_on(command.run());
        // A thread that is waiting for a line of input must not hold up the exit.
        runtime.shutdown_background();
        outcome
    });
    outcome.unwrap_or_else(|error| output::fail(&error))
}
