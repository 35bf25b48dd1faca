//! The labelled SHA-256 hashes of a match.

use std::fmt;

use sha2::{Digest, Sha256};

/// A SHA-256 value. Displayed as lower-case hex.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Hash(pub [u8; 32]);

impl Hash {
    /// The hash of an event's bytes as stored.
    pub fn of_event(encoded: &[u8]) -> Self {
        Self::labelled("stich.v1 event", &[encoded])
    }

    /// The secret of the round before; for the first round's secret, the commitment.
    pub fn of_secret(secret: &[u8; 32]) -> Self {
        Self::labelled("stich.v1 secret", &[secret])
    }

    /// What a player joins with, to reveal `entropy` once the table is full.
    pub fn of_cut(entropy: &[u8; 32]) -> Self {
        Self::labelled("stich.v1 cut", &[entropy])
    }

    /// The seed of a round's shuffle. `cuts` are North first, with zeros for a seat that did not cut.
    pub fn deal_seed(secret: &[u8; 32], cuts: &[[u8; 32]; 4]) -> Self {
        Self::labelled("stich.v1 deal", &[secret, cuts.as_flattened()])
    }

    /// The number from which the clock picks a move, in the round that has this seed.
    pub fn clock_lot(&self, moves_made: u32) -> u32 {
        let Self([a, b, c, d, ..]) =
            Self::labelled("stich.v1 clock", &[&self.0, &moves_made.to_be_bytes()]);
        u32::from_be_bytes([a, b, c, d])
    }

    /// `None` unless there are exactly 32 bytes.
    pub fn from_slice(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self)
    }

    /// The bytes, as a message holds them.
    pub fn to_vec(&self) -> Vec<u8> {
        self.0.to_vec()
    }

    fn labelled(label: &str, parts: &[&[u8]]) -> Self {
        let mut hasher = Sha256::new_with_prefix(label);
        for part in parts {
            hasher.update(part);
        }
        Self(hasher.finalize().into())
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(data_encoding::HEXLOWER.encode_mut_str(&self.0, &mut [0; 64]))
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hashes_are_those_of_the_shuffle_case() {
        let case: serde_json::Value =
            serde_json::from_str(include_str!("../../tests/cases/shuffle.json")).unwrap();
        let secret = std::array::from_fn(|i| i as u8);
        assert_eq!(Hash::of_secret(&secret).to_string(), case["secret_before"]);
        assert_eq!(Hash::of_cut(&[7; 32]).to_string(), case["north_cut_hash"]);
        let cuts = [[7; 32], [0; 32], [0; 32], [0; 32]];
        assert_eq!(Hash::deal_seed(&secret, &cuts).to_string(), case["deal_seed"]);
    }
}
