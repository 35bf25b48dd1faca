//! `stich`: the API from a terminal.

#[macro_use]
mod output;

mod backup;
mod bench;
mod browser;
mod conformance;
mod create;
mod deals;
mod demo;
mod export;
mod files;
mod host;
mod key;
mod list;
mod live;
mod outage;
mod play;
mod rematch;
mod remote;
mod results;
mod settings;
mod shell;
mod state_folder;
mod table;
mod watch;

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
    /// Start a server, play both games on it, and audit them
    Demo(demo::Args),
    /// Play against bots or people
    Play(play::Args),
    /// Start a server, to play, replay and audit in a browser
    Table(browser::Args),
    /// Open a match on a server
    Create(create::Args),
    /// Open the rematch of a match that is over, or get your invitation to it
    Rematch(rematch::Args),
    /// Print your public key, for which a seat can be reserved
    Key(key::Args),
    /// List a server's matches
    List(list::Args),
    /// Follow a match, and check what the server says about it
    Watch(watch::Args),
    /// Save a match as a record file
    Export(export::Args),
    /// Copy every record from a running server, or those that have changed
    Backup(backup::Args),
    /// Give a free seat to a bot, as the host, the operator or a player of a rematch
    AddBot(host::AddBot),
    /// Free a seat until the table is full, as the host or the operator
    Remove(host::Remove),
    /// List the matches in the order in which they ended, as the operator
    Results(results::Args),
    /// Delete a match that is over, as the operator
    Delete(host::Delete),
    /// End a match without standings, as the host or the operator
    Abort(host::Abort),
    /// Show a server's version, public key and time
    Info(host::Info),
    /// Measure a server under the load of many tables
    Bench(bench::Args),
    /// Test a client against a server that misbehaves
    Conformance(conformance::Args),
}

impl Command {
    async fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Demo(args) => demo::run(args).await,
            Self::Play(args) => play::run(args).await,
            Self::Table(args) => browser::run(args).await,
            Self::Create(args) => create::run(args).await,
            Self::List(args) => list::run(args).await,
            Self::Watch(args) => watch::run(args).await,
            Self::Export(args) => export::run(args).await,
            Self::Backup(args) => backup::run(args).await,
            Self::AddBot(args) => host::add_bot(args).await,
            Self::Remove(args) => host::remove(args).await,
            Self::Results(args) => results::run(args).await,
            Self::Delete(args) => host::delete(args).await,
            Self::Rematch(args) => rematch::run(args).await,
            Self::Key(args) => key::run(&args),
            Self::Abort(args) => host::abort(args).await,
            Self::Info(args) => host::info(args).await,
            Self::Bench(args) => bench::run(args).await,
            Self::Conformance(args) => conformance::run(args).await,
        }
    }
}

fn main() -> ExitCode {
    // tonic would prefer ring, which a build of the whole workspace links for `stich-client`.
    rustls::crypto::aws_lc_rs::default_provider().install_default().ok();
    let command = Cli::parse().command;
    let outcome = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
        let outcome = runtime.block_on(command.run());
        // A thread that is waiting for a line of input must not hold up the exit.
        runtime.shutdown_background();
        outcome
    });
    outcome.unwrap_or_else(|error| output::fail(&error))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_flags_are_consistent() {
        <super::Cli as clap::CommandFactory>::command().debug_assert();
    }
}
