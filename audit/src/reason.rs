//! The kinds of thing that an audit can find wrong.

use std::fmt;

use stich_eventlog::{Fault, FaultReason};
use stich_proto::v1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// The API refuses this, or would have.
    Refused(v1::Reason),
    /// Only a server that breaks the format, or someone who changed its record, could cause this.
    Forged(FaultReason),
    ReceiptContradicted,
    MatchMissing,
    KeyUntrusted,
    PlayerUnconfirmed,
    ScoreWrong,
}

impl Reason {
    pub const MALFORMED: Self = Self::Refused(v1::Reason::Malformed);

    /// As `audit --json` names it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Refused(reason) => reason.name(),
            Self::Forged(reason) => reason.name(),
            Self::ReceiptContradicted => "RECEIPT_CONTRADICTED",
            Self::MatchMissing => "MATCH_MISSING",
            Self::KeyUntrusted => "KEY_UNTRUSTED",
            Self::PlayerUnconfirmed => "PLAYER_UNCONFIRMED",
            Self::ScoreWrong => "SCORE_WRONG",
        }
    }
}

impl From<&Fault> for Reason {
    fn from(fault: &Fault) -> Self {
        match fault {
            Fault::Refused(rejection) => Self::Refused(rejection.reason),
            Fault::Forged { reason, .. } => Self::Forged(*reason),
        }
    }
}

impl From<FaultReason> for Reason {
    fn from(reason: FaultReason) -> Self {
        Self::Forged(reason)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
