//! `stich play`: gets a seat, hands it to a user interface, and keeps what is left afterwards.

mod input;
mod keep;
mod lines;
mod prompt;
mod seat;
mod setup;

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    process::ExitCode,
};

use clap::ValueEnum;
use stich_client::{Player, v1};
use stich_eventlog::MatchId;

use self::setup::Connection;
use crate::{
    remote::{Remote, Trust},
    settings::{Game, Settings},
    state_folder::{StateDir, StateFolder},
    table::{self, Next},
};

#[derive(Debug, clap::Args)]
#[command(
    mut_arg("server", |it| it.help("HOST:PORT, http://… or https://… [default: one of your own]")),
    after_help = "A new match has three bots and, in Hardenberg, one game, unless you say otherwise."
)]
pub(crate) struct Args {
    /// Start a match of this game; on your own server, carry on with an unfinished one
    #[arg(ignore_case = true)]
    game: Option<Game>,
    /// Join this match, or take your seat in it again
    #[arg(long = "match", value_name = "MATCH", conflicts_with = "game")]
    match_id: Option<MatchId>,
    /// Your invitation to that match
    #[arg(long, value_name = "TOKEN", requires = "match_id", allow_hyphen_values = true)]
    invitation: Option<String>,
    /// Start a new match, even if one is unfinished
    #[arg(long, requires = "game")]
    new: bool,
    /// Your name at the table; it stays in the public log [default: the reserved one, or your login]
    #[arg(long, env = "STICH_NAME")]
    name: Option<String>,
    /// N, E, S or W [default: the first free one]
    #[arg(long)]
    seat: Option<v1::Seat>,
    /// How the title reads, should you get it
    #[arg(long, ignore_case = true)]
    honorific: Option<Honorific>,
    /// Play line by line, even in a terminal
    #[arg(long)]
    plain: bool,
    /// Keep the seat in this file, or take the seat that it holds: one from another device or program
    #[arg(long, value_name = "FILE", requires = "match_id")]
    seat_file: Option<PathBuf>,
    #[command(flatten)]
    state_dir: StateDir,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    remote: Remote,
    #[command(flatten)]
    trust: Trust,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Honorific {
    Mr,
    Ms,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let folder = StateFolder::open(&args.state_dir)?;
    let connection = Connection::open(&args, &folder).await?;
    let outcome = async {
        let mut seated = connection.sit_down(&args, &folder).await?;
        loop {
            let played = tokio::select! {
                // Ctrl-C is caught before anything is shown.
                biased;
                Ok(()) = tokio::signal::ctrl_c() => Ok(Next::Stop),
                played = interact(&mut seated.player, args.plain) => played,
            };
            let next = played.as_ref().ok().copied();
            let (last, token) = (seated.player.view().clone(), seated.player.token().to_owned());
            keep::seat_or_record(seated, played.map(drop), &folder).await?;
            if next != Some(Next::Rematch) {
                return Ok(());
            }
            seated = connection.rematch(&args, &folder, &last, &token).await?;
        }
    };
    let outcome = outcome.await.map_err(|error| keep::evidence(error, &folder));
    connection.close().await;
    outcome.map(|()| ExitCode::SUCCESS)
}

/// Runs a user interface until the match is over, or the user leaves or quits. It gets a player
/// whose first update is still to come, and returns the player's errors as they are.
async fn interact(player: &mut Player, is_plain: bool) -> anyhow::Result<Next> {
    if !is_plain && table::is_available() {
        return table::run(player).await;
    }
    lines::run(player).await.map(|()| Next::Stop)
}

fn is_at_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}
