//! A loaded match as a row of frames, which every viewer steps through.

use std::ops::Range;

use stich_engine::{Game, Outcome, PerSeat, Seat};

use super::{Eyes, Mark, Picture, Remark, Screen, Tone, marks, story};
use crate::{
    Match,
    model::{Deed, Moment},
};

/// A frame for each moment. An event that ends a round and deals the next has two, since the
/// last trick would otherwise never be seen.
///
/// A frame's picture depends on nothing but the frame and the eyes.
pub struct Film {
    loaded: Match,
    frames: Vec<Frame>,
    /// From which moment on, by its index, the players have these names.
    seatings: Vec<(usize, PerSeat<Option<String>>)>,
    /// The frames in which a round is dealt.
    pub(crate) rounds: Vec<usize>,
    /// The frames in which a trick is finished, and every fourth of a solitaire.
    pub(crate) tricks: Vec<usize>,
    /// The audit's, in the order of their frames.
    pub(crate) marks: Vec<Mark>,
}

struct Frame {
    /// An index into the match's moments.
    moment: usize,
    part: Part,
}

enum Part {
    Whole,
    /// The game after the action, and before the deal.
    RoundEnd(Box<Game>),
    NextDeal,
}

impl Film {
    pub fn new(loaded: Match) -> Self {
        let mut frames = Vec::with_capacity(loaded.moments.len());
        for (index, moment) in loaded.moments.iter().enumerate() {
            let mut add = |part| frames.push(Frame { moment: index, part });
            let mut game = *loaded.before(moment);
            if let Deed::Acted { seat, action, .. } = moment.deed
                && let Some(Outcome::RoundStarted { .. }) = moment.outcomes.last()
                && game.apply(seat, action, &mut ()).is_ok()
            {
                add(Part::RoundEnd(game.into()));
                add(Part::NextDeal);
            } else {
                add(Part::Whole);
            }
        }
        let seatings = seatings(&loaded);
        let (rounds, tricks, marks) = Default::default();
        let mut film = Self { loaded, frames, seatings, rounds, tricks, marks };
        film.rounds = (0..=film.last()).filter(|&frame| film.starts_round(frame)).collect();
        film.tricks = (0..=film.last()).filter(|&frame| film.ends_trick(frame)).collect();
        film.marks = marks::of_audit(&film);
        film
    }

    pub fn loaded(&self) -> &Match {
        &self.loaded
    }

