//! Hardenberg's games, and the end of a tournament.

use stich_engine::{
    CardSet, Ending, Game, Outcome, Rules,
    Seat::{self, East, North, South, West},
    Unavailable,
    hardenberg::{Contract, HouseRules},
};

use crate::support::{Match, ONE_SUIT_EACH, STANDARD, deal};

/// Unless a test says otherwise, every round has the same hands and the first legal moves.
fn tournament(house: HouseRules) -> Match {
    next_round(Match { game: Game::new(Rules::Hardenberg(house)), outcomes: Vec::new() })
}

fn next_round(mut table: Match) -> Match {
    table = table.play_out();
    table.outcomes.clear();
    table.game.deal(deal(table.game.table().rules, ONE_SUIT_EACH), &mut table.outcomes);
    table
}

fn after_rounds(table: Match, rounds: u32) -> Match {
    (0..rounds).fold(table, |table, _| next_round(table))
}

/// The last round, and why it was the last.
fn end_of(table: Match) -> (u32, Ending) {
    let table = *after_rounds(table, 500).game.table();
    (table.round, table.result.unwrap().ending)
}

/// How far below zero the lowest total is after the first game.
fn first_games_deficit() -> u32 {
    after_rounds(tournament(STANDARD), 5).totals().into_iter().min().unwrap().unsigned_abs()
}

#[test]
fn fifty_two_cards_are_dealt_thirteen_to_each_seat() {
    let hands = Rules::Hardenberg(STANDARD).shuffled_deal(&[1; 32], North).hands().0;
    assert_eq!(hands.map(CardSet::len), [13; 4]);
    assert_eq!(hands.into_iter().fold(CardSet::EMPTY, |all, hand| all | hand).len(), 52);
}

#[test]
fn a_game_is_five_rounds_each_with_a_new_deal() {
    let mut table = tournament(STANDARD);
    for (expected_round, expected) in (1..).zip(Contract::ALL.repeat(2)) {
        let [Outcome::RoundStarted { round, contract, .. }] = table.outcomes[..] else {
            panic!("{:?}", table.outcomes)
        };
        assert_eq!((round, contract), (expected_round, Some(expected)));
        table = table.play_out();
        assert!(table.game.awaits_deal());
        table = next_round(table);
    }
}

#[test]
fn north_deals_first_and_the_deal_moves_clockwise_from_game_to_game() {
    let dealer = |rounds| after_rounds(tournament(STANDARD), rounds).game.table().dealer;
    assert_eq!([0, 1, 2, 3, 4, 5, 6].map(dealer), [North, East, South, West, North, East, South]);
}

#[test]
fn the_seat_after_the_dealer_plays_first() {
    let leader = |rounds| after_rounds(tournament(STANDARD), rounds).turn().unwrap();
    assert_eq!([0, 1, 2, 3, 4].map(leader), [East, South, West, North, East]);
}

#[test]
fn a_total_below_minus_the_threshold_ends_the_tournament() {
    let house = HouseRules { threshold: first_games_deficit() - 1, ..STANDARD };
    assert_eq!(end_of(tournament(house)), (5, Ending::Threshold));
}

#[test]
fn a_total_of_exactly_minus_the_threshold_is_not_below_it() {
    let house = HouseRules { threshold: first_games_deficit(), ..STANDARD };
    assert_eq!(end_of(tournament(house)), (10, Ending::Threshold));
}

#[test]
fn a_tournament_ends_only_after_a_whole_game() {
    let table = after_rounds(tournament(HouseRules { threshold: 1, ..STANDARD }), 1);
    assert!(table.totals().iter().any(|&total| total < -1));
    assert_eq!(end_of(table), (5, Ending::Threshold));
}

#[test]
fn any_seat_may_ask_for_the_end_at_any_time() {
    for rounds in 0..5 {
        let table = after_rounds(tournament(STANDARD), rounds);
        assert!(Seat::ALL.iter().all(|it| table.allows(&format!("{} request-end", it.letter()))));
    }
}

#[test]
fn after_a_request_the_running_game_is_finished_and_one_more_is_played() {
    for (rounds, last) in [(0, 10), (4, 10), (5, 15)] {
        let table = after_rounds(tournament(STANDARD), rounds).play("W request-end");
        assert_eq!(end_of(table), (last, Ending::Requested));
    }
}

#[test]
fn a_request_adds_no_game_beyond_max_games() {
    let table = tournament(HouseRules { max_games: 1, ..STANDARD }).play("W request-end");
    assert_eq!(end_of(table), (5, Ending::Requested));
}

#[test]
fn a_second_request_is_refused() {
    let table = after_rounds(tournament(STANDARD).play("W request-end"), 6);
    assert_eq!(table.refusal("N request-end").kind, Unavailable::EndAlreadyRequested.into());
}

#[test]
fn the_threshold_comes_before_a_request_and_before_max_games() {
    let table = tournament(HouseRules { max_games: 1, threshold: 1, ..STANDARD });
    assert_eq!(end_of(table.play("W request-end")), (5, Ending::Threshold));
}

#[test]
fn a_tournament_is_played_out_after_max_games() {
    assert_eq!(
        end_of(tournament(HouseRules { max_games: 3, ..STANDARD })),
        (15, Ending::PlayedOut)
    );
}

#[test]
fn there_are_a_hundred_games_at_most() {
    for max_games in [0, 100, 101] {
        let table = tournament(HouseRules { max_games, ..STANDARD });
        assert_eq!(end_of(table), (500, Ending::PlayedOut));
    }
}

/// The totals, places and titles of a tournament that is one solitaire.
fn standings(hands: [&str; 4], script: &str) -> [(i32, u8, bool); 4] {
    let house = HouseRules { max_games: 1, ..STANDARD };
    let table = Match::hardenberg(Contract::Solitaire, house, hands).play(script).play_out();
    let standings = table.game.table().result.unwrap().standings.unwrap();
    standings.0.map(|it| (it.points, it.place, it.holds_title))
}

#[test]
fn the_lowest_total_has_the_title() {
    assert_eq!(
        standings(ONE_SUIT_EACH, "N pass, E challenge N"),
        [(-200, 4, true), (0, 1, false), (0, 1, false), (0, 1, false)]
    );
}

#[test]
fn the_highest_total_takes_first_place() {
    assert_eq!(
        standings(ONE_SUIT_EACH, "N 9C"),
        [(200, 1, false), (0, 2, true), (0, 2, true), (0, 2, true)]
    );
}

#[test]
fn seats_that_tie_share_the_better_place_and_the_title() {
    assert_eq!(
        standings(["9C 9S", "", "9H 9D", ""], "N pass, E pass, S pass, W pass"),
        [(-200, 3, true), (0, 1, false), (-200, 3, true), (0, 1, false)]
    );
}

#[test]
fn the_title_is_passed_on_only_when_a_tournament_ends() {
    let table = after_rounds(tournament(HouseRules { max_games: 2, ..STANDARD }), 9);
    assert_eq!(table.game.table().result, None);
    let standings = table.play_out().game.table().result.unwrap().standings.unwrap();
    assert!(standings.0.iter().any(|it| it.holds_title));
}
