//! What sled does not have yet: appends, joined into one for each match, and deletions.

use std::collections::{BTreeMap, btree_map::Entry};

use bytes::Bytes;
use stich_eventlog::{MatchId, Sequence, Stub, Time};
use stich_proto::v1;

use super::layout::{self, FeedEntry};
use crate::{Append, Listing};

#[derive(Default)]
pub(super) struct Backlog {
    appends: BTreeMap<MatchId, Append>,
    /// No match has both a stub and an append.
    pub stubs: BTreeMap<MatchId, Stub>,
    /// With each match's time of creation.
    pub feed: BTreeMap<FeedEntry, Time>,
}

impl Backlog {
    /// The append must follow on what is here of its match.
    pub(super) fn add(&mut self, append: Append) {
        match self.appends.entry(append.match_id) {
            Entry::Vacant(place) => _ = place.insert(append),
            Entry::Occupied(mut place) => {
                let joined = place.get_mut();
                joined.events.extend(append.events);
                joined.receipt = append.receipt;
                joined.listing = append.listing.or(joined.listing.take());
            }
        }
    }

    pub(super) fn delete(&mut self, stub: Stub) {
        self.appends.remove(&stub.match_id);
        self.stubs.insert(stub.match_id, stub);
    }

    /// Takes in the commit of that number.
    pub(super) fn absorb(&mut self, number: u64, commit: Self) {
        let over = commit.listings().filter(|(_, it)| !it.is_open());
        let over = over.map(|(id, it)| (id, it.create_time()));
        let ended = over.chain(commit.stubs.iter().map(|(&id, it)| (id, it.create_time())));
        self.feed.extend(ended.map(|(id, created)| ((layout::feed_position(number), id), created)));
        commit.appends.into_values().for_each(|append| self.add(append));
        commit.stubs.into_values().for_each(|stub| self.delete(stub));
    }

    /// In the order of their ids.
    pub(super) fn appends(&self) -> impl ExactSizeIterator<Item = &Append> {
        self.appends.values()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many matches it has something of.
    pub(super) fn len(&self) -> usize {
        self.appends.len() + self.stubs.len()
    }

    pub(super) fn end(&self, id: MatchId) -> Option<Sequence> {
        self.appends.get(&id).map(|it| Sequence(it.after.0 + it.events.len() as u32))
    }

    pub(super) fn head(&self, id: MatchId) -> Option<v1::Receipt> {
        let (receipt, sequence) = (self.appends.get(&id)?.receipt.clone(), self.end(id)?.0);
        Some(v1::Receipt { match_id: id.to_string(), sequence, ..receipt })
    }

    /// Of the events from `after + 1` to `through`: the last one that is not here, and those that are.
    pub(super) fn events(
        &self,
        id: MatchId,
        after: Sequence,
        through: Sequence,
    ) -> (Sequence, Vec<Bytes>) {
        let Some(append) = self.appends.get(&id) else { return (through, Vec::new()) };
        let start = append.after.max(after).min(through);
        let here = append.events.iter().skip(start.0.saturating_sub(append.after.0) as usize);
        (start, here.take((through.0 - start.0) as usize).cloned().collect())
    }

    pub(super) fn listing(&self, id: MatchId) -> Option<&Listing> {
        self.appends.get(&id)?.listing.as_ref()
    }

    /// In the order of their ids.
    pub(super) fn listings(&self) -> impl Iterator<Item = (MatchId, &Listing)> {
        self.appends().filter_map(|it| Some((it.match_id, it.listing.as_ref()?)))
    }
}
