//! The search bot, and the appraisal that it shares with reviews.

use fastrand::Rng;
use stich_engine::{
    Action, Bot, Cost, Game, Move, Seat, Sight, appraise, appraise_among,
    hardenberg::Contract::{NoQueens, Solitaire},
};

use crate::support::{Match, ONE_SUIT_EACH, STANDARD, card, every_kind_of_round, random_deal};

fn search(sight: &Sight, simulations: u32, rng: &mut Rng) -> Option<Move> {
    let mut budget = 0..simulations;
    Bot::Search.choose(sight, rng, || budget.next().is_some())
}

/// Every position of some rounds of each kind, played at random and with false passes.
fn positions() -> Vec<Game> {
    let (mut rng, mut positions) = (Rng::with_seed(1), Vec::new());
    for mut game in every_kind_of_round().flat_map(|game| [game; 5]) {
        game.deal(random_deal(&game, &mut rng), &mut ());
        while let Some(seat) = game.table().turn() {
            positions.push(game);
            let cheats = rng.u8(..5) == 0 && game.check(seat, Action::Move(Move::Pass)).is_ok();
            let legal = game.legal_moves(seat).by_lot(rng.u32(..)).unwrap();
            let it = if cheats { Move::Pass } else { legal };
            game.apply(seat, Action::Move(it), &mut ()).unwrap();
        }
        positions.push(game);
    }
    positions
}

/// North has led a queen, and East can win it or stay below.
fn queen_led() -> Sight {
    Match::hardenberg(NoQueens, STANDARD, ["QH", "2H AH -H", "", ""]).play("N QH").sight()
}

#[test]
fn every_bot_makes_a_legal_move_on_its_turn_and_none_otherwise() {
    let mut rng = Rng::with_seed(1);
    for game in positions() {
        for sight in Seat::ALL.map(|seat| game.sight(seat).unwrap()) {
            let legal = sight.legal_moves();
            let choices = [
                Bot::Random.choose(&sight, &mut rng, || true),
                Bot::Heuristic.choose(&sight, &mut rng, || true),
                search(&sight, 0, &mut rng),
                search(&sight, 100, &mut rng),
                appraise(&sight, 2, &mut rng).map(|it| it.best()),
            ];
            for choice in choices {
                assert!(choice.map_or(legal.is_empty(), |it| legal.contains(it)), "{sight:?}");
            }
        }
    }
}

#[test]
fn the_search_stops_at_the_first_no() {
    for yeses in [0, 1, 7, 100] {
        let mut asked = 0;
        let keep_going = || {
            asked += 1;
            asked <= yeses
        };
        assert!(Bot::Search.choose(&queen_led(), &mut Rng::with_seed(1), keep_going).is_some());
        assert_eq!(asked, yeses + 1);
    }
}

#[test]
fn the_search_ends_even_if_it_is_never_told_to() {
    let choice = Bot::Search.choose(&queen_led(), &mut Rng::with_seed(1), || true);
    assert_eq!(choice, Some(Move::Play(card("2H"))));
}

#[test]
fn an_appraisal_is_repeatable_and_names_the_search_bots_choice() {
    for game in positions().into_iter().step_by(7) {
        let Some(sight) = game.table().turn().and_then(|seat| game.sight(seat)) else { continue };
        let [appraisal, again] = [(); 2].map(|()| appraise(&sight, 20, &mut Rng::with_seed(1)));
        assert_eq!(appraisal, again);
        let (appraisal, moves) = (appraisal.unwrap(), sight.legal_moves());
        assert_eq!(appraisal.moves().count() as u32, moves.len());
        let choice = search(&sight, 20 * moves.len(), &mut Rng::with_seed(1));
        assert_eq!(choice, Some(appraisal.best()));
    }
}

#[test]
fn a_blunder_costs_more_than_chance_explains() {
    let appraisal = appraise(&queen_led(), 500, &mut Rng::with_seed(1)).unwrap();
    let [duck, win] = ["2H", "AH"].map(|code| Move::Play(card(code)));
    assert_eq!(appraisal.cost(duck), Some(Cost { mean: 0.0, standard_error: 0.0 }));
    let cost = appraisal.cost(win).unwrap();
    assert!(cost.mean > 5.0 * cost.standard_error, "{cost:?}");
    let difference = appraisal.expected(duck).unwrap() - appraisal.expected(win).unwrap();
    assert!((cost.mean - difference).abs() < 1e-9);
}

#[test]
fn chosen_moves_can_be_appraised_alone() {
    let [win, not_held] = ["AH", "QH"].map(|code| Move::Play(card(code)));
    let among = |moves| appraise_among(&queen_led(), moves, 50, &mut Rng::with_seed(1));
    let all = appraise(&queen_led(), 50, &mut Rng::with_seed(1)).unwrap();
    let (mixed, illegal) = ([not_held, win, win], [not_held]);
    let alone = among(&mixed).unwrap();
    assert_eq!(alone.moves().collect::<Vec<_>>(), [win]);
    assert_eq!(alone.expected(win), all.expected(win));
    assert_eq!(among(&illegal), None);
}

#[test]
fn a_false_pass_is_not_appraised() {
    let sight = Match::hardenberg(Solitaire, STANDARD, ONE_SUIT_EACH).sight();
    let appraisal = appraise(&sight, 0, &mut Rng::with_seed(1)).unwrap();
    assert_eq!((appraisal.samples(), appraisal.cost(Move::Pass)), (1, None));
}

#[test]
fn a_sure_place_is_expected_exactly() {
    let table = Match::bauernheinrich(ONE_SUIT_EACH)
        .play("N 7C, E 7S, S 7H, W 7D, W 8D, N 8C, E 8S, S 8H, S 9H, W 9D, N 9C, E 9S")
        .play("E TS, S TH, W TD, N TC, N QC, E QS, S QH, W QD, W KD, N KC, E KS, S KH")
        .play("S AH, W AD, N AC, E AS, E JS, S take, W JD");
    let appraisal = appraise(&table.sight(), 10, &mut Rng::with_seed(1)).unwrap();
    assert_eq!(appraisal.expected(Move::Play(card("JC"))), Some(3.0));
}
