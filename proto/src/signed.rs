//! The two texts that are signed: the server's receipts and the players' actions.

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};

use crate::{Hash, v1};

/// Why some bytes are no acceptable Ed25519 public key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    #[error("an Ed25519 key has 32 bytes, not {0}")]
    Length(usize),
    #[error("the key is no point of the curve")]
    NotOnCurve,
    #[error("the key is not in canonical form")]
    NotCanonical,
    #[error("the key has small order, so anyone could sign for it")]
    SmallOrder,
}

/// Reads a public key strictly: small-order and non-canonical keys are refused.
pub fn public_key(bytes: &[u8]) -> Result<VerifyingKey, KeyError> {
    let bytes: &[u8; 32] = bytes.try_into().map_err(|_| KeyError::Length(bytes.len()))?;
    let key = VerifyingKey::from_bytes(bytes).map_err(|_| KeyError::NotOnCurve)?;
    if key.is_weak() {
        Err(KeyError::SmallOrder)
    } else if !is_reduced(bytes) {
        Err(KeyError::NotCanonical)
    } else {
        Ok(key)
    }
}

/// Whether the y coordinate is below 2^255 - 19. The only other non-canonical encodings, a
/// negative zero for x, are points of small order.
fn is_reduced(point: &[u8; 32]) -> bool {
    let [low, middle @ .., high] = point;
    *low < 0xed || middle.iter().any(|&byte| byte != 0xff) || high & 0x7f != 0x7f
}

/// The server's word that the log of `match_id`, up to `sequence`, hashes to `hash`.
pub fn sign_receipt(
    key: &impl Signer<Signature>,
    match_id: &str,
    sequence: u32,
    hash: &Hash,
) -> v1::Receipt {
    let signature = key.sign(receipt_text(match_id, sequence, hash).as_bytes());
    v1::Receipt {
        match_id: match_id.to_owned(),
        sequence,
        hash: hash.to_vec(),
        signature: signature.to_bytes().to_vec(),
    }
}

/// Whether `key` signed exactly this receipt.
pub fn receipt_is_signed_by(receipt: &v1::Receipt, key: &VerifyingKey) -> bool {
    Hash::from_slice(&receipt.hash).is_some_and(|hash| {
        verifies(key, &receipt_text(&receipt.match_id, receipt.sequence, &hash), &receipt.signature)
    })
}

fn receipt_text(match_id: &str, sequence: u32, hash: &Hash) -> String {
    format!("stich.v1 receipt\n{match_id}\n{sequence}\n{hash}\n")
}

/// What a player signs: this action, in answer to exactly this history.
#[derive(Debug, Clone, Copy)]
pub struct ActionClaim<'a> {
    pub match_id: &'a str,
    pub seat: v1::Seat,
    /// The last event that the player has seen.
    pub after: u32,
    /// The hash of event `after`.
    pub hash: Hash,
    pub action: &'a v1::SeatAction,
}

impl ActionClaim<'_> {
    /// The six lines that are signed.
    pub fn text(&self) -> String {
        let Self { match_id, seat, after, hash, action } = self;
        format!("stich.v1 action\n{match_id}\n{}\n{after}\n{hash}\n{action}\n", seat.letter())
    }

    /// The `signature` of an `ActRequest`.
    pub fn sign(&self, key: &SigningKey) -> Vec<u8> {
        key.sign(self.text().as_bytes()).to_bytes().to_vec()
    }

    /// Whether `key` signed exactly this claim.
    pub fn is_signed_by(&self, key: &VerifyingKey, signature: &[u8]) -> bool {
        verifies(key, &self.text(), signature)
    }
}

/// AWS-LC verifies faster, but does not refuse points of small order.
fn verifies(key: &VerifyingKey, text: &str, signature: &[u8]) -> bool {
    Signature::from_slice(signature)
        .is_ok_and(|signature| key.verify_strict(text.as_bytes(), &signature).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_receipt_verifies_only_as_it_was_signed() {
        let key = SigningKey::from_bytes(&[1; 32]);
        let receipt = sign_receipt(&key, "m", 7, &Hash([2; 32]));
        assert!(receipt_is_signed_by(&receipt, &key.verifying_key()));
        for changed in [
            v1::Receipt { sequence: 8, ..receipt.clone() },
            v1::Receipt { match_id: "n".into(), ..receipt.clone() },
            v1::Receipt { hash: vec![3; 32], ..receipt.clone() },
            v1::Receipt { signature: vec![], ..receipt.clone() },
        ] {
            assert!(!receipt_is_signed_by(&changed, &key.verifying_key()));
        }
        assert!(!receipt_is_signed_by(&receipt, &SigningKey::from_bytes(&[2; 32]).verifying_key()));
    }

    #[test]
    fn an_action_is_signed_as_six_lines() {
        let action = "challenge E".parse().unwrap();
        let hash = Hash([0xab; 32]);
        let claim =
            ActionClaim { match_id: "m", seat: v1::Seat::West, after: 9, hash, action: &action };
        let expected = format!("stich.v1 action\nm\nW\n9\n{}\nchallenge E\n", "ab".repeat(32));
        assert_eq!(claim.text(), expected);
    }

    #[test]
    fn weak_and_non_canonical_keys_are_refused() {
        let mut identity = [0; 32];
        identity[0] = 1;
        assert_eq!(public_key(&identity), Err(KeyError::SmallOrder));
        // y = 3 is on the curve, and so is its second encoding, p + 3.
        let mut three = [0; 32];
        three[0] = 3;
        assert!(public_key(&three).is_ok());
        let mut wrapped = [0xff; 32];
        (wrapped[0], wrapped[31]) = (0xed + 3, 0x7f);
        assert_eq!(public_key(&wrapped), Err(KeyError::NotCanonical));
        assert_eq!(public_key(&[1; 31]), Err(KeyError::Length(31)));
    }
}
