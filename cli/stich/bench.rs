//! `stich bench`: the arguments of the load tool.

use std::{fs, path::PathBuf, process::ExitCode, time::Duration};

use anyhow::{Context, Result};
use clap::builder::RangedU64ValueParser;
use stich_load::{CapacityLimits, Plan};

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
    /// With several servers, keep each table's seats on one, as a proxy that routes by match does
    #[arg(long)]
    together: bool,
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
    let read =
        |path: &PathBuf| fs::read(path).with_context(|| format!("cannot read {}", path.display()));
    let ca_pem = args.ca_file.as_ref().map(read).transpose()?;
    let servers = args.server.iter().map(|it| stich_client::endpoint(it, ca_pem.as_deref()));
    let limits = CapacityLimits { p99: args.p99_limit, tables: args.max_tables };
    let plan = Plan {
        servers: servers.collect::<Result<_, _>>()?,
        keeps_tables_together: args.together,
        tables: args.tables,
        time: args.seconds,
        signs: args.sign,
        pace: args.pace,
        capacity: args.capacity.then_some(limits),
        threads: args.threads,
    };
    let report = tokio::task::spawn_blocking(move || plan.run(|step| remark!("{step}"))).await??;
    if let limited @ 1.. = report.limited_calls {
        remark!("A limit of the server's put off {limited} calls. See `stich-server --help`.");
    }
    say!("{}", if args.json { report.to_json().to_string() } else { report.to_string() })?;
    Ok(ExitCode::SUCCESS)
}
