//! Where the rounds' secrets come from: the server's key, or the log that revealed them.

use stich_proto::{Hash, v1::outcome};

use crate::Event;

pub type Secret = [u8; 32];

/// Offers each round's secret. Whoever takes one checks it against the commitment.
pub trait Secrets {
    fn of_round(&self, round: u32) -> Option<Secret>;
}

/// A hash chain that is used backwards, from its commitment to its far end.
#[derive(Clone, Copy)]
pub struct SecretChain {
    far_end: Secret,
    rounds: u32,
}

impl SecretChain {
    /// `far_end` is the secret of round `rounds`.
    pub fn new(far_end: Secret, rounds: u32) -> Self {
        Self { far_end, rounds }
    }

    pub fn commitment(&self) -> Hash {
        Hash(self.link(0))
    }

    fn link(&self, round: u32) -> Secret {
        (round..self.rounds).fold(self.far_end, |secret, _| Hash::of_secret(&secret).0)
    }
}

impl Secrets for SecretChain {
    fn of_round(&self, round: u32) -> Option<Secret> {
        (round <= self.rounds).then(|| self.link(round))
    }
}

/// The secrets that a log gives as its rounds end. A reader looks ahead for them, to judge each
/// move against the hands that were hidden at the time.
#[derive(Debug, Clone, Default)]
pub struct RevealedSecrets(Vec<Option<Secret>>);

impl RevealedSecrets {
    pub fn in_log(events: &[Event]) -> Self {
        let mut secrets = Self::default();
        events.iter().for_each(|event| secrets.note(event));
        secrets
    }

    /// Takes what the log's next event reveals.
    pub(crate) fn note(&mut self, event: &Event) {
        self.0.extend(event.message.outcomes.iter().filter_map(|outcome| match &outcome.kind {
            Some(outcome::Kind::RoundEnded(it)) => Some(it.secret.as_slice().try_into().ok()),
            _ => None,
        }));
    }
}

impl Secrets for RevealedSecrets {
    fn of_round(&self, round: u32) -> Option<Secret> {
        *self.0.get((round as usize).checked_sub(1)?)?
    }
}
