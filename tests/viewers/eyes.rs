//! A seat's view never holds a card that the seat could not know.

use std::{collections::BTreeSet, fs};

use stich_audit::{Mark, Playback};
use stich_engine::{Action, Card, CardSet, Layout, Move, Outcome, Seat};
use stich_eventlog::{Follower, Reader, RevealedSecrets, Signatures, replay};
use stich_replay::{
    review::marks_of_round,
    screen::{Screen, Tone},
};
use stich_story::{Eyes, Happening, Moment, Picture, names_of};

use crate::{case, playback, stepper};

/// Every card that a text names, as `♥10` or as a transcript's `TH`.
fn cards_in(text: &str) -> CardSet {
    let after_suits = text.match_indices(['♣', '♠', '♥', '♦']).filter_map(|(at, suit)| {
        let rank = text[at + suit.len()..].chars().next()?;
        let suit = ['C', 'S', 'H', 'D'][["♣", "♠", "♥", "♦"].iter().position(|&it| it == suit)?];
        Card::from_code(&format!("{}{suit}", if rank == '1' { 'T' } else { rank }))
    });
    after_suits
        .chain(text.split(|c: char| !c.is_alphanumeric()).filter_map(Card::from_code))
        .collect()
}

/// For each frame, the cards that the seat has been dealt, or has seen laid, in that round. It is
/// worked out from the actions, not from what the viewers use.
fn knowledge(playback: &Playback, seat: Seat) -> Vec<CardSet> {
    let mut known = CardSet::EMPTY;
    let frame = |frame: usize| {
        let (moment, game) = (playback.moment(frame), playback.game(frame));
        let is_last = playback.frames_of(moment.number).end == frame + 1;
        if let Happening::Acted { action: Action::Move(Move::Play(card)), .. } = moment.happening {
            known = known.with(card);
        }
        if is_last && matches!(moment.outcomes.last(), Some(Outcome::RoundStarted { .. })) {
            known = game.dealt().map(|it| it.hands()[seat]).unwrap_or_default();
            if let Some(Layout::Bauernheinrich(_)) = game.table().layout {
                known = known.with(Card::ACE_OF_CLUBS);
            }
        }
        let open_deals = playback.loaded().report.seal.as_ref().map_or(0, |it| it.open_deals);
        let is_open = game.table().round <= open_deals || game.table().turn().is_none();
        if is_open { CardSet::ALL } else { known }
    };
    (0..=playback.last()).map(frame).collect()
}

/// The cards of the picture, and of every sentence, legal move and mark that goes with it.
fn cards_shown(playback: &Playback, frame: usize, eyes: Eyes, advice: &[Mark]) -> CardSet {
    let screen = Screen::of_frame(playback, frame, eyes, advice);
    let Picture { table, shown, legal, .. } = &screen.picture;
    let rows = screen.picture.solitaire().map(|it| it.laid()).unwrap_or_default();
    let trick = table.layout.iter().flat_map(|it| it.trick().plays());
    let plays = trick.chain(table.last_trick.iter().flat_map(|it| it.trick.plays()));
    let hands = shown.0.iter().flat_map(|it| it.iter());
    let words: Vec<_> = screen.remarks.iter().map(|it| it.text.as_str()).collect();
    let words = words.join("\n");
    plays.map(|it| it.card).chain(hands).collect::<CardSet>()
        | legal.cards
        | rows
        | cards_in(&words)
}

