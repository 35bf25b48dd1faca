//! `stich rematch`.

use std::process::ExitCode;

use anyhow::{Context, ensure};
use stich_client::Printable;

use crate::{
    create,
    output::bold,
    remote::{Remote, Which},
    shell::quote,
    state_folder::{StateDir, StateFolder},
};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Without a token, it takes your kept seat's. Everyone who asks gets the same match."
)]
pub(crate) struct Args {
    #[command(flatten)]
    which: Which,
    /// Print the server's reply as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    state_dir: StateDir,
    #[command(flatten)]
    remote: Remote,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (id, folder) = (args.which.id(), StateFolder::open(&args.state_dir)?);
    let given = args.remote.token.clone().filter(|it| !it.is_empty());
    let kept = || folder.kept_seats(id).iter().map(|it| it.token().to_owned()).collect();
    let tokens: Vec<String> = given.map_or_else(kept, |it| vec![it]);
    ensure!(
        !tokens.is_empty(),
        "no seat of that match is kept here. A rematch is for those who stayed to the end, and for \
         the operator's --token"
    );
    let client = args.remote.connect().await?;
    // Two people who share an account each have a seat here.
    let mut replies = Vec::new();
    for token in tokens {
        replies.push(client.with_token(&token)?.open_rematch(id).await?);
    }
    if args.json {
        for reply in &replies {
            say!("{}", stich_proto::to_json(reply)?)?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    let last = replies.last().context("the server has not replied")?;
    let (id, flags) = (Printable(&last.match_id), args.remote.flags());
    say!("Rematch  {}", bold(id))?;
    let own: Vec<_> = replies.iter().filter_map(|it| it.invitation.as_ref()).collect();
    for it in &own {
        let (token, folder) = (quote(Printable(&it.token).to_string()), &folder.flag);
        say!("\nTo take your seat, {}:", it.seat())?;
        say!("  stich play --match {id}{flags}{folder} --invitation {token}")?;
    }
    let view = last.view.clone().unwrap_or_default();
    create::invite(&view, &last.invitations, own.last().map(|it| it.seat()), &flags)?;
    Ok(ExitCode::SUCCESS)
}
