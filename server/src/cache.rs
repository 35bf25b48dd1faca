//! What was asked for last, up to a total weight, and only while it is in use.

use std::{hash::Hash, time::Duration};

use lru::LruCache;
use parking_lot::Mutex;
use tokio::time::Instant;

/// Memory is given back within a minute of its last use.
pub(crate) const KEPT_UNUSED: Duration = Duration::from_secs(45);

pub(crate) struct Cache<K, V> {
    most_weight: usize,
    kept: Mutex<Kept<K, V>>,
}

struct Kept<K, V> {
    entries: LruCache<K, Entry<V>>,
    weight: usize,
}

struct Entry<V> {
    value: V,
    weight: usize,
    used_at: Instant,
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub(crate) fn new(most_weight: usize) -> Self {
        Self { most_weight, kept: Mutex::new(Kept { entries: LruCache::unbounded(), weight: 0 }) }
    }

    pub(crate) fn get(&self, key: &K) -> Option<V> {
        let mut kept = self.kept.lock();
        let entry = kept.entries.get_mut(key)?;
        entry.used_at = Instant::now();
        Some(entry.value.clone())
    }

    /// Returns what has had to go.
    pub(crate) fn put(&self, key: K, value: V, weight: usize) -> Vec<V> {
        let mut kept = self.kept.lock();
        let replaced = kept.entries.put(key, Entry { value, weight, used_at: Instant::now() });
        kept.weight = kept.weight + weight - replaced.as_ref().map_or(0, |it| it.weight);
        drop(kept);
        replaced.into_iter().map(|it| it.value).chain(self.tidy()).collect()
    }

    /// Takes out what is too much, or too old.
    pub(crate) fn tidy(&self) -> Vec<V> {
        let (mut kept, mut gone) = (self.kept.lock(), Vec::new());
        while let Some((_, oldest)) = kept.entries.peek_lru()
            && (kept.weight > self.most_weight || oldest.used_at.elapsed() >= KEPT_UNUSED)
            && let Some((_, oldest)) = kept.entries.pop_lru()
        {
            kept.weight -= oldest.weight;
            gone.push(oldest.value);
        }
        gone
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn what_was_used_longest_ago_goes_for_room_or_for_its_age() {
        let cache = Cache::new(10);
        let gone =
            [('a', 4), ('b', 4), ('a', 5), ('c', 5)].map(|(it, size)| cache.put(it, it, size));
        assert_eq!(gone, [vec![], vec![], vec!['a'], vec!['b']]);
        tokio::time::sleep(KEPT_UNUSED).await;
        assert_eq!(cache.get(&'a'), Some('a'));
        assert_eq!(cache.tidy(), ['c']);
    }
}
