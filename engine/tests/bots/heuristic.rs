//! The heuristic bot's rules of thumb.

use fastrand::Rng;
use stich_engine::{
    Action, Bot, Ending, Game, Move, Rules,
    hardenberg::Contract::{self, KingAndLast, NoClubs, NoQueens, NoTricks, Solitaire},
};

use crate::support::{Match, ONE_SUIT_EACH, STANDARD, random_deal};

fn choice(table: &Match) -> String {
    match Bot::Heuristic.choose(&table.sight(), &mut Rng::with_seed(1), || true).unwrap() {
        Move::Play(card) => card.code(),
        other => other.to_string(),
    }
}

fn after(contract: Contract, hands: [&str; 4], script: &str) -> String {
    choice(&Match::hardenberg(contract, STANDARD, hands).play(script))
}

#[test]
fn it_leads_a_card_that_cannot_win() {
    let hand = "2H 9H AH TC KC AC 9S KS AS QD KD AD JC";
    assert_eq!(choice(&Match::hardenberg(NoTricks, STANDARD, [hand, "", "", ""])), "2H");
}

#[test]
fn it_ducks_with_the_highest_card_that_loses() {
    assert_eq!(after(NoTricks, ["TH", "2H 9H KH -H", "", ""], "N TH"), "9H");
}

#[test]
fn it_sheds_a_jack_under_a_higher_one() {
    let hands = ["2H", "JC -H", "JD -H -J", ""];
    assert_eq!(after(NoTricks, hands, "N 2H, E JC"), "JD");
}

#[test]
fn it_discards_what_costs_points() {
    let hands = ["2H", "KC QS -H -C", "QC QD", ""];
    assert_eq!(after(NoClubs, hands, "N 2H"), "KC");
    assert_eq!(after(NoQueens, hands, "N 2H"), "QS");
    assert_eq!(after(KingAndLast, hands, "N 2H"), "KC");
}

#[test]
fn it_wins_a_trick_that_is_free_to_be_rid_of_a_high_card() {
    let hands = ["5H", "6H QH", "7H", "2H AH -H"];
    assert_eq!(after(NoQueens, hands, "N 5H, E 6H, S 7H"), "AH");
    assert_eq!(after(NoQueens, hands, "N 5H, E QH, S 7H"), "2H");
}

#[test]
fn in_the_solitaire_it_opens_the_row_that_it_needs() {
    let hands = ["9C 9H 2H AH -C", "9S 9D", "", ""];
    assert_eq!(choice(&Match::hardenberg(Solitaire, STANDARD, hands)), "9H");
}

#[test]
fn it_sheds_other_seats_low_trumps_first() {
    let table = Match::bauernheinrich(["AC 7C 8C JD KS KH 8D QD", "", "", ""]);
    assert_eq!(choice(&table), "8D");
}

#[test]
fn it_keeps_high_cards_of_the_trump_suits_of_the_two_seats_before_it() {
    let table = Match::bauernheinrich(["AC 7C 8C 9C JD KS KH KD", "", "", ""]);
    assert_eq!(choice(&table), "KS");
}

#[test]
fn it_beats_as_cheaply_as_it_can_and_saves_its_jacks() {
    let table = Match::bauernheinrich(["AC 8H KD", "9H AH 7S JC 7C 8C 7D 8D", "", ""]);
    assert_eq!(choice(&table.clone().play("N 8H")), "9H");
    assert_eq!(choice(&table.play("N KD")), "7S");
}

#[test]
fn early_on_it_takes_a_trick_for_the_trumps_in_it() {
    let table = Match::bauernheinrich(["AC AS", "JH", "", ""]).play("N AS");
    assert!(!table.playable().is_empty());
    assert_eq!(choice(&table), "take");
}

#[test]
fn it_forces_a_take_on_a_seat_that_is_about_to_go_out() {
    let table = Match::bauernheinrich(ONE_SUIT_EACH)
        .play("N 7C, E 7S, S 7H, W 7D, W 8D, N 8C, E 8S, S 8H, S 9H, W 9D, N 9C, E 9S")
        .play("E TS, S TH, W TD, N TC, N QC, E QS, S take, W QD, N take, E KS, S take");
    // East is down to two cards, and South, which would lead after it, has many.
    assert_eq!(choice(&table.play("W KD")), "JC");
}

#[test]
fn four_heuristic_bots_do_not_circle_into_a_stalemate() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..5_000 {
        let mut game = Game::new(Rules::Bauernheinrich);
        game.deal(random_deal(&game, &mut rng), &mut ());
        while let Some(seat) = game.table().turn() {
            let it = Bot::Heuristic.choose(&game.sight(seat).unwrap(), &mut rng, || true).unwrap();
            game.apply(seat, Action::Move(it), &mut ()).unwrap();
        }
        assert_eq!(game.table().result.unwrap().ending, Ending::PlayedOut);
    }
}
