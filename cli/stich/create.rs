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
    invite(&created.view.clone().unwrap_or_default(), &created.invitations, None, &flags)?;
    say!("\nTo watch:\n  stich watch {id}{flags}")?;
    Ok(ExitCode::SUCCESS)
}

/// Prints how to join the seats that are free, other than one's own.
pub(crate) fn invite(
    view: &v1::View,
    invitations: &[v1::Invitation],
    own: Option<v1::Seat>,
    flags: &str,
) -> io::Result<()> {
    let is_free = |seat| own != Some(seat) && view.players.iter().all(|it| it.seat() != seat);
    let is_invite_only = view.settings.as_ref().is_some_and(|it| it.invite_only);
    let is_open = |seat| is_free(seat) && !is_invite_only && reservation(view, seat).is_none();
    let join = format!("stich play --match {}{flags}", Printable(&view.match_id));
    if v1::Seat::ALL.into_iter().any(is_open) {
        let has_reserved = v1::Seat::ALL.into_iter().any(|it| reservation(view, it).is_some());
        let who = if has_reserved { ", for someone who has no seat reserved" } else { "" };
        say!("\nTo join{who}:\n  {join}")?;
    }
    for it in invitations.iter().filter(|it| is_free(it.seat()) && !is_open(it.seat())) {
        let whose = reservation(view, it.seat()).map(|it| format!(", for {}", Printable(&it.name)));
        let (whose, token) = (whose.unwrap_or_default(), quote(Printable(&it.token).to_string()));
        say!("\n{}'s invitation{whose}:\n  {join} --invitation {token}", it.seat())?;
    }
    Ok(())
}

pub(crate) fn reservation(view: &v1::View, seat: v1::Seat) -> Option<&v1::Reservation> {
    view.settings.as_ref()?.reservations.iter().find(|it| it.seat() == seat)
}
