//! What there is to tell of a frame. It names no card but those that everyone saw.

use std::time::Duration;

use stich_engine::{
    Action, Card, Ending, FinishedTrick, Layout, MatchResult, Move, Outcome, PerSeat, Rules, Seat,
    SeatSet, Suit, TrickFate, hardenberg::Contract,
};
use stich_eventlog::{AbortCause, Aborted, MatchId, TitleHolder};
use stich_proto::v1::Honorific;

use crate::{By, Frame, Happening};

/// One sentence, in no language yet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum News {
    Created(Rules, Option<MatchId>),
    ComesWithTitle(TitleHolder),
    OpenDeals(u32),
    Reserved(Seat, String),
    Joined {
        seat: Seat,
        name: String,
        is_bot: bool,
    },
    Cut(Seat),
    Left {
        seat: Seat,
        name: String,
        bot_plays_on: bool,
    },
    Removed {
        name: String,
        by_operator: bool,
    },
    Aborted(Aborted),
    CutsLate(SeatSet),
    CalledClock {
        seat: Seat,
        on: Seat,
        limit: Duration,
    },
    Away(Seat),
    Back(Seat),
    /// The seat's next move is the clock's.
    OutOfTime(Seat),
    Played(Seat, Card, Manner),
    Passed {
        seat: Seat,
        is_bonus: bool,
    },
    Challenged {
        seat: Seat,
        accused: Seat,
    },
    AskedForEnd(Seat),
    Dealt {
        dealer: Seat,
        round: u32,
        contract: Option<Contract>,
    },
    /// The seat that holds ♣A has clubs.
    Trumps(PerSeat<Suit>),
    Trick(FinishedTrick, TrickFate),
    WentOut {
        seat: Seat,
        place: u8,
    },
    ChallengeFailed,
    Caught(SeatSet),
    RoundEnded {
        round: u32,
        scores: PerSeat<i32>,
    },
    Totals(PerSeat<i32>),
    MatchEnded(Ending),
    Won(SeatSet),
    HasTitle(Seat, Honorific),
}

/// How a card comes to the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Leads,
    /// To a trick that has been led.
    Adds,
    Beats(Card),
    /// In a row.
    Lays,
}

