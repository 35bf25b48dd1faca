//! `stich results`.

use std::process::ExitCode;

use stich_client::{Printable, v1};

use crate::{
    list,
    remote::{LONG_PATIENCE, Remote},
    settings::Game,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Only those after this one [default: from the oldest]
    #[arg(long, allow_hyphen_values = true)]
    cursor: Option<String>,
    /// Wait for more, also across a server's restart
    #[arg(long)]
    follow: bool,
    /// Print one line of JSON for each, with its cursor
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    remote: Remote,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let client = args.remote.connect().await?;
    let client = if args.follow { client.with_patience(LONG_PATIENCE) } else { client };
    let mut cursor = args.cursor.unwrap_or_default();
    let mut results = client
        .results(v1::WatchResultsRequest { cursor: cursor.clone(), stop_at_end: !args.follow });
    while let Some(result) = results.next().await? {
        match args.json {
            true => say!("{}", stich_proto::to_json(&result)?)?,
            false => say!("{}", describe(&result))?,
        }
        cursor = result.cursor;
    }
    match (args.json, cursor.is_empty()) {
        (true, _) => {}
        (false, true) => remark!("No match has ended yet."),
        (false, false) => remark!("For those that end later: --cursor {}", Printable(&cursor)),
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(result: &v1::WatchResultsResponse) -> String {
    let it = result.r#match.clone().unwrap_or_default();
    let id = Printable(&it.match_id);
    if result.deleted {
        return format!("{id}  deleted");
    }
    let mut standings = it.result.clone().unwrap_or_default().standings;
    standings.sort_by_key(|it| it.place);
    let places: Vec<_> = standings.iter().map(|standing| placed(&it, standing)).collect();
    let places = if places.is_empty() { "aborted".into() } else { places.join(", ") };
    let game = Game::of(it.settings.as_ref()).map_or("?", Game::name);
    format!("{id}  {game:14}  {}  {places}", list::time(it.end_time.unwrap_or_default().seconds))
}

/// `2. Anna`, with a mark where a bot or the clock has played for her.
fn placed(it: &v1::MatchSummary, standing: &v1::Standing) -> String {
    let name = it.players.iter().find(|it| it.seat == standing.seat).map_or("-", |it| &it.name);
    let mark = match it.seats.iter().find(|it| it.seat == standing.seat) {
        Some(seat) if seat.left => " (left)".into(),
        Some(seat) if seat.clock_moves > 0 => format!(" ({} by the clock)", seat.clock_moves),
        _ => String::new(),
    };
    format!("{}. {}{mark}", standing.place, Printable(name))
}
