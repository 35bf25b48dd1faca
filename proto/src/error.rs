//! Why a request is refused.

use std::time::Duration;

use crate::v1::Reason;

impl Reason {
    /// The name without its prefix, such as `STALE`.
    pub fn name(self) -> &'static str {
        self.as_str_name().trim_start_matches("REASON_")
    }
}

/// A refused request: the reason to branch on, and a sentence for people.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Rejection {
    pub reason: Reason,
    pub message: String,
    /// The field at fault, in a malformed request.
    pub field: Option<String>,
    /// When to try again, where waiting helps.
    pub retry_delay: Option<Duration>,
    /// The refusal in words for a player, in a client that has asked for a language.
    pub localized_message: Option<String>,
}

impl Rejection {
    pub fn new(reason: Reason, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { reason, message, field: None, retry_delay: None, localized_message: None }
    }

    /// `MALFORMED`, naming the field.
    pub fn malformed(field: impl Into<String>, problem: impl std::fmt::Display) -> Self {
        let field = field.into();
        let rejection = Self::new(Reason::Malformed, format!("{field}: {problem}"));
        Self { field: Some(field), ..rejection }
    }

    /// Says when to try again.
    pub fn retry_in(self, delay: Duration) -> Self {
        Self { retry_delay: Some(delay), ..self }
    }
}
