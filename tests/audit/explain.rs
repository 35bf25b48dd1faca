//! `stich-replay explain`. `docs/disputes.md`, which a test runs, has its usual answers in full.

use stich_engine::Seat;
use stich_eventlog::SeatAction;

use crate::{
    program::{Desk, case, on_cases},
    table::{Sitter::*, Table, one_game, player_key},
};

#[test]
fn each_kind_of_actor_is_named() {
    let at = |number: u32| on_cases(&format!("explain hardenberg.stich --at {number}"));
    at(12).says(0, &["East (Björn) played ♦A", "Yes, with the key", "up to event 11"]);
    at(60).says(0, &["West (Deniz) played ♥6", "joined without a key"]);
    at(39).says(0, &["the clock, for East", "30 s allowed; 30 s taken", "2987861101 mod 2 = 1"]);
    at(58).says(0, &["a bot, for East", "since the player left, at event 51"]);
    at(531).says(2, &["there is no event 531: they run from 1 to 530"]);
    at(0).says(2, &["there is no event 0"]);
}

#[test]
fn the_key_is_that_of_whoever_sat_there_then() {
    let mut table = Table::new(1, one_game());
    table.join(Seat::North, "Anna", Keyed);
    table.act(Seat::North, SeatAction::Leave);
    table.join(Seat::North, "Emil", Keyless);
    let run = Desk::with("a.stich", table.file()).run("explain a.stich --at 3");
    run.says(
        0,
        &[&data_encoding::HEXLOWER.encode(player_key(Seat::North).verifying_key().as_bytes())],
    );
    assert!(!run.out.contains("Emil"));
}

#[test]
fn an_attempt_gets_its_verdict_and_its_rule() {
    for (file, at, attempt, words) in [
        ("hardenberg-jack-does-not-follow.txt", 4, "3S", "played ♠3 there: legal"),
        ("hardenberg-jack-does-not-follow.txt", 4, "Pik-Bube", "not legal [MUST_FOLLOW_SUIT]"),
        ("hardenberg-jack-does-not-follow.txt", 4, "W:7S", "Only the seat on turn moves"),
        (
            "hardenberg-jack-does-not-follow.txt",
            4,
            "pass",
            "only Hardenberg's solitaire has passing",
        ),
        ("hardenberg-jack-does-not-follow.txt", 2, "2C", "Had East played ♣2 there: legal"),
        ("hardenberg-false-pass-stands.txt", 18, "pass", "a false pass, accepted"),
        ("hardenberg-false-pass-stands.txt", 19, "W:challenge:N", "Caught in a false pass: North"),
        ("bauernheinrich.txt", 4, "take", "West picks up the trick (S ♥K)"),
        ("bauernheinrich.txt", 4, "7H", "not legal [CARD_DOES_NOT_BEAT]"),
        ("bauernheinrich.txt", 3, "take", "there is no trick"),
        ("hardenberg-running.stich", 68, "3S", "cannot be told yet"),
    ] {
        on_cases(&format!("explain {file} --at {at} --try {attempt}")).says(0, &[words]);
    }
    on_cases("explain hardenberg.txt --at 4 --try 1X").says(2, &["\"1X\" is not a card"]);
    on_cases("explain hardenberg.stich --at 2 --try 7H").says(2, &["nobody is on turn there"]);
}

#[test]
fn a_seats_eyes_see_no_other_hand() {
    let run =
        on_cases("explain hardenberg-false-pass-stands.txt --at 18 --as Ost --try challenge:S");
    run.says(0, &["North passed", "East: "]);
    assert!(
        !["♣5", "False pass", "Caught", "fails"].iter().any(|it| run.out.contains(it)),
        "{}",
        run.out
    );
    on_cases("explain hardenberg.txt --at 4 --as N --try S:2S")
        .says(2, &["--as hides the hand of South"]);
}

#[test]
fn the_traced_points_add_up_to_every_score() {
    let trace = on_cases("explain hardenberg.stich --score").out;
    let transcript = case("hardenberg.txt");
    let scores: Vec<_> = transcript.lines().filter(|it| it.starts_with("score")).collect();
    let summed = trace.split("\n\n").map(|round| {
        let sum = |seat: Seat| -> i32 {
            let traced = round.lines().skip(1).filter(|it| it.contains(" at "));
            let points = traced.filter_map(|line| line[13..].strip_prefix(&seat.to_string()));
            points.map(|rest| rest.split_whitespace().next().unwrap().parse::<i32>().unwrap()).sum()
        };
        format!(
            "score {}",
            Seat::ALL.map(|seat| format!("{} {}", seat.letter(), sum(seat))).join(" ")
        )
    });
    assert_eq!(summed.collect::<Vec<_>>(), scores);
    on_cases("explain hardenberg-four-passes.txt --score")
        .says(0, &["North -200 at", "at line 11 with ♥8"]);
    on_cases("explain bauernheinrich-stalemate.txt --score").says(0, &["Still in", "stalemate"]);
    on_cases("explain hardenberg.stich --score 11").says(2, &["there is no round 11"]);
}

#[test]
fn a_deal_is_proved_only_where_it_can_be() {
    let running = on_cases("explain hardenberg-running.stich --deal 2");
    running.says(0, &["the hands are not known"]);
    assert!(!running.out.contains("proved"));
    on_cases("explain hardenberg.stich --deal 2")
        .says(0, &["♣4 ♣5 ♣6 ♠5 ♠6 ♠10 ♠Q ♠A ♥8 ♥Q ♥A ♦8 ♦9", "Carla did not cut"]);
    on_cases("explain hardenberg.txt --deal 2").says(0, &["proves nothing of the shuffle"]);
    on_cases("explain bauernheinrich-left-during-cuts.stich --deal")
        .says(2, &["no cards were dealt"]);
}
