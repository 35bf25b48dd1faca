//! Hardenberg's rounds 1 to 4.

use stich_engine::{
    Outcome, RefusalKind,
    Seat::{self, East, North, South, West},
    hardenberg::{
        Contract::{self, KingAndLast, NoClubs, NoQueens, NoTricks},
        HouseRules,
    },
};

use crate::support::{Match, ONE_SUIT_EACH, STANDARD, cards};

fn round(hands: [&str; 4]) -> Match {
    Match::hardenberg(NoTricks, STANDARD, hands)
}

/// The winner and the points of a first trick, North's card first. Each seat is dealt its card,
/// and nothing else that would follow the lead unless that card does.
fn first_trick(contract: Contract, house: HouseRules, trick: &str) -> (Seat, i32) {
    let codes: [&str; 4] = trick.split(' ').collect::<Vec<_>>().try_into().unwrap();
    let group = |code: &str| if code.starts_with('J') { "J".into() } else { code[1..].to_owned() };
    let led = group(codes[0]);
    let hands = codes.map(|it| if group(it) == led { it.into() } else { format!("{it} -{led}") });
    let [n, e, s, w] = codes;
    let played = Match::hardenberg(contract, house, hands.each_ref().map(String::as_str))
        .play(&format!("N {n}, E {e}, S {s}, W {w}"));
    let [Outcome::TrickWon(won)] = played.outcomes[..] else { panic!("{:?}", played.outcomes) };
    (won.seat, won.points)
}

fn winner(trick: &str) -> Seat {
    first_trick(NoTricks, STANDARD, trick).0
}

fn points(contract: Contract, house: HouseRules, trick: &str) -> i32 {
    first_trick(contract, house, trick).1
}

#[test]
fn play_goes_clockwise() {
    let mut table = round(ONE_SUIT_EACH);
    for (step, next) in [("N 2C", East), ("E 2S", South), ("S 2H", West)] {
        table = table.play(step);
        assert_eq!(table.turn(), Some(next));
    }
}

#[test]
fn within_a_suit_the_ace_is_highest_and_the_queen_is_next_above_the_ten() {
    let rising = ["2", "3", "4", "5", "6", "7", "8", "9", "T", "Q", "K", "A"];
    for pair in rising.windows(2) {
        let (low, high) = (pair[0], pair[1]);
        assert_eq!(winner(&format!("{low}H {high}H 2C 2S")), East);
        assert_eq!(winner(&format!("{high}H {low}H 2C 2S")), North);
    }
}

#[test]
fn the_jacks_rank_clubs_spades_hearts_diamonds() {
    assert_eq!(winner("JD JH JS JC"), West);
    assert_eq!(winner("JD JS JH 2C"), East);
    assert_eq!(winner("JH JD 2S 2C"), North);
}

#[test]
fn the_jacks_are_the_only_trumps() {
    assert_eq!(winner("AH KH JD QH"), South);
    assert_eq!(winner("2H AC AS AD"), North);
}

#[test]
fn a_seat_that_can_follow_must() {
    let table = round(["2H", "4H KH 9S -H", "", ""]).play("N 2H");
    assert_eq!(table.playable(), cards("4H KH"));
    assert!(matches!(table.refusal("E 9S").kind, RefusalKind::MustFollowSuit { .. }));
}

#[test]
fn a_seat_that_cannot_follow_may_play_any_card_a_jack_or_not() {
    let table = round(ONE_SUIT_EACH).play("N 2C");
    assert_eq!(table.playable(), table.hand(East));
    assert!(table.allows("E JS"));
}

#[test]
fn nobody_has_to_trump_or_to_play_higher() {
    assert!(round(ONE_SUIT_EACH).play("N 2C").allows("E 2S"));
    assert!(round(["9H", "4H KH", "", ""]).play("N 9H").allows("E 4H"));
    assert!(round(["JH", "JD JC", "", ""]).play("N JH").allows("E JD"));
}

#[test]
fn the_highest_jack_wins_the_trick() {
    assert_eq!(winner("AH JD JS KH"), South);
}

#[test]
fn without_a_jack_the_highest_card_of_the_suit_led_wins() {
    assert_eq!(winner("5H AS 3H 9H"), West);
}

