//! Remembers every event that a reply or a stream has shown, and looks for each afterwards.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use stich_eventlog::Event;
use stich_proto::Hash;

use crate::api::v1;

/// The hashes that were shown, by sequence.
type Shown = BTreeMap<u32, Vec<u8>>;

/// By match.
#[derive(Clone, Default)]
pub(crate) struct Witness(Arc<Mutex<BTreeMap<String, Shown>>>);

impl Witness {
    pub(crate) fn saw_view(&self, view: Option<&v1::View>) {
        if let Some(view) = view {
            self.saw(&view.match_id, view.sequence, view.hash.clone());
        }
    }

    pub(crate) fn saw_answer(&self, answer: &v1::ActResponse) {
        let receipt = answer.receipt.as_ref().unwrap();
        self.saw(&receipt.match_id, receipt.sequence, receipt.hash.clone());
        self.saw_view(answer.view.as_ref());
    }

    pub(crate) fn saw_message(&self, id: &str, message: &v1::WatchResponse) {
        for (event, bytes) in message.events.iter().zip(&message.encoded_events) {
            self.saw(id, event.sequence, Hash::of_event(bytes).to_vec());
        }
        self.saw_view(message.view.as_ref());
    }

    pub(crate) fn matches(&self) -> Vec<String> {
        self.0.lock().keys().cloned().collect()
    }

    pub(crate) fn events_seen(&self) -> usize {
        self.0.lock().values().map(BTreeMap::len).sum()
    }

    /// Panics unless the log has all that was shown of its match.
    pub(crate) fn check(&self, id: &str, log: &[Event]) {
        for (&sequence, hash) in &self.0.lock()[id] {
            let stored = log.get(sequence as usize - 1).map(|event| event.hash.to_vec());
            assert_eq!(stored.as_ref(), Some(hash), "event {sequence} of {id} was shown, and lost");
        }
    }

    fn saw(&self, id: &str, sequence: u32, hash: Vec<u8>) {
        let mut seen = self.0.lock();
        let first = seen.entry(id.to_owned()).or_default().entry(sequence).or_insert(hash.clone());
        assert_eq!(*first, hash, "two events were shown as event {sequence} of {id}");
    }
}
