//! Which refusal an illegal action gets, and how it reads.

use stich_engine::{
    Deal, Game, PerSeat, Rules,
    hardenberg::{Contract, HouseRules},
};

use crate::support::{Match, ONE_SUIT_EACH, STANDARD, cards};

fn tricks(hands: [&str; 4]) -> Match {
    Match::hardenberg(Contract::NoTricks, STANDARD, hands)
}

fn solitaire() -> Match {
    Match::hardenberg(Contract::Solitaire, STANDARD, ONE_SUIT_EACH)
}

fn refusing_false_passes() -> Match {
    let house = HouseRules { refuse_false_pass: true, ..STANDARD };
    Match::hardenberg(Contract::Solitaire, house, ONE_SUIT_EACH)
}

fn bauernheinrich() -> Match {
    Match::bauernheinrich(ONE_SUIT_EACH)
}

#[track_caller]
fn check(table: &Match, step: &str, message: &str) {
    assert_eq!(table.refusal(step).to_string(), message);
}

#[test]
fn an_action_with_no_place_in_the_round_is_unavailable_even_out_of_turn() {
    let tricks = tricks(ONE_SUIT_EACH);
    let no_passing = "East cannot pass: only Hardenberg's solitaire has passing";
    check(&tricks, "E pass", no_passing);
    check(&bauernheinrich(), "E pass", no_passing);
    let no_taking = "East cannot take: only in Bauernheinrich is a trick picked up";
    check(&tricks, "E take", no_taking);
    check(&solitaire(), "E take", no_taking);
    let no_challenges = "East cannot challenge: only Hardenberg's solitaire has challenges";
    check(&tricks, "E challenge N", no_challenges);
    check(&bauernheinrich(), "E challenge N", no_challenges);
    let no_end = "East cannot ask for the end: Bauernheinrich is one deal";
    check(&bauernheinrich(), "E request-end", no_end);
}

#[test]
fn a_challenge_or_a_request_that_is_not_open_to_the_seat_is_unavailable() {
    let table = solitaire();
    check(&table, "E challenge E", "East cannot challenge itself");
    check(&table, "E challenge N", "East cannot challenge North, who has not passed in this round");
    check(
        &refusing_false_passes(),
        "E challenge N",
        "East cannot challenge: at this table a false pass is refused, so there is none to catch",
    );
    let table = Match::hardenberg(Contract::Solitaire, STANDARD, ["", "9C 9S 9H 9D", "", ""])
        .play("N pass, E challenge N, S request-end");
    check(&table, "E challenge N", "East has used its one challenge in this solitaire");
    check(&table, "E request-end", "East cannot ask for the end: it has been requested already");
}

#[test]
fn not_your_turn_comes_before_an_empty_trick_and_before_any_look_at_the_hand() {
    let message = "It is North's turn, not East's";
    check(&bauernheinrich(), "E take", message);
    check(&tricks(ONE_SUIT_EACH), "E 2H", message);
    check(&refusing_false_passes(), "E pass", message);
}

#[test]
fn there_is_no_taking_without_a_trick() {
    let message = "North cannot take: there is no trick, so it must lead a card";
    check(&bauernheinrich(), "N take", message);
}

#[test]
fn card_not_held_comes_before_the_rules_of_play() {
    check(&tricks(["2H", "4H", "2S", ""]).play("N 2H"), "E 2S", "East does not hold ♠2");
    check(&solitaire(), "N TH", "North does not hold ♥10");
    check(&bauernheinrich().play("N JC"), "E 7H", "East does not hold ♥7");
    check(&bauernheinrich(), "N 2C", "North does not hold ♣2");
}

#[test]
fn must_follow_suit_names_the_cards_that_follow() {
    let table = tricks(["2H JD", "4H KH JH 2S -H -J", "", ""]);
    let hearts = table.clone().play("N 2H");
    check(&hearts, "E 2S", "East must follow hearts and holds ♥4 ♥K");
    check(&hearts, "E JH", "East must follow hearts and holds ♥4 ♥K (♥J is a trump, not a heart)");
    check(&table.play("N JD"), "E 2S", "East must follow ♦J with a jack and holds ♥J");
}

#[test]
fn card_does_not_fit_says_how_the_row_lies() {
    let table = solitaire();
    check(&table, "N 8C", "North cannot lay ♣8: the row of clubs must start with ♣9");
    let table = table.play("N 9C, E 9S, S 9H, W 9D");
    check(&table, "N TC", "North cannot lay ♣10: the row of clubs takes ♣8 next");
    let table = table.play("N 8C, E 8S, S 8H, W 8D");
    check(&table, "N JC", "North cannot lay ♣J: the row of clubs runs from ♣8 to ♣9");
}

#[test]
fn card_does_not_beat_says_what_would() {
    let table = Match::bauernheinrich(["AC JC JH KS KH", "7D", "", ""]);
    for (top, message) in [
        ("JC", "♣J: nothing beats the highest jack"),
        ("JH", "♥J: only a higher jack beats a jack"),
        ("KS", "♠K: it takes a higher spade or a jack"),
        ("KH", "♥K: it takes a higher heart, a trump (spades) or a jack"),
        ("AC", "♣A: it takes a trump (spades) or a jack"),
    ] {
        let message = format!("East's ♦7 does not beat {message}");
        check(&table.clone().play(&format!("N {top}")), "E 7D", &message);
    }
    let table = Match::bauernheinrich(["AC AS", "7D", "", ""]).play("N AS");
    check(&table, "E 7D", "East's ♦7 does not beat ♠A: it takes a jack");
}

#[test]
fn must_play_names_the_cards_that_fit() {
    check(&refusing_false_passes(), "N pass", "North may not pass while a card fits, and holds ♣9");
}

#[test]
fn nobody_acts_before_the_deal_or_after_the_end() {
    let mut table = Match { game: Game::new(Rules::Bauernheinrich), outcomes: Vec::new() };
    check(&table, "N AC", "North cannot act before the cards are dealt");
    table = bauernheinrich();
    table.game.abort(&mut ());
    check(&table, "N AC", "North cannot act: the match is over");
}

#[test]
fn a_deal_that_is_not_the_deck_shared_evenly_is_refused() {
    let good = *bauernheinrich().game.hands().unwrap();
    let error = |east: &str| {
        let hands = PerSeat([good.0[0], cards(east), good.0[2], good.0[3]]);
        Deal::new(Rules::Bauernheinrich, hands).unwrap_err().to_string()
    };
    assert_eq!(error("7S 8S 9S TS JS QS KS"), "East is dealt 7 cards, not 8");
    assert_eq!(error("7S 8S 9S TS JS QS KS AC"), "♣A is dealt twice, to North and to East");
    assert_eq!(
        error("7S 8S 9S TS JS QS KS 2S"),
        "East is dealt ♠2, which is not in Bauernheinrich's deck"
    );
}
