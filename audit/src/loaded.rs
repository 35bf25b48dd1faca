//! A loaded match: the same for a record and for a transcript.

use stich_engine::{Action, Game, PerSeat, Rules, Seat, Sight};
use stich_story::Moment;

use crate::{
    Content, Effort, Evidence, Finding, Log, Report, SeatHolder, Unjudged,
    judge::{Audited, judge},
};

/// A match with every moment up to the first one that is wrong.
pub struct Match {
    pub rules: Rules,
    /// Never empty. The first creates the match, and each has the number of its place, from 1.
    pub moments: Vec<Moment>,
    /// The action that would have been the next moment, had it been sound.
    pub refused: Option<(Seat, Action)>,
    pub report: Report,
    /// `None` for a transcript.
    pub log: Option<Log>,
}

/// A number that names no moment. The message says which there are.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NoSuchMoment {
    #[error("the match can be followed up to {unit} {last}; then, {finding}")]
    AfterFinding { unit: &'static str, last: usize, finding: Finding },
    #[error("there is no {unit} {number}: they run from 1 to {last}")]
    OutOfRange { unit: &'static str, last: usize, number: u32 },
}

impl Match {
    /// Fails only where not even the match's start can be read.
    pub fn load(source: &str, content: Content) -> Result<Self, Unjudged> {
        Self::load_with(source, content, Effort::FULL)
    }

    pub fn load_with(source: &str, content: Content, effort: Effort<'_>) -> Result<Self, Unjudged> {
        let (mut moments, evidence) = (Vec::new(), Evidence::default());
        let Audited { report, refused, log } =
            judge(source, content, &evidence, effort, Some(&mut moments))?;
        let Some(rules) = moments.first().map(|it| it.game.table().rules) else {
            let none =
                if report.is_deleted() { "the match was deleted" } else { "it has no events" };
            let why = report.findings.first().map_or(none, |it| &it.message);
            return Err(Unjudged::NothingToReplay(why.to_owned()));
        };
        Ok(Self { rules, moments, refused, report, log })
    }

    /// Who has each seat at the end.
    pub fn players(&self) -> &PerSeat<SeatHolder> {
        &self.report.players
    }

    /// What a moment's number counts: `event`, or `moment` in a transcript.
    pub fn unit(&self) -> &'static str {
        if self.log.is_some() { "event" } else { "moment" }
    }

    /// The moment with that number.
    pub fn at(&self, number: u32) -> Result<&Moment, NoSuchMoment> {
        let (unit, last) = (self.unit(), self.moments.len());
        let stop = self.report.findings.iter().find(|it| it.at.number as usize == last + 1);
        match ((number as usize).checked_sub(1).and_then(|index| self.moments.get(index)), stop) {
            (Some(moment), _) => Ok(moment),
            (None, Some(stop)) if number > 0 => {
                Err(NoSuchMoment::AfterFinding { unit, last, finding: stop.clone() })
            }
            (None, _) => Err(NoSuchMoment::OutOfRange { unit, last, number }),
        }
    }

    /// What a seat knows after a moment. `None` unless the source tells that seat's whole hand.
    pub fn sight(&self, moment: &Moment, seat: Seat) -> Option<Sight> {
        moment.game.sight(seat)
    }

    /// The game that a moment found. For the first, the game that it made.
    pub fn before<'a>(&'a self, moment: &'a Moment) -> &'a Game {
        let earlier = (moment.number as usize).checked_sub(2).and_then(|it| self.moments.get(it));
        &earlier.unwrap_or(moment).game
    }
}
