//! `stich-replay step`: a match in the terminal, one event at a time.

mod stepper;

use std::{
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use anyhow::ensure;
pub use stepper::Stepper;
use stich_audit::Playback;

use crate::{
    review,
    screen::{Input, Terminal},
    source::Selection,
    viewpoint::Viewpoint,
};

/// How soon a finished review, or a move that plays by itself, is noticed.
const TICK: Duration = Duration::from_millis(25);
const IDLE: Duration = Duration::from_secs(60);

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    viewpoint: Viewpoint,
    /// Do not look for costly moves
    #[arg(long)]
    no_review: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let playback = Arc::new(Playback::new(args.selection.load()?));
    let frame = args.viewpoint.frame(&playback)?;
    ensure!(
        Terminal::is_available(),
        "step needs a terminal; `stich-replay show --at N --as SEAT` prints the same picture"
    );
    let stepper = Stepper::new(playback, frame, args.viewpoint.eyes(), !args.no_review);
    Ok(stepper.run(&mut Terminal::open()?)?)
}

impl Stepper {
    /// Answers keys until the viewer quits. Rounds are reviewed meanwhile, one at a time.
    pub fn run(mut self, terminal: &mut Terminal) -> std::io::Result<()> {
        let (reviewed, reviews) = mpsc::channel();
        let (mut is_reviewing, mut is_stale, mut drawn_at) = (false, true, Instant::now());
        let mut played_at = drawn_at;
        loop {
            if let Ok((round, marks)) = reviews.try_recv() {
                self.add_review(round, marks);
                (is_reviewing, is_stale) = (false, true);
            }
            if let Some(round) = self.round_to_review().filter(|_| !is_reviewing) {
                let (playback, reviewed) = (self.playback(), reviewed.clone());
                rayon::spawn(move || {
                    // Nobody listens once the viewer has quit.
                    let _ = reviewed.send((round, review::marks_of_round(&playback, round)));
                });
                is_reviewing = true;
            }
            match self.pause() {
                Some(pause) if played_at.elapsed() < pause => {}
                Some(_) => {
                    self.play_on();
                    (played_at, is_stale) = (Instant::now(), true);
                }
                None => played_at = Instant::now(),
            }
            // Keys that are waiting come before drawing, so a held key never lags behind.
            let is_behind = is_stale && drawn_at.elapsed() > 2 * TICK;
            let mut input = if is_behind { None } else { terminal.input(Duration::ZERO)? };
            if input.is_none() {
                if std::mem::take(&mut is_stale) {
                    terminal.draw(&self.screen())?;
                    drawn_at = Instant::now();
                }
                let is_busy = is_reviewing || self.pause().is_some();
                input = terminal.input(if is_busy { TICK } else { IDLE })?;
            }
            match input {
                Some(Input::Interrupt) => return Ok(()),
                Some(Input::Key(key)) if self.press(key).is_break() => return Ok(()),
                Some(_) => is_stale = true,
                None => {}
            }
        }
    }
}
