//! What names a match, and an event in it.

use std::{fmt, str::FromStr};

/// 26 lower-case letters and digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MatchId([u8; 26]);

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a match id is 26 lower-case letters and digits")]
pub struct BadMatchId;

impl MatchId {
    /// Writes 128 bits in base 32.
    pub fn from_bits(bits: [u8; 16]) -> Self {
        let mut text = [0; 26];
        data_encoding::BASE32_NOPAD.encode_mut(&bits, &mut text);
        text.make_ascii_lowercase();
        Self(text)
    }

    pub fn from_text(text: &[u8]) -> Result<Self, BadMatchId> {
        let text: [u8; 26] = text.try_into().map_err(|_| BadMatchId)?;
        let is_valid = text.iter().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
        if is_valid { Ok(Self(text)) } else { Err(BadMatchId) }
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }

    pub fn as_bytes(&self) -> &[u8; 26] {
        &self.0
    }
}

impl FromStr for MatchId {
    type Err = BadMatchId;

    fn from_str(text: &str) -> Result<Self, BadMatchId> {
        Self::from_text(text.as_bytes())
    }
}

impl fmt::Display for MatchId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for MatchId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// An event's place in its log, counted from 1. Zero stands before the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Sequence(pub u32);

impl Sequence {
    pub const ZERO: Self = Self(0);
    pub const FIRST: Self = Self(1);

    pub const fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    pub const fn previous(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    /// Of the event at this index in a whole log.
    pub fn at_index(index: usize) -> Self {
        Self(u32::try_from(index).unwrap_or(u32::MAX)).next()
    }

    /// Where this event is in a whole log.
    pub fn index(self) -> Option<usize> {
        (self.0 as usize).checked_sub(1)
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
