//! Events that have been decided, and are not yet stored.

use std::sync::Arc;

use bytes::Bytes;
use stich_engine::Action;
use stich_eventlog::{Acted, Cause, Created, Event, MatchState, SeatAction, Sequence, Time};
use stich_proto::Rejection;
use stich_store::{Append, Listing};

use super::{
    live::Snapshot,
    refused,
    tables::{Room, Table},
};
use crate::{clock::MatchTime, keys::MatchKeys};

pub(super) struct Draft {
    /// `None` for a new match.
    base: Option<Arc<Snapshot>>,
    pub state: MatchState,
    pub keys: Arc<MatchKeys>,
    pub table: Table,
    /// Of a new match.
    pub room: Option<Room>,
    pub time: MatchTime,
    events: Vec<Bytes>,
    pub moves: u64,
    has_new_summary: bool,
}

impl Draft {
    pub(super) fn on(base: &Arc<Snapshot>, time: MatchTime) -> Self {
        Self {
            base: Some(base.clone()),
            state: base.state.clone(),
            keys: base.keys.clone(),
            table: base.table,
            room: None,
            time,
            events: Vec::new(),
            moves: 0,
            has_new_summary: false,
        }
    }

    pub(super) fn of_new_match(
        created: Created,
        keys: MatchKeys,
        (table, room): (Table, Room),
        time: MatchTime,
    ) -> Self {
        let (state, event) = MatchState::create(created, time.now);
        let (keys, room, events) = (Arc::new(keys), Some(room), vec![event.bytes]);
        Self { base: None, state, keys, table, room, time, events, moves: 0, has_new_summary: true }
    }

    pub(super) fn len(&self) -> usize {
        self.events.len()
    }

    /// Adds an event, or refuses its cause and stays as it was.
    pub(super) fn record(&mut self, cause: &Cause) -> Result<Event, Rejection> {
        let (next, event) =
            self.state.record(cause, self.time.now, &self.keys.secrets).map_err(refused)?;
        let action = match cause {
            Cause::Acted(Acted { action: SeatAction::Game(action), .. }) => Some(action),
            _ => None,
        };
        self.moves += u64::from(matches!(action, Some(Action::Move(_))));
        let seats = |it: &MatchState| it.attendance().0.map(|it| (it.clock_moves, it.is_away()));
        self.has_new_summary |= action.is_none()
            || next.status() != self.state.status()
            || seats(&next) != seats(&self.state);
        self.events.push(event.bytes.clone());
        self.state = next;
        Ok(event)
    }

    /// Signs the last event. The snapshot is to be shown once the append is durable.
    pub(super) fn finish(self, due: Option<Time>) -> (Append, Snapshot) {
        let Self { base, state, keys, table, time, events, has_new_summary, .. } = self;
        let receipt = keys.receipt(state.sequence(), &state.hash());
        let snapshot = Snapshot::new(base.as_deref(), &events, state, keys, table, receipt.clone());
        let append = Append {
            match_id: snapshot.state.id(),
            after: base.map_or(Sequence::ZERO, |it| it.state.sequence()),
            events,
            receipt,
            listing: has_new_summary.then(|| Listing(snapshot.state.summary())),
            due: due.map(|it| time.to_wall(it)),
        };
        (append, snapshot)
    }
}
