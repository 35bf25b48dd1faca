//! Hardenberg's round 5.

use stich_engine::{
    CardSet, Layout, Move, Outcome, RefusalKind,
    Seat::{self, East, North, South, West},
    Unavailable,
    hardenberg::{Contract, HouseRules},
};

use crate::support::{Match, ONE_SUIT_EACH, STANDARD, cards};

/// North holds every nine, and West only cards that fit late.
const HEARTS: [&str; 4] = [
    "9C 9S 9H 9D JH AH",
    "8H QH 7H 8C 8S 8D",
    "TH KH 6H",
    "2C 3C 4C 5C 2S 3S 4S 5S 2H 3H 4H 2D 3D",
];
const UP_TO_THE_ACE: &str = "N 9H, E 8H, S TH, W pass, N JH, E QH, S KH, W pass, N AH";

fn round(hands: [&str; 4]) -> Match {
    Match::hardenberg(Contract::Solitaire, STANDARD, hands)
}

fn refusing(hands: [&str; 4]) -> Match {
    Match::hardenberg(
        Contract::Solitaire,
        HouseRules { refuse_false_pass: true, ..STANDARD },
        hands,
    )
}

fn fitting(table: &Match) -> CardSet {
    let Some(Layout::Solitaire(round)) = table.game.table().layout else { panic!("no solitaire") };
    round.fitting()
}

fn caught(table: &Match) -> Vec<Seat> {
    let Outcome::FalsePassCaught(seats) = table.outcomes[0] else { panic!("{:?}", table.outcomes) };
    seats.iter().collect()
}

/// Each seat lays these ranks of its own suit, one rank to a turn.
fn each_lays(table: Match, ranks: &str) -> Match {
    ranks.chars().fold(table, |table, r| table.play(&format!("N {r}C, E {r}S, S {r}H, W {r}D")))
}

#[test]
fn the_first_seat_to_lay_its_last_card_scores_two_hundred_and_the_round_ends_there() {
    let table = each_lays(round(ONE_SUIT_EACH), "98765432TJQK").play("N AC");
    assert_eq!(table.outcomes[0], Outcome::WentOut { seat: North, place: 1 });
    assert_eq!((table.turn(), table.totals()), (None, [200, 0, 0, 0]));
}

#[test]
fn a_row_starts_with_its_nine() {
    assert_eq!(fitting(&round(ONE_SUIT_EACH)), cards("9C 9S 9H 9D"));
}

#[test]
fn the_second_card_of_a_row_is_its_eight() {
    assert_eq!(each_lays(round(ONE_SUIT_EACH), "9").playable(), cards("8C"));
}

#[test]
fn after_the_eight_a_row_grows_at_either_end() {
    assert_eq!(each_lays(round(ONE_SUIT_EACH), "98").playable(), cards("7C TC"));
    assert_eq!(each_lays(round(ONE_SUIT_EACH), "9876T").playable(), cards("5C JC"));
}

#[test]
fn a_row_ends_with_the_two_and_with_the_ace() {
    assert_eq!(fitting(&each_lays(round(ONE_SUIT_EACH), "98765432")), cards("TC TS TH TD"));
    assert_eq!(fitting(&round(HEARTS).play(UP_TO_THE_ACE)), cards("7H 9C 9S 9D"));
}

#[test]
fn several_rows_may_be_open() {
    assert_eq!(fitting(&round(ONE_SUIT_EACH).play("N 9C, E 9S")), cards("8C 8S 9H 9D"));
}

#[test]
fn a_jack_is_an_ordinary_card_between_the_ten_and_the_queen() {
    assert_eq!(each_lays(round(ONE_SUIT_EACH), "98T").playable(), cards("7C JC"));
    assert_eq!(each_lays(round(ONE_SUIT_EACH), "98TJ").playable(), cards("7C QC"));
}

#[test]
fn on_its_turn_a_seat_lays_one_card_that_fits() {
    let table = round(HEARTS);
    assert_eq!(table.sight().legal_moves().other, None);
    assert!(matches!(table.refusal("N JH").kind, RefusalKind::CardDoesNotFit { .. }));
    assert_eq!(table.play("N 9H").turn(), Some(East));
}

#[test]
fn a_seat_passes_if_no_card_fits() {
    let table = round(HEARTS).play("N 9H, E 8H, S TH");
    assert_eq!(table.sight().legal_moves().iter().collect::<Vec<_>>(), [Move::Pass]);
    assert!(table.play("W pass").game.false_passers().is_empty());
}

#[test]
fn a_seat_that_lays_an_ace_may_lay_another_card() {
    assert_eq!(round(HEARTS).play(UP_TO_THE_ACE).play("N 9C").turn(), Some(East));
}

#[test]
fn the_bonus_turn_is_given_even_if_no_card_fits() {
    let hands = ["9H JH AH 2C 3C 4C 5C 2S 3S 4S 5S 2D 3D", "8H QH", "TH KH", ""];
    let table = round(hands).play(UP_TO_THE_ACE);
    assert_eq!((table.turn(), table.playable()), (Some(North), CardSet::EMPTY));
}

