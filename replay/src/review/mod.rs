//! What the search bot would have done at each decision, knowing only what that seat knew.

pub(crate) mod command;
mod report;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use stich_engine::{Action, Bot, Move, Rules, Seat, Sight, appraise_among};

use crate::{
    Match,
    model::{By, Deed, Moment},
    screen::{Film, Mark, Tone},
};

/// The standard errors on either side of a 95% interval.
const Z_95: f64 = 1.96;
/// The search bot may run this many simulations for each deal that then measures its choice.
const SEARCH_PER_SAMPLE: u32 = 4;

#[derive(Debug, Clone, Copy, clap::Args)]
pub(crate) struct Method {
    /// The same file and seed give the same review
    #[arg(long, value_name = "NUMBER", default_value_t = Self::USUAL.seed)]
    pub seed: u64,
    /// The deals sampled for each cost; four times as many halve its margin
    #[arg(long, value_name = "NUMBER", default_value_t = Self::USUAL.samples)]
    #[arg(value_parser = clap::value_parser!(u32).range(100..=100_000))]
    pub samples: u32,
}

impl Method {
    /// What the viewers use, so that they mark what a plain `review` lists.
    pub(crate) const USUAL: Self = Self { seed: 1, samples: 1000 };
}

/// A move that was chosen from several, and all that its seat knew.
pub(crate) struct Choice<'a> {
    moment: &'a Moment,
    sight: Sight,
    played: Move,
}

/// A choice, judged.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Decision {
    pub number: u32,
    pub line: Option<u32>,
    pub round: u32,
    pub seat: Seat,
    pub played: Move,
    /// The search bot's move.
    pub best: Move,
    /// How much worse `played` fares than `best`. Below zero where it fared better after all.
    pub cost: f64,
    /// Half the width of the cost's 95% interval.
    pub margin: f64,
}

/// What a cost is counted in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Points,
    Places,
}

impl Unit {
    pub(crate) fn of(rules: Rules) -> Self {
        if rules == Rules::Bauernheinrich { Self::Places } else { Self::Points }
    }

    pub(crate) fn name(self) -> &'static str {
        if self == Self::Places { "places" } else { "points" }
    }

    /// `12.3 ± 1.5 points`.
    pub(crate) fn amount(self, cost: f64, margin: f64) -> String {
        let digits = if self == Self::Places { 2 } else { 1 };
        format!("{cost:.digits$} ± {margin:.digits$} {}", self.name())
    }

    /// A smaller cost is not worth a mark.
    fn least_to_mark(self) -> f64 {
        if self == Self::Places { 0.15 } else { 10.0 }
    }
}

impl Decision {
    /// Large enough to matter, and too large to be chance.
    pub(crate) fn is_costly(&self, unit: Unit) -> bool {
        self.cost >= unit.least_to_mark() && self.cost > self.margin
    }
}

/// Forced moves, the clock's moves, false passes and rounds that are still secret have none.
pub(crate) fn choices(loaded: &Match) -> impl Iterator<Item = Choice<'_>> {
    loaded.moments.iter().filter_map(|moment| {
        let Deed::Acted { seat, action: Action::Move(played), by } = moment.deed else {
            return None;
        };
        let sight = loaded.before(moment).sight(seat)?;
        let legal = sight.legal_moves();
        let is_free = legal.len() > 1 && legal.contains(played) && !matches!(by, By::Clock(_));
        is_free.then_some(Choice { moment, sight, played })
    })
}

impl Choice<'_> {
    /// The cost is measured on fresh deals: on those that picked the best move, it would be
    /// overstated by that move's luck.
    fn judge(&self, method: Method) -> Decision {
        let Self { moment, sight, played } = *self;
        // By its place in the play, so that a record and its transcript get the same review.
        let place = u64::from(sight.table.round) << 32 | u64::from(sight.table.moves);
        let mut rng =
            fastrand::Rng::with_seed(fastrand::Rng::with_seed(method.seed).u64(..) ^ place);
        let mut simulations = 0..method.samples * SEARCH_PER_SAMPLE;
        let best = Bot::Search.choose(&sight, &mut rng, || simulations.next().is_some());
        let best = best.unwrap_or(played);
        let measure = |rng| {
            let appraisal = appraise_among(&sight, &[best, played], method.samples, rng)?;
            let (loss, gain) = (appraisal.cost(played)?, appraisal.cost(best)?);
            Some((loss.mean - gain.mean, Z_95 * (loss.standard_error + gain.standard_error)))
        };
        let (cost, margin) =
            (best != played).then(|| measure(&mut rng)).flatten().unwrap_or_default();
        let (number, line, round, seat) =
            (moment.number, moment.line, sight.table.round, sight.seat);
        Decision { number, line, round, seat, played, best, cost, margin }
    }
}

/// Judges on all cores. Each choice has a seed of its own, so their order does not matter.
pub(crate) fn judge(
    choices: &[Choice<'_>],
    method: Method,
    progress: &ProgressBar,
) -> Vec<Decision> {
    progress.set_length(choices.len() as u64);
    let decisions = choices.par_iter().map(|it| it.judge(method)).inspect(|_| progress.inc(1));
    let decisions = decisions.collect();
    progress.finish_and_clear();
    decisions
}

/// On standard error, where that is a terminal.
pub(crate) fn progress_bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("Reviewing {wide_bar} {pos}/{len} decisions, {eta} left");
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// The costly moves. A mark names a card from the hand, so only that seat may see it.
pub(crate) fn marks(film: &Film, decisions: &[Decision]) -> Vec<Mark> {
    let unit = Unit::of(film.loaded().rules);
    let mark = |&Decision { number, seat, played, best, cost, margin, .. }: &Decision| {
        let amount = unit.amount(cost, margin);
        let text = format!("Costly: {seat}'s {played} loses {amount} against the bot's {best}.");
        Mark::private(film.frames_of(number).start, Tone::Advice, seat, text)
    };
    decisions.iter().filter(|it| it.is_costly(unit)).map(mark).collect()
}

/// The costly moves of one round.
pub fn marks_of_round(film: &Film, round: u32) -> Vec<Mark> {
    let choices = choices(film.loaded()).filter(|it| it.sight.table.round == round);
    marks(film, &judge(&choices.collect::<Vec<_>>(), Method::USUAL, &ProgressBar::hidden()))
}
