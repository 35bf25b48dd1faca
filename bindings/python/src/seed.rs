//! All the luck that follows from one number.

use fastrand::Rng;
use sha2::{Digest, Sha256};
use stich_engine::Table;

/// Each use hashes it under a label of its own, so that no use tells of another or shifts it.
#[derive(Clone, Copy)]
pub(crate) struct Seed(pub u64);

impl Seed {
    /// What a round is shuffled with. Users keep seeds, so this must never change.
    pub(crate) fn shuffle(self, round: u32) -> [u8; 32] {
        self.hash(b"deal", round.into())
    }

    /// For one decision. It depends on nothing hidden, and differs from move to move.
    pub(crate) fn bot_luck(self, table: &Table) -> Rng {
        Rng::with_seed(self.derive(b"move", place(table)).0)
    }

    pub(crate) fn redeal_luck(self) -> Rng {
        Rng::with_seed(self.derive(b"draw", 0).0)
    }

    /// For the arena's deal with this index.
    pub(crate) fn of_deal(self, index: u64) -> Self {
        self.derive(b"game", index)
    }

    /// For the redealt game that the arena hands to a bot at this table.
    pub(crate) fn of_disguise(self, table: &Table) -> Self {
        self.derive(b"hide", place(table))
    }

    fn derive(self, label: &[u8; 4], number: u64) -> Self {
        Self(u64::from_be_bytes(self.hash(label, number).as_chunks().0[0]))
    }

    fn hash(self, label: &[u8; 4], number: u64) -> [u8; 32] {
        let labelled = Sha256::new_with_prefix(label).chain_update(self.0.to_be_bytes());
        labelled.chain_update(number.to_be_bytes()).finalize().into()
    }
}

fn place(table: &Table) -> u64 {
    u64::from(table.round) << 32 | u64::from(table.moves)
}
