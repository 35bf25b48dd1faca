//! Rounds whose hands are not all given.

use stich_audit::{NoteKind, Verdict};
use stich_engine::{CardSet, Seat};

use crate::{changed, findings, load, notes, sample};

#[test]
fn a_seat_that_did_not_follow_is_given_away_by_its_later_card() {
    let partly = "game hardenberg\nE 5D  S 8D  W 4H  N 9D\nN 3C  E 9C  S 8C";
    let loaded = load(partly);
    assert_eq!(
        (loaded.report.verdict(), notes(&loaded)),
        (Verdict::Unfinished, vec![(2, NoteKind::HandsUnknown)])
    );
    assert_eq!(
        findings(&load(format!("{partly}  W 2D"))),
        "line 2: \"W 4H\": West must follow diamonds and holds ♦2; line 3 shows ♦2 [MUST_FOLLOW_SUIT]\n"
    );
    // A jack is no diamond.
    assert_eq!(findings(&load(format!("{partly}  W JD"))), "");
}

#[test]
fn a_card_that_is_typed_twice_accuses_nobody_of_not_following() {
    let found = findings(&load(changed("no-deals", "W 2H", "W 8D")));
    assert!(
        found.contains("line 19: \"W 8D\": West does not hold ♦8 (West played it at line 7)"),
        "{found}"
    );
}

#[test]
fn one_hand_gives_that_seats_sight_and_no_other() {
    let hand = "3C 7C JC KC 5S QS AS 3H TH 7D 9D KD AD";
    let head = format!("game hardenberg\nround 2\ndeal N {hand}\n");
    let loaded = load(format!("{head}5D 8D 9D 3D"));
    let last = loaded.moments.last().unwrap();
    let held = CardSet::from_codes(&hand.replace(" 9D", ""));
    assert_eq!(
        Seat::ALL.map(|it| loaded.sight(last, it).map(|it| it.hand)),
        [held, None, None, None]
    );
    assert_eq!(last.game.hands(), None);
    assert_eq!(loaded.report.shuffled_deals, []);
    assert!(!loaded.to_transcript().contains("deal E"));

    let unplayed = load(head.clone());
    assert!(unplayed.sight(unplayed.moments.last().unwrap(), Seat::North).is_some());
    assert!(findings(&load(format!("{head}5D 8D 3H"))).contains("North must follow diamonds"));
    assert!(findings(&load(format!("{head}KD"))).contains("South does not hold ♦K"));
}

#[test]
fn a_false_pass_shows_when_its_card_is_laid() {
    let solitaire = "game hardenberg\nround 5\nE 9H  S pass  W 9C  N pass  E 9D  S 8H\n";
    let loaded = load(solitaire);
    assert_eq!(
        loaded.report.false_passes.iter().map(|it| it.seat).collect::<Vec<_>>(),
        [Seat::South]
    );
    let caught = load(format!("{solitaire}W challenge S\nscore 0 0 -200 0"));
    assert_eq!(findings(&caught), "");
    let four = findings(&load(format!("{solitaire}pass pass pass pass")));
    assert!(four.contains("it takes the hands to say who is caught"), "{four}");
}

#[test]
fn the_first_seat_of_a_bauernheinrich_has_the_ace() {
    let two = sample("two-bauernheinrich");
    let one = &two[..two.rfind("game").unwrap()];
    let play: String =
        one.lines().filter(|it| !it.starts_with("deal")).map(|it| format!("{it}\n")).collect();
    assert_eq!(load(play.clone()).report.shuffled_deals, load(one).report.shuffled_deals);
    assert!(findings(&load(play.replacen("S KH", "KH", 1))).contains("whoever was dealt ♣A leads"));
}
