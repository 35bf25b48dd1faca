//! How strong the bots are: one bot against three of a weaker kind, in every kind of round.
//!
//! Each deal is played four times, with the stronger bot in each seat in turn, so the luck of the
//! cards cancels out. Everything is seeded and no clock is read, so a run can be repeated exactly.
//!
//! ```text
//! cargo run --release -p stich-engine --example strength
//! ```

use std::{
    error::Error,
    fmt,
    io::{self, Write},
};

use clap::Parser;
use fastrand::Rng;
use rustix::time::{ClockId, clock_gettime};
use stich_engine::{
    Action, Bot, Deal, Game, Rules, Seat,
    hardenberg::{Contract, HouseRules},
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Plays each bot against three of the next weaker kind, and prints a Markdown table.
#[derive(Parser)]
struct Options {
    /// Deals for each row of the search bot. Each is played four times.
    #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u32).range(2..))]
    deals: u32,
    /// Deals for each row of the heuristic bot.
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(2..))]
    heuristic_deals: u32,
    /// The most simulations that the search bot has for a move.
    #[arg(long, default_value_t = 10_000)]
    simulations: u32,
    /// Decides the deals and the bots' luck.
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let mut out = io::stdout();
    let mut rng = Rng::with_seed(options.seed);
    let mut duels = [
        Duel::new(Bot::Heuristic, Bot::Random, options.heuristic_deals, 0, rng.fork()),
        Duel::new(Bot::Search, Bot::Heuristic, options.deals, options.simulations, rng.fork()),
    ];
    writeln!(out, "| Round | Heuristic against random | Search against heuristic |")?;
    writeln!(out, "|---|---|---|")?;

    let mut games = [Estimate::default(); 2];
    for (round, contract) in (1..).zip(Contract::ALL) {
        let start = Game::starting_at(Rules::Hardenberg(HouseRules::default()), round);
        let leads = [duels[0].measure(start)?, duels[1].measure(start)?];
        writeln!(out, "| {contract} | {:+.1} | {:+.1} |", leads[0], leads[1])?;
        games = [games[0].plus(leads[0]), games[1].plus(leads[1])];
    }
    writeln!(out, "| Hardenberg, a game | {:+.1} | {:+.1} |", games[0], games[1])?;
    let start = Game::new(Rules::Bauernheinrich);
    let places = [duels[0].measure(start)?, duels[1].measure(start)?];
    writeln!(out, "| Bauernheinrich, mean place | {:.2} | {:.2} |", places[0], places[1])?;
    Ok(())
}

/// One bot against three rivals.
struct Duel {
    bot: Bot,
    rivals: Bot,
    deals: u32,
    simulations: u32,
    rng: Rng,
    /// How many simulations have been run for the current row.
    simulated: u64,
}

impl Duel {
    fn new(bot: Bot, rivals: Bot, deals: u32, simulations: u32, rng: Rng) -> Self {
        Self { bot, rivals, deals, simulations, rng, simulated: 0 }
    }

    /// The bot's mean result in the round that `start` is about to deal.
    fn measure(&mut self, start: Game) -> Result<Estimate> {
        let began = cpu_seconds();
        let mut results = Vec::new();
        let mut rng = self.rng.fork();
        for _ in 0..self.deals {
            let seed = std::array::from_fn(|_| rng.u8(..));
            let deal = start.table().rules.shuffled_deal(&seed, start.next_dealer());
            let luck = rng.fork();
            let turns = Seat::ALL.map(|seat| self.play(start, deal, seat, luck.clone()));
            results.push(turns.into_iter().sum::<Result<f64>>()? / 4.0);
        }
        if let simulated @ 1.. = std::mem::take(&mut self.simulated) {
            let ms = 1e3 * (cpu_seconds() - began) * f64::from(self.simulations) / simulated as f64;
            writeln!(io::stderr(), "{} simulations take {ms:.1} ms of CPU", self.simulations)?;
        }
        Ok(Estimate::of(&results))
    }

    /// In Hardenberg the seat's points less the mean of the others'; in Bauernheinrich its place.
    fn play(&mut self, mut game: Game, deal: Deal, own: Seat, mut rng: Rng) -> Result<f64> {
        game.deal(deal, &mut ());
        while let Some(sight) = game.table().turn().and_then(|seat| game.sight(seat)) {
            let bot = if sight.seat == own { self.bot } else { self.rivals };
            let limit = self.simulated + u64::from(self.simulations);
            let keep_going = || {
                let goes_on = self.simulated < limit;
                self.simulated += u64::from(goes_on);
                goes_on
            };
            let it = bot.choose(&sight, &mut rng.fork(), keep_going).ok_or("a bot did not move")?;
            game.apply(sight.seat, Action::Move(it), &mut ())?;
        }
        if let Some(totals) = game.table().tournament.map(|sheet| sheet.totals()) {
            let others = totals.0.iter().sum::<i32>() - totals[own];
            return Ok(f64::from(totals[own]) - f64::from(others) / 3.0);
        }
        let standings = game.table().result.and_then(|result| result.standings);
        Ok(standings.ok_or("a match did not end")?[own].place.into())
    }
}

/// A mean, and the variance of that mean.
#[derive(Clone, Copy, Default)]
struct Estimate {
    mean: f64,
    variance: f64,
}

impl Estimate {
    fn of(results: &[f64]) -> Self {
        let count = results.len() as f64;
        let mean = results.iter().sum::<f64>() / count;
        let squares: f64 = results.iter().map(|result| (result - mean).powi(2)).sum();
        Self { mean, variance: squares / (count - 1.0) / count }
    }

    /// The two must come from independent deals.
    fn plus(self, other: Self) -> Self {
        Self { mean: self.mean + other.mean, variance: self.variance + other.variance }
    }
}

/// The mean, and half the width of its 95% interval.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.mean.fmt(f)?;
        write!(f, " ± {:.*}", f.precision().unwrap_or(1), 1.96 * self.variance.sqrt())
    }
}

fn cpu_seconds() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}
