//! A loaded match as a row of frames, which every viewer steps through.

use std::ops::Range;

use stich_engine::{Game, Outcome, Seat};
use stich_story::{Eyes, Frame, Happening, Moment, Names, Picture};

use crate::{Mark, Match, marks};

/// Frames are counted from 0, and there is always one. A frame's picture depends on nothing but
/// the frame and the eyes.
pub struct Playback {
    loaded: Match,
    /// Each frame's moment, by its index.
    frames: Vec<usize>,
    /// From which moment on, by its index, the players have these names.
    seatings: Vec<(usize, Names)>,
    /// The frames in which a round is dealt.
    pub rounds: Vec<usize>,
    /// The frames in which a trick is finished, and every fourth of a solitaire.
    pub tricks: Vec<usize>,
    /// The audit's, in the order of their frames.
    pub marks: Vec<Mark>,
}

impl Playback {
    pub fn new(loaded: Match) -> Self {
        let (mut frames, mut rounds, mut tricks) = (Vec::new(), Vec::new(), Vec::new());
        for (index, moment) in loaded.moments.iter().enumerate() {
            for frame in moment.each_frame(loaded.before(moment)) {
                rounds.extend(frame.starts_round().then_some(frames.len()));
                tricks.extend(ends_trick(&frame).then_some(frames.len()));
                frames.push(index);
            }
        }
        let seatings = seatings(&loaded);
        let mut playback = Self { loaded, frames, seatings, rounds, tricks, marks: Vec::new() };
        playback.marks = marks::of_audit(&playback.loaded, |number| playback.frames_of(number));
        playback
    }

    pub fn loaded(&self) -> &Match {
        &self.loaded
    }

    pub fn last(&self) -> usize {
        self.frames.len() - 1
    }

    /// The last frame, where no cards were dealt.
    pub fn first_deal(&self) -> usize {
        self.rounds.first().copied().unwrap_or(self.last())
    }

    /// The one or two frames of a moment, or of the nearest that there is.
    pub fn frames_of(&self, number: u32) -> Range<usize> {
        let moment = (number as usize).clamp(1, self.loaded.moments.len()) - 1;
        let start = self.frames.partition_point(|&it| it < moment);
        start..self.frames.partition_point(|&it| it <= moment)
    }

    pub fn moment(&self, frame: usize) -> &Moment {
        &self.loaded.moments[self.frames[frame]]
    }

    pub fn frame(&self, frame: usize) -> Frame<'_> {
        let moment = self.moment(frame);
        let (first, second) = moment.frames(self.loaded.before(moment));
        second.filter(|_| self.frames_of(moment.number).start < frame).unwrap_or(first)
    }

    pub fn game(&self, frame: usize) -> &Game {
        self.frame(frame).game
    }

    pub fn names(&self, frame: usize) -> &Names {
        let later = self.seatings.partition_point(|it| it.0 <= self.frames[frame]);
        &self.seatings[later - 1].1
    }

    pub fn picture(&self, frame: usize, eyes: Eyes) -> Picture {
        Picture::of_game(
            self.game(frame),
            self.names(frame).clone(),
            eyes,
            self.is_open_deal(frame),
        )
    }

    /// The host chose this round's hands, and anyone could see them.
    pub(crate) fn is_open_deal(&self, frame: usize) -> bool {
        let open_deals = self.loaded.report.seal.as_ref().map_or(0, |it| it.open_deals);
        self.game(frame).table().round <= open_deals
    }

    /// The source does not tell this round's hands.
    pub fn is_secret(&self, frame: usize) -> bool {
        self.game(frame).table().layout.is_some() && self.game(frame).hands().is_none()
    }
}

fn ends_trick(frame: &Frame<'_>) -> bool {
    use Outcome::{TrickCleared, TrickTaken, TrickWon};
    let is_end = |it: &Outcome| matches!(it, TrickWon(_) | TrickTaken(_) | TrickCleared(_));
    let table = frame.game.table();
    let has_gone_round = table.layout.is_some_and(|it| it.solitaire().is_some())
        && table.moves.is_multiple_of(4)
        && table.moves > frame.before.table().moves;
    has_gone_round || frame.ends_round() || frame.outcomes.iter().any(is_end)
}

/// A transcript's players are there from the start. A record's come, and may go before the deal.
fn seatings(loaded: &Match) -> Vec<(usize, Names)> {
    let from_the_start =
        |seat: Seat| loaded.players()[seat].name.clone().filter(|_| loaded.log.is_none());
    let mut names = Names::from_fn(from_the_start);
    let mut seatings = vec![(0, names.clone())];
    for (index, moment) in loaded.moments.iter().enumerate() {
        match &moment.happening {
            Happening::Joined { seat, name, .. } => names[*seat] = Some(name.clone()),
            Happening::Removed { seat, .. } => names[*seat] = None,
            Happening::Left { seat, .. } if moment.game.awaits_deal() => names[*seat] = None,
            _ => continue,
        }
        seatings.push((index, names.clone()));
    }
    seatings
}
