//! `JoinMatch`: who may take which seat, and the first answer to a retry.

use std::{future::ready, sync::Arc};

use stich_engine::Seat;
use stich_eventlog::{Cause, Joined, MatchId, MatchState, Name, RulesVersion, convert};
use stich_proto::{
    Rejection,
    v1::{self, Reason},
};
use stich_story::Language;
use uuid::Uuid;

use super::{
    Matches, change::Decision, draft::Draft, ensure_version_known, hosting::HOST_OR_OPERATOR,
    live::Snapshot, names,
};
use crate::{
    callers::Caller,
    limits::limit_reached,
    tokens::{self, Role},
};

/// A `JoinMatchRequest`, checked for form.
struct Applicant {
    request: Option<Uuid>,
    seat: Option<Seat>,
    /// Else the name is to be the reserved one.
    is_named: bool,
    newest_version: u32,
    /// Its seat, its digest and perhaps its name are not settled yet.
    joined: Joined,
}

impl Matches {
    pub(crate) async fn join(
        self: &Arc<Self>,
        id: MatchId,
        caller: Caller,
        request: v1::JoinMatchRequest,
        language: Option<Language>,
    ) -> Result<v1::JoinMatchResponse, Rejection> {
        let applicant = Applicant::from_proto(request, caller.bearer.claims_a_role())?;
        let decide = |snapshot| ready(self.decide_join(&snapshot, caller, &applicant));
        let (snapshot, role) =
            self.change(&self.live(id), &self.lanes.by_claim(caller), decide).await?;
        self.pace.note_a_person();
        let occupant =
            role.occupant(&snapshot.state).ok_or_else(|| super::damaged("a join is lost"))?;
        Ok(v1::JoinMatchResponse {
            seat: convert::seat_number(occupant.player().seat),
            seat_token: tokens::seat_token(&snapshot.keys, occupant),
            view: Some(self.view(role, &snapshot, language)),
        })
    }

    fn decide_join(
        &self,
        snapshot: &Arc<Snapshot>,
        caller: Caller,
        applicant: &Applicant,
    ) -> Decision<Role> {
        let (state, roster) = (&snapshot.state, snapshot.state.roster());
        let wanted = applicant.seat_open_to(self.verify(caller, snapshot)?, state)?;
        let reservation = wanted.and_then(|seat| state.settings().reservation(seat));
        let mut joined = applicant.joined.clone();
        if !applicant.is_named {
            joined.player.name =
                reservation.map_or_else(|| Name::new("", "name"), |it| Ok(it.name.clone()))?;
        }
        if joined.cut_hash.is_some() || joined.player.key.is_some() {
            ensure_version_known(state, applicant.newest_version)?;
        }
        if let Some(request) = applicant.request {
            joined.request_digest = snapshot.keys.request_digest(request);
            let mut people = roster.everyone().filter(|it| it.player().bot.is_none());
            if let Some(first) = people.find(|it| it.joined.request_digest == joined.request_digest)
            {
                check_is_retry(&first.joined, &joined, wanted)?;
                return Ok((None, Role::Player(first.joined_at)));
            }
        }
        joined.player.seat = wanted.map_or_else(|| first_open_seat(state), Ok)?;
        let (mut draft, name) =
            (Draft::on(snapshot, self.time_in(snapshot)), joined.player.name.clone());
        let event = draft.record(&Cause::Joined(Box::new(joined)))?;
        if state.version() >= RulesVersion::V2 && reservation.is_none() {
            names::check_newcomer(state, &name)?;
        }
        self.ensure_room_to_join(state)?;
        Ok((Some(draft), Role::Player(event.sequence())))
    }

    pub(super) fn ensure_room_to_join(&self, state: &MatchState) -> Result<(), Rejection> {
        if state.roster().everyone().count() >= self.limits.max_joins as usize {
            return Err(limit_reached(self.limits.max_joins, "joins in one lobby (--max-joins)"));
        }
        Ok(())
    }
}

/// Where there is no free seat at all, the log's rules say why.
fn first_open_seat(state: &MatchState) -> Result<Seat, Rejection> {
    let free = state.roster().free_seats();
    match free.iter().find(|&seat| state.settings().reservation(seat).is_none()) {
        Some(seat) => Ok(seat),
        None if free.is_empty() || state.is_over() => Ok(Seat::North),
        None => Err(Rejection::new(Reason::SeatTaken, "every free seat is reserved")),
    }
}

impl Applicant {
    fn from_proto(request: v1::JoinMatchRequest, has_token: bool) -> Result<Self, Rejection> {
        let v1::JoinMatchRequest { name, honorific, cut_hash, public_key, .. } = request;
        let is_named = !name.is_empty() || !has_token;
        let name = if is_named { name } else { "?".into() };
        let seat = v1::Seat::North.into();
        let player = Some(v1::Player { seat, name, honorific, bot: 0, public_key });
        Ok(Self {
            request: request_id(&request.request_id)?,
            seat: convert::optional_seat(request.seat, "seat")?,
            is_named,
            newest_version: request.rules_version,
            joined: Joined::from_proto(&v1::PlayerJoined {
                player,
                cut_hash,
                request_digest: vec![],
            })?,
        })
    }

    /// The seat that is asked for, if any, where this role may take it.
    fn seat_open_to(&self, role: Role, state: &MatchState) -> Result<Option<Seat>, Rejection> {
        match role {
            Role::Invited(seat) if self.seat.is_some_and(|wanted| wanted != seat) => {
                Err(Rejection::new(Reason::NotAllowed, format!("the invitation is for {seat}")))
            }
            Role::Invited(seat) => Ok(Some(seat)),
            Role::Spectator | Role::Player(_) if state.settings().invite_only => {
                Err(role.is_not(&format!("an invitation, or {HOST_OR_OPERATOR}")))
            }
            _ => match self.seat.and_then(|seat| state.settings().reservation(seat)) {
                Some(it) => {
                    Err(role.is_not(&format!("the invitation for {}, a reserved seat", it.seat)))
                }
                None => Ok(self.seat),
            },
        }
    }
}

fn check_is_retry(first: &Joined, again: &Joined, seat: Option<Seat>) -> Result<(), Rejection> {
    let differences = [
        ("name", first.player.name != again.player.name),
        ("seat", seat.is_some_and(|seat| seat != first.player.seat)),
        ("key", first.player.key != again.player.key),
        ("cut", first.cut_hash != again.cut_hash),
    ];
    differences.into_iter().find(|&(_, differs)| differs).map_or(Ok(()), |(what, _)| {
        let message = format!("this request id was first sent for another {what}");
        Err(Rejection::new(Reason::RequestIdReused, message))
    })
}

/// A request id gives access to tokens, so one that could be guessed is refused.
pub(super) fn request_id(text: &str) -> Result<Option<Uuid>, Rejection> {
    if text.is_empty() {
        return Ok(None);
    }
    let id =
        Uuid::try_parse(text).ok().filter(|id| id.get_version() == Some(uuid::Version::Random));
    id.map(Some)
        .ok_or_else(|| Rejection::malformed("request_id", "must be a random (version 4) UUID"))
}
