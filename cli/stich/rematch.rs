//! `stich rematch`.

use std::process::ExitCode;

use anyhow::{Context, ensure};
use stich_client::Printable;

use crate::{
    create,
    output::bold,
    remote::{Remote, Which},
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
    let kept = || folder.kept_seats(id).into_iter().map(|it| it.token).collect();
    let tokens: Vec<String> = given.map_or_else(kept, |it| vec![it]);
    ensure!(
        !tokens.is_empty(),
        "no seat of that match is kept here: give a seat's or the operator's --token"
    );
    let client = args.remote.connect().await?;
    // Two people who share an account each have a seat here.
    let mut opened = None;
    let mut invitations = Vec::new();
    for token in tokens {
        let reply = client.with_token(&token)?.open_rematch(id).await?;
        if args.json {
            say!("{}", stich_proto::to_json(&reply)?)?;
        }
        invitations.extend(reply.invitation.into_iter().chain(reply.invitations));
        opened = reply.view;
    }
    if !args.json {
        let view = opened.context("the server's reply has no view")?;
        say!("Rematch  {}", bold(Printable(&view.match_id)))?;
        create::invite(&view, &invitations, None, &(args.remote.flags() + &folder.flag))?;
    }
    Ok(ExitCode::SUCCESS)
}
