//! Which seat is meant, under which name, and in which file it is kept.

use std::{env, path::PathBuf};

use anyhow::bail;
use stich_client::v1;
use stich_story::prose;

use crate::{
    create,
    state_folder::{KeptSeat, StateFolder},
};

/// What the user has said about the seat.
#[derive(Default)]
pub(super) struct Wanted {
    pub(super) name: Option<String>,
    pub(super) seat: Option<v1::Seat>,
    pub(super) invitation: Option<String>,
}

impl Wanted {
    pub(super) fn seat(&self) -> Option<v1::Seat> {
        let invited = || self.invitation.as_ref()?.split('.').nth(2)?.parse().ok();
        self.seat.or_else(invited)
    }

    pub(super) fn name(&self, view: &v1::View) -> String {
        let reserved = || Some(self.reservation(view)?.name.clone());
        self.name.clone().or_else(reserved).unwrap_or_else(login)
    }

    pub(super) fn reservation<'a>(&self, view: &'a v1::View) -> Option<&'a v1::Reservation> {
        create::reservation(view, self.seat()?)
    }

    /// Whoever has a seat reserved does not mean to take a free one.
    pub(super) fn ensure_no_seat_waits(&self, view: &v1::View, key: &[u8]) -> anyhow::Result<()> {
        let all = view.settings.iter().flat_map(|it| &it.reservations);
        let is_free = |seat| view.players.iter().all(|it| it.seat != seat);
        match all.into_iter().find(|it| it.public_key == key && is_free(it.seat)) {
            Some(own) if self.seat().is_none() => {
                bail!("{} is reserved for your key: add its --invitation", own.seat())
            }
            _ => Ok(()),
        }
    }

    /// The file of a seat on another's server. A kept seat is taken again whatever its name, unless
    /// another seat or name says that a second person shares this account.
    pub(super) fn file(&self, view: &v1::View, folder: &StateFolder) -> anyhow::Result<PathBuf> {
        let (name, mut kept) = (self.name(view), folder.kept_seats(&view.match_id));
        let is_at_seat = |it: &&KeptSeat| self.seat() == Some(it.seat());
        if let Some(own) = kept.iter().find(is_at_seat).or(kept.iter().find(|it| it.name() == name))
        {
            return Ok(own.path.clone());
        }
        let has_room = view.players.len() < v1::Seat::ALL.len() && view.result.is_none();
        if self.seat().is_some() || self.name.is_some() && has_room {
            kept.clear();
        }
        match &kept[..] {
            [] => folder.guest_seat(&view.match_id, &name),
            [only] => Ok(only.path.clone()),
            several => {
                let names = several.iter().map(|it| stich_client::Printable(it.name()));
                bail!("seats are kept here for {}: say which with --name", prose::list(names))
            }
        }
    }
}

pub(super) fn login() -> String {
    let login = ["USER", "USERNAME"].into_iter().flat_map(env::var).find(|it| !it.is_empty());
    login.unwrap_or_else(|| "Player".into())
}
