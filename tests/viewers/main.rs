//! `stich-replay show`, `step`, `html` and `review`, and `stich play` on a full screen.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a test's helpers fail as its tests do")]

mod commands;
mod eyes;
#[cfg(unix)]
mod play;
#[cfg(unix)]
mod pty;
mod review;
mod screens;
#[cfg(unix)]
mod step;
mod stepping;
#[path = "../support/mod.rs"]
mod support;

use std::{path::Path, sync::Arc};

use stich_audit::Playback;
use stich_replay::{screen::KeyCode, source, step::Stepper};
use stich_story::Eyes;

fn case(name: &str) -> String {
    format!("{}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn playback(name: &str) -> Arc<Playback> {
    Arc::new(Playback::new(source::open(Path::new(&case(name))).unwrap()))
}

/// A viewer with all hands, after these keys; `\n` is Enter, `<` and `>` are the arrows.
fn stepper(playback: &Arc<Playback>, keys: &str) -> Stepper {
    let mut stepper = Stepper::new(playback.clone(), playback.first_deal(), Eyes::All, false);
    press(&mut stepper, keys);
    stepper
}

fn press(stepper: &mut Stepper, keys: &str) {
    for key in keys.chars() {
        let key = match key {
            '\n' => KeyCode::Enter,
            '<' => KeyCode::Left,
            '>' => KeyCode::Right,
            other => KeyCode::Char(other),
        };
        assert!(stepper.press(key).is_continue());
    }
}

/// What `stich-replay` prints, where it succeeds.
fn replay(args: &[&str]) -> String {
    let output = support::command(support::REPLAY).args(args).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// What `stich-replay` complains of, where it fails.
fn complaint(args: &[&str]) -> String {
    let output = support::command(support::REPLAY).args(args).output().unwrap();
    assert_eq!((output.status.code(), output.stdout.as_slice()), (Some(2), &b""[..]));
    String::from_utf8(output.stderr).unwrap()
}