    /// Frames are counted from 0, and there is always one.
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
        let start = self.frames.partition_point(|it| it.moment < moment);
        start..self.frames.partition_point(|it| it.moment <= moment)
    }

    pub fn moment(&self, frame: usize) -> &Moment {
        &self.loaded.moments[self.frames[frame].moment]
    }

    pub fn game(&self, frame: usize) -> &Game {
        match &self.frames[frame].part {
            Part::RoundEnd(game) => game,
            Part::Whole | Part::NextDeal => &self.moment(frame).game,
        }
    }

    /// `None` in the second frame of a moment.
    pub(crate) fn deed(&self, frame: usize) -> Option<&Deed> {
        (!matches!(self.frames[frame].part, Part::NextDeal)).then(|| &self.moment(frame).deed)
    }

    pub(crate) fn outcomes(&self, frame: usize) -> &[Outcome] {
        let all = self.moment(frame).outcomes.as_slice();
        let (ending, dealing) = all.split_at(all.len().saturating_sub(1));
        match self.frames[frame].part {
            Part::Whole => all,
            Part::RoundEnd(_) => ending,
            Part::NextDeal => dealing,
        }
    }

    pub fn picture(&self, frame: usize, eyes: Eyes) -> Picture {
        let game = self.game(frame);
        let open_deals = self.loaded.report.seal.as_ref().map_or(0, |it| it.open_deals);
        Picture::of_game(game, self.names(frame), eyes, game.table().round <= open_deals)
    }

    /// What has just happened, as everyone saw it.
    pub fn story(&self, frame: usize) -> String {
        let deed = self.deed_in_words(frame);
        let outcomes = self.outcomes(frame).iter().filter_map(|it| self.tell(frame, it));
        deed.into_iter().chain(outcomes).collect::<Vec<_>>().join(" ").trim_start().to_owned()
    }

    pub(crate) fn deed_in_words(&self, frame: usize) -> Option<String> {
        Some(story::deed(self.deed(frame)?, self.loaded.before(self.moment(frame))))
    }

    /// The game and, for a record, which match it is. The file's name is no part of it.
    pub(crate) fn title(&self) -> String {
        let (name, seal) = (self.loaded.rules.name(), self.loaded.report.seal.as_ref());
        match seal.and_then(|it| it.match_id.zip(it.created_at)) {
            Some((id, time)) => format!("{name} match {id}, {}", crate::words::time(time)),
            None => format!("{name}, from a transcript"),
        }
    }

    pub(crate) fn tell(&self, frame: usize, outcome: &Outcome) -> Option<String> {
        story::outcome(outcome, self.game(frame), |seat| self.loaded.report.who(seat))
    }

    /// What a moment's number counts: `event`, or `moment` in a transcript.
    pub(crate) fn unit(&self) -> &'static str {
        if self.loaded.log.is_some() { "event" } else { "moment" }
    }

    /// The table and the words of one frame. `advice` is what a review has marked.
    pub fn screen(&self, frame: usize, eyes: Eyes, advice: &[Mark]) -> Screen {
        let picture = self.picture(frame, eyes);
        let mut remarks = vec![Remark::new(Tone::Story, self.story(frame))];
        let marks = self.marks.iter().chain(advice).filter(|it| it.frame == frame);
        remarks.extend(marks.filter_map(|it| Some(Remark::new(it.tone, it.text_for(eyes)?))));
        if self.starts_round(frame) {
            remarks.push(Remark::new(Tone::Hint, picture.aim()));
        }
        remarks.extend(picture.prospect().map(|text| Remark::new(Tone::Hint, text)));

        let Moment { number, line, .. } = self.moment(frame);
        let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
        let eyes = match eyes {
            Eyes::Seat(seat) if self.is_secret(frame) => format!("as {seat}, secret"),
            Eyes::Seat(seat) => format!("as {seat}"),
            Eyes::All if self.is_secret(frame) => "still secret".to_owned(),
            Eyes::All => "all hands".to_owned(),
            Eyes::Spectator => "no hands".to_owned(),
        };
        let (unit, last) = (self.unit(), self.loaded.moments.len());
        let status = format!("{unit} {number}/{last}{line} · {eyes}");
        Screen { status, remarks, ..Screen::new(picture) }
    }

    /// The record does not tell this round's hands.
    pub(crate) fn is_secret(&self, frame: usize) -> bool {
        self.game(frame).table().layout.is_some() && self.game(frame).hands().is_none()
    }

    fn names(&self, frame: usize) -> &PerSeat<Option<String>> {
        let later = self.seatings.partition_point(|it| it.0 <= self.frames[frame].moment);
        &self.seatings[later - 1].1
    }

    fn starts_round(&self, frame: usize) -> bool {
        matches!(self.outcomes(frame).last(), Some(Outcome::RoundStarted { .. }))
    }

    fn ends_trick(&self, frame: usize) -> bool {
        use Outcome::{RoundEnded, TrickCleared, TrickTaken, TrickWon};
        let is_end = |it: &Outcome| {
            matches!(it, TrickWon(_) | TrickTaken(_) | TrickCleared(_) | RoundEnded { .. })
        };
        let table = self.game(frame).table();
        let has_gone_round = matches!(table.layout, Some(stich_engine::Layout::Solitaire(_)))
            && table.moves.is_multiple_of(4)
            && table.moves > self.loaded.before(self.moment(frame)).table().moves;
        has_gone_round || self.outcomes(frame).iter().any(is_end)
    }
}

/// A transcript's players are there from the start. A record's come, and may go before the deal.
fn seatings(loaded: &Match) -> Vec<(usize, PerSeat<Option<String>>)> {
    let from_the_start =
        |seat: Seat| loaded.players()[seat].name.clone().filter(|_| loaded.log.is_none());
    let mut names = PerSeat::from_fn(from_the_start);
    let mut seatings = vec![(0, names.clone())];
    for (index, moment) in loaded.moments.iter().enumerate() {
        match &moment.deed {
            Deed::Joined { seat, name, .. } => names[*seat] = Some(name.clone()),
            Deed::Left { seat, .. } if moment.game.awaits_deal() => names[*seat] = None,
            _ => continue,
        }
        seatings.push((index, names.clone()));
    }
    seatings
}