#[test]
fn the_winner_leads() {
    let table = round(["5H", "6H", "KH", "7H"]).play("N 5H, E 6H, S KH, W 7H");
    assert_eq!(table.turn(), Some(South));
    assert_eq!(table.playable(), table.hand(South));
}

#[test]
fn a_led_jack_must_be_followed_with_a_jack() {
    let table = round(["JH", "JD 4H -J", "", ""]).play("N JH");
    assert_eq!(table.playable(), cards("JD"));
}

#[test]
fn the_jack_of_hearts_does_not_follow_hearts() {
    assert_eq!(round(["2H", "JH 4H -H", "", ""]).play("N 2H").playable(), cards("4H"));
    let with_the_jack_alone = round(["2H", "JH -H", "", ""]).play("N 2H");
    assert_eq!(with_the_jack_alone.playable(), with_the_jack_alone.hand(East));
}

#[test]
fn all_thirteen_tricks_are_played_even_when_no_penalty_is_left() {
    let table = Match::hardenberg(NoQueens, STANDARD, ONE_SUIT_EACH).play("N QC, E QS, S QH, W QD");
    assert_eq!(table.turn(), Some(North));
    let table = table.play_out();
    assert_eq!((table.game.table().moves, table.totals()), (52, [-200, 0, 0, 0]));
}

#[test]
fn round_one_costs_ten_for_each_trick() {
    assert_eq!(points(NoTricks, STANDARD, "2H 3H 4H 5H"), -10);
    assert_eq!(points(NoTricks, STANDARD, "KC QC 4C 5C"), -10);
    assert_eq!(round(ONE_SUIT_EACH).play_out().totals(), [-130, 0, 0, 0]);
}

#[test]
fn round_two_costs_twenty_for_each_trick_that_holds_a_club() {
    assert_eq!(points(NoClubs, STANDARD, "2H 3H 4H 5H"), 0);
    assert_eq!(points(NoClubs, STANDARD, "2H 3H 4C 5H"), -20);
    assert_eq!(points(NoClubs, STANDARD, "2C 3C 4C 5C"), -20);
}

#[test]
fn with_clubs_per_card_each_club_costs_twenty() {
    let house = HouseRules { clubs_per_card: true, ..STANDARD };
    assert_eq!(points(NoClubs, house, "2H 3H 4H 5H"), 0);
    assert_eq!(points(NoClubs, house, "2H 3C 4C 5H"), -40);
    assert_eq!(points(NoClubs, house, "2C 3C 4C JC"), -80);
}

#[test]
fn the_jack_of_clubs_counts_as_a_club_unless_it_is_exempt() {
    assert_eq!(points(NoClubs, STANDARD, "2H 3H JC 5H"), -20);
    let exempt = HouseRules { club_jack_exempt: true, ..STANDARD };
    assert_eq!(points(NoClubs, exempt, "2H 3H JC 5H"), 0);
    assert_eq!(points(NoClubs, HouseRules { clubs_per_card: true, ..exempt }, "2C 3C JC 5C"), -60);
}

#[test]
fn round_three_costs_fifty_for_each_queen() {
    assert_eq!(points(NoQueens, STANDARD, "2H 3H KH 5H"), 0);
    assert_eq!(first_trick(NoQueens, STANDARD, "2H QH KH QS"), (South, -100));
}

#[test]
fn round_four_costs_a_hundred_each_for_the_king_of_clubs_and_the_last_trick() {
    assert_eq!(points(KingAndLast, STANDARD, "2H 3H KH 5H"), 0);
    let table = Match::hardenberg(KingAndLast, STANDARD, ONE_SUIT_EACH);
    // East trumps the king. North trumps back, and wins all other tricks.
    let table = table.play("N KC, E JS, S JH, W JD, E 2S, S 2H, W 2D, N JC").play_out();
    assert_eq!(table.totals(), [-100, -100, 0, 0]);
}

#[test]
fn the_king_of_clubs_in_the_last_trick_costs_two_hundred() {
    let table = Match::hardenberg(KingAndLast, STANDARD, ONE_SUIT_EACH);
    let table = table.play("N AC, E AS, S AH, W AD").play_out();
    assert_eq!(table.game.table().last_trick.map(|it| (it.seat, it.points)), Some((North, -200)));
}
