//! The small commands of a host or an operator: `add-bot`, `remove`, `abort`, `delete` and `info`.

use std::process::ExitCode;

use anyhow::Context;
use data_encoding::HEXLOWER;
use stich_client::{Printable, v1};

use crate::{
    create,
    remote::{Remote, Which},
    settings::Level,
    state_folder::{StateDir, StateFolder},
};

#[derive(Debug, clap::Args)]
pub(crate) struct AddBot {
    #[command(flatten)]
    which: Which,
    /// N, E, S or W [default: the last free one, and a reserved one only where there is no other]
    #[arg(long)]
    seat: Option<v1::Seat>,
    /// How well the bot plays
    #[arg(long, value_enum, default_value_t)]
    level: Level,
    #[command(flatten)]
    state_dir: StateDir,
    #[command(flatten)]
    remote: Remote,
}

pub(crate) async fn add_bot(args: AddBot) -> anyhow::Result<ExitCode> {
    let (mut client, id) = (args.remote.connect().await?, args.which.id());
    if args.remote.token.is_none()
        && let Some(kept) = StateFolder::open(&args.state_dir)?.kept_seats(id).first()
    {
        client = client.with_token(kept.token())?;
    }
    let view = client.view(id).await?;
    let free =
        v1::Seat::ALL.into_iter().filter(|&seat| view.players.iter().all(|it| it.seat() != seat));
    let free = free.max_by_key(|&seat| create::reservation(&view, seat).is_none());
    let seat = args.seat.or(free).ok_or_else(|| anyhow::anyhow!("every seat is taken"))?;
    client.add_bot(id, seat, args.level.into()).await?;
    say!("A bot sits {seat}.")?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Debug, clap::Args)]
pub(crate) struct Remove {
    #[command(flatten)]
    which: Which,
    /// N, E, S or W
    #[arg(long)]
    seat: v1::Seat,
    /// Print the server's reply as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    remote: Remote,
}

pub(crate) async fn remove(
    Remove { which, seat, json, remote }: Remove,
) -> anyhow::Result<ExitCode> {
    let (client, id) = (remote.connect().await?, which.id());
    let before = client.view(id).await?;
    let player = before.players.iter().find(|it| it.seat() == seat);
    let stay = before.seats.iter().find(|it| it.seat() == seat);
    let (player, stay) = player.zip(stay).with_context(|| format!("nobody sits {seat}"))?;
    let reply = client.remove_player(id, seat, stay.join_sequence).await?;
    if json {
        say!("{}", stich_proto::to_json(&reply)?)?;
    } else {
        say!("{} is removed, and {seat} is free.", Printable(&player.name))?;
        let view = reply.view.unwrap_or_default();
        create::invite(&view, reply.invitation.as_slice(), None, &remote.flags())?;
    }
    Ok(ExitCode::SUCCESS)
}

#[derive(Debug, clap::Args)]
pub(crate) struct Delete {
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    remote: Remote,
}

pub(crate) async fn delete(args: Delete) -> anyhow::Result<ExitCode> {
    args.remote.connect().await?.delete_match(args.which.id()).await?;
    say!("The match is deleted, and a stub without names stays.")?;
    say!("`stich-server erase` and `stich backup --erase` take its bytes off the disks.")?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Debug, clap::Args)]
pub(crate) struct Abort {
    #[command(flatten)]
    which: Which,
    /// Why; it goes into the public log
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    #[command(flatten)]
    remote: Remote,
}

pub(crate) async fn abort(args: Abort) -> anyhow::Result<ExitCode> {
    let note = args.note.unwrap_or_default();
    args.remote.connect().await?.abort_match(args.which.id(), &note).await?;
    say!("The match is aborted.")?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Debug, clap::Args)]
pub(crate) struct Info {
    /// Print the server's reply as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    remote: Remote,
}

pub(crate) async fn info(args: Info) -> anyhow::Result<ExitCode> {
    let info = args.remote.connect().await?.server_info().await?;
    if args.json {
        say!("{}", stich_proto::to_json(&info)?)?;
    } else {
        say!("Version  {}", Printable(&info.version))?;
        say!("Key      {}", HEXLOWER.encode(&info.server_key))?;
        say!("Time     {}", crate::list::time(info.time.unwrap_or_default().seconds))?;
    }
    Ok(ExitCode::SUCCESS)
}
