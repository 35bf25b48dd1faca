//! One step of a match: the same for a record, a transcript and a match that is being played.

use std::{sync::Arc, time::Duration};

use stich_engine::{Action, Bot, Game, Outcome, PerSeat, Seat};
use stich_eventlog::{
    Aborted, Acted, Actor, Attendance, Cause, Ground, MatchId, MatchState, Reservation, Roster,
    RulesVersion, SeatAction, Sequence, Step, Time, TitleHolder,
};

use crate::News;

/// One event of a record; one deal or action of a transcript.
#[derive(Debug, Clone)]
pub struct Moment {
    /// What `--at` takes. In a record it is the event's sequence.
    pub number: u32,
    /// Transcripts only.
    pub line: Option<u32>,
    /// Records only.
    pub time: Option<Time>,
    pub happening: Happening,
    /// In a record, the event that ends a round starts the next one too.
    pub outcomes: Vec<Outcome>,
    /// After this moment. It has no `hands` in a round that is still secret.
    pub game: Game,
    /// Where this moment ends a round and deals the next, the game between the two.
    round_end: Option<Box<Game>>,
    /// After this moment. It is empty in a transcript.
    pub roster: Arc<Roster>,
    /// Likewise.
    pub attendance: PerSeat<Attendance>,
}

/// What set a moment off. Names are safe to print.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Happening {
    Created(Box<Setup>),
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
        name: String,
        by: By,
    },
    Removed {
        seat: Seat,
        name: String,
        by_operator: bool,
    },
    CalledClock {
        seat: Seat,
        on: Seat,
        limit: Duration,
        by: By,
    },
    CameBack {
        seat: Seat,
        by: By,
    },
    /// A transcript's hands.
    Dealt,
    Acted {
        seat: Seat,
        action: Action,
        by: By,
    },
    Aborted(Aborted),
}

/// What a record's first event says beside the rules. A transcript has none of it.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Setup {
    pub match_id: Option<MatchId>,
    pub title_holders: Vec<TitleHolder>,
    pub open_deals: u32,
    pub reservations: Vec<Reservation>,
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
    pub ground: Ground,
    /// From this move on, the seat's turns can be short.
    pub makes_away: bool,
    /// `None` while the round is secret.
    pub lot: Option<u32>,
}

/// One table, and what led to it. A moment that ends a round and deals the next has two, since
/// the last trick would otherwise never be seen.
#[derive(Debug, Clone, Copy)]
pub struct Frame<'a> {
    pub before: &'a Game,
    /// `None` in a moment's second frame.
    pub happening: Option<&'a Happening>,
    pub outcomes: &'a [Outcome],
    pub game: &'a Game,
    pub(crate) roster: &'a Roster,
}

impl Moment {
    pub fn of_event(step: Step<'_>) -> Self {
        let (happening, after) = (Happening::of_event(step), step.after);
        let round_end = match (&happening, step.before, step.outcomes.last()) {
            (
                &Happening::Acted { seat, action, .. },
                Some(before),
                Some(Outcome::RoundStarted { .. }),
            ) => {
                let mut game = *before.game();
                game.apply(seat, action, &mut ()).ok().map(|()| game.into())
            }
            _ => None,
        };
        Self {
            number: after.sequence().0,
            line: None,
            time: Some(after.time()),
            happening,
            outcomes: step.outcomes.to_vec(),
            game: *after.game(),
            round_end,
            roster: after.roster().clone(),
            attendance: *after.attendance(),
        }
    }

    /// A moment that no event records: one of a transcript, or one that is only tried.
    pub fn unrecorded(
        number: u32,
        line: Option<u32>,
        happening: Happening,
        outcomes: Vec<Outcome>,
        game: Game,
    ) -> Self {
        let (roster, attendance) = Default::default();
        Self {
            number,
            line,
            time: None,
            happening,
            outcomes,
            game,
            round_end: None,
            roster,
            attendance,
        }
    }

