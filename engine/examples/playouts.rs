//! How fast random rounds are played on one thread, through the rules that the server uses.
//!
//! As in the benchmark of OpenSpiel that it is compared with, `card_plays_per_cpu_s` starts each
//! playout at the opening lead of one of 64 deals, and leaves dealing out. `with_dealing` gives
//! each playout a new deal by the server's shuffle, and counts that time too. Passes and takes are
//! timed, but not counted as card plays.
//!
//! ```text
//! cargo run --release -p stich-engine --example playouts
//! ```

use std::{
    error::Error,
    hint::black_box,
    io::{self, Write},
    time::Duration,
};

use clap::Parser;
use fastrand::Rng;
use rustix::time::{ClockId, clock_gettime};
use serde_json::{Value, json};
use stich_engine::{Game, Hands, Layout, Rules, hardenberg::HouseRules, play_out};

const DEALS: usize = 64;
/// Playouts between two looks at the clock.
const BATCH: usize = 2048;

/// Plays random rounds on one thread, and prints their rates as one line of JSON.
#[derive(Parser)]
struct Options {
    /// CPU seconds for each of the six measurements.
    #[arg(long, default_value = "1", value_parser = positive_seconds)]
    seconds: Duration,
    /// Decides the deals and the moves.
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn positive_seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a positive number of seconds")
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::parse();
    let hardenberg = |round| Game::starting_at(Rules::Hardenberg(HouseRules::default()), round);
    let report = json!({
        "hardenberg_tricks": measure(&[1, 2, 3, 4].map(hardenberg), &options),
        "hardenberg_solitaire": measure(&[hardenberg(5)], &options),
        "bauernheinrich": measure(&[Game::new(Rules::Bauernheinrich)], &options),
    });
    Ok(writeln!(io::stdout(), "{report}")?)
}

/// Measures the rounds that these games are about to deal, in equal shares.
fn measure(games: &[Game], options: &Options) -> Value {
    let mut rng = Rng::with_seed(options.seed);
    let fresh = || {
        let mut rng = Rng::with_seed(!options.seed);
        games.iter().cycle().filter_map(move |&game| opening_lead(game, &mut rng))
    };
    let prepared: Vec<_> = fresh().take(DEALS).collect();
    let mut report = rates(prepared.iter().copied().cycle(), options.seconds, &mut rng);
    report["with_dealing"] = rates(fresh(), options.seconds, &mut rng);
    report
}

fn opening_lead(mut game: Game, rng: &mut Rng) -> Option<(Layout, Hands)> {
    let mut seed = [0; 32];
    rng.fill(&mut seed);
    game.deal(game.table().rules.shuffled_deal(&seed, game.next_dealer()), &mut ());
    game.table().layout.zip(game.hands().copied())
}

fn rates(
    mut starts: impl Iterator<Item = (Layout, Hands)>,
    time: Duration,
    rng: &mut Rng,
) -> Value {
    let (mut playouts, mut cards) = (0, 0);
    let began = cpu_time();
    while playouts == 0 || cpu_time() - began < time {
        for (mut layout, mut hands) in starts.by_ref().take(BATCH) {
            cards += u64::from(play_out(&mut layout, &mut hands, rng));
            playouts += 1;
            black_box(&layout);
        }
    }
    let rate = |count: u64| (count as f64 / (cpu_time() - began).as_secs_f64()).round() as u64;
    json!({ "playouts_per_cpu_s": rate(playouts), "card_plays_per_cpu_s": rate(cards) })
}

fn cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}
