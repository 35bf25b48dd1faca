//! Where a replay stands, and what each key does to it.

use std::{collections::BTreeSet, ops::ControlFlow, sync::Arc, time::Duration};

use stich_audit::{Mark, MarkKind, Playback};
use stich_engine::Seat;
use stich_story::{Eyes, Narrator};

use crate::screen::{Key, KeyCode, Overlay, Remark, Screen, Timeline, Tone};

const KEYS: &[Key] = &[
    ("?", "help"),
    ("q", "quit"),
    ("←→", "event"),
    ("↑↓", "trick"),
    ("r", "round"),
    ("space", "play"),
    ("neswa", "eyes"),
    ("f", "finding"),
    ("m", "costly move"),
    ("g", "go to"),
];

const HELP: &[Key] = &[
    ("→ ←", "next, previous event"),
    ("↓ ↑  t T", "next, previous trick"),
    ("PgDn PgUp  r R", "next, previous round"),
    ("Home End", "first, last event"),
    ("g", "go to a number"),
    ("f F", "next, previous finding ✗ or note !"),
    ("m M", "next, previous costly move ?"),
    ("space  + -", "play or pause; faster, slower"),
    ("n e s w", "only what that seat knew"),
    ("a", "all hands"),
    ("q", "quit"),
];

/// More earlier sentences than any terminal has room for.
const HISTORY: usize = 60;
/// So many rounds, from the one on the screen, are reviewed ahead.
const REVIEWED_AHEAD: usize = 10;
/// With more rounds than this, their starts would fill the timeline.
const MOST_TICKS: usize = 20;

/// The viewer, without its terminal.
pub struct Stepper {
    playback: Arc<Playback>,
    frame: usize,
    eyes: Eyes,
    is_playing: bool,
    pause: Duration,
    /// The digits typed so far, after `g`.
    number: Option<String>,
    shows_help: bool,
    /// Why the last key did nothing.
    excuse: Option<String>,
    unreviewed: BTreeSet<u32>,
    advice: Vec<Mark>,
}

impl Stepper {
    pub fn new(playback: Arc<Playback>, frame: usize, eyes: Eyes, wants_review: bool) -> Self {
        let rounds = playback.rounds.iter().map(|&frame| playback.game(frame).table().round);
        Self {
            frame: frame.min(playback.last()),
            eyes,
            is_playing: false,
            pause: Duration::from_millis(800),
            number: None,
            shows_help: false,
            excuse: None,
            unreviewed: rounds.filter(|_| wants_review).collect(),
            advice: Vec::new(),
            playback,
        }
    }

