//! Which sentence of `docs/rules.md` decides on an action.

use stich_engine::{Action, Layout, Move, RefusalKind, Table};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    DealFirst,
    NothingAfterTheEnd,
    OnlyOnTurn,
    OwnHand,
    RequestEnd,
    Challenge,
    Rows,
    BonusTurn,
    FalsePassRefused,
    FalsePassCosts,
    Lead,
    BeatOrTake,
    FollowSuit,
}

impl Rule {
    /// `refusal` is what the rules have against the action, if anything.
    pub fn deciding(table: &Table, action: Action, refusal: Option<RefusalKind>) -> Self {
        match (refusal, action, table.layout) {
            (Some(RefusalKind::MatchOver), ..) => Self::NothingAfterTheEnd,
            (Some(RefusalKind::NotDealt), ..) | (_, _, None) => Self::DealFirst,
            (Some(RefusalKind::NotYourTurn { .. }), ..) => Self::OnlyOnTurn,
            (Some(RefusalKind::CardNotHeld(_)), ..) => Self::OwnHand,
            (_, Action::RequestEnd, _) => Self::RequestEnd,
            (_, Action::Challenge(_), _) => Self::Challenge,
            (_, Action::Move(it), Some(layout)) => Self::of_move(&layout, it),
        }
    }

    fn of_move(layout: &Layout, it: Move) -> Self {
        match layout {
            Layout::Solitaire(_) if matches!(it, Move::Play(_)) => Self::Rows,
            Layout::Solitaire(round) if round.is_bonus_turn() => Self::BonusTurn,
            Layout::Solitaire(round) if round.refuses_false_pass() => Self::FalsePassRefused,
            Layout::Solitaire(_) => Self::FalsePassCosts,
            Layout::Tricks(_) | Layout::Bauernheinrich(_) if layout.trick().is_empty() => {
                Self::Lead
            }
            Layout::Tricks(_) => Self::FollowSuit,
            Layout::Bauernheinrich(_) => Self::BeatOrTake,
        }
    }
}
