//! Appends that sled does not have yet, joined into one for each match.

use std::collections::{BTreeMap, btree_map::Entry};

use bytes::Bytes;
use stich_eventlog::{MatchId, Sequence};
use stich_proto::v1;

use crate::{Append, Listing};

#[derive(Default)]
pub(super) struct Backlog(BTreeMap<MatchId, Append>);

impl Backlog {
    /// The append must follow on what is here of its match.
    pub(super) fn add(&mut self, append: Append) {
        match self.0.entry(append.match_id) {
            Entry::Vacant(place) => _ = place.insert(append),
            Entry::Occupied(mut place) => {
                let joined = place.get_mut();
                joined.events.extend(append.events);
                joined.receipt = append.receipt;
                joined.listing = append.listing.or(joined.listing.take());
            }
        }
    }

    pub(super) fn absorb(&mut self, later: Self) {
        later.0.into_values().for_each(|append| self.add(append));
    }

    /// In the order of their ids.
    pub(super) fn appends(&self) -> impl ExactSizeIterator<Item = &Append> {
        self.0.values()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn end(&self, id: MatchId) -> Option<Sequence> {
        self.0.get(&id).map(|it| Sequence(it.after.0 + it.events.len() as u32))
    }

    pub(super) fn head(&self, id: MatchId) -> Option<v1::Receipt> {
        let (receipt, sequence) = (self.0.get(&id)?.receipt.clone(), self.end(id)?.0);
        Some(v1::Receipt { match_id: id.to_string(), sequence, ..receipt })
    }

    /// Of the events from `after + 1` to `through`: the last one that is not here, and those that are.
    pub(super) fn events(
        &self,
        id: MatchId,
        after: Sequence,
        through: Sequence,
    ) -> (Sequence, Vec<Bytes>) {
        let Some(append) = self.0.get(&id) else { return (through, Vec::new()) };
        let start = append.after.max(after).min(through);
        let here = append.events.iter().skip(start.0.saturating_sub(append.after.0) as usize);
        (start, here.take((through.0 - start.0) as usize).cloned().collect())
    }

    pub(super) fn listing(&self, id: MatchId) -> Option<&Listing> {
        self.0.get(&id)?.listing.as_ref()
    }

    /// In the order of their ids.
    pub(super) fn listings(&self) -> impl Iterator<Item = (MatchId, &Listing)> {
        self.appends().filter_map(|it| Some((it.match_id, it.listing.as_ref()?)))
    }
}
