//! Whose the connections are, and which one makes room for the next.

use std::{
    collections::{BTreeSet, HashMap},
    net::SocketAddr,
};

use crate::shares::{Holder, Ledger};

/// Connections are numbered as they arrive.
pub(super) type Arrival = u64;

/// The operator's are not on it.
pub(super) struct Roll<T> {
    /// While no more than so many are guests, room is taken from those with a token.
    places_for_guests: u64,
    arrivals: Arrival,
    entries: HashMap<Arrival, Entry<T>>,
    /// Those that have shown no valid token.
    guests: Class,
    guests_by_address: HashMap<SocketAddr, Arrival>,
    with_token: Class,
}

struct Entry<T> {
    address: SocketAddr,
    owner: Owner,
    value: T,
}

/// With the fingerprint of the first valid token that the connection has carried.
type Owner = (Holder, Option<u64>);

#[derive(Default)]
struct Class {
    holders: Ledger<Holder>,
    tokens: HashMap<Holder, Ledger<Option<u64>>>,
    by_token: BTreeSet<(Owner, Arrival)>,
    by_holder: BTreeSet<(Holder, Arrival)>,
}

impl<T> Roll<T> {
    pub(super) fn new(places: u64) -> Self {
        Self {
            places_for_guests: places / 10,
            arrivals: 0,
            entries: HashMap::new(),
            guests: Class::default(),
            guests_by_address: HashMap::new(),
            with_token: Class::default(),
        }
    }

    pub(super) fn add(&mut self, address: SocketAddr, value: T) -> Arrival {
        self.arrivals += 1;
        let owner = (Holder::at(address.ip()), None);
        self.guests.add(owner, self.arrivals);
        self.guests_by_address.insert(address, self.arrivals);
        self.entries.insert(self.arrivals, Entry { address, owner, value });
        self.arrivals
    }

    /// The connection from this address has carried a valid token.
    pub(super) fn vouch(&mut self, address: SocketAddr, holder: Holder, token: u64) {
        if let Some(&arrival) = self.guests_by_address.get(&address)
            && let Some(value) = self.remove(arrival)
            && holder != Holder::Operator
        {
            let owner = (holder, Some(token));
            self.with_token.add(owner, arrival);
            self.entries.insert(arrival, Entry { address, owner, value });
        }
    }

    pub(super) fn remove(&mut self, arrival: Arrival) -> Option<T> {
        let Entry { address, owner, value } = self.entries.remove(&arrival)?;
        if self.guests_by_address.get(&address) == Some(&arrival) {
            self.guests_by_address.remove(&address);
        }
        let class = if owner.1.is_some() { &mut self.with_token } else { &mut self.guests };
        class.remove(owner, arrival);
        Some(value)
    }

    /// Removes the one that has to go.
    pub(super) fn make_room(&mut self) -> Option<T> {
        let spares_guests = self.guests.holders.total() <= self.places_for_guests;
        let with_token = self.with_token.most_dispensable().filter(|_| spares_guests);
        self.remove(with_token.or_else(|| self.guests.most_dispensable())?)
    }
}

impl Class {
    fn add(&mut self, owner @ (holder, token): Owner, arrival: Arrival) {
        self.holders.add(holder);
        self.tokens.entry(holder).or_default().add(token);
        self.by_token.insert((owner, arrival));
        self.by_holder.insert((holder, arrival));
    }

    fn remove(&mut self, owner @ (holder, token): Owner, arrival: Arrival) {
        self.holders.remove(holder);
        self.tokens.entry(holder).or_default().remove(token);
        if self.holders.held_by(holder) == 0 {
            self.tokens.remove(&holder);
        }
        self.by_token.remove(&(owner, arrival));
        self.by_holder.remove(&(holder, arrival));
    }

    /// Of the address that has the most, and its token that has the most, the oldest.
    fn most_dispensable(&self) -> Option<Arrival> {
        let (_, holder) = self.holders.most()?;
        match self.tokens.get(&holder)?.most()? {
            (1, _) => self.by_holder.range((holder, 0)..).next().map(|it| it.1),
            (_, token) => self.by_token.range(((holder, token), 0)..).next().map(|it| it.1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_guests_go_first_then_the_token_with_the_most_at_the_address_with_the_most() {
        let mut roll = Roll::new(10);
        let arrivals = [
            ("operator", 1, Some(0)),
            ("far player", 2, Some(7)),
            ("near player", 3, Some(8)),
            ("host 1", 3, Some(9)),
            ("host 2", 3, Some(9)),
            ("host 3", 3, Some(9)),
            ("lone guest", 1, None),
            ("guest 1", 2, None),
            ("guest 2", 2, None),
        ];
        for ((name, host, token), port) in arrivals.into_iter().zip(1..) {
            let address = SocketAddr::from(([192, 0, 2, host], port));
            let holder = if token == Some(0) { Holder::Operator } else { Holder::at(address.ip()) };
            roll.add(address, name);
            token.inspect(|&token| roll.vouch(address, holder, token));
        }
        let gone: Vec<_> = std::iter::from_fn(|| roll.make_room()).collect();
        assert_eq!(gone[..5], ["guest 1", "guest 2", "host 1", "host 2", "near player"]);
        assert_eq!(gone[5..], ["host 3", "far player", "lone guest"]);
    }
}
