//! The measuring tools of `benchmarks/run` that have to be as fast as what they measure.

mod decode;
mod floor;
mod hog;
mod matches;

use std::{io::Write, num::NonZeroUsize, path::PathBuf};

use anyhow::Result;
use clap::Parser;
use matches::Game;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
enum Command {
    /// Serve the calls of `stich bench` with nothing behind them
    Floor,
    /// Hash and decode every event of a folder's records, and check nothing
    Decode { folder: PathBuf },
    /// Have the server's bots play matches to their end
    Fill {
        server: String,
        game: Game,
        count: usize,
        /// Write each match's record to this folder
        #[arg(long, value_name = "DIR")]
        export: Option<PathBuf>,
    },
    /// Leave matches in play, with four players seated and a clock running
    Open { server: String, count: usize },
    /// Time the pages of the listing of finished matches
    List { server: String },
    /// Take as much of a server as one caller can, or that divided by DIVISOR
    Hog { kind: hog::Hog, server: String, metrics: String, divisor: NonZeroUsize },
    /// Time the waits for three search bots
    Wait { server: String, seconds: f64 },
}

fn main() -> Result<()> {
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build();
    let report = match Command::parse() {
        Command::Floor => return tokio::runtime::Runtime::new()?.block_on(floor::serve()),
        Command::Decode { folder } => decode::folder(&folder),
        Command::Fill { server, game, count, export } => {
            runtime()?.block_on(matches::fill(server, game, count, export.as_deref()))
        }
        Command::Open { server, count } => runtime()?.block_on(matches::open(server, count)),
        Command::List { server } => runtime()?.block_on(matches::list(server)),
        Command::Hog { kind, server, metrics, divisor } => {
            runtime()?.block_on(hog::run(kind, server, &metrics, divisor.get()))
        }
        Command::Wait { server, seconds } => {
            runtime()?.block_on(hog::wait_for_bots(server, seconds))
        }
    }?;
    Ok(writeln!(std::io::stdout(), "{report}")?)
}
