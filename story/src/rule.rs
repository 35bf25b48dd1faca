//! Which sentence of `docs/rules.md` decides on an action, and which a player needs for a round.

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
    TrickWinner,
    Ranks,
    OwnTrump,
    CompleteTrick,
    ChallengeStakes,
}

impl Rule {
    pub(crate) fn of_round(layout: &Layout) -> &'static [Self] {
        use Rule::*;
        match layout {
            Layout::Tricks(_) => &[FollowSuit, TrickWinner, Ranks],
            Layout::Solitaire(round) if round.refuses_false_pass() => {
                &[Rows, BonusTurn, FalsePassRefused]
            }
            Layout::Solitaire(_) => &[Rows, BonusTurn, FalsePassCosts, ChallengeStakes],
            Layout::Bauernheinrich(_) => &[BeatOrTake, OwnTrump, Ranks, CompleteTrick],
        }
    }

    /// What a player should know before a side action.
    pub(crate) fn behind(action: Action) -> &'static [Self] {
        match action {
            Action::Challenge(_) => &[Self::FalsePassCosts, Self::ChallengeStakes],
            Action::RequestEnd => &[Self::RequestEnd],
            Action::Move(_) => &[],
        }
    }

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
