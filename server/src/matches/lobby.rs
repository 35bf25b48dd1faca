//! Filling a table and clearing it: `JoinMatch`, `AddBot` and `AbortMatch`.

use std::{future::ready, sync::Arc};

use stich_engine::{Bot, Seat};
use stich_eventlog::{
    AbortCause, Aborted, Cause, Joined, MatchId, MatchState, Name, Participant, Roster, convert,
};
use stich_proto::{
    Rejection,
    v1::{self, Reason},
};
use stich_story::Language;
use uuid::Uuid;

use super::{Matches, change::Decision, draft::Draft, live::Snapshot};
use crate::{
    limits::limit_reached,
    tokens::{self, Bearer, Role},
};

const HOST_OR_OPERATOR: &str = "the host's or the operator's token";

/// A `JoinMatchRequest`, checked for form.
struct Applicant {
    request: Option<Uuid>,
    seat: Option<Seat>,
    /// Its seat and digest are not settled yet.
    joined: Joined,
}

impl Matches {
    pub(crate) async fn join(
        self: &Arc<Self>,
        id: MatchId,
        bearer: Bearer,
        request: v1::JoinMatchRequest,
        language: Option<Language>,
    ) -> Result<v1::JoinMatchResponse, Rejection> {
        let applicant = Applicant::from_proto(request)?;
        let decide = |snapshot| ready(self.decide_join(&snapshot, bearer, &applicant));
        let (snapshot, role) = self.change(&self.live(id), decide).await?;
        let occupant =
            role.occupant(&snapshot.state).ok_or_else(|| super::damaged("a join is lost"))?;
        Ok(v1::JoinMatchResponse {
            seat: convert::seat_number(occupant.player().seat),
            seat_token: tokens::seat_token(&snapshot.keys, occupant),
            view: Some(self.view(role, &snapshot, language)),
        })
    }

    pub(crate) async fn add_bot(
        self: &Arc<Self>,
        id: MatchId,
        bearer: Bearer,
        wanted: Option<v1::BotSeat>,
        language: Option<Language>,
    ) -> Result<v1::View, Rejection> {
        let wanted = wanted.unwrap_or_default();
        let seat = convert::seat(wanted.seat, "bot.seat")?;
        let bot = convert::optional_bot(wanted.bot, "bot.bot")?.unwrap_or(Bot::Heuristic);
        self.as_host(id, bearer, language, |_, state| {
            // A retry gets SEAT_TAKEN even where that bot has since played the match out.
            if state.roster().at(seat).is_some() {
                return Err(Rejection::new(Reason::SeatTaken, format!("{seat}'s seat is taken")));
            }
            bot_joins(state.roster(), seat, bot, Vec::new())
        })
        .await
    }

    pub(crate) async fn abort(
        self: &Arc<Self>,
        id: MatchId,
        bearer: Bearer,
        note: &str,
        language: Option<Language>,
    ) -> Result<v1::View, Rejection> {
        let by_host = Aborted::new(AbortCause::Host, note)?;
        self.as_host(id, bearer, language, |role, _| {
            let cause = if role == Role::Host { AbortCause::Host } else { AbortCause::Operator };
            Ok(Cause::Aborted(Aborted { cause, ..by_host.clone() }))
        })
        .await
    }

    /// Records what the host or the operator wants.
    async fn as_host(
        self: &Arc<Self>,
        id: MatchId,
        bearer: Bearer,
        language: Option<Language>,
        cause: impl Fn(Role, &MatchState) -> Result<Cause, Rejection>,
    ) -> Result<v1::View, Rejection> {
        let decide = |snapshot: &Arc<Snapshot>| {
            let role = self.verify(bearer, snapshot)?;
            if !matches!(role, Role::Host | Role::Operator) {
                return Err(role.is_not(HOST_OR_OPERATOR));
            }
            let mut draft = Draft::on(snapshot, self.store.now());
            draft.record(&cause(role, &snapshot.state)?)?;
            Ok((Some(draft), role))
        };
        let (snapshot, role) = self.change(&self.live(id), |it| ready(decide(&it))).await?;
        Ok(self.view(role, &snapshot, language))
    }

    fn decide_join(
        &self,
        snapshot: &Arc<Snapshot>,
        bearer: Bearer,
        applicant: &Applicant,
    ) -> Decision<Role> {
        let (state, roster) = (&snapshot.state, snapshot.state.roster());
        let wanted = applicant.seat_open_to(self.verify(bearer, snapshot)?, state)?;
        let mut joined = applicant.joined.clone();
        if let Some(request) = applicant.request {
            joined.request_digest = snapshot.keys.request_digest(request);
            let mut people = roster.everyone().filter(|it| it.player().bot.is_none());
            if let Some(first) = people.find(|it| it.joined.request_digest == joined.request_digest)
            {
                check_is_retry(&first.joined, &joined, wanted)?;
                return Ok((None, Role::Player(first.joined_at)));
            }
        }
        joined.player.seat = wanted.or(roster.free_seats().iter().next()).unwrap_or(Seat::North);
        let mut draft = Draft::on(snapshot, self.store.now());
        let event = draft.record(&Cause::Joined(Box::new(joined)))?;
        if roster.everyone().count() >= self.limits.max_joins as usize {
            return Err(limit_reached(self.limits.max_joins, "joins in one lobby (--max-joins)"));
        }
        Ok((Some(draft), Role::Player(event.sequence())))
    }
}

impl Applicant {
    fn from_proto(request: v1::JoinMatchRequest) -> Result<Self, Rejection> {
        let v1::JoinMatchRequest { name, honorific, cut_hash, public_key, .. } = request;
        let seat = v1::Seat::North.into();
        let player = Some(v1::Player { seat, name, honorific, bot: 0, public_key });
        Ok(Self {
            request: request_id(&request.request_id)?,
            seat: convert::optional_seat(request.seat, "seat")?,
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
            _ => Ok(self.seat),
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

/// A bot is named for its kind and its seat, and numbered where a player has taken that name.
pub(super) fn bot_joins(
    roster: &Roster,
    seat: Seat,
    bot: Bot,
    request_digest: Vec<u8>,
) -> Result<Cause, Rejection> {
    let plain = match bot {
        Bot::Random => format!("Random bot {}", seat.letter()),
        Bot::Heuristic => format!("Bot {}", seat.letter()),
        Bot::Search => format!("Search bot {}", seat.letter()),
    };
    let is_free = |name: &String| roster.seated().all(|it| it.player().name.as_str() != name);
    let numbered = (2..=5).map(|number| format!("{plain} {number}"));
    let name = [plain.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
    let (name, honorific) = (Name::new(&name, "name")?, v1::Honorific::Unspecified);
    let player = Participant { seat, name, honorific, bot: Some(bot), key: None };
    Ok(Cause::Joined(Box::new(Joined { player, cut_hash: None, request_digest })))
}
