//! The matches that were replayed last, so that the next page or question needs no second fold.

use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;
use stich_audit::Playback;
use stich_eventlog::MatchId;

/// By `weight`, which errs on the high side. The longest matches take half of it.
const MOST_BYTES: usize = 128 << 20;

/// With the `match_index`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Stored(MatchId, u32),
    /// Its SHA-256.
    File([u8; 32], u32),
}

pub(super) struct Shelf(Mutex<Kept>);

struct Kept {
    playbacks: LruCache<Key, (Arc<Playback>, usize)>,
    bytes: usize,
}

impl Default for Shelf {
    fn default() -> Self {
        Self(Mutex::new(Kept { playbacks: LruCache::unbounded(), bytes: 0 }))
    }
}

impl Shelf {
    pub(super) fn get(&self, key: Key) -> Option<Arc<Playback>> {
        self.0.lock().playbacks.get(&key).map(|(playback, _)| playback.clone())
    }

    pub(super) fn put(&self, key: Key, playback: Arc<Playback>, source_bytes: usize) {
        let (weight, mut kept) = (weight(&playback, source_bytes), self.0.lock());
        let mut gone: Vec<_> = kept.playbacks.put(key, (playback, weight)).into_iter().collect();
        kept.bytes = kept.bytes + weight - gone.first().map_or(0, |(_, weight)| *weight);
        while kept.bytes > MOST_BYTES
            && let Some((_, oldest)) = kept.playbacks.pop_lru()
        {
            kept.bytes -= oldest.1;
            gone.push(oldest);
        }
        if !gone.is_empty() {
            // Freeing a long match takes milliseconds.
            tokio::task::spawn_blocking(|| drop(gone));
        }
    }
}

/// Protobuf grows up to sixteenfold as it is decoded, and a step takes less than a KiB.
fn weight(playback: &Playback, source_bytes: usize) -> usize {
    (16 * source_bytes).max(1024 * (playback.loaded().moments.len() + 4))
}