impl Frame<'_> {
    pub fn news(&self) -> Vec<News> {
        [self.news_of_happening(), self.news_of_outcomes()].concat()
    }

    /// Taking a trick is none of them: the outcome tells it, with the cards.
    pub fn news_of_happening(&self) -> Vec<News> {
        let table = self.before.table();
        match self.happening.cloned() {
            None | Some(Happening::Dealt) => Vec::new(),
            Some(Happening::Created(setup)) => {
                let holders = setup.title_holders.into_iter().map(News::ComesWithTitle);
                let open = (setup.open_deals > 0).then_some(News::OpenDeals(setup.open_deals));
                let created = News::Created(table.rules, setup.match_id);
                let reserved = setup.reservations.iter();
                let reserved = reserved.map(|it| News::Reserved(it.seat, it.name.to_string()));
                [created].into_iter().chain(holders).chain(open).chain(reserved).collect()
            }
            Some(Happening::Joined { seat, name, bot }) => {
                vec![News::Joined { seat, name, is_bot: bot.is_some() }]
            }
            Some(Happening::Cut { seat, .. }) => vec![News::Cut(seat)],
            Some(Happening::Left { seat, name, .. }) => {
                vec![News::Left { seat, name, bot_plays_on: table.layout.is_some() }]
            }
            Some(Happening::Removed { name, by_operator, .. }) => {
                vec![News::Removed { name, by_operator }]
            }
            Some(Happening::CalledClock { seat, on, limit, .. }) => {
                vec![News::CalledClock { seat, on, limit }]
            }
            Some(Happening::CameBack { seat, .. }) => vec![News::Back(seat)],
            Some(Happening::Aborted(aborted)) => {
                let is_late = aborted.cause == AbortCause::CutMissing;
                let late = is_late.then(|| News::CutsLate(self.roster.cuts_due()));
                [News::Aborted(aborted)].into_iter().chain(late).collect()
            }
            Some(Happening::Acted { seat, action, by }) => {
                let late = matches!(by, By::Clock(_)).then_some(News::OutOfTime(seat));
                let acted = table.layout.and_then(|layout| of_action(&layout, seat, action));
                let away = matches!(by, By::Clock(it) if it.makes_away).then_some(News::Away(seat));
                late.into_iter().chain(acted).chain(away).collect()
            }
        }
    }

    pub fn news_of_outcomes(&self) -> Vec<News> {
        self.outcomes.iter().flat_map(|outcome| self.of_outcome(outcome)).collect()
    }

    fn of_outcome(&self, outcome: &Outcome) -> Vec<News> {
        match *outcome {
            Outcome::RoundStarted { round, dealer, contract, trumps } => {
                let dealt = News::Dealt { dealer, round, contract };
                [dealt].into_iter().chain(trumps.map(News::Trumps)).collect()
            }
            Outcome::TrickWon(trick) => vec![News::Trick(trick, TrickFate::Won)],
            Outcome::TrickTaken(trick) => vec![News::Trick(trick, TrickFate::Taken)],
            Outcome::TrickCleared(trick) => vec![News::Trick(trick, TrickFate::Cleared)],
            Outcome::WentOut { seat, place } => vec![News::WentOut { seat, place }],
            Outcome::ChallengeFailed => vec![News::ChallengeFailed],
            Outcome::FalsePassCaught(seats) => vec![News::Caught(seats)],
            Outcome::RoundEnded { round, scores: Some(it), .. } => {
                vec![News::RoundEnded { round, scores: it.scores }, News::Totals(it.totals)]
            }
            Outcome::RoundEnded { scores: None, .. } => Vec::new(),
            Outcome::MatchEnded(result) => self.of_result(result),
        }
    }

    fn of_result(&self, result: MatchResult) -> Vec<News> {
        let mut news = News::of_ending(result);
        if let Some(standings) = result.standings {
            let holders = standings.seats_where(|it| it.holds_title).iter();
            let honorific = |seat| self.roster.at(seat).map(|it| it.player().honorific);
            news.extend(holders.map(|it| News::HasTitle(it, honorific(it).unwrap_or_default())));
        }
        news
    }
}

fn of_action(layout: &Layout, seat: Seat, action: Action) -> Option<News> {
    Some(match action {
        Action::Move(Move::Play(card)) => {
            let manner = match layout.card_to_beat() {
                Some(top) => Manner::Beats(top),
                None if layout.solitaire().is_some() => Manner::Lays,
                None if layout.trick().is_empty() => Manner::Leads,
                None => Manner::Adds,
            };
            News::Played(seat, card, manner)
        }
        Action::Move(Move::Pass) => {
            News::Passed { seat, is_bonus: layout.solitaire().is_some_and(|it| it.is_bonus_turn()) }
        }
        Action::Move(Move::Take) => return None,
        Action::Challenge(accused) => News::Challenged { seat, accused },
        Action::RequestEnd => News::AskedForEnd(seat),
    })
}

impl News {
    /// How a match ended, and who won it.
    pub(crate) fn of_ending(result: MatchResult) -> Vec<Self> {
        let won = result.standings.map(|it| Self::Won(it.seats_where(|it| it.place == 1)));
        [Self::MatchEnded(result.ending)].into_iter().chain(won).collect()
    }

    /// Whether a player must not miss it.
    pub fn is_notable(&self) -> bool {
        use News::*;
        match self {
            Left { .. }
            | Removed { .. }
            | CutsLate(_)
            | CalledClock { .. }
            | Away(_)
            | Back(_)
            | Aborted(_)
            | OutOfTime(_)
            | Challenged { .. }
            | AskedForEnd(_)
            | ChallengeFailed
            | Caught(_)
            | RoundEnded { .. }
            | MatchEnded(_)
            | Won(_)
            | HasTitle(..) => true,
            Created(..)
            | ComesWithTitle(_)
            | OpenDeals(_)
            | Reserved(..)
            | Joined { .. }
            | Cut(_)
            | Played(..)
            | Passed { .. }
            | Dealt { .. }
            | Trumps(_)
            | Trick(..)
            | WentOut { .. }
            | Totals(_) => false,
        }
    }
}