#[test]
fn another_ace_gives_another_bonus_turn() {
    let hands = ["9C 8C TC JC QC KC AC AS 2C", "9S 8S TS JS QS KS", "+H", "+D"];
    let table = each_lays(round(hands), "98TJQK").play("N AC, N AS");
    assert_eq!(table.turn(), Some(North));
}

#[test]
fn passing_on_a_bonus_turn_is_no_offence() {
    let table = round(HEARTS).play(UP_TO_THE_ACE);
    assert!(!table.playable().is_empty());
    assert!(table.play("N pass").game.false_passers().is_empty());
    assert!(refusing(HEARTS).play(UP_TO_THE_ACE).allows("N pass"));
}

#[test]
fn passing_on_a_bonus_turn_does_not_count_as_a_pass() {
    let table = round(HEARTS).play(UP_TO_THE_ACE).play("N pass, E pass, S pass, W pass");
    assert_eq!(table.turn(), Some(North));
    assert_eq!(
        table.refusal("E challenge N").kind,
        Unavailable::ChallengeWithoutPass(North).into()
    );
}

#[test]
fn a_noticed_false_pass_stops_the_round_costs_two_hundred_and_nobody_wins() {
    let table = round(HEARTS).play("N pass, E challenge N");
    assert_eq!(caught(&table), [North]);
    assert_eq!((table.turn(), table.totals()), (None, [-200, 0, 0, 0]));
}

#[test]
fn a_seat_may_challenge_at_any_time_in_the_round() {
    let table = round(HEARTS).play("N pass");
    assert!(["E", "S", "W"].iter().all(|seat| table.allows(&format!("{seat} challenge N"))));
}

#[test]
fn only_another_seat_that_has_passed_can_be_challenged() {
    let table = round(HEARTS).play("N pass");
    assert_eq!(table.refusal("N challenge N").kind, Unavailable::ChallengeOfSelf.into());
    assert_eq!(table.refusal("N challenge E").kind, Unavailable::ChallengeWithoutPass(East).into());
}

#[test]
fn a_challenge_catches_any_false_pass_of_the_round() {
    // East's first pass is false, and its second true.
    let hands = ["9H 9C 9S 9D", "8H 2C 3C 4C 5C 2S 3S 4S 5S 2D 3D 4D 5D", "8C", "8S"];
    let table = round(hands).play("N 9H, E pass, S pass, W pass, N 9C, E 8H, S 8C, W pass, N 9S");
    assert_eq!(caught(&table.play("E pass, W challenge E")), [East]);
}

#[test]
fn after_a_failed_challenge_play_goes_on_with_no_penalty() {
    let table = round(HEARTS).play("N 9H, E 8H, S TH, W pass, E challenge W");
    assert_eq!(table.outcomes, [Outcome::ChallengeFailed]);
    assert_eq!(table.turn(), Some(North));
    assert_eq!(table.play_out().totals().iter().filter(|&&total| total < 0).count(), 0);
}

#[test]
fn each_seat_has_one_challenge_in_each_solitaire() {
    let script = "N 9H, E 8H, S TH, W pass, E challenge W";
    let mut table = round(HEARTS).play(script);
    assert_eq!(table.refusal("E challenge W").kind, Unavailable::ChallengeUsed.into());
    assert!(table.allows("S challenge W"));

    let deal = *table.game.dealt().unwrap();
    for _ in 0..5 {
        table = table.play_out();
        table.game.deal_by(West, deal, &mut ());
    }
    assert_eq!(table.play(script).outcomes, [Outcome::ChallengeFailed]);
}

#[test]
fn four_passes_in_a_row_catch_every_seat_that_holds_a_fitting_card() {
    let table = round(["9C 9S", "", "9H 9D", ""]).play("N pass, E pass, S pass, W pass");
    assert_eq!(caught(&table), [North, South]);
    assert_eq!(table.totals(), [-200, 0, -200, 0]);
}

#[test]
fn a_card_between_passes_breaks_the_row_of_passes() {
    let table = round(ONE_SUIT_EACH).play("N pass, E pass, S pass, W 9D, N pass, E pass, S pass");
    assert_eq!(table.turn(), Some(West));
}

#[test]
fn a_false_pass_that_is_not_caught_stands_even_the_winners() {
    let table = round(ONE_SUIT_EACH).play("N 9C, E pass, S 9H, W 9D, N pass, E 9S, S pass, W pass");
    let table = each_lays(table, "8765432TJQK").play("N AC");
    assert!(table.game.false_passers().contains(North));
    assert_eq!(table.totals(), [200, 0, 0, 0]);
}

#[test]
fn with_refuse_false_pass_a_false_pass_is_refused_and_there_are_no_challenges() {
    let table = refusing(HEARTS);
    assert_eq!(table.refusal("N pass").kind, RefusalKind::MustPlay { fitting: fitting(&table) });
    let table = table.play("N 9H, E 8H, S TH, W pass");
    assert_eq!(table.refusal("N challenge W").kind, Unavailable::ChallengeUnderHouseRule.into());
}
