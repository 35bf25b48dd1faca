//! Seats that are kept for one player each.

use ed25519_dalek::VerifyingKey;
use stich_engine::Seat;
use stich_proto::{
    Rejection,
    v1::{self, Reason},
};

use crate::{Name, Participant, convert};

/// `v1::Reservation`, checked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reservation {
    pub seat: Seat,
    pub name: Name,
    pub key: Option<VerifyingKey>,
}

impl Reservation {
    /// No two share a seat, a name or a key.
    pub(crate) fn all_from_proto(all: &[v1::Reservation]) -> Result<Vec<Self>, Rejection> {
        let mut checked: Vec<Self> = Vec::new();
        for (index, it) in all.iter().enumerate() {
            let field = |name: &str| format!("settings.reservations[{index}].{name}");
            let next = Self {
                seat: convert::seat(it.seat, &field("seat"))?,
                name: Name::new(&it.name, &field("name"))?,
                key: convert::optional_key(&it.public_key, &field("public_key"))?,
            };
            let shared = checked.iter().find_map(|it| {
                (it.seat == next.seat).then_some("seat").or(it.shares(&next.name, next.key))
            });
            if let Some(shared) = shared {
                return Err(Rejection::malformed(field(shared), "is reserved twice"));
            }
            checked.push(next);
        }
        Ok(checked)
    }

    pub(crate) fn to_proto(&self) -> v1::Reservation {
        v1::Reservation {
            seat: convert::seat_number(self.seat),
            name: self.name.as_str().to_owned(),
            public_key: convert::optional_key_to_proto(self.key),
        }
    }

    /// A person takes this seat only under this name and key, and nobody else takes those.
    pub(crate) fn admit(&self, player: &Participant) -> Result<(), Rejection> {
        let seat = self.seat;
        let (reason, message) = if player.seat != seat || player.bot.is_some() {
            let Some(shared) = self.shares(&player.name, player.key) else { return Ok(()) };
            (Reason::AlreadySeated, format!("that {shared} is reserved for {seat}"))
        } else if player.name != self.name {
            (Reason::NotAllowed, format!("{seat}'s seat is reserved under the name {}", self.name))
        } else if self.key.is_some() && player.key != self.key {
            (Reason::NotAllowed, format!("{seat}'s seat is reserved for another key"))
        } else {
            return Ok(());
        };
        Err(Rejection::new(reason, message))
    }

    fn shares(&self, name: &Name, key: Option<VerifyingKey>) -> Option<&'static str> {
        let has_key = key.is_some() && key == self.key;
        (*name == self.name).then_some("name").or(has_key.then_some("public_key"))
    }
}
