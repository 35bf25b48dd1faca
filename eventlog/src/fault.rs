//! What can be wrong with an event.

use stich_engine::{Refusal, RefusalKind};
use stich_proto::{Rejection, v1::Reason};

use crate::Sequence;

/// Why an event cannot follow those before it.
///
/// The message may name cards of the seat that acted. It is for that seat or for an auditor,
/// never for a log.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The API refuses this, or would have.
    #[error(transparent)]
    Refused(#[from] Rejection),
    /// Only a server that breaks the format could have written this.
    #[error("{message}")]
    Forged { reason: FaultReason, message: String },
}

/// The faults that no request can cause.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FaultReason {
    ChainBroken,
    ReceiptInvalid,
    SecretInvalid,
    OutcomeWrong,
    ClockMoveWrong,
}

/// A fault, and the event that has it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("event {sequence}: {fault}")]
pub struct EventFault {
    pub sequence: Sequence,
    pub fault: Fault,
}

impl Fault {
    /// The match was created under a newer `rules_version`, so it can be neither judged nor served.
    pub fn is_version_unknown(&self) -> bool {
        matches!(self, Self::Refused(it) if it.reason == Reason::VersionUnknown)
    }

    pub fn at(self, sequence: Sequence) -> EventFault {
        EventFault { sequence, fault: self }
    }

    pub(crate) fn refused(reason: Reason, message: impl Into<String>) -> Self {
        Rejection::new(reason, message).into()
    }
}

impl FaultReason {
    /// As `audit --json` names it.
    pub fn name(self) -> &'static str {
        match self {
            Self::ChainBroken => "CHAIN_BROKEN",
            Self::ReceiptInvalid => "RECEIPT_INVALID",
            Self::SecretInvalid => "SECRET_INVALID",
            Self::OutcomeWrong => "OUTCOME_WRONG",
            Self::ClockMoveWrong => "CLOCK_MOVE_WRONG",
        }
    }

    pub(crate) fn because(self, message: impl Into<String>) -> Fault {
        Fault::Forged { reason: self, message: message.into() }
    }
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        let reason = match refusal.kind {
            RefusalKind::NotDealt => Reason::MatchNotStarted,
            RefusalKind::MatchOver => Reason::MatchOver,
            RefusalKind::Unavailable(_) => Reason::ActionNotAvailable,
            RefusalKind::NotYourTurn { .. } => Reason::NotYourTurn,
            RefusalKind::CardNotHeld(_) => Reason::CardNotHeld,
            RefusalKind::MustFollowSuit { .. } => Reason::MustFollowSuit,
            RefusalKind::CardDoesNotFit { .. } => Reason::CardDoesNotFit,
            RefusalKind::CardDoesNotBeat { .. } => Reason::CardDoesNotBeat,
            RefusalKind::MustPlay { .. } => Reason::MustPlay,
        };
        Self::refused(reason, refusal.to_string())
    }
}
