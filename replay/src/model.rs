//! A loaded match: the same for a record and for a transcript.

use std::{path::Path, time::Duration};

use anyhow::bail;
use stich_engine::{Action, Bot, Game, Outcome, PerSeat, Rules, Seat};
use stich_eventlog::{Aborted, Event, MatchState, Sequence, Signatures, Time};
use stich_proto::{Printable, v1};

use crate::{
    audit::{self, Evidence, Report},
    source::{Content, Selection},
};

/// A match with every moment up to the first one that is wrong.
pub struct Match {
    pub rules: Rules,
    /// Never empty. The first is `Deed::Created`, and each has the number of its place, from 1.
    pub moments: Vec<Moment>,
    /// The action that would have been the next moment, had it been sound.
    pub refused: Option<(Seat, Action)>,
    pub report: Report,
    /// `None` for a transcript.
    pub log: Option<Log>,
}

/// A record's own contents.
pub struct Log {
    /// All that could be decoded, also past a bad one.
    pub events: Vec<Event>,
    pub receipt: Option<v1::Receipt>,
    /// After the last sound event.
    pub state: MatchState,
}

/// One event of a record; one deal or action of a transcript.
#[derive(Debug, Clone)]
pub struct Moment {
    /// What `--at` takes. In a record it is the event's sequence.
    pub number: u32,
    /// Transcripts only.
    pub line: Option<u32>,
    /// Records only.
    pub time: Option<Time>,
    pub deed: Deed,
    /// In a record, the event that ends a round starts the next one too.
    pub outcomes: Vec<Outcome>,
    /// After this moment. It has no `hands` in a round that is still secret.
    pub game: Game,
}

/// What happened at a moment.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Deed {
    Created,
    /// `name` is safe to print.
    Joined {
        seat: Seat,
        name: String,
        bot: Option<Bot>,
    },
    Cut {
        seat: Seat,
        by: By,
    },
    Left {
        seat: Seat,
        by: By,
    },
    /// A transcript's four `deal` lines.
    Dealt,
    Acted {
        seat: Seat,
        action: Action,
        by: By,
    },
    Aborted(Aborted),
}

/// Who chose an action.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum By {
    Player {
        /// By the key that the player joined with.
        signed: bool,
        /// The last event that the player had seen.
        after: Sequence,
    },
    Bot,
    Clock(Draw),
    /// A transcript does not say.
    Unrecorded,
}

/// How the clock came to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Draw {
    pub allowed: Duration,
    pub taken: Duration,
    /// `None` while the round is secret.
    pub lot: Option<u32>,
}

/// Who has a seat.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Player {
    /// Safe to print. A transcript need not give one.
    pub name: Option<String>,
    pub honorific: v1::Honorific,
    /// Where a bot joined; not where one took over.
    pub bot: Option<Bot>,
    pub key: Option<[u8; 32]>,
    pub has_cut: bool,
    pub left_at: Option<Sequence>,
}

impl Player {
    pub(crate) fn named(name: &str) -> Self {
        Self { name: Some(Printable(name).to_string()), ..Self::default() }
    }
}

impl Match {
    /// Loads the one match that a file or folder holds.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        Selection { source: path.to_owned(), id: None }.load()
    }

    /// Fails only where not even the match's start can be read.
    pub fn load(source: &str, content: Content) -> anyhow::Result<Self> {
        let mut moments = Vec::new();
        let (evidence, list) = (Evidence::default(), Some(&mut moments));
        let audited = audit::judge(source, content, &evidence, Signatures::Verify, list)?;
        let audit::Audited { report, refused, log } = audited;
        let Some(rules) = moments.first().map(|it| it.game.table().rules) else {
            let why = report.findings.first().map_or("it has no events", |it| &it.message);
            bail!("{source}: there is nothing to replay: {why}");
        };
        Ok(Self { rules, moments, refused, report, log })
    }

    /// Who has each seat at the end.
    pub fn players(&self) -> &PerSeat<Player> {
        &self.report.players
    }

    /// The moment that `--at` names. The error says which there are.
    pub fn at(&self, number: u32) -> anyhow::Result<&Moment> {
        let last = self.moments.len();
        let unit = if self.log.is_some() { "event" } else { "moment" };
        let stop = self.report.findings.iter().find(|it| it.at.number as usize == last + 1);
        match ((number as usize).checked_sub(1).and_then(|index| self.moments.get(index)), stop) {
            (Some(moment), _) => Ok(moment),
            (None, Some(stop)) if number > 0 => {
                bail!("the match can be followed up to {unit} {last}; then, {stop}")
            }
            (None, _) => bail!("there is no {unit} {number}: they run from 1 to {last}"),
        }
    }

    /// The game that a moment found. For the first, the game that it made.
    pub fn before<'a>(&'a self, moment: &'a Moment) -> &'a Game {
        let earlier = (moment.number as usize).checked_sub(2).and_then(|it| self.moments.get(it));
        &earlier.unwrap_or(moment).game
    }
}
