//! The search bot: it tries each move in deals that fit what it has seen, and lets four heuristic
//! bots play each trial to the round's end.

use arrayvec::ArrayVec;
use fastrand::Rng;

use super::{Appraisal, heuristic, possible_deals::PossibleDeals};
use crate::{Hands, Layout, Move, Round, Sight};

/// Fewer deals than this mislead more than the rule of thumb does.
const FEWEST_SAMPLES: u32 = 16;
/// The search ends here even if it is never told to.
const MOST_SAMPLES: u32 = 16_384;
/// After each so many deals, the moves that trail by `HOPELESS` standard errors are dropped.
const HEAT: u32 = 128;
const HOPELESS: f64 = 2.5;

/// One value for each legal move: every card, and pass or take.
type PerMove<T> = ArrayVec<T, 53>;

/// Tries every legal move in the same `samples` deals (at least one), each drawn from those that
/// fit what the seat has seen. `None` unless the seat is on turn.
///
/// The same sight, count and state of `rng` give the same appraisal.
///
/// ```
/// use stich_engine::{Game, Rules, Seat, appraise};
///
/// let rules = Rules::Bauernheinrich;
/// let mut game = Game::new(rules);
/// game.deal(rules.shuffled_deal(&[7; 32], Seat::North), &mut ());
/// let sight = game.sight(game.table().turn().unwrap()).unwrap();
///
/// let appraisal = appraise(&sight, 100, &mut fastrand::Rng::with_seed(1)).unwrap();
/// assert_eq!(appraisal.cost(appraisal.best()).unwrap().mean, 0.0);
/// for it in appraisal.moves() {
///     assert!((1.0..=4.0).contains(&appraisal.expected(it).unwrap()));
/// }
/// ```
pub fn appraise(sight: &Sight, samples: u32, rng: &mut Rng) -> Option<Appraisal> {
    let moves = candidates(sight, heuristic::choose_from(sight, rng)?);
    Some(Search::new(sight, &moves)?.run(samples, rng))
}

/// As `appraise`, for those of `moves` alone that are legal. `None` where none is.
pub fn appraise_among(
    sight: &Sight,
    moves: &[Move],
    samples: u32,
    rng: &mut Rng,
) -> Option<Appraisal> {
    let legal: PerMove<Move> = sight.legal_moves().iter().filter(|it| moves.contains(it)).collect();
    Some(Search::new(sight, &legal)?.run(samples, rng))
}

pub(super) fn choose(
    sight: &Sight,
    rng: &mut Rng,
    mut keep_going: impl FnMut() -> bool,
) -> Option<Move> {
    let rule_of_thumb = heuristic::choose_from(sight, rng)?;
    let Some(mut search) = Search::new(sight, &candidates(sight, rule_of_thumb)) else {
        return Some(rule_of_thumb);
    };
    while search.is_open() && search.try_a_deal(rng, &mut keep_going) {
        if search.appraisal.samples().is_multiple_of(HEAT) {
            search.appraisal.drop_trailing(HOPELESS);
        }
    }
    let has_seen_enough = search.appraisal.samples() >= FEWEST_SAMPLES;
    Some(if has_seen_enough { search.appraisal.best() } else { rule_of_thumb })
}

/// The legal moves, with the rule of thumb's first so that it wins a tie.
fn candidates(sight: &Sight, rule_of_thumb: Move) -> PerMove<Move> {
    let others = sight.legal_moves().iter().filter(|&it| it != rule_of_thumb);
    std::iter::once(rule_of_thumb).chain(others).collect()
}

struct Search<'a> {
    sight: &'a Sight,
    layout: Layout,
    deals: PossibleDeals,
    appraisal: Appraisal,
}

impl<'a> Search<'a> {
    fn new(sight: &'a Sight, moves: &[Move]) -> Option<Self> {
        let layout = sight.table.layout.filter(|_| !moves.is_empty())?;
        let appraisal = Appraisal::new(moves, !sight.table.rules.has_points());
        Some(Self { sight, layout, deals: PossibleDeals::new(sight)?, appraisal })
    }

    fn run(mut self, samples: u32, rng: &mut Rng) -> Appraisal {
        for _ in 0..samples.max(1) {
            self.try_a_deal(rng, &mut || true);
        }
        self.appraisal
    }

    fn is_open(&self) -> bool {
        self.appraisal.moves().count() > 1 && self.appraisal.samples() < MOST_SAMPLES
    }

    /// Tries every move in one more deal. A deal that is cut short counts for none, and gives false.
    fn try_a_deal(&mut self, rng: &mut Rng, keep_going: &mut dyn FnMut() -> bool) -> bool {
        let hands = self.deals.sample(rng);
        // With the same luck after every move, the results differ by the move alone.
        let luck = rng.u64(..);
        let mut results = PerMove::new();
        for it in self.appraisal.moves() {
            if !keep_going() {
                return false;
            }
            results.push(self.simulate(hands, it, &mut Rng::with_seed(luck)));
        }
        self.appraisal.add(&results);
        true
    }

    /// The seat's points or place. In the simulation too, each seat sees only its own hand.
    fn simulate(&self, mut hands: Hands, first: Move, rng: &mut Rng) -> i32 {
        let (mut layout, mut seen) = (self.layout, self.sight.table.seen);
        let mut next = Some((self.sight.seat, first));
        while let Some((seat, it)) = next {
            seen.note(&layout, seat, it);
            layout.make(&mut hands, it, &mut ());
            next = layout.turn().and_then(|seat| {
                Some((seat, heuristic::choose(&layout, &seen, seat, hands[seat], rng)?))
            });
        }
        match layout {
            Layout::Tricks(round) => round.scores()[self.sight.seat],
            Layout::Solitaire(round) => round.scores()[self.sight.seat],
            Layout::Bauernheinrich(round) => round.places(&seen.counts)[self.sight.seat].into(),
        }
    }
}
