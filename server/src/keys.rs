//! All that derives from the key file. Running matches depend on these derivations, so they are
//! part of the stored format: `docs/storage.md` has them too.

use std::sync::Arc;

use aws_lc_rs::signature::Ed25519KeyPair;
use ed25519_dalek::{Signature, SignatureError, Signer, SigningKey, VerifyingKey};
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};
use stich_engine::Rules;
use stich_eventlog::{BadStub, Created, Event, MatchId, MatchState, SecretChain, Sequence, Stub};
use stich_proto::{Hash, Rejection, v1};
use uuid::Uuid;

/// One secret of the key file.
pub(crate) struct ServerKey {
    mac: Hmac<Sha256>,
    signing: Ed25519KeyPair,
    public: VerifyingKey,
}

impl ServerKey {
    pub(crate) fn new(secret: &[u8; 32]) -> Self {
        // HMAC pads a short key with zeros itself; a whole block needs no fallible constructor.
        let mut block = [0; 64];
        block[..32].copy_from_slice(secret);
        let mac = Hmac::new(&block.into());
        let seed = derive(&mac, "signing key", &[]);
        #[expect(clippy::expect_used, reason = "any 32 bytes are a seed")]
        let signing = Ed25519KeyPair::from_seed_unchecked(&seed).expect("a seed of 32 bytes");
        Self { mac, signing, public: SigningKey::from_bytes(&seed).verifying_key() }
    }

    pub(crate) fn public(&self) -> VerifyingKey {
        self.public
    }

    /// A keyed hash of `parts`, under a label of its own.
    pub(crate) fn derive(&self, label: &str, parts: &[&[u8]]) -> [u8; 32] {
        derive(&self.mac, label, parts)
    }

    /// The same request gives the same match.
    pub(crate) fn match_id(&self, request: Uuid) -> MatchId {
        id_from(self.derive("match id", &[request.as_bytes()]))
    }
}

fn id_from(hash: [u8; 32]) -> MatchId {
    MatchId::from_bits(std::array::from_fn(|index| hash[index]))
}

/// AWS-LC makes the same signatures as dalek, in a third of the time.
impl Signer<Signature> for ServerKey {
    fn try_sign(&self, message: &[u8]) -> Result<Signature, SignatureError> {
        Signature::from_slice(self.signing.sign(message).as_ref())
    }
}

/// HMAC-SHA-256 over `stich.v1 LABEL`, a zero byte, and the parts. Only a last part varies in length.
fn derive(mac: &Hmac<Sha256>, label: &str, parts: &[&[u8]]) -> [u8; 32] {
    let start = mac.clone().chain_update("stich.v1 ").chain_update(label).chain_update([0]);
    parts.iter().fold(start, |mac, part| mac.chain_update(part)).finalize().into_bytes().into()
}

/// The key that signs new matches, and the retired ones under which older matches carry on.
#[derive(Clone)]
pub(crate) struct KeyRing {
    pub current: Arc<ServerKey>,
    pub retired: Vec<Arc<ServerKey>>,
}

impl KeyRing {
    /// The current one first.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Arc<ServerKey>> {
        [&self.current].into_iter().chain(&self.retired)
    }

    /// `None` where the key file lacks the match's key.
    pub(crate) fn for_match(&self, created: &Created) -> Option<MatchKeys> {
        let key = self.all().find(|key| key.public() == created.server_key)?;
        Some(MatchKeys::new(key.clone(), created.match_id, created.settings.rules, &created.salt))
    }
}

/// The secrets of one match.
pub(crate) struct MatchKeys {
    key: Arc<ServerKey>,
    id: MatchId,
    /// Stands for the match id and the salt, in everything that is bound to this one match.
    root: [u8; 32],
    pub secrets: SecretChain,
}

impl MatchKeys {
    pub(crate) fn new(key: Arc<ServerKey>, id: MatchId, rules: Rules, salt: &[u8]) -> Self {
        let root = key.derive("match", &[id.as_bytes(), salt]);
        let secrets = SecretChain::new(key.derive("round secrets", &[&root]), rules.most_rounds());
        Self { key, id, root, secrets }
    }

    pub(crate) fn id(&self) -> MatchId {
        self.id
    }

    pub(crate) fn derive(&self, label: &str, detail: &[u8]) -> [u8; 32] {
        self.key.derive(label, &[&self.root, detail])
    }

    /// `attempt` counts from 0.
    pub(crate) fn rematch_id(&self, attempt: u32) -> MatchId {
        id_from(self.derive("rematch id", &attempt.to_be_bytes()))
    }

    /// For a match that is over, and its last event.
    pub(crate) fn stub(&self, state: &MatchState, last: &Event) -> Result<Stub, BadStub> {
        Stub::of(state, last, self.receipt(state.sequence(), &state.hash()), &*self.key)
    }

    pub(crate) fn receipt(&self, sequence: Sequence, hash: &Hash) -> v1::Receipt {
        stich_proto::sign_receipt(&*self.key, self.id.as_str(), sequence.0, hash)
    }

    /// By which a retry is recognised. It is public, and does not give the request id away.
    pub(crate) fn request_digest(&self, request: Uuid) -> Vec<u8> {
        self.derive("request", request.as_bytes())[..16].to_vec()
    }

    /// A bot's luck for one event. Were it predictable, a bot's choice would betray its hand.
    pub(crate) fn bot_luck(&self, sequence: Sequence) -> fastrand::Rng {
        let hash =
            Sha256::new_with_prefix(self.root).chain_update(sequence.0.to_be_bytes()).finalize();
        fastrand::Rng::with_seed(u64::from_be_bytes(std::array::from_fn(|index| hash[index])))
    }
}

pub(crate) fn random_bytes<const N: usize>() -> Result<[u8; N], Rejection> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(|error| {
        Rejection::new(
            v1::Reason::StoreUnavailable,
            format!("the system gives no randomness: {error}"),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_servers_signatures_are_byte_for_byte_those_of_dalek() {
        for byte in 0..=255 {
            let (key, message) = (ServerKey::new(&[byte; 32]), vec![byte; byte.into()]);
            let dalek = SigningKey::from_bytes(&key.derive("signing key", &[]));
            assert_eq!(key.sign(&message), dalek.sign(&message));
            assert_eq!(key.public(), dalek.verifying_key());
        }
    }
}
