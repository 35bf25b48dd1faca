//! `stich-replay step` in a real terminal.

use rustix::process::Signal;

use crate::{
    case,
    pty::{Pty, RIGHT},
    support::REPLAY,
};

fn step(name: &str, env: &[(&str, &str)]) -> Pty {
    let mut pty = Pty::run(REPLAY, &["step", &case(name)], env);
    pty.sees("q quit");
    pty
}

#[test]
fn it_steps_through_hardenberg() {
    let mut pty = step("hardenberg.stich", &[]);
    assert!(pty.has_colour());
    pty.press(RIGHT);
    pty.sees("East leads ♠A.");
    pty.press("\x1b[6~w");
    pty.sees("event 61/530 · as West");
    pty.press("?");
    pty.sees("any key closes this");
    pty.press("xag22\r");
    pty.sees("event 22/530 · all hands");
    pty.resize(50, 20);
    pty.sees("Trick: E ♣Q");
    pty.press("q");
    let (status, left) = pty.ends();
    assert_eq!((status.exit_code(), left.trim()), (0, ""));
}

#[test]
fn it_plays_bauernheinrich_by_itself_and_marks_costly_moves_without_colour() {
    let mut pty = step("bauernheinrich.stich", &[("NO_COLOR", "1")]);
    pty.until(|screen| screen.contains("─?"));
    pty.press("m");
    pty.sees("Costly: ");
    assert!(!pty.has_colour());
    pty.press("g88\r++++ ");
    pty.sees("The match is over.");
    pty.press("\x03");
    assert!(pty.ends().0.success());
}

#[test]
fn a_signal_gives_the_terminal_back_too() {
    for signal in [Signal::TERM, Signal::HUP, Signal::INT] {
        let pty = step("hardenberg-jack-must-be-followed.txt", &[]);
        pty.signal(signal);
        assert!(pty.ends().0.signal().is_some());
    }
}

#[test]
fn review_shows_its_progress() {
    let mut pty = Pty::run(REPLAY, &["review", &case("bauernheinrich.stich")], &[]);
    pty.sees("Reviewing");
    let (status, left) = pty.ends();
    assert!(status.success() && left.contains("lost in all") && !left.contains("Reviewing"));
}
