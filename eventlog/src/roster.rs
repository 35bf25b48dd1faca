//! Everyone who has sat at a table, and who sits there now.

use std::sync::Arc;

use stich_engine::{Bot, PerSeat, Seat, SeatSet};
use stich_proto::{
    Hash, Rejection,
    v1::{self, Reason},
};

use crate::{Joined, Participant, Removed, Sequence, convert};

/// One player's stay in one seat.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Occupant {
    pub joined: Joined,
    pub joined_at: Sequence,
    /// The hash of that event, to which the seat's token is bound.
    pub join_hash: Hash,
    /// The cut, once it is revealed.
    pub entropy: Option<[u8; 32]>,
    /// Or was removed.
    pub left_at: Option<Sequence>,
    pub was_removed: bool,
}

impl Occupant {
    pub fn player(&self) -> &Participant {
        &self.joined.player
    }

    /// The bot that plays this seat: the one that joined, or the one that took over.
    pub fn bot(&self) -> Option<Bot> {
        self.player().bot.or(self.left_at.map(|_| Bot::Heuristic))
    }

    fn owes_cut(&self) -> bool {
        self.joined.cut_hash.is_some() && self.entropy.is_none()
    }
}

#[derive(Debug, Clone, Default)]
pub struct Roster {
    seated: PerSeat<Option<Occupant>>,
    /// Those who left, or were removed, before the table was full, and so freed their seats.
    gone: Option<Arc<Gone>>,
    removals: PerSeat<u32>,
}

/// A list whose tail is shared. Every join and leave clones the roster, so copying those who are
/// gone would make a busy lobby's fold quadratic.
#[derive(Debug)]
struct Gone {
    occupant: Occupant,
    earlier: Option<Arc<Gone>>,
}

/// In a loop, since recursion would overflow the stack on a long list.
impl Drop for Gone {
    fn drop(&mut self) {
        while let Some(mut earlier) = self.earlier.take().and_then(Arc::into_inner) {
            self.earlier = earlier.earlier.take();
        }
    }
}

impl Roster {
    /// Who has this seat. From the time that the table is full, that stays so after a `leave`.
    pub fn at(&self, seat: Seat) -> Option<&Occupant> {
        self.seated[seat].as_ref()
    }

    /// North first.
    pub fn seated(&self) -> impl Iterator<Item = &Occupant> {
        self.seated.0.iter().flatten()
    }

    /// One for each join there has been, those who are seated first.
    pub fn everyone(&self) -> impl Iterator<Item = &Occupant> {
        let gone = std::iter::successors(self.gone.as_deref(), |it| it.earlier.as_deref());
        self.seated().chain(gone.map(|it| &it.occupant))
    }

    /// The seats of those who are no bots and have not left.
    pub fn people(&self) -> SeatSet {
        self.seated.seats_where(|it| it.as_ref().is_some_and(|it| it.bot().is_none()))
    }

    /// How many players have been removed from this seat.
    pub fn removals(&self, seat: Seat) -> u32 {
        self.removals[seat]
    }

    pub fn free_seats(&self) -> SeatSet {
        self.seated.seats_where(Option::is_none)
    }

    pub fn is_full(&self) -> bool {
        self.free_seats().is_empty()
    }

    /// The seats whose cuts a full table waits for.
    pub fn cuts_due(&self) -> SeatSet {
        let owing = self.seated.seats_where(|it| it.as_ref().is_some_and(Occupant::owes_cut));
        if self.is_full() { owing } else { SeatSet::EMPTY }
    }

    /// North first, with zeros for a seat that did not cut.
    pub fn cuts(&self) -> [[u8; 32]; 4] {
        Seat::ALL.map(|seat| self.at(seat).and_then(|it| it.entropy).unwrap_or_default())
    }

    pub(crate) fn to_proto(&self) -> Vec<v1::Player> {
        let player = |it: &Occupant| v1::Player {
            bot: convert::bot_to_proto(it.bot()).into(),
            ..it.player().to_proto()
        };
        self.seated().map(player).collect()
    }

    /// Its `join_hash` is set by `seal`, once the event has one.
    pub(crate) fn join(&mut self, joined: &Joined, at: Sequence) -> Result<(), Rejection> {
        let Participant { seat, name, key, .. } = &joined.player;
        if self.seated[*seat].is_some() {
            let which = if self.is_full() { "every seat".into() } else { format!("{seat}'s seat") };
            return Err(Rejection::new(Reason::SeatTaken, format!("{which} is taken")));
        }
        for other in self.seated().map(Occupant::player) {
            let shared = if other.name == *name {
                "name"
            } else if key.is_some() && other.key == *key {
                "public key"
            } else {
                continue;
            };
            let message = format!("{} already has that {shared}", other.seat);
            return Err(Rejection::new(Reason::AlreadySeated, message));
        }
        self.seated[*seat] = Some(Occupant {
            joined: joined.clone(),
            joined_at: at,
            join_hash: Hash::default(),
            entropy: None,
            left_at: None,
            was_removed: false,
        });
        Ok(())
    }

    pub(crate) fn seal(&mut self, seat: Seat, join_hash: Hash) {
        self.seated[seat].iter_mut().for_each(|it| it.join_hash = join_hash);
    }

    pub(crate) fn cut(&mut self, seat: Seat, entropy: [u8; 32]) -> Result<(), Rejection> {
        let is_due = self.cuts_due().contains(seat);
        let Some(occupant) = self.seated[seat].as_mut().filter(|_| is_due) else {
            let message = format!("no cut is due from {seat}");
            return Err(Rejection::new(Reason::ActionNotAvailable, message));
        };
        if occupant.joined.cut_hash != Some(Hash::of_cut(&entropy)) {
            let message = format!("the entropy does not hash to the cut_hash {seat} joined with");
            return Err(Rejection::new(Reason::CutDoesNotFit, message));
        }
        occupant.entropy = Some(entropy);
        Ok(())
    }

    pub(crate) fn remove(&mut self, it: &Removed, at: Sequence) -> Result<(), Rejection> {
        let Removed { seat, joined_at, .. } = *it;
        // The server may have seen cuts, and must not get a second try at the same secrets.
        if self.is_full() {
            let message = "nobody is removed once the table is full";
            return Err(Rejection::new(Reason::ActionNotAvailable, message));
        }
        let Some(occupant) = self.seated[seat].as_mut().filter(|it| it.joined_at == joined_at)
        else {
            let message = format!("nobody who joined in event {joined_at} sits at {seat}");
            return Err(Rejection::new(Reason::Stale, message));
        };
        occupant.was_removed = true;
        self.removals[seat] += 1;
        self.leave(seat, at);
        Ok(())
    }

    pub(crate) fn leave(&mut self, seat: Seat, at: Sequence) {
        self.seated[seat].iter_mut().for_each(|it| it.left_at = Some(at));
        if !self.is_full()
            && let Some(occupant) = self.seated[seat].take()
        {
            self.gone = Some(Arc::new(Gone { occupant, earlier: self.gone.take() }));
        }
    }
}
