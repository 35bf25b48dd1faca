//! Who acted at a moment, what the seat held and was allowed, and what came of it.

use stich_engine::{Action, CardSet, Game, Move, Moves, Seat, Table};
use stich_eventlog::{Sequence, Time};
use stich_story::{By, Draw, Happening, Moment, News};

use super::{Attempt, Unanswered};
use crate::{FalsePass, Match, Position};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Question {
    /// Of a moment, or of the one after the last where the match is not over.
    pub number: u32,
    /// Leaves out what this seat could not know.
    pub viewer: Option<Seat>,
    /// An action to try there instead, by default for the seat that had to choose.
    pub attempt: Option<(Option<Seat>, Action)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Explanation {
    pub subject: Subject,
    pub time: Option<Time>,
    pub author: Option<(Seat, Author)>,
    /// Before an action, and after anything else. `None` unless a round is being played.
    pub situation: Option<Situation>,
    /// For a move of the clock's; `Some(None)` while the round is secret.
    pub lot: Option<Option<Lot>>,
    pub false_pass: Option<FalsePass>,
    pub results: Vec<News>,
    /// Who moves after a recorded moment.
    pub next: Option<Seat>,
    pub attempt: Option<Attempt>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Subject {
    /// A move or a side action.
    Action { at: Position, seat: Seat, action: Action },
    /// Any other moment.
    Other { at: Position, news: Vec<News> },
    /// The action at which the audit stopped.
    Refused { after: Position, seat: Seat, action: Action },
    /// Nothing sound is recorded there.
    Open { after: Position },
}

/// Who chose an action, and what vouches for that.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Author {
    /// Signed, by a player who had seen the match up to `after`.
    KeyHolder {
        key: [u8; 32],
        after: Sequence,
    },
    /// The server says so.
    Player,
    /// It has had the seat since a player left there, or from the start.
    Bot {
        since: Option<Sequence>,
    },
    Clock(Draw),
    Unrecorded,
}

/// A table, with one seat's hand.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Situation {
    pub table: Table,
    pub seat: Seat,
    /// `None` while the hands are secret.
    pub held: Option<CardSet>,
    pub legal: Moves,
}

/// How the clock drew a move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lot {
    pub number: u32,
    /// With the round's seed, they fix the number.
    pub moves_before: u32,
    pub choices: u32,
    pub drawn: Move,
}

pub fn moment(loaded: &Match, question: Question) -> Result<Explanation, Unanswered> {
    let Question { number, viewer, attempt } = question;
    let is_open = loaded.report.result.is_none() || loaded.refused.is_some();
    let (mut explanation, game, chooser) = match loaded.moments.last() {
        Some(last) if is_open && number == last.number + 1 => after_last(loaded, last),
        _ => recorded(loaded, loaded.at(number)?, viewer),
    };
    let chooser = chooser.or(game.table().turn());
    explanation.situation = game.table().turn().and(viewer.or(chooser)).map(|seat| Situation {
        table: *game.table(),
        seat,
        held: game.hand(seat),
        legal: game.legal_moves(seat),
    });
    if let Some((named, action)) = attempt {
        let seat = named.or(viewer).or(chooser).ok_or(Unanswered::NobodyOnTurn)?;
        if viewer.is_some_and(|viewer| viewer != seat) {
            return Err(Unanswered::HandHidden(seat));
        }
        explanation.attempt = Some(Attempt::new(game, seat, action, viewer.is_some()));
    }
    Ok(explanation)
}

/// An explanation still without its situation: the game as it stood, and the seat that acted in it.
type Sketch<'a> = (Explanation, &'a Game, Option<Seat>);

impl Explanation {
    fn of(subject: Subject) -> Self {
        let (time, author, situation, lot, false_pass, results, next, attempt) = Default::default();
        Self { subject, time, author, situation, lot, false_pass, results, next, attempt }
    }
}

/// The moment that is wrong, or that is still to come.
fn after_last<'a>(loaded: &Match, last: &'a Moment) -> Sketch<'a> {
    let subject = match loaded.refused {
        Some((seat, action)) => Subject::Refused { after: last.into(), seat, action },
        None => Subject::Open { after: last.into() },
    };
    (Explanation::of(subject), &last.game, loaded.refused.map(|(seat, _)| seat))
}

fn recorded<'a>(loaded: &'a Match, moment: &'a Moment, viewer: Option<Seat>) -> Sketch<'a> {
    let (at, before) = (moment.into(), loaded.before(moment));
    let news = moment.frames(before).0.news_of_happening();
    let mut it = Explanation {
        time: moment.time,
        author: moment.happening.actor().map(|(seat, by)| (seat, author(loaded, at, seat, by))),
        results: moment.each_frame(before).flat_map(|it| it.news_of_outcomes()).collect(),
        next: moment.game.table().turn(),
        ..Explanation::of(Subject::Other { at, news })
    };
    let Happening::Acted { seat, action, by } = moment.happening else {
        return (it, &moment.game, None);
    };
    it.subject = Subject::Action { at, seat, action };
    if viewer.is_none_or(|viewer| viewer == seat) {
        if let By::Clock(draw) = by {
            it.lot = Some(lot(before, seat, draw));
        }
        it.false_pass = loaded.report.false_passes.iter().find(|it| it.at == at).copied();
    }
    (it, before, Some(seat))
}

fn author(loaded: &Match, at: Position, seat: Seat, by: By) -> Author {
    match by {
        By::Player { after, .. } => match key_at(loaded, Sequence(at.number), seat) {
            Some(key) => Author::KeyHolder { key, after },
            None => Author::Player,
        },
        By::Bot => Author::Bot { since: loaded.players()[seat].left_at },
        By::Clock(draw) => Author::Clock(draw),
        By::Unrecorded => Author::Unrecorded,
    }
}

/// Of the player who had the seat then, who may have left it since. An action of a player with a
/// key is sound only if that key signed it.
fn key_at(loaded: &Match, at: Sequence, seat: Seat) -> Option<[u8; 32]> {
    let everyone = loaded.log.as_ref()?.state.roster().everyone();
    let earlier = everyone.filter(|it| it.player().seat == seat && it.joined_at < at);
    Some(earlier.max_by_key(|it| it.joined_at)?.player().key?.to_bytes())
}

fn lot(before: &Game, seat: Seat, draw: Draw) -> Option<Lot> {
    let (number, moves) = (draw.lot?, before.legal_moves(seat));
    let (moves_before, choices) = (before.table().moves, moves.len());
    Some(Lot { number, moves_before, choices, drawn: moves.by_lot(number)? })
}
