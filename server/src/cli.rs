//! The `stich-server` command.

use std::{
    io::{self, IsTerminal, Write},
    path::PathBuf,
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::{
    Parser, Subcommand, ValueEnum,
    builder::{PathBufValueParser, TypedValueParser},
};
use data_encoding::HEXLOWER;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::{Config, Server, key_file, tokens, transfer};

/// Serves Hardenberg and Bauernheinrich over gRPC, and keeps every match as a signed log.
#[derive(Parser)]
#[command(name = "stich-server", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    /// How logs are written to standard error
    #[arg(long, env = "STICH_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,

    /// error, warn, info, or debug for a line for each call
    #[arg(long, env = "STICH_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    log_level: LevelFilter,

    #[command(flatten)]
    config: Config,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

#[derive(Subcommand)]
enum Command {
    /// Prints the operator's token
    Token,
    /// Adds a key that signs new matches from the next start, and revokes the operator's token
    NewKey,
    /// Copies every match of a store that is not being served into DIR, as records and stubs
    Export {
        #[arg(value_parser = PathBufValueParser::new().try_map(stich_files::as_folder))]
        dir: PathBuf,
    },
    /// Audits records, and loads them into a store that is not being served
    Import {
        /// Records, stubs, or folders of them
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Let unfinished matches carry on. Only where nothing was played since they were copied
        #[arg(long)]
        resume: bool,
    },
    /// Rewrites a data folder that is not being served, so that no file keeps a deleted match's bytes
    Erase,
}

/// `give_memory_back` has the allocator return what the calling thread no longer uses.
pub fn main(give_memory_back: fn()) -> ExitCode {
    let cli = Cli::parse();
    start_logging(cli.log_format, cli.log_level);
    let run = || {
        let runtime = tokio::runtime::Runtime::new()?;
        runtime.spawn(now_and_then_on_each_thread(give_memory_back));
        let result = runtime.block_on(run(cli));
        // A read of a damaged store may never return.
        runtime.shutdown_timeout(Duration::from_millis(200));
        result
    };
    run().unwrap_or_else(|error| {
        writeln!(io::stderr(), "error: {error:#}").ok();
        ExitCode::FAILURE
    })
}

async fn run(cli: Cli) -> Result<ExitCode> {
    let storage = &cli.config.storage;
    match cli.command {
        None => serve(cli.config).await?,
        Some(Command::Token) => {
            let path = storage.key_path();
            let ring = key_file::read(&path)?.with_context(|| {
                format!(
                    "there is no key file at {}; the server creates it when it first starts. Name \
                     another with --key-file",
                    path.display()
                )
            })?;
            writeln!(io::stdout(), "{}", tokens::operator_token(&ring))?;
        }
        Some(Command::NewKey) => {
            let key = key_file::add_key(&storage.key_path())?.current.public();
            let key = HEXLOWER.encode(key.as_bytes());
            writeln!(io::stdout(), "From the next start, new matches are signed by {key}")?;
        }
        Some(Command::Erase) => {
            ensure!(storage.store.is_none(), "PostgreSQL erases by `VACUUM FULL`: see the manual");
            stich_store::erase(&storage.data)?;
            writeln!(
                io::stdout(),
                "{} holds nothing of deleted matches but their stubs",
                storage.data.display()
            )?;
        }
        Some(Command::Export { dir }) => return transfer::export(storage, &dir).await,
        Some(Command::Import { files, resume }) => {
            return transfer::import(storage, &files, resume).await;
        }
    }
    Ok(ExitCode::SUCCESS)
}

async fn serve(config: Config) -> Result<()> {
    let mut stop_requested = std::pin::pin!(stop_requested()?);
    allow_many_connections();
    let server = tokio::select! {
        server = Server::start(config) => server?,
        () = &mut stop_requested => return Ok(()),
    };
    // A supervisor that has closed our output still wants the server.
    writeln!(io::stdout(), "listening on {}", server.address()).ok();
    if let Some(address) = server.metrics_address() {
        writeln!(io::stdout(), "metrics on {address}").ok();
    }
    stop_requested.await;
    tracing::info!("shutting down");
    server.stop().await;
    Ok(())
}

/// tokio cannot address a thread. But tasks that come together are shared out, so each gets its turn.
async fn now_and_then_on_each_thread(job: fn()) {
    let threads = tokio::runtime::Handle::current().metrics().num_workers();
    loop {
        tokio::time::sleep(Duration::from_secs(3)).await;
        (0..2 * threads).for_each(|_| drop(tokio::spawn(async move { job() })));
    }
}

/// Listens from now on for the signals that stop a server.
pub fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// The usual soft limit of 1,024 files is less than 256 tables.
fn allow_many_connections() {
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).ok();
}

/// Libraries may log only warnings: below that, they print headers, and so tokens.
fn start_logging(format: LogFormat, level: LevelFilter) {
    let filter =
        Targets::new().with_target("stich", level).with_default(level.min(LevelFilter::WARN));
    let layer = tracing_subscriber::fmt::layer().with_writer(io::stderr).log_internal_errors(false);
    let has_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let layer = match format {
        LogFormat::Text => layer.with_target(false).with_ansi(has_colour).boxed(),
        LogFormat::Json => layer.json().flatten_event(true).with_span_list(false).boxed(),
    };
    tracing_subscriber::registry().with(filter).with(layer).init();
}
