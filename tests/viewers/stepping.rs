//! Moving through a replay.

use stich_replay::{review::marks_of_round, screen::Tone, step::Stepper};
use stich_story::Eyes;

use crate::{playback, press, stepper};

const BOTH_GAMES: [&str; 4] =
    ["hardenberg.stich", "bauernheinrich.stich", "hardenberg.txt", "bauernheinrich.txt"];

fn status(stepper: &Stepper) -> String {
    stepper.screen().status
}

#[test]
fn back_and_then_forward_is_the_same_as_going_straight_there() {
    for name in BOTH_GAMES {
        let playback = playback(name);
        let mut walker = stepper(&playback, "g1\n");
        for moment in &playback.loaded().moments {
            let number = moment.number;
            let mut straight = stepper(&playback, &format!("g{number}\n"));
            for frame in playback.frames_of(number) {
                let expected = straight.screen();
                assert!(expected.status.contains(&format!(" {number}/")), "{}", expected.status);
                assert_eq!(walker.screen(), expected, "{name} at {number}");
                let depth = frame.min(5);
                press(&mut walker, &("<".repeat(depth) + "ea" + &">".repeat(depth)));
                assert_eq!(walker.screen(), expected, "{name}, back at {number}");
                press(&mut walker, ">");
                press(&mut straight, ">");
            }
        }
    }
}

#[test]
fn a_record_and_its_transcript_show_the_same_tables() {
    for game in ["hardenberg", "bauernheinrich"] {
        let pictures = |extension: &str| {
            let playback = playback(&format!("{game}.{extension}"));
            let frames = playback.first_deal()..=playback.last();
            let mut pictures: Vec<_> = frames.map(|it| playback.picture(it, Eyes::All)).collect();
            // A player's leaving is in the record alone, and changes nothing on the table.
            pictures.dedup();
            pictures
        };
        assert!(pictures("stich") == pictures("txt"), "{game}");
    }
}

#[test]
fn keys_move_by_trick_and_by_round() {
    let playback = playback("hardenberg.stich");
    for (keys, event) in [("t", 11), ("ttT", 11), ("r", 61), ("r<", 61), ("r<<", 60), ("rrRR", 7)] {
        assert!(
            status(&stepper(&playback, keys)).starts_with(&format!("event {event}/")),
            "{keys}"
        );
    }
    assert!(status(&stepper(&playback, &"r".repeat(20))).starts_with("event 530/"));
    assert!(status(&stepper(&playback, "RR<")).starts_with("event 1/"));
}

#[test]
fn the_last_trick_of_a_round_is_seen_before_the_next_deal() {
    let playback = playback("hardenberg.stich");
    let (end, deal) =
        (stepper(&playback, "r<").screen().picture, stepper(&playback, "r").screen().picture);
    assert_eq!((end.round(), end.middle().len()), (1, 4));
    assert_eq!((deal.round(), deal.middle().len()), (2, 0));
}

#[test]
fn a_number_that_is_no_event_moves_nothing() {
    let stepper = stepper(&playback("hardenberg.stich"), "g99999999999999\n");
    assert!(status(&stepper).starts_with("event 7/"));
    assert!(stepper.screen().to_text(80, 24).contains("1 to 530"));
}

#[test]
fn jumps_find_notes_and_go_round_the_end() {
    let playback = playback("hardenberg.stich");
    assert!(status(&stepper(&playback, "f")).starts_with("event 39/"));
    assert!(status(&stepper(&playback, "Ff")).starts_with("event 39/"));
}

#[test]
fn playing_by_itself_stops_at_a_finding() {
    let mut stepper = stepper(&playback("hardenberg-jack-must-be-followed.txt"), " ");
    let is_playing = |it: &Stepper| it.screen().keys.contains(&("space", "pause"));
    for _ in 0..6 {
        assert!(is_playing(&stepper));
        stepper.play_on();
    }
    assert!(!is_playing(&stepper));
    assert!(stepper.screen().remarks.iter().any(|it| it.tone == Tone::Fault));
}

#[test]
fn the_round_on_the_screen_is_reviewed_first_and_its_marks_can_be_jumped_to() {
    let playback = playback("hardenberg.stich");
    let mut stepper =
        Stepper::new(playback.clone(), playback.frames_of(170).start, Eyes::All, true);
    assert_eq!(stepper.round_to_review(), Some(4));
    stepper.add_review(4, marks_of_round(&playback, 4));
    assert_eq!(stepper.round_to_review(), Some(5));
    press(&mut stepper, "m");
    assert!(stepper.screen().remarks.iter().any(|it| it.tone == Tone::Advice));
}
