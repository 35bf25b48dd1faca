//! A checkpoint: turns the backlog into the keys of one atomic batch.

use std::collections::HashMap;

use bytes::Bytes;
use prost::Message;
use sled::IVec;
use stich_eventlog::{MatchId, Stub, Time};
use stich_proto::v1::MatchStatus;

use super::{
    backlog::Backlog,
    database::{Changes, Database, decode},
    guarded,
    layout::{self, Entry, FeedEntry, Head, Link, Shelf, Tip},
};
use crate::{Append, Cursor, Listing, StoreError};

pub(super) struct Batch<'a> {
    database: &'a Database,
    tip: Tip,
    journal: Changes,
    /// The keys outside the journal; `None` removes one.
    index: HashMap<Vec<u8>, Option<IVec>>,
}

impl<'a> Batch<'a> {
    pub(super) fn of(
        database: &'a Database,
        tip: Tip,
        backlog: &Backlog,
    ) -> Result<Self, StoreError> {
        let mut batch = Self { database, tip, journal: Changes::new(), index: HashMap::new() };
        backlog.stubs.values().try_for_each(|stub| batch.delete(stub))?;
        backlog.appends().try_for_each(|append| batch.append(append))?;
        // Format 1 has no feed, and its upgrade makes one.
        for (&entry, &created) in backlog.feed.iter().filter(|_| tip.format > 1) {
            batch.add_to_feed(entry, created)?;
        }
        Ok(batch)
    }

    fn delete(&mut self, stub: &Stub) -> Result<(), StoreError> {
        let key = layout::head_key(stub.match_id);
        let stored = self.get(&key)?;
        let mut link = stored.as_deref().map(decode::<Head>).transpose()?.unwrap_or_default().end;
        // A lost entry must not stop the writer. `erase` drops those before it.
        while link.position > 0
            && let Ok(Entry { previous, .. }) = self.database.entry(link.position)
            && previous.position < link.position
        {
            // A start looks for the journal's last entry.
            let emptied = (link.position == self.tip.position).then(Entry::default);
            let emptied = emptied.map(|it| it.encode_to_vec().into());
            self.journal.push((layout::journal_key(link.position)[..].into(), emptied));
            link = previous;
        }
        let head = Head { stub: stub.file().clone(), ..Head::default() };
        self.replace(key, stored.as_deref(), Some(head.encode_to_vec()));
        self.shelve(Cursor { time: stub.create_time(), match_id: stub.match_id }, None)
    }

    pub(super) fn add_to_feed(
        &mut self,
        entry: FeedEntry,
        created: Time,
    ) -> Result<(), StoreError> {
        self.set(layout::feed_key(entry), Some(created.0.to_be_bytes().into()))
    }

    pub(super) fn set(&mut self, key: Vec<u8>, value: Option<Vec<u8>>) -> Result<(), StoreError> {
        let stored = self.get(&key)?;
        self.replace(key, stored.as_deref(), value);
        Ok(())
    }

    fn append(&mut self, append: &Append) -> Result<(), StoreError> {
        let &Append { match_id, after, ref events, ref receipt, ref listing, .. } = append;
        let key = layout::head_key(match_id);
        let stored = self.get(&key)?;
        let mut head: Head = stored.as_deref().map(decode).transpose()?.unwrap_or_default();
        if head.end.last != after.0 {
            return Err(StoreError::Damaged(format!("the log of match {match_id} has a gap")));
        }
        if let Some(listing) = listing {
            self.shelve(Cursor { time: listing.create_time(), match_id }, Some(listing))?;
        }
        let mut events = events.iter().cloned().peekable();
        while events.peek().is_some() {
            let mut bytes = 0;
            let mut fits = |event: &Bytes| {
                let is_first = bytes == 0;
                bytes += event.len() + 1;
                is_first || bytes <= layout::ENTRY_BYTES
            };
            self.add_entry(&mut head, std::iter::from_fn(|| events.next_if(&mut fits)).collect());
        }
        (head.hash, head.signature) = (receipt.hash.clone(), receipt.signature.clone());
        self.replace(key, stored.as_deref(), Some(head.encode_to_vec()));
        Ok(())
    }

    /// Writes and flushes the batch, after which sled holds so many commits. sled's own
    /// `flush_async` deadlocks under concurrency.
    pub(super) fn write(self, commits: u64) -> Result<Tip, StoreError> {
        let tip = Tip { commits, ..self.tip };
        let mut changes = self.journal;
        changes.extend(self.index.into_iter().map(|(key, value)| (key.into(), value)));
        changes.push((layout::TIP_KEY.into(), Some(tip.encode_to_vec().into())));
        self.database.apply(&changes)?;
        self.database.db.flush()?;
        Ok(tip)
    }

    fn add_entry(&mut self, head: &mut Head, events: Vec<Bytes>) {
        self.tip.position += 1;
        let end = Link { position: self.tip.position, last: head.end.last + events.len() as u32 };
        let entry = Entry { previous: head.end, block: head.block, events };
        let key = layout::journal_key(end.position);
        self.journal.push((key[..].into(), Some(entry.encode_to_vec().into())));
        if end.last / layout::BLOCK_EVENTS > head.end.last / layout::BLOCK_EVENTS {
            head.block = end;
        }
        head.end = end;
    }

    /// Takes a match off the shelves that it was on, and puts it on those that it belongs on.
    pub(super) fn shelve(
        &mut self,
        created: Cursor,
        listing: Option<&Listing>,
    ) -> Result<(), StoreError> {
        let key = Shelf::ALL.key(created);
        let stored = self.get(&key)?;
        let before = stored.as_deref().map(decode).transpose()?.map(Listing);
        self.replace(key, stored.as_deref(), listing.map(|it| it.0.encode_to_vec()));

        let [old_keys, new_keys] = [before.as_ref(), listing]
            .map(|it| it.map(|it| shelf_keys(created.match_id, it)).unwrap_or_default());
        let created = created.time.0.to_be_bytes();
        for key in old_keys.iter().filter(|key| !new_keys.contains(key)) {
            self.replace(key.clone(), Some(&created), None);
        }
        for key in new_keys.iter().filter(|key| !old_keys.contains(key)) {
            self.replace(key.clone(), None, Some(created.to_vec()));
        }
        Ok(())
    }

    fn get(&self, key: &[u8]) -> Result<Option<IVec>, StoreError> {
        match self.index.get(key) {
            Some(value) => Ok(value.clone()),
            None => guarded::persisting(|| Ok(self.database.db.get(key)?)),
        }
    }

    fn replace(&mut self, key: Vec<u8>, old: Option<&[u8]>, new: Option<Vec<u8>>) {
        let fingerprint =
            |value: Option<&[u8]>| value.map_or(0, |it| layout::fingerprint(&key, it));
        let digest = self.tip.digest.wrapping_sub(fingerprint(old));
        self.tip.digest = digest.wrapping_add(fingerprint(new.as_deref()));
        self.index.insert(key, new.map(IVec::from));
    }
}

/// A match's keys on every shelf but `Shelf::ALL`.
fn shelf_keys(match_id: MatchId, listing: &Listing) -> Vec<Vec<u8>> {
    let status = listing.status();
    let shelves = [(false, status), (true, status), (true, MatchStatus::Unspecified)];
    shelves
        .into_iter()
        .filter(|&(only_listed, _)| listing.is_listed() || !only_listed)
        .map(|(only_listed, status)| {
            Shelf { only_listed, status }.key(Cursor { time: listing.time_among(status), match_id })
        })
        .collect()
}
