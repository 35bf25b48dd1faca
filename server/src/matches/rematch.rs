//! `OpenRematch`: the one rematch that all the people of a table share.
//!
//! Its id derives from the match before, so it needs no entry in any log or table: whoever asks, on
//! whichever server, looks in the same place.

use std::sync::Arc;

use stich_eventlog::{
    MatchId, MatchState, Reservation, RulesVersion, Settings, convert::seat_number,
};
use stich_proto::{
    Rejection,
    v1::{self, Reason},
};
use stich_story::Language;

use super::{Matches, create::Plan, live::Snapshot};
use crate::{
    callers::Caller,
    limits::limit_reached,
    shares::Queue,
    tokens::{self, Role},
};

/// Each that is aborted before its deal, or deleted, is looked at again by every later call.
const MOST_TRIES: u32 = 32;

enum Rematch {
    Open(Arc<Snapshot>),
    /// It would have this id.
    NotOpen(MatchId),
    TriedTooOften,
}

impl Matches {
    pub(crate) async fn open_rematch(
        self: &Arc<Self>,
        id: MatchId,
        caller: Caller,
        operator_only: bool,
        language: Option<Language>,
    ) -> Result<v1::OpenRematchResponse, Rejection> {
        let queue = &self.lanes.by_claim(caller);
        let before = self.read(&self.live(id), queue).await?;
        let role = self.verify(caller, &before)?;
        let (seat, is_operator) = (role.seat(&before.state), role == Role::Operator);
        if seat.is_none() && !is_operator {
            return Err(role.is_not("the token of a person who sat there at the end"));
        }
        if !before.state.is_over() {
            return Err(Rejection::new(
                Reason::MatchNotOver,
                format!("the match {id} is not over"),
            ));
        }
        let before = self.origin(before, queue).await?;
        let rematch = match self.find_rematch(&before, queue).await? {
            Rematch::Open(rematch) => rematch,
            Rematch::NotOpen(_) if operator_only && !is_operator => {
                let message = "on this server only the operator opens a rematch, and has not yet";
                return Err(Rejection::new(Reason::NotAllowed, message));
            }
            Rematch::NotOpen(id) => {
                self.open(caller, id, &plan_after(&before.state), Some(before.state.legacy()), None)
                    .await?
            }
            Rematch::TriedTooOften => {
                return Err(limit_reached(MOST_TRIES, "tries at one rematch"));
            }
        };
        let Snapshot { keys, state, .. } = &*rematch;
        // There is no host to invite someone to a seat that was left.
        let is_open = |seat| state.settings().reservation(seat).is_none();
        let open: Vec<_> = state.roster().free_seats().iter().filter(|&it| is_open(it)).collect();
        let mut invitations = tokens::invitations(keys, state);
        invitations
            .retain(|it| is_operator || open.iter().any(|&seat| seat_number(seat) == it.seat));
        Ok(v1::OpenRematchResponse {
            match_id: state.id().to_string(),
            invitation: seat.map(|seat| tokens::invitation(keys, state, seat)),
            invitations,
            view: Some(self.view(Role::Spectator, &rematch, language)),
        })
    }

    /// A view's `rematch_id`.
    pub(super) async fn rematch_for(
        self: &Arc<Self>,
        role: Role,
        now: &Arc<Snapshot>,
        queue: &Queue,
    ) -> Result<String, Rejection> {
        if !now.state.is_over() || role.seat(&now.state).is_none() {
            return Ok(String::new());
        }
        // What is wrong with the rematch is no reason to withhold this match's view.
        Ok(match self.find_rematch(&*self.origin(now.clone(), queue).await?, queue).await {
            Ok(Rematch::Open(it)) => it.state.id().to_string(),
            Err(it) if it.reason == Reason::StoreUnavailable => return Err(it),
            _ => String::new(),
        })
    }

    /// A rematch that came to nothing stands for the match before it, so that those who had joined
    /// it meet those who had not.
    async fn origin(
        self: &Arc<Self>,
        ended: Arc<Snapshot>,
        queue: &Queue,
    ) -> Result<Arc<Snapshot>, Rejection> {
        let created = ended.state.created();
        let previous = created.previous.as_ref().filter(|_| created.is_hostless);
        let Some(previous) = previous.filter(|_| came_to_nothing(&ended.state)) else {
            return Ok(ended);
        };
        match self.read(&self.live(previous.match_id), queue).await {
            Err(it) if it.reason != Reason::StoreUnavailable => Ok(ended),
            read => read,
        }
    }

    async fn find_rematch(
        self: &Arc<Self>,
        before: &Snapshot,
        queue: &Queue,
    ) -> Result<Rematch, Rejection> {
        for id in (0..MOST_TRIES).map(|attempt| before.keys.rematch_id(attempt)) {
            match self.read(&self.live(id), queue).await {
                Ok(it) if came_to_nothing(&it.state) => {}
                Ok(it) => return Ok(Rematch::Open(it)),
                Err(it) if it.reason == Reason::MatchNotFound => return Ok(Rematch::NotOpen(id)),
                Err(it) if it.reason == Reason::MatchDeleted => {}
                Err(other) => return Err(other),
            }
        }
        Ok(Rematch::TriedTooOften)
    }
}

fn came_to_nothing(state: &MatchState) -> bool {
    state.is_over() && state.game().table().round == 0
}

/// A seat that was left is free. Only a key that was reserved is reserved again: any other may have
/// been made for that one match.
fn plan_after(before: &MatchState) -> Plan {
    let (settings, stayed) =
        (before.settings(), || before.roster().seated().filter(|it| it.left_at.is_none()));
    let reservations = stayed().map(|it| it.player()).filter(|it| it.bot.is_none()).map(|it| {
        let key = settings.reservation(it.seat).and_then(|it| it.key);
        Reservation { seat: it.seat, name: it.name.clone(), key }
    });
    let reservations = reservations.collect();
    Plan {
        settings: Settings { open_deals: Vec::new(), reservations, ..settings.clone() },
        rules_version: RulesVersion::V2,
        bots: stayed().filter_map(|it| Some((it.player().seat, it.player().bot?))).collect(),
    }
}
