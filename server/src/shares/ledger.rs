//! Who holds how many, and who the most.

use std::{
    collections::{BTreeSet, HashMap},
    hash::Hash,
};

pub(crate) struct Ledger<K> {
    held: HashMap<K, u64>,
    ranked: BTreeSet<(u64, K)>,
    total: u64,
}

impl<K> Default for Ledger<K> {
    fn default() -> Self {
        Self { held: HashMap::new(), ranked: BTreeSet::new(), total: 0 }
    }
}

impl<K: Copy + Ord + Hash> Ledger<K> {
    pub(crate) fn add(&mut self, key: K) {
        self.change(key, |held| held + 1);
    }

    pub(crate) fn remove(&mut self, key: K) {
        self.change(key, |held| held.saturating_sub(1));
    }

    pub(crate) fn held_by(&self, key: K) -> u64 {
        self.held.get(&key).copied().unwrap_or(0)
    }

    pub(crate) fn most(&self) -> Option<(u64, K)> {
        self.ranked.last().copied()
    }

    pub(crate) fn total(&self) -> u64 {
        self.total
    }

    fn change(&mut self, key: K, change: fn(u64) -> u64) {
        let before = self.held.remove(&key).unwrap_or(0);
        let after = change(before);
        self.ranked.remove(&(before, key));
        self.total = self.total + after - before;
        if after > 0 {
            self.held.insert(key, after);
            self.ranked.insert((after, key));
        }
    }
}
