//! What the seats are called in a sentence.

use stich_engine::{PerSeat, Seat};
use stich_eventlog::Roster;

use crate::{Label, Language};

/// Safe to print. `None` for a free seat, and for a player without a name.
pub type Names = PerSeat<Option<String>>;

pub fn names_of(roster: &Roster) -> Names {
    Names::from_fn(|seat| roster.at(seat).map(|it| it.player().name.to_string()))
}

/// `North (Anna)`, or `North` for a seat without a name.
pub fn seat_and_name(seat: impl ToString, name: Option<&str>) -> String {
    let seat = seat.to_string();
    name.map_or_else(|| seat.clone(), |name| format!("{seat} ({name})"))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// `East`, for a reader who has the table in sight.
    Seats,
    /// The players' names, and "you" for the viewer.
    People { viewer: Option<Seat> },
}

/// Whom a sentence speaks of, or to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Who {
    You,
    Named(String),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Cast<'a> {
    pub language: Language,
    pub names: &'a Names,
    pub naming: Naming,
}

impl Cast<'_> {
    pub(crate) fn who(&self, seat: Seat) -> Who {
        self.called(seat, self.names[seat].as_deref())
    }

    /// For someone who may not have that seat any more.
    pub(crate) fn called(&self, seat: Seat, name: Option<&str>) -> Who {
        match (self.naming, name) {
            (Naming::People { viewer }, _) if viewer == Some(seat) => Who::You,
            (Naming::People { .. }, Some(name)) => Who::Named(name.to_owned()),
            (Naming::People { .. } | Naming::Seats, _) => Who::Named(self.seat(seat)),
        }
    }

    /// For someone who is new at the table, and so goes by name whatever the naming.
    pub(crate) fn newcomer(&self, seat: Seat, name: &str) -> Who {
        match self.who(seat) {
            Who::You => Who::You,
            Who::Named(_) => Who::Named(name.to_owned()),
        }
    }

    /// For a result, which names the player as well as the seat.
    pub(crate) fn in_full(&self, seat: Seat) -> Who {
        match self.naming {
            Naming::Seats => {
                Who::Named(seat_and_name(self.seat(seat), self.names[seat].as_deref()))
            }
            Naming::People { .. } => self.who(seat),
        }
    }

    pub(crate) fn seat(&self, seat: Seat) -> String {
        self.language.catalogue().label(Label::Seat(seat))
    }
}
