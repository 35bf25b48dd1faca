//! `stich list`.

use std::{process::ExitCode, time::SystemTime};

use clap::ValueEnum;
use stich_client::{Printable, v1};

use crate::{output::bold, remote::Remote, settings::Game};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Only matches in this state
    #[arg(long)]
    status: Option<Status>,
    /// Show this many at most, the latest first
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// Show all, however many
    #[arg(long, conflicts_with = "limit")]
    all: bool,
    /// Print one line of JSON for each match
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    remote: Remote,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Status {
    Waiting,
    Playing,
    Over,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let client = args.remote.connect().await?;
    let limit = if args.all { usize::MAX } else { args.limit as usize };
    let mut request = v1::ListMatchesRequest::default();
    request.set_status(match args.status {
        None => v1::MatchStatus::Unspecified,
        Some(Status::Waiting) => v1::MatchStatus::Waiting,
        Some(Status::Playing) => v1::MatchStatus::Playing,
        Some(Status::Over) => v1::MatchStatus::Over,
    });
    let mut shown = 0;
    loop {
        request.page_size = i32::try_from(limit - shown).unwrap_or(i32::MAX);
        let page = client.list_matches(request.clone()).await?;
        for summary in page.matches.iter().take(limit - shown) {
            if args.json {
                say!("{}", stich_proto::to_json(summary)?)?;
            } else {
                if shown == 0 {
                    say!("{}", bold(row(["MATCH", "GAME", "STATUS", "CREATED", "PLAYERS"])))?;
                }
                say!("{}", describe(summary))?;
            }
            shown += 1;
        }
        request.page_token = page.next_page_token;
        if request.page_token.is_empty() || shown == limit {
            break;
        }
    }
    if !request.page_token.is_empty() {
        remark!("There are more: use --limit or --all.");
    } else if shown == 0 && !args.json {
        let hint = " Those created without --listed show only with the operator's token.";
        remark!("No matches.{}", if args.remote.token.is_none() { hint } else { "" });
    }
    Ok(ExitCode::SUCCESS)
}

fn row([id, game, status, created, players]: [&str; 5]) -> String {
    format!("{:26}  {game:14}  {status:7}  {created:20}  {players}", Printable(id))
}

fn describe(it: &v1::MatchSummary) -> String {
    let is_aborted = it.result.as_ref().is_some_and(|it| it.ending() == v1::Ending::Aborted);
    let status = match it.status() {
        v1::MatchStatus::Waiting => "waiting",
        v1::MatchStatus::Playing => "playing",
        v1::MatchStatus::Over if is_aborted => "aborted",
        v1::MatchStatus::Over => "over",
        v1::MatchStatus::Unspecified => "?",
    };
    let player = |seat: v1::Seat| match it.players.iter().find(|it| it.seat() == seat) {
        Some(player) => Printable(&player.name).to_string(),
        None => "-".to_owned(),
    };
    let game = Game::of(it.settings.as_ref()).map_or("?", Game::name);
    let created = it.create_time.map(|it| time(it.seconds)).unwrap_or_default();
    row([&it.match_id, game, status, &created, &v1::Seat::ALL.map(player).join(", ")])
}

/// RFC 3339, or `?` outside the years 1970 to 9999.
pub(crate) fn time(unix_seconds: i64) -> String {
    let seconds = u64::try_from(unix_seconds).ok().filter(|&it| it < 253_402_300_800);
    let time = seconds.map(|it| SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(it));
    time.map_or("?".into(), |it| humantime::format_rfc3339_seconds(it).to_string())
}
