//! The one interface behind which each kind of round is played.

use crate::{
    CardSet, Hands, Move, Moves, Observer, RefusalKind, Seat, Trick, Unavailable,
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