    /// Breaks where the key means to quit.
    pub fn press(&mut self, key: KeyCode) -> ControlFlow<()> {
        use KeyCode::{Char, Down, End, Esc, Home, Left, PageDown, PageUp, Right, Up};
        self.excuse = None;
        if std::mem::take(&mut self.shows_help) {
            return ControlFlow::Continue(());
        }
        if let Some(digits) = self.number.take() {
            self.type_number(digits, key);
            return ControlFlow::Continue(());
        }
        let (playback, frame) = (self.playback(), self.frame);
        let next = |stops: &[usize]| stops.iter().copied().find(|&it| it > frame);
        let previous = |stops: &[usize]| stops.iter().copied().rfind(|&it| it < frame);
        match key {
            Char('q') | Esc => return ControlFlow::Break(()),
            Char('?' | 'h') => self.shows_help = true,
            Right => self.jump(frame + 1),
            Left => self.jump(frame.saturating_sub(1)),
            Down | Char('t') => self.jump(next(&playback.tricks).unwrap_or(playback.last())),
            Up | Char('T') => self.jump(previous(&playback.tricks).unwrap_or(0)),
            PageDown | Char('r') => self.jump(next(&playback.rounds).unwrap_or(playback.last())),
            PageUp | Char('R') => self.jump(previous(&playback.rounds).unwrap_or(0)),
            Home => self.jump(0),
            End => self.jump(playback.last()),
            Char('g') => self.number = Some(String::new()),
            Char(digit @ '0'..='9') => self.number = Some(digit.into()),
            Char(key @ ('f' | 'F' | 'm' | 'M')) => {
                let is_advice = matches!(key, 'm' | 'M');
                let stops = self.seen(if is_advice { &self.advice } else { &playback.marks });
                let stops: Vec<usize> = stops.map(|it| it.frame).collect();
                let stop = match key.is_lowercase() {
                    true => next(&stops).or(stops.first().copied()),
                    false => previous(&stops).or(stops.last().copied()),
                };
                match stop {
                    Some(frame) => self.jump(frame),
                    None => self.excuse = Some(self.nothing_marked(is_advice).to_owned()),
                }
            }
            Char(' ') => {
                self.frame = if frame == playback.last() { 0 } else { frame };
                self.is_playing = !self.is_playing;
            }
            Char('+' | '=') => self.pause = (self.pause / 2).max(Duration::from_millis(50)),
            Char('-') => self.pause = (self.pause * 2).min(Duration::from_millis(3200)),
            Char('a' | 'A') => self.eyes = Eyes::All,
            Char(letter) => {
                let seat =
                    Seat::ALL.into_iter().find(|it| it.letter().eq_ignore_ascii_case(&letter));
                self.eyes = seat.map_or(self.eyes, Eyes::Seat);
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }

    pub fn screen(&self) -> Screen {
        let playback = &self.playback;
        let mut screen = Screen::of_frame(playback, self.frame, self.eyes, &self.advice);
        let earlier = self.frame.saturating_sub(HISTORY)..self.frame;
        let told = |frame| {
            Narrator::for_terminal(playback.names(frame)).paragraph(&playback.frame(frame).news())
        };
        screen.history = earlier.map(told).collect();
        let ticks = playback.rounds.iter().filter(|_| playback.rounds.len() <= MOST_TICKS);
        let marks = self.seen(&self.advice).chain(self.seen(&playback.marks));
        let mut marks: Vec<_> = marks.map(|it| (it.frame, it.kind.into())).collect();
        marks.sort_by_key(|&(_, tone)| tone == Tone::Fault);
        let marks = ticks.map(|&frame| (frame, Tone::Earlier)).chain(marks).collect();
        screen.timeline = Some(Timeline { at: self.frame, last: playback.last(), marks });
        screen.keys = KEYS.to_vec();
        screen.overlay = self.shows_help.then_some(Overlay::Keys(HELP));
        screen.remarks.extend(self.excuse.iter().map(|it| Remark::new(Tone::Note, it)));
        if let Some(digits) = &self.number {
            screen.remarks.push(Remark::new(
                Tone::Note,
                format!("Go to {} {digits}_", playback.loaded().unit()),
            ));
            screen.keys = vec![("Enter", "go"), ("Esc", "cancel")];
        } else if self.is_playing {
            screen.keys = vec![("space", "pause"), ("+", "faster"), ("-", "slower"), ("q", "quit")];
        }
        screen
    }

    /// The time from one frame to the next, while the replay plays by itself.
    pub(super) fn pause(&self) -> Option<Duration> {
        self.is_playing.then_some(self.pause)
    }

    /// One frame on. It stops by itself at a finding, and at the end.
    pub fn play_on(&mut self) {
        self.frame = (self.frame + 1).min(self.playback.last());
        let is_fault = |it: &Mark| it.frame == self.frame && it.kind == MarkKind::Finding;
        self.is_playing &=
            self.frame < self.playback.last() && !self.playback.marks.iter().any(is_fault);
    }

    /// The round on the screen, then those after it and then those before, but none that is far
    /// away: a long match is reviewed only where somebody looks.
    pub fn round_to_review(&self) -> Option<u32> {
        let round = self.playback.game(self.frame).table().round;
        let is_near = |it: &&u32| (it.abs_diff(round) as usize) < REVIEWED_AHEAD;
        let ahead = self.unreviewed.range(round..).next().filter(is_near);
        ahead.or(self.unreviewed.range(..round).next_back().filter(is_near)).copied()
    }

    pub fn add_review(&mut self, round: u32, marks: Vec<Mark>) {
        self.unreviewed.remove(&round);
        self.advice.extend(marks);
        self.advice.sort_by_key(|it| it.frame);
    }

    pub(super) fn playback(&self) -> Arc<Playback> {
        Arc::clone(&self.playback)
    }

    fn seen<'a>(&self, marks: &'a [Mark]) -> impl Iterator<Item = &'a Mark> + use<'a> {
        let eyes = self.eyes;
        marks.iter().filter(move |it| it.text_for(eyes).is_some())
    }

    fn jump(&mut self, frame: usize) {
        (self.frame, self.is_playing) = (frame.min(self.playback.last()), false);
    }

    fn type_number(&mut self, mut digits: String, key: KeyCode) {
        match key {
            KeyCode::Esc => return,
            KeyCode::Enter => {
                match digits.parse().map(|number| self.playback.loaded().at(number).map(|_| number))
                {
                    Ok(Ok(number)) => self.jump(self.playback.frames_of(number).start),
                    Ok(Err(_)) => {
                        let (unit, last) =
                            (self.playback.loaded().unit(), self.playback.loaded().moments.len());
                        self.excuse = Some(format!("The {unit}s to go to are 1 to {last}."));
                    }
                    Err(_) => {}
                }
                return;
            }
            KeyCode::Backspace => drop(digits.pop()),
            KeyCode::Char(digit @ '0'..='9') if digits.len() < 9 => digits.push(digit),
            _ => {}
        }
        self.number = Some(digits);
    }

    fn nothing_marked(&self, is_advice: bool) -> &'static str {
        match (is_advice, self.round_to_review()) {
            (false, _) => "There is no finding or note to be seen.",
            (true, Some(_)) => "No costly move so far; the review is still running.",
            (true, None) => "No costly move is marked.",
        }
    }
}
