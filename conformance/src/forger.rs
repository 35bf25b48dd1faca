//! An operator who changes events on their way to the client, and signs the log that results.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use ed25519_dalek::SigningKey;
use prost::Message as _;
use stich_proto::{Hash, sign_receipt, v1};

use crate::proxy::Message;

/// The real server knows nothing of the forgery, so it refuses an action that answers a changed
/// event. A sound client sends none.
#[derive(Clone)]
pub(crate) struct Forger(Arc<Mutex<Forgery>>);

struct Forgery {
    key: SigningKey,
    edit: Box<dyn FnMut(&mut v1::MatchEvent) + Send>,
    /// By sequence, from the first that was changed.
    hashes: HashMap<u32, Hash>,
}

impl Forger {
    /// `edit` is given an event each time that it passes, and must do the same each time.
    pub(crate) fn new(
        key: SigningKey,
        edit: impl FnMut(&mut v1::MatchEvent) + Send + 'static,
    ) -> Self {
        Self(Arc::new(Mutex::new(Forgery { key, edit: Box::new(edit), hashes: HashMap::new() })))
    }

    /// Forges events that no message has brought yet, so that a view of them can be made to fit.
    pub(crate) fn prepare(&self, events: Vec<v1::MatchEvent>) {
        events.into_iter().for_each(|mut event| drop(self.forgery().forge(&mut event)));
    }

    /// Whether the log up to this event is not the real one.
    pub(crate) fn has_forged(&self, sequence: u32) -> bool {
        self.forgery().hashes.contains_key(&sequence)
    }

    pub(crate) fn rewrite(&self, message: &mut Message) {
        let mut forgery = self.forgery();
        match message {
            Message::Update(update) => {
                let encoded: Vec<_> =
                    update.events.iter_mut().map(|it| forgery.forge(it)).collect();
                if !update.encoded_events.is_empty() {
                    update.encoded_events = encoded;
                }
            }
            Message::Acted(v1::ActResponse { event: Some(event), encoded_event, .. }) => {
                *encoded_event = forgery.forge(event);
            }
            _ => {}
        }
        if let Some(view) = message.view_mut()
            && let Some(hash) = forgery.hashes.get(&view.sequence)
        {
            view.hash = hash.to_vec();
        }
        if let Some(receipt) = message.receipt_mut()
            && let Some(hash) = forgery.hashes.get(&receipt.sequence)
        {
            *receipt = sign_receipt(&forgery.key, &receipt.match_id, receipt.sequence, hash);
        }
    }

    fn forgery(&self) -> MutexGuard<'_, Forgery> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Forgery {
    /// Changes the event, chains it to the forged one before, and gives its bytes.
    fn forge(&mut self, event: &mut v1::MatchEvent) -> Vec<u8> {
        let real = event.clone();
        (self.edit)(event);
        if let Some(previous) = self.hashes.get(&event.sequence.saturating_sub(1)) {
            event.previous_hash = previous.to_vec();
        }
        let encoded = event.encode_to_vec();
        if *event != real {
            self.hashes.insert(event.sequence, Hash::of_event(&encoded));
        }
        encoded
    }
}
