//! What the search bot would have done at each decision, knowing only what that seat knew.

use stich_engine::{Action, Bot, Move, Rules, Seat, Sight, appraise_among};
use stich_story::{By, Happening, Moment};

use crate::{Mark, MarkKind, Match, Playback};

/// The standard errors on either side of a 95% interval.
pub(crate) const Z_95: f64 = 1.96;
/// The search bot may run this many simulations for each deal that then measures its choice.
const SEARCH_PER_SAMPLE: u32 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Method {
    /// The same file and seed give the same review.
    pub seed: u64,
    /// The deals sampled for each cost.
    pub samples: u32,
}

impl Method {
    /// What the viewers use, so that they mark what a plain `review` lists.
    pub const USUAL: Self = Self { seed: 1, samples: 1000 };

    /// By the place in the play, so that a record and its transcript get the same figures.
    pub(crate) fn rng_for(self, sight: &Sight) -> fastrand::Rng {
        let place = u64::from(sight.table.round) << 32 | u64::from(sight.table.moves);
        fastrand::Rng::with_seed(fastrand::Rng::with_seed(self.seed).u64(..) ^ place)
    }
}

/// A move that was chosen from several, and all that its seat knew.
pub struct Choice<'a> {
    pub moment: &'a Moment,
    pub sight: Sight,
    played: Move,
}

/// A choice, judged.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Decision {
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
pub enum Unit {
    Points,
    Places,
}

impl Unit {
    pub fn of(rules: Rules) -> Self {
        if rules.has_points() { Self::Points } else { Self::Places }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Places { "places" } else { "points" }
    }

    /// `12.3 ± 1.5 points`.
    pub fn amount(self, cost: f64, margin: f64) -> String {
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
    pub fn is_costly(&self, unit: Unit) -> bool {
        self.cost >= unit.least_to_mark() && self.cost > self.margin
    }
}

/// Forced moves, the clock's moves, false passes and rounds that are still secret have none.
pub fn choices(loaded: &Match) -> impl Iterator<Item = Choice<'_>> {
    loaded.moments.iter().filter_map(|moment| {
        let Happening::Acted { seat, action: Action::Move(played), by } = moment.happening else {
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
    /// overstated by that move's luck. Each choice has a seed of its own, so a caller may judge
    /// them in any order, and on any number of threads.
    pub fn judge(&self, method: Method) -> Decision {
        let Self { moment, sight, played } = *self;
        let mut rng = method.rng_for(&sight);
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

/// One seat's decisions, added up.
#[derive(Debug, Clone, PartialEq)]
pub struct Account {
    pub decisions: usize,
    pub agreed: usize,
    pub cost: f64,
    pub margin: f64,
    /// The costliest first.
    pub costly: Vec<Decision>,
}

impl Account {
    pub fn of(seat: Seat, decisions: &[Decision], unit: Unit) -> Self {
        let own = || decisions.iter().filter(move |it| it.seat == seat);
        let mut costly: Vec<Decision> = own().filter(|it| it.is_costly(unit)).copied().collect();
        costly.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        // `sum` would start from -0, and print it for a seat without decisions.
        let total = |of: fn(&Decision) -> f64| own().map(of).fold(0.0, |sum, it| sum + it);
        Self {
            decisions: own().count(),
            agreed: own().filter(|it| it.played == it.best).count(),
            cost: total(|it| it.cost),
            // Each cost comes from deals of its own, so their errors are independent.
            margin: total(|it| it.margin * it.margin).sqrt(),
            costly,
        }
    }
}

/// The costly moves. A mark names a card from the hand, so only that seat may see it.
pub fn marks(playback: &Playback, decisions: &[Decision]) -> Vec<Mark> {
    let unit = Unit::of(playback.loaded().rules);
    let mark = |&Decision { number, seat, played, best, cost, margin, .. }: &Decision| {
        let amount = unit.amount(cost, margin);
        let text = format!("Costly: {seat}'s {played} loses {amount} against the bot's {best}.");
        Mark::private(playback.frames_of(number).start, MarkKind::CostlyMove, seat, text)
    };
    decisions.iter().filter(|it| it.is_costly(unit)).map(mark).collect()
}
