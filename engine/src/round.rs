//! The one interface behind which each kind of round is played.

use crate::{
    Card, CardSet, FinishedTrick, Hands, Move, Moves, Observer, PerSeat, RefusalKind, Seat, Suit,
    Trick, TrickFate, Unavailable,
    bauernheinrich::Bauernheinrich,
    hardenberg::{Solitaire, Tricks},
};

/// The part of a round that everyone can see, with its rules. The hands are kept apart from it,
/// so that a bot can be given the one without the other.
pub trait Round: Copy {
    /// Who moves next; `None` once the round is over.
    fn turn(&self) -> Option<Seat>;

    /// What the seat on turn may do with this hand. Never a false pass.
    fn legal_moves(&self, hand: CardSet) -> Moves;

    /// Whether this kind of move has a place in this round.
    fn offers(&self, it: Move) -> Result<(), Unavailable>;

    /// Judges a move that is offered, by the seat on turn, whose hand holds any card it names.
    fn check(&self, hand: CardSet, it: Move) -> Result<(), RefusalKind>;

    /// Makes a move that `check` accepts, as it does all of `legal_moves`.
    fn make(&mut self, hands: &mut Hands, it: Move, observer: &mut impl Observer);
}

/// A round of any kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Tricks(Tricks),
    Solitaire(Solitaire),
    Bauernheinrich(Bauernheinrich),
}

macro_rules! with_round {
    ($layout:expr, $round:ident => $call:expr) => {
        match $layout {
            Layout::Tricks($round) => $call,
            Layout::Solitaire($round) => $call,
            Layout::Bauernheinrich($round) => $call,
        }
    };
}

impl Layout {
    /// The open trick; empty in the solitaire.
    pub fn trick(&self) -> &Trick {
        match self {
            Self::Tricks(round) => round.trick(),
            Self::Solitaire(_) => &Trick::EMPTY,
            Self::Bauernheinrich(round) => round.trick(),
        }
    }

    /// What became of a trick of this round.
    pub fn fate_of(&self, finished: &FinishedTrick) -> TrickFate {
        let laid_the_top = finished.trick.plays().last().is_some_and(|it| it.seat == finished.seat);
        match self {
            Self::Tricks(_) | Self::Solitaire(_) => TrickFate::Won,
            Self::Bauernheinrich(_) if laid_the_top => TrickFate::Cleared,
            Self::Bauernheinrich(_) => TrickFate::Taken,
        }
    }

    /// The card that the seat on turn must beat if it lays one.
    pub fn card_to_beat(&self) -> Option<Card> {
        match self {
            Self::Tricks(_) | Self::Solitaire(_) => None,
            Self::Bauernheinrich(round) => round.trick().top(),
        }
    }

    /// The round, where its cards are laid out in rows and not in tricks.
    pub fn solitaire(&self) -> Option<&Solitaire> {
        match self {
            Self::Solitaire(round) => Some(round),
            Self::Tricks(_) | Self::Bauernheinrich(_) => None,
        }
    }

    /// This round's points so far; `None` in a game without points.
    pub fn scores(&self) -> Option<PerSeat<i32>> {
        match self {
            Self::Tricks(round) => Some(round.scores()),
            Self::Solitaire(round) => Some(round.scores()),
            Self::Bauernheinrich(_) => None,
        }
    }

    /// The trump suit that a seat has to itself.
    pub fn trump_suit(&self, seat: Seat) -> Option<Suit> {
        match self {
            Self::Tricks(_) | Self::Solitaire(_) => None,
            Self::Bauernheinrich(round) => Some(round.trump(seat)),
        }
    }

    /// The cards that are trumps in every hand, whatever their suits.
    pub fn common_trumps(&self) -> CardSet {
        match self {
            Self::Tricks(_) | Self::Bauernheinrich(_) => CardSet::JACKS,
            Self::Solitaire(_) => CardSet::EMPTY,
        }
    }

    /// The place in the match that a seat has earned by going out.
    pub fn place(&self, seat: Seat) -> Option<u8> {
        match self {
            Self::Tricks(_) | Self::Solitaire(_) => None,
            Self::Bauernheinrich(round) => {
                round.out().zip(1..).find(|&(out, _)| out == seat).map(|(_, place)| place)
            }
        }
    }
}

impl Round for Layout {
    fn turn(&self) -> Option<Seat> {
        with_round!(self, round => round.turn())
    }

    fn legal_moves(&self, hand: CardSet) -> Moves {
        with_round!(self, round => round.legal_moves(hand))
    }

    fn offers(&self, it: Move) -> Result<(), Unavailable> {
        with_round!(self, round => round.offers(it))
    }

    fn check(&self, hand: CardSet, it: Move) -> Result<(), RefusalKind> {
        with_round!(self, round => round.check(hand, it))
    }

    fn make(&mut self, hands: &mut Hands, it: Move, observer: &mut impl Observer) {
        with_round!(self, round => round.make(hands, it, observer));
    }
}
