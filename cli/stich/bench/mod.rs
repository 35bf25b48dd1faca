//! `stich bench`: loads a server as people would, with four connections to a table.

mod load;
mod search;
mod seat;
mod table;

use std::{fs, path::PathBuf, process::ExitCode, sync::atomic::Ordering, time::Duration};

use anyhow::{Context, Result};
use clap::builder::RangedU64ValueParser;
use load::{Load, Measurement};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use search::Search;
use serde_json::json;
use tokio::runtime::Builder;

const CAPACITY_PACE: Duration = Duration::from_secs(2);

#[derive(Debug, clap::Args)]
#[command(after_help = "The matches are real and unlisted, and stay in the server's store.")]
pub(crate) struct Args {
    /// HOST:PORT, http://… or https://…; repeat it to spread the seats over servers with one store
    #[arg(
        long,
        env = "STICH_SERVER",
        value_name = "URL",
        default_value = "http://127.0.0.1:50051"
    )]
    server: Vec<String>,
    /// Trust this certificate authority (PEM) in place of the system's
    #[arg(long, env = "STICH_CA_FILE", value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// How many tables play at once
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = count(100_000))]
    tables: usize,
    /// How long they play; with --capacity, at each size
    #[arg(long, value_name = "S", default_value = "10", value_parser = duration)]
    seconds: Duration,
    /// The players have keys, and sign their moves
    #[arg(long)]
    sign: bool,
    /// Each table moves this often, not as fast as it can. Times count from when a move was due
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pace: Option<Duration>,
    /// Find the most tables that hold --p99-limit at --pace (2s unless given), from --tables on
    #[arg(long)]
    capacity: bool,
    /// The p99 that --capacity must stay under
    #[arg(long, value_name = "TIME", default_value = "50ms", value_parser = duration)]
    #[arg(requires = "capacity")]
    p99_limit: Duration,
    /// Where --capacity stops looking
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = count(100_000))]
    #[arg(requires = "capacity")]
    max_tables: usize,
    /// How many threads make the load
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count(256))]
    threads: usize,
    /// Print the result as one JSON line
    #[arg(long)]
    json: bool,
}

fn count(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

/// Reads a time of up to a day: seconds, or a number with a unit.
pub(crate) fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .filter(|it| !it.is_zero() && it.as_secs() <= 24 * 60 * 60)
        .ok_or("expected a time above zero and up to a day, such as 10, 0.5, 250ms or 2m")
}

pub(crate) async fn run(args: Args) -> Result<ExitCode> {
    // Each table takes four sockets. Where this fails, the error comes with the first one too many.
    let files = getrlimit(Resource::Nofile);
    let _ = setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files });
    // One thread that never hands work to another leaves the most to a server on the same machine.
    let mut runtime = match args.threads {
        1 => Builder::new_current_thread(),
        threads => {
            let mut builder = Builder::new_multi_thread();
            builder.worker_threads(threads);
            builder
        }
    };
    tokio::task::spawn_blocking(move || runtime.enable_all().build()?.block_on(bench(&args)))
        .await?
}

async fn bench(args: &Args) -> Result<ExitCode> {
    let read =
        |path: &PathBuf| fs::read(path).with_context(|| format!("cannot read {}", path.display()));
    let ca_pem = args.ca_file.as_ref().map(read).transpose()?;
    let servers = args.server.iter().map(|it| stich_client::endpoint(it, ca_pem.as_deref()));
    let mut load = Load::new(servers.collect::<Result<_, _>>()?, args.sign);
    let (text, mut json) = if args.capacity {
        capacity(args, &mut load).await?
    } else {
        load.seat(args.tables).await?;
        let measured = load.measure(args.seconds, args.pace).await?;
        (describe(&measured), json!(measured))
    };
    let limited = seat::LIMITED.load(Ordering::Relaxed);
    if limited > 0 {
        remark!("A limit of the server's put off {limited} calls. See `stich-server --help`.");
    }
    if let Some(fields) = json.as_object_mut() {
        fields.insert("limited_calls".into(), limited.into());
    }
    say!("{}", if args.json { json.to_string() } else { text })?;
    Ok(ExitCode::SUCCESS)
}

async fn capacity(args: &Args, load: &mut Load) -> Result<(String, serde_json::Value)> {
    let pace = args.pace.unwrap_or(CAPACITY_PACE);
    let limit_ms = args.p99_limit.as_secs_f64() * 1000.0;
    let mut search = Search::new(args.tables, args.max_tables);
    let (mut steps, mut best, mut obstacle) = (Vec::new(), None, None);
    while let Some(tables) = search.next() {
        match load.seat(tables).await {
            Ok(()) => {}
            Err(error) if steps.is_empty() => return Err(error),
            // Ports, open files or one of the server's limits ran out before its speed did.
            Err(error) => {
                obstacle = Some(format!("{error:#}"));
                break;
            }
        }
        // Every table must get a move.
        let measured = load.measure(args.seconds.max(pace), Some(pace)).await?;
        remark!("{}", describe(&measured));
        let has_held = measured.p99_ms < limit_ms;
        search.record(tables, has_held);
        best = has_held.then(|| measured.clone()).or(best);
        steps.push(measured);
    }
    let obstacle = obstacle.or((!search.has_found_limit()).then(|| "--max-tables".to_owned()));
    let tables = best.as_ref().map_or(0, |it| it.tables);
    let pace_text = humantime::format_duration(pace);
    let mut text =
        format!("{tables} tables at a move every {pace_text} hold a p99 under {limit_ms} ms.");
    if let Some(obstacle) = &obstacle {
        text += &format!(" More might; the search was stopped by: {obstacle}");
    }
    let json = json!({
        "tables": tables,
        "moves": steps.iter().map(|it| it.moves).sum::<usize>(),
        "moves_per_s": best.as_ref().map(|it| it.moves_per_s),
        "p50_ms": best.as_ref().map(|it| it.p50_ms),
        "p99_ms": best.as_ref().map(|it| it.p99_ms),
        "stopped_by": obstacle,
        "steps": steps,
    });
    Ok((text, json))
}

fn describe(measured: &Measurement) -> String {
    let Measurement { tables, seconds, moves, moves_per_s, p50_ms, p99_ms, max_ms } = measured;
    let plural = if *tables == 1 { "" } else { "s" };
    format!(
        "{tables} table{plural}: {moves} moves in {seconds:.1} s, {moves_per_s:.0} a second; \
         until all four seats have a move: p50 {p50_ms:.2} ms, p99 {p99_ms:.2} ms, \
         max {max_ms:.2} ms"
    )
}
