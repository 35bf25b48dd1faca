//! `stich create`.

use std::{io, process::ExitCode};

use stich_client::{Printable, v1};

use crate::{
    output::bold,
    remote::Remote,
    settings::{Game, Settings},
    shell::quote,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The game to play
    #[arg(ignore_case = true)]
    game: Game,
    /// Print the server's reply as JSON
    #[arg(long)]
    json: bool,
    /// A secret UUID: the same command with the same one returns the same match
    #[arg(long, value_name = "UUID")]
    request_id: Option<String>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    remote: Remote,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut request = args.settings.request(args.game, None)?;
    request.request_id = args.request_id.unwrap_or_default();
    let created = args.remote.connect().await?.create_match(request).await?;
    if args.json {
        say!("{}", stich_proto::to_json(&created)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let (id, flags) = (Printable(&created.match_id), args.remote.flags());
    say!("Match       {}", bold(id))?;
    say!("Host token  {}", Printable(&created.host_token))?;
    invite(&created, None, &flags)?;
    say!("\nTo watch:\n  stich watch {id}{flags}")?;
    Ok(ExitCode::SUCCESS)
}

/// Prints how to join the seats that are free, other than one's own.
pub(crate) fn invite(
    created: &v1::CreateMatchResponse,
    own: Option<v1::Seat>,
    flags: &str,
) -> io::Result<()> {
    let players = created.view.iter().flat_map(|view| &view.players);
    let taken: Vec<v1::Seat> = players.map(v1::Player::seat).chain(own).collect();
    let join = format!("stich play --match {}{flags}", Printable(&created.match_id));
    if created.invitations.is_empty() && taken.len() < v1::Seat::ALL.len() {
        say!("\nTo join:\n  {join}")?;
    }
    for it in created.invitations.iter().filter(|it| !taken.contains(&it.seat())) {
        let token = quote(Printable(&it.token).to_string());
        say!("\n{}'s invitation:\n  {join} --invitation {token}", it.seat())?;
    }
    Ok(())
}
