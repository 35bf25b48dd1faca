//! Each kind of work that can pile up has a lane of its own, so that it delays only its like.

use stich_eventlog::MatchState;

use crate::{
    callers::Caller,
    shares::{Holder, Lane, Queue},
    tokens::Role,
};

pub(super) struct Lanes {
    /// Reading logs from the store, for callers with a token.
    pub players: Lane,
    /// The same for callers without one, and for listings and the past.
    pub spectators: Lane,
    /// Small reads, by callers who may hold a gate. A turn in the others may wait for one.
    pub brief: Lane,
    /// Loading matches whose clocks or bots are due.
    pub upkeep: Lane,
    /// The moves of tables that no person attends.
    pub unattended: Lane,
    /// The search bot's thinking, where people wait for it.
    pub searches: Lane,
    /// The same where none does.
    pub idle_searches: Lane,
}

impl Lanes {
    pub(super) fn new(cores: usize) -> Self {
        Self {
            players: Lane::new(2 * cores),
            spectators: Lane::new(cores),
            brief: Lane::new(4),
            upkeep: Lane::new(cores),
            unattended: Lane::new(8 * cores),
            searches: Lane::new(cores.div_ceil(2)),
            idle_searches: Lane::new(cores.div_ceil(4)),
        }
    }

    /// For loading the match that the caller's token will be verified by.
    pub(super) fn by_claim(&self, caller: Caller) -> Queue {
        self.for_reading(caller.bearer.claims_a_role(), caller.holder)
    }

    pub(super) fn by_role(&self, holder: Holder, role: Role, state: &MatchState) -> Queue {
        self.for_reading(role == Role::Operator || role.seat(state).is_some(), holder)
    }

    pub(super) fn for_reading(&self, is_player: bool, holder: Holder) -> Queue {
        if is_player { &self.players } else { &self.spectators }.queue(holder)
    }

    pub(super) fn for_upkeep(&self) -> Queue {
        self.upkeep.queue(Holder::Unknown)
    }
}
