//! The table on the views of a recorded match, without a terminal or a server.

use std::{path::Path, time::Duration};

use stich_client::v1;
use stich_engine::Seat;
use stich_eventlog::{Reader, RevealedSecrets, Signatures, replay};
use stich_replay::{screen::KeyCode, source};

use super::{SystemTime, keys::Command, state::PlayState};

/// A player at the sample match, who has seen it up to some event.
struct Sitting {
    state: PlayState,
    events: Vec<v1::MatchEvent>,
    log: Vec<bytes::Bytes>,
    views: Vec<v1::View>,
    seen: usize,
}

impl Sitting {
    fn at(game: &str, seat: Seat, seen: usize) -> Self {
        let path = format!("{}/tests/cases/{game}.stich", env!("CARGO_MANIFEST_DIR"));
        let log = source::open(Path::new(&path)).unwrap().log.unwrap().events;
        let (mut views, reader) = (Vec::new(), Reader { seat: Some(seat), ..Reader::default() });
        let secrets = RevealedSecrets::in_log(&log);
        replay(&log, &secrets, Signatures::Trust, |it| views.push(it.after.view(reader))).unwrap();
        let (events, log): (Vec<_>, Vec<_>) =
            log.into_iter().map(|it| (it.message, it.bytes)).unzip();
        let now = events[seen - 1].time.unwrap().try_into().unwrap();
        let state = PlayState::new(&log[..seen], views[seen - 1].clone(), now).unwrap();
        Self { state, events, log, views, seen }
    }

    fn now(&self) -> SystemTime {
        self.events[self.seen - 1].time.unwrap().try_into().unwrap()
    }

    fn go_on_to(&mut self, sequence: usize) {
        self.seen = sequence;
        let (view, now) = (self.views[sequence - 1].clone(), self.now());
        self.state.follow(&self.log[..sequence], view, now).unwrap();
        self.state.tick(now, true);
    }

    /// What these keys send; `\n` is Enter, and `<`, `>` and `\t` move the cursor.
    fn sends(&mut self, keys: &str) -> Vec<String> {
        let key = |key| match key {
            '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            '<' => KeyCode::Left,
            '>' => KeyCode::Right,
            other => KeyCode::Char(other),
        };
        let commands: Vec<_> = keys.chars().filter_map(|it| self.state.press(key(it))).collect();
        self.state.is_sending = false;
        let text = |command| match command {
            Command::Act(action) => action.to_string(),
            other => format!("{other:?}"),
        };
        commands.into_iter().map(text).collect()
    }

    fn screen(&self) -> String {
        self.state.screen().to_text(80, 24)
    }
}

#[test]
fn a_new_turn_puts_the_cursor_on_a_legal_card() {
    let mut south = Sitting::at("hardenberg", Seat::South, 7);
    assert!(south.sends("\n").is_empty());
    assert!(south.screen().contains("It is not your turn."));
    south.go_on_to(8);
    insta::assert_snapshot!(south.screen());
    assert_eq!(south.sends("\n"), ["2S"]);
}

#[test]
fn cards_are_chosen_by_arrow_by_legality_and_by_rank() {
    let mut south = Sitting::at("hardenberg", Seat::South, 8);
    assert_eq!(south.sends("<\n"), ["TH"]);
    assert_eq!(south.sends("\t\t\t\t\t\n"), ["2S"]);
    assert_eq!(south.sends("K\n"), ["KC"]);
    assert_eq!(south.sends("0>\n"), ["2S"]);
}

#[test]
fn a_second_enter_sends_nothing_while_the_first_is_on_its_way() {
    assert_eq!(Sitting::at("hardenberg", Seat::South, 8).sends("\n>\n"), ["2S"]);
}

#[test]
fn a_false_pass_needs_a_yes_and_a_true_one_does_not() {
    let mut south = Sitting::at("hardenberg", Seat::South, 218);
    assert!(south.sends("p").is_empty());
    insta::assert_snapshot!(south.screen());
    assert!(south.sends("\n").is_empty());
    assert_eq!(south.sends("py"), ["pass"]);
    assert_eq!(Sitting::at("hardenberg", Seat::East, 217).sends("p"), ["pass"]);
}

#[test]
fn the_yes_to_a_false_pass_lapses_with_the_turn() {
    let mut south = Sitting::at("hardenberg", Seat::South, 218);
    south.sends("p");
    south.go_on_to(222);
    assert!(south.sends("y").is_empty());
}

#[test]
fn a_challenge_names_a_seat_and_needs_no_turn() {
    let mut north = Sitting::at("hardenberg", Seat::North, 217);
    assert!(north.sends("c").is_empty());
    assert!(north.screen().contains("nobody to challenge"));
    north.go_on_to(218);
    assert_eq!(north.sends("ce"), ["challenge E"]);
}

#[test]
fn asking_for_the_end_and_leaving_need_a_yes() {
    let mut north = Sitting::at("hardenberg", Seat::North, 8);
    assert!(north.sends("enLn").is_empty());
    assert_eq!(north.sends("ey"), ["request-end"]);
    assert_eq!(north.sends("Ly"), ["leave"]);
}

#[test]
fn the_end_of_a_round_stays_until_a_key_which_plays_no_card() {
    let mut south = Sitting::at("hardenberg", Seat::South, 59);
    south.go_on_to(61);
    insta::assert_snapshot!(south.screen());
    assert!(south.sends("\n").is_empty());
    assert!(south.screen().contains("round 2: no clubs"));
}

#[test]
fn the_end_of_a_round_makes_way_for_a_running_clock() {
    let mut south = Sitting::at("hardenberg", Seat::South, 59);
    south.go_on_to(61);
    south.state.tick(south.now() + Duration::from_secs(4), true);
    assert!(south.screen().contains("round 2: no clubs") && south.screen().contains("26s left"));
}

#[test]
fn a_finished_match_offers_a_rematch_and_the_replay() {
    let mut west = Sitting::at("bauernheinrich", Seat::West, 94);
    assert!(west.sends("rv").is_empty());
    west.go_on_to(95);
    insta::assert_snapshot!(west.screen());
    assert_eq!(west.sends("\nvrq"), ["Replay", "Rematch", "Quit"]);
}
