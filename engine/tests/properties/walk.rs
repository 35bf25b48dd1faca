//! Random matches, with every house rule, false passes, challenges and requests to end.

use fastrand::Rng;
use stich_engine::{Action, CardSet, Game, Move, Outcome, Rules, Seat, hardenberg::HouseRules};

use crate::support::random_deal;

/// One round, as it was played.
pub(crate) struct Played {
    /// Just before the deal.
    pub(crate) undealt: Game,
    pub(crate) steps: Vec<Step>,
}

pub(crate) struct Step {
    pub(crate) before: Game,
    pub(crate) seat: Seat,
    pub(crate) action: Action,
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) after: Game,
}

/// A match of each game for each seed. A failing test's output ends with the seed.
pub(crate) fn matches(seeds: u64) -> impl Iterator<Item = Vec<Played>> {
    let seeds = std::env::var("STICH_SEEDS").map_or(seeds, |count| count.parse().unwrap());
    (0..seeds).flat_map(|seed| {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        let house = HouseRules {
            max_games: rng.u32(1..=3),
            threshold: [0, 150, 300, 1000][rng.usize(..4)],
            clubs_per_card: rng.bool(),
            club_jack_exempt: rng.bool(),
            refuse_false_pass: rng.u8(..4) == 0,
        };
        [Rules::Hardenberg(house), Rules::Bauernheinrich].map(|rules| play(rules, &mut rng))
    })
}

/// Every action of every seat, legal or not.
pub(crate) fn attempts() -> impl Iterator<Item = (Seat, Action)> {
    Seat::ALL.into_iter().flat_map(|seat| {
        let moves = CardSet::ALL.iter().map(Move::Play).chain([Move::Pass, Move::Take]);
        let sides = Seat::ALL.map(Action::Challenge).into_iter().chain([Action::RequestEnd]);
        moves.map(Action::Move).chain(sides).map(move |action| (seat, action))
    })
}

fn play(rules: Rules, rng: &mut Rng) -> Vec<Played> {
    let mut game = Game::new(rules);
    let mut rounds = Vec::new();
    while game.awaits_deal() {
        let mut round = Played { undealt: game, steps: Vec::new() };
        game.deal(random_deal(&game, rng), &mut ());
        let habits = Habits::new(rng);
        while game.table().turn().is_some() {
            let (seat, action) = habits.act(&game, rng);
            let (before, mut outcomes) = (game, Vec::new());
            game.apply(seat, action, &mut outcomes).unwrap();
            round.steps.push(Step { before, seat, action, outcomes, after: game });
            // Bauernheinrich makes progress 11 times at most, with under 400 moves in between.
            assert!(round.steps.len() <= 12 * 400, "the round does not end");
        }
        rounds.push(round);
        assert!(rounds.len() as u32 <= rules.most_rounds(), "the match does not end");
    }
    rounds
}

/// How a round's players behave. They differ from round to round, so that rare endings come up.
struct Habits {
    false_pass: f64,
    challenge: f64,
    makes_first_move: bool,
}

impl Habits {
    fn new(rng: &mut Rng) -> Self {
        Self {
            false_pass: [0.0, 0.05, 0.5][rng.usize(..3)],
            challenge: [0.0, 0.1][rng.usize(..2)],
            makes_first_move: rng.bool(),
        }
    }

    fn act(&self, game: &Game, rng: &mut Rng) -> (Seat, Action) {
        let turn = game.table().turn().unwrap();
        let [anyone, accused] = [(); 2].map(|()| Seat::ALL[rng.usize(..4)]);
        let whims = [
            (0.002, anyone, Action::RequestEnd),
            (self.challenge, anyone, Action::Challenge(accused)),
            (self.false_pass, turn, Action::Move(Move::Pass)),
        ];
        for (chance, seat, action) in whims {
            if rng.f64() < chance && game.check(seat, action).is_ok() {
                return (seat, action);
            }
        }
        let lot = if self.makes_first_move { 0 } else { rng.u32(..) };
        (turn, Action::Move(game.legal_moves(turn).by_lot(lot).unwrap()))
    }
}