    /// The frame that has the happening, and any second one. `before` is the game that this
    /// moment found.
    pub fn frames<'a>(&'a self, before: &'a Game) -> (Frame<'a>, Option<Frame<'a>>) {
        let Self { happening, outcomes, game, roster, .. } = self;
        let whole = Frame { before, happening: Some(happening), outcomes, game, roster };
        let Some(round_end) = &self.round_end else { return (whole, None) };
        let (ending, dealing) = outcomes.split_at(outcomes.len().saturating_sub(1));
        (
            Frame { outcomes: ending, game: round_end, ..whole },
            Some(Frame { before: round_end, happening: None, outcomes: dealing, ..whole }),
        )
    }

    /// All that there is to tell of it.
    pub fn news(&self, before: &Game) -> Vec<News> {
        self.each_frame(before).flat_map(|frame| frame.news()).collect()
    }

    /// As `frames`, one after the other.
    pub fn each_frame<'a>(&'a self, before: &'a Game) -> impl Iterator<Item = Frame<'a>> {
        let (first, second) = self.frames(before);
        std::iter::once(first).chain(second)
    }
}

impl Frame<'_> {
    pub fn starts_round(&self) -> bool {
        matches!(self.outcomes.last(), Some(Outcome::RoundStarted { .. }))
    }

    pub fn ends_round(&self) -> bool {
        self.outcomes.iter().any(|it| matches!(it, Outcome::RoundEnded { .. }))
    }
}

impl Happening {
    fn of_event(step: Step<'_>) -> Self {
        match step.cause.zip(step.before) {
            None => Self::Created(Box::new(Setup {
                match_id: Some(step.after.id()),
                title_holders: step.after.created().title_holders().to_vec(),
                open_deals: step.after.settings().open_deal_count(),
                reservations: step.after.settings().reservations.clone(),
            })),
            Some((Cause::Joined(it), _)) => {
                let (seat, name, bot) = (it.player.seat, it.player.name.to_string(), it.player.bot);
                Self::Joined { seat, name, bot }
            }
            Some((Cause::Aborted(it), _)) => Self::Aborted(it.clone()),
            Some((&Cause::Removed(it), before)) => {
                let (seat, by_operator) = (it.seat, it.by_operator);
                Self::Removed { seat, name: name_at(before, seat), by_operator }
            }
            Some((Cause::Acted(it), before)) => {
                let (seat, by) = (it.seat, By::of(it, before, step.after));
                match it.action {
                    SeatAction::Game(action) => Self::Acted { seat, action, by },
                    SeatAction::Cut(_) => Self::Cut { seat, by },
                    SeatAction::Leave => Self::Left { seat, name: name_at(before, seat), by },
                    SeatAction::CallClock(on) => Self::CalledClock {
                        seat,
                        on,
                        limit: before.settings().time_when_called(),
                        by,
                    },
                    SeatAction::ComeBack => Self::CameBack { seat, by },
                }
            }
        }
    }

    /// The seat that acted, and who chose for it.
    pub fn actor(&self) -> Option<(Seat, By)> {
        match *self {
            Self::Cut { seat, by }
            | Self::Left { seat, by, .. }
            | Self::CalledClock { seat, by, .. }
            | Self::CameBack { seat, by }
            | Self::Acted { seat, by, .. } => Some((seat, by)),
            Self::Created(_)
            | Self::Joined { .. }
            | Self::Removed { .. }
            | Self::Dealt
            | Self::Aborted(_) => None,
        }
    }
}

fn name_at(state: &MatchState, seat: Seat) -> String {
    state.roster().at(seat).map(|it| it.player().name.to_string()).unwrap_or_default()
}

impl By {
    pub fn of(acted: &Acted, before: &MatchState, after: &MatchState) -> Self {
        match acted.actor {
            Actor::Player => Self::Player { signed: acted.signature.is_some(), after: acted.after },
            Actor::Bot => Self::Bot,
            Actor::Clock => {
                let is_away = |state: &MatchState| state.attendance()[acted.seat].is_away();
                let limit = before.turn_limit();
                Self::Clock(Draw {
                    allowed: limit.map(|it| it.length).unwrap_or_default(),
                    taken: limit.map(|it| after.time().since(it.from)).unwrap_or_default(),
                    ground: limit.map(|it| it.ground).unwrap_or_default(),
                    makes_away: after.version() >= RulesVersion::V2
                        && is_away(after)
                        && !is_away(before),
                    lot: before.deal_seed().map(|seed| seed.clock_lot(before.game().table().moves)),
                })
            }
        }
    }
}
