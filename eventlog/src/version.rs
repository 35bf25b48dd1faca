//! The editions of the rules and of the events that record them.

use stich_proto::{Rejection, v1::Reason};

/// A match keeps the version that it was created under, and is served and audited by it. A new
/// rule, house rule or event field adds a variant; none is ever removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RulesVersion {
    V1 = 1,
    /// Seats for people: reserving, removing, calling the clock, being away, the shared rematch.
    V2 = 2,
}

impl RulesVersion {
    /// The oldest first.
    pub const ALL: &[Self] = &[Self::V1, Self::V2];

    pub fn from_number(number: u32) -> Result<Self, Rejection> {
        let known = Self::ALL.iter().copied().find(|it| it.number() == number);
        known.ok_or_else(|| match number {
            0 => Rejection::malformed("rules_version", "is missing"),
            _ => {
                let newest = Self::ALL.len();
                let message = format!(
                    "the match has rules version {number}, and this program knows up to {newest}"
                );
                Rejection::new(Reason::VersionUnknown, message)
            }
        })
    }

    /// Refuses what version 1 does not have.
    pub(crate) fn require_v2(self, what: &str) -> Result<(), Rejection> {
        if self >= Self::V2 {
            return Ok(());
        }
        let message = format!("{what} takes rules version 2, and this match has version 1");
        Err(Rejection::new(Reason::ActionNotAvailable, message))
    }

    pub fn number(self) -> u32 {
        self as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_version_up_to_the_newest_is_read_as_itself_and_a_later_one_is_unknown() {
        let newest = RulesVersion::ALL.last().unwrap().number();
        for number in 1..=newest {
            assert_eq!(RulesVersion::from_number(number).unwrap().number(), number);
        }
        let refusal = RulesVersion::from_number(newest + 1).unwrap_err();
        assert_eq!(refusal.reason, Reason::VersionUnknown);
        assert!(refusal.message.ends_with(&format!("knows up to {newest}")));
    }
}
