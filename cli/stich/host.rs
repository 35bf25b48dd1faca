//! The small commands of a host or an operator: `add-bot`, `abort` and `info`.

use std::process::ExitCode;

use data_encoding::HEXLOWER;
use stich_client::{Printable, v1};

use crate::{
    remote::{Remote, Which},
    settings::Level,
};

#[derive(Debug, clap::Args)]
pub(crate) struct AddBot {
    #[command(flatten)]
    which: Which,
    /// N, E, S or W [default: the last free one]
    #[arg(long)]
    seat: Option<v1::Seat>,
    /// How well the bot plays
    #[arg(long, value_enum, default_value_t)]
    level: Level,
    #[command(flatten)]
    remote: Remote,
}

pub(crate) async fn add_bot(args: AddBot) -> anyhow::Result<ExitCode> {
    let (client, id) = (args.remote.connect().await?, args.which.id());
    let players = client.view(id).await?.players;
    let free = v1::Seat::ALL.into_iter().rfind(|&seat| players.iter().all(|it| it.seat() != seat));
    let seat = args.seat.or(free).ok_or_else(|| anyhow::anyhow!("every seat is taken"))?;
    client.add_bot(id, seat, args.level.into()).await?;
    say!("A bot sits {seat}.")?;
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
