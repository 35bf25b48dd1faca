//! All that is public in a match, and all that one seat knows.

use crate::{
    Action, CardSet, FinishedTrick, Layout, MatchResult, Moves, Round, Rules, Seat, Seen,
    Unavailable, hardenberg::Tournament,
};

/// What a spectator sees. It holds no hidden card.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Table {
    pub rules: Rules,
    /// The round that was dealt last, counted from 1 through the match. Zero before the first.
    pub round: u32,
    pub dealer: Seat,
    /// That round, which may be over. `None` before the first deal.
    pub layout: Option<Layout>,
    /// How many moves have been made in that round.
    pub moves: u32,
    /// That round's latest finished trick.
    pub last_trick: Option<FinishedTrick>,
    pub seen: Seen,
    /// Hardenberg only.
    pub tournament: Option<Tournament>,
    /// Set once the match is over.
    pub result: Option<MatchResult>,
}

impl Table {
    /// Who moves next; `None` unless a round is being played.
    pub fn turn(&self) -> Option<Seat> {
        self.layout.as_ref().filter(|_| self.result.is_none())?.turn()
    }

    /// What is open to a seat besides moves: challenges, North first, then the request to end.
    pub fn side_actions(&self, seat: Seat) -> impl Iterator<Item = Action> {
        let challenges = Seat::ALL.map(Action::Challenge).into_iter();
        challenges
            .chain([Action::RequestEnd])
            .filter(move |&action| self.turn().is_some() && self.offers(seat, action).is_ok())
    }

    /// Whether this kind of action has a place in this round, and is open to the seat.
    pub(crate) fn offers(&self, seat: Seat, action: Action) -> Result<(), Unavailable> {
        match (action, &self.layout) {
            (Action::Move(it), layout) => layout.as_ref().map_or(Ok(()), |round| round.offers(it)),
            (Action::Challenge(accused), Some(Layout::Solitaire(round))) => {
                round.offers_challenge(seat, accused)
            }
            (Action::Challenge(_), _) => Err(Unavailable::ChallengeOutsideSolitaire),
            (Action::RequestEnd, _) => match &self.tournament {
                None => Err(Unavailable::EndInBauernheinrich),
                Some(it) if it.last_game().is_some() => Err(Unavailable::EndAlreadyRequested),
                Some(_) => Ok(()),
            },
        }
    }
}

/// What one seat knows: the table and its own hand. A bot is given nothing else.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sight {
    pub seat: Seat,
    pub hand: CardSet,
    pub table: Table,
}

impl Sight {
    /// Empty unless the seat is on turn.
    pub fn legal_moves(&self) -> Moves {
        let on_turn = self.table.layout.filter(|_| self.table.turn() == Some(self.seat));
        on_turn.map(|round| round.legal_moves(self.hand)).unwrap_or_default()
    }
}
