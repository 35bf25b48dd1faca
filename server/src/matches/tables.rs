//! What this server knows of an open match beside its log, whether or not it is in memory.

use std::{collections::HashMap, time::Duration};

use parking_lot::Mutex;
use stich_eventlog::{MatchId, MatchState};
use stich_proto::Rejection;
use stich_store::Store;
use tokio_util::task::{TaskTracker, task_tracker::TaskTrackerToken};

use crate::{
    clock::{Lead, Reading},
    limits::limit_reached,
    shares::{Capacity, Holder, Place},
};

#[derive(Clone, Copy)]
pub(super) struct Table {
    /// Who created the match, and is charged for it.
    pub owner: Holder,
    pub lead: Lead,
}

pub(super) struct Tables {
    /// A match that is not here has an unknown owner, and the cautious lead.
    known: Mutex<HashMap<MatchId, (Table, Option<Place>)>>,
    places: Capacity,
    limit: u64,
    /// Matches that are being created, and that the store does not count yet.
    creating: Mutex<TaskTracker>,
}

/// The right to create one match.
pub(super) struct Room {
    place: Place,
    _counted: TaskTrackerToken,
}

impl Tables {
    pub(super) fn new(limit: u64) -> Self {
        let places = Capacity::new(limit);
        Self { known: Mutex::default(), places, limit, creating: Mutex::default() }
    }

    /// The store counts the open matches, other servers' too.
    pub(super) fn room_for(&self, owner: Holder, store: &dyn Store) -> Result<Room, Rejection> {
        let creating = self.creating.lock();
        // In this order, a match that is stored meanwhile is counted twice, and not missed.
        let open = creating.len() as u64 + store.open_matches();
        let place = self.places.take_among(Some(open), owner).ok_or_else(|| {
            limit_reached(self.limit, "open matches (--max-open-matches)")
                .retry_in(Duration::from_secs(10))
        })?;
        Ok(Room { place, _counted: creating.token() })
    }

    /// For each append of this server's. That of a new match comes with its room.
    pub(super) fn note_stored(&self, state: &MatchState, table: Table, room: Option<Room>) {
        if state.is_over() {
            self.forget(state.id());
        } else if let Some(room) = room {
            self.known.lock().insert(state.id(), (table, Some(room.place)));
        }
    }

    pub(super) fn ids(&self) -> Vec<MatchId> {
        self.known.lock().keys().copied().collect()
    }

    pub(super) fn forget(&self, id: MatchId) {
        self.known.lock().remove(&id);
    }

    /// For a match as it has just been read from the store.
    pub(super) fn of_loaded(&self, state: &MatchState, clock: Reading) -> Table {
        let mut known = self.known.lock();
        let unknown = Table { owner: Holder::Unknown, lead: clock.cautious_lead() };
        let mut table = known.get(&state.id()).map_or(unknown, |(table, _)| *table);
        let lead = clock.lead_to_reach(state.time(), table.lead);
        if state.is_over() {
            known.remove(&state.id());
        } else if lead != table.lead {
            table.lead = lead;
            known.entry(state.id()).or_insert((table, None)).0 = table;
        }
        table
    }
}
