//! The matches that were replayed last, so that the next page or question needs no second fold.

use std::{sync::Arc, time::Duration};

use stich_audit::Playback;
use stich_eventlog::MatchId;

use crate::cache::Cache;

/// By `weight`, which errs on the high side. The longest matches take half of it.
const MOST_BYTES: usize = 128 << 20;

/// With the `match_index`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Stored(MatchId, u32),
    /// Its SHA-256.
    File([u8; 32], u32),
}

pub(super) struct Shelf(Cache<Key, Arc<Playback>>);

impl Default for Shelf {
    fn default() -> Self {
        Self(Cache::new(MOST_BYTES))
    }
}

impl Shelf {
    pub(super) fn get(&self, key: Key) -> Option<Arc<Playback>> {
        self.0.get(&key)
    }

    pub(super) fn put(&self, key: Key, playback: Arc<Playback>, source_bytes: usize) {
        let weight = weight(&playback, source_bytes);
        free(self.0.put(key, playback, weight));
    }

    pub(super) async fn keep_tidy(self: Arc<Self>) {
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            free(self.0.tidy());
        }
    }
}

/// Freeing a long match takes milliseconds.
fn free(gone: Vec<Arc<Playback>>) {
    if !gone.is_empty() {
        tokio::task::spawn_blocking(|| drop(gone));
    }
}

/// Protobuf grows up to sixteenfold as it is decoded, and a step takes less than a KiB.
fn weight(playback: &Playback, source_bytes: usize) -> usize {
    (16 * source_bytes).max(1024 * (playback.loaded().moments.len() + 4))
}