#[test]
fn no_seat_is_shown_a_card_that_it_could_not_know() {
    let names = fs::read_dir(case("")).unwrap().map(|it| it.unwrap().file_name());
    let names = names.map(|it| it.into_string().unwrap());
    let mut tones = BTreeSet::new();
    for name in names.filter(|it| it.ends_with(".stich") || it.ends_with(".txt")) {
        let playback = playback(&name);
        let is_reviewed = name == "hardenberg.stich" || name == "bauernheinrich.stich";
        let advice = if is_reviewed { marks_of_round(&playback, 1) } else { Vec::new() };
        for seat in Seat::ALL {
            for (frame, known) in knowledge(&playback, seat).into_iter().enumerate() {
                // A refusal names the card that would have fitted the row, wherever that is.
                let is_refused = frame == playback.last()
                    && playback.loaded().refused.is_some_and(|it| it.0 == seat);
                let fitting = match playback.game(frame).table().layout {
                    Some(Layout::Solitaire(it)) if is_refused => it.fitting(),
                    _ => CardSet::EMPTY,
                };
                let leaked =
                    cards_shown(&playback, frame, Eyes::Seat(seat), &advice) - known - fitting;
                assert!(leaked.is_empty(), "{name}, frame {frame}: {seat} is shown {leaked}");
                // With all hands, each kind of remark does give cards away, or this proves nothing.
                if seat == Seat::North {
                    let remarks =
                        Screen::of_frame(&playback, frame, Eyes::All, &advice).remarks.into_iter();
                    let telling = remarks.filter(|it| !(cards_in(&it.text) - known).is_empty());
                    tones.extend(telling.map(|it| format!("{:?}", it.tone)));
                }
            }
        }
    }
    for tone in [Tone::Advice, Tone::Fault, Tone::Hint, Tone::Note] {
        assert!(tones.contains(&format!("{tone:?}")), "{tone:?}");
    }
}

#[test]
fn a_false_pass_is_not_even_marked_for_the_other_seats() {
    let playback = playback("hardenberg-false-pass-stands.txt");
    let offenders: Vec<_> =
        playback.loaded().report.false_passes.iter().map(|it| it.seat).collect();
    assert!(Seat::ALL.iter().any(|seat| !offenders.contains(seat)) && !offenders.is_empty());
    for seat in Seat::ALL {
        let timeline = stepper(&playback, &seat.letter().to_string()).screen().timeline.unwrap();
        assert_eq!(timeline.marks.iter().any(|it| it.1 == Tone::Note), offenders.contains(&seat));
    }
}

#[test]
fn the_whole_match_as_a_seat_deals_the_others_face_down() {
    let text = crate::replay(&["show", &case("hardenberg-false-pass-stands.txt"), "--as", "north"]);
    assert_eq!(text.matches("13 face down").count(), 3);
}

#[test]
fn a_view_gives_the_picture_that_the_replay_gives() {
    for name in ["hardenberg.stich", "bauernheinrich.stich", "hardenberg-aborted.stich"] {
        let playback = playback(name);
        let events = &playback.loaded().log.as_ref().unwrap().events;
        for seat in Seat::ALL {
            let (reader, eyes) =
                (Reader { seat: Some(seat), ..Reader::default() }, Eyes::Seat(seat));
            let mut follower = Follower::default();
            let secrets = RevealedSecrets::in_log(events);
            let replayed = replay(events, &secrets, Signatures::Trust, |step| {
                let (names, mut round_end) = (names_of(step.after.roster()), None);
                let followed = follower.follow(step.event.clone(), |step| {
                    let (moment, before) =
                        (Moment::of_event(step), step.before.unwrap_or(step.after));
                    let (first, second) = moment.frames(before.game());
                    round_end =
                        second.map(|_| Picture::of_game(first.game, names.clone(), eyes, false));
                });
                followed.unwrap();
                let table = follower.state().unwrap().game().table();
                let live = Picture::of_view(table, names, &step.after.view(reader)).unwrap();
                let frames = playback.frames_of(step.after.sequence().0);
                let mut expected = playback.picture(frames.end - 1, eyes);
                if name.starts_with("bauernheinrich") && expected.table.turn().is_some() {
                    // A player has to remember the cards that the others have taken up.
                    seat.clockwise()[1..]
                        .iter()
                        .for_each(|&it| expected.shown[it] = CardSet::EMPTY);
                }
                assert_eq!(live, expected, "{name}, event {}", step.after.sequence());
                if frames.len() == 2 {
                    assert_eq!(round_end, Some(playback.picture(frames.start, eyes)));
                }
            });
            replayed.unwrap();
        }
    }
}
