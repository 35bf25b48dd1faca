//! `stich table`: a server with its page, for a browser.

use std::{
    net::{IpAddr, Ipv4Addr},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, ensure};
use clap::builder::styling::{AnsiColor, Style};
use qrcode::{QrCode, render::unicode::Dense1x2};
use stich_server::{Config, Server};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Let friends on your network in. By default, only this computer
    #[arg(long)]
    lan: bool,
    /// Port 0 takes a free one
    #[arg(long, default_value_t = 5080)]
    port: u16,
    /// Where the matches are kept
    #[arg(long, value_name = "DIR", default_value = "./stich-data")]
    data: PathBuf,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let shared = if args.lan { network_addresses()? } else { Vec::new() };
    let mut config = Config::local(&args.data);
    let host = if args.lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
    config.listen = (host, args.port).into();
    config.invite_host = shared.first().copied();
    let stop_requested = stich_server::stop_requested()?;
    let server = Server::start(config).await.context(
        "cannot start; if a table is running already, use that, or give --port and --data",
    )?;

    // A reader that has what it wanted may close the pipe.
    announce(server.address().port(), &shared).ok();
    stop_requested.await;
    server.stop().await;
    Ok(ExitCode::SUCCESS)
}

/// The likeliest first: a home network's, before those that containers and tunnels usually have.
fn network_addresses() -> anyhow::Result<Vec<IpAddr>> {
    let mut interfaces =
        if_addrs::get_if_addrs().context("cannot list this computer's networks")?;
    interfaces.retain(|it| it.ip().is_ipv4() && !it.is_loopback());
    ensure!(!interfaces.is_empty(), "--lan: this computer is on no network");
    interfaces.sort_by_key(|it| (!it.is_oper_up(), !it.ip().to_string().starts_with("192.168.")));
    Ok(interfaces.iter().map(|it| it.ip()).collect())
}

fn announce(port: u16, shared: &[IpAddr]) -> anyhow::Result<()> {
    let url = |host: &IpAddr| format!("http://{host}:{port}/");
    say!("The table is at {}", url(&Ipv4Addr::LOCALHOST.into()))?;
    for host in shared {
        say!("Friends on your network open {}", url(host))?;
    }
    match shared.first() {
        Some(host) => print_qr_code(&url(host))?,
        None => say!("For phones and friends, add --lan.")?,
    }
    Ok(say!("Ctrl-C stops it. Matches go on where they were when you start it again.")?)
}

/// The light squares are drawn, so that it is also right on a dark terminal without colours.
fn print_qr_code(text: &str) -> anyhow::Result<()> {
    let code = QrCode::new(text)?;
    let drawn = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    let style = Style::new().fg_color(Some(AnsiColor::BrightWhite.into()));
    let style = style.bg_color(Some(AnsiColor::Black.into()));
    Ok(drawn.lines().try_for_each(|line| say!("{style}{line}{style:#}"))?)
}
