//! What a host does for a table: `AddBot`, `RemovePlayer` and `AbortMatch`.

use std::{future::ready, sync::Arc, time::Duration};

use stich_engine::{Bot, Seat};
use stich_eventlog::{
    AbortCause, Aborted, Cause, Joined, MatchId, MatchState, Participant, Removed, RulesVersion,
    Time, convert,
};
use stich_proto::{
    Rejection,
    v1::{self, Reason},
};
use stich_story::Language;

use super::{Matches, draft::Draft, live::Snapshot, names};
use crate::{
    callers::Caller,
    tokens::{self, Role},
};

pub(super) const HOST_OR_OPERATOR: &str = "the host's or the operator's token";

/// How long the players of a rematch wait for one of them, before a bot may take that seat.
const TIME_TO_FOLLOW: Duration = Duration::from_secs(120);

impl Matches {
    pub(crate) async fn add_bot(
        self: &Arc<Self>,
        id: MatchId,
        caller: Caller,
        wanted: Option<v1::BotSeat>,
        language: Option<Language>,
    ) -> Result<v1::View, Rejection> {
        let wanted = wanted.unwrap_or_default();
        let seat = convert::seat(wanted.seat, "bot.seat")?;
        let bot = convert::optional_bot(wanted.bot, "bot.bot")?.unwrap_or(Bot::Heuristic);
        let cause = |role: Role, snapshot: &Snapshot| {
            let state = &snapshot.state;
            let is_among_equals = state.created().is_hostless && role.seat(state).is_some();
            if !is_among_equals {
                ensure_hosts(role)?;
            }
            // A retry gets SEAT_TAKEN even where that bot has since played the match out.
            if state.roster().at(seat).is_some() {
                return Err(Rejection::new(Reason::SeatTaken, format!("{seat}'s seat is taken")));
            }
            if is_among_equals && state.settings().reservation(seat).is_some() {
                ensure_waited(seat, state.create_time(), self.time_in(snapshot).now)?;
            }
            // In version 1 no bot ever makes room again.
            if state.version() >= RulesVersion::V2 {
                self.ensure_room_to_join(state)?;
            }
            if state.roster().seated().filter(|it| it.player().bot.is_some()).count() == 3 {
                self.admissions.admit(caller.holder, state.settings().rules.most_games())?;
            }
            bot_joins(state, seat, bot, Vec::new()).map(Some)
        };
        let (snapshot, role) = self.record_for(id, caller, cause).await?;
        Ok(self.view(role, &snapshot, language))
    }

    pub(crate) async fn remove(
        self: &Arc<Self>,
        id: MatchId,
        caller: Caller,
        &v1::RemovePlayerRequest { seat, join_sequence, .. }: &v1::RemovePlayerRequest,
        language: Option<Language>,
    ) -> Result<v1::RemovePlayerResponse, Rejection> {
        let wanted = v1::PlayerRemoved { seat, join_sequence, by_operator: false };
        let wanted @ Removed { seat, joined_at, .. } = Removed::from_proto(&wanted)?;
        let cause = |role: Role, snapshot: &Snapshot| {
            ensure_hosts(role)?;
            let mut removed = snapshot.state.roster().everyone().filter(|it| it.was_removed);
            let is_retry = removed.any(|it| it.joined_at == joined_at && it.player().seat == seat);
            let by_operator = role == Role::Operator;
            Ok((!is_retry).then_some(Cause::Removed(Removed { by_operator, ..wanted })))
        };
        let (snapshot, role) = self.record_for(id, caller, cause).await?;
        Ok(v1::RemovePlayerResponse {
            view: Some(self.view(role, &snapshot, language)),
            invitation: Some(tokens::invitation(&snapshot.keys, &snapshot.state, seat)),
        })
    }

    pub(crate) async fn abort(
        self: &Arc<Self>,
        id: MatchId,
        caller: Caller,
        note: &str,
        language: Option<Language>,
    ) -> Result<v1::View, Rejection> {
        let by_host = Aborted::new(AbortCause::Host, note)?;
        let cause = |role: Role, _: &Snapshot| {
            ensure_hosts(role)?;
            let cause = if role == Role::Host { AbortCause::Host } else { AbortCause::Operator };
            Ok(Some(Cause::Aborted(Aborted { cause, ..by_host.clone() })))
        };
        let (snapshot, role) = self.record_for(id, caller, cause).await?;
        Ok(self.view(role, &snapshot, language))
    }

    /// Records what the caller wants, unless that is so already.
    async fn record_for(
        self: &Arc<Self>,
        id: MatchId,
        caller: Caller,
        cause: impl Fn(Role, &Snapshot) -> Result<Option<Cause>, Rejection>,
    ) -> Result<(Arc<Snapshot>, Role), Rejection> {
        let decide = |snapshot: &Arc<Snapshot>| {
            let role = self.verify(caller, snapshot)?;
            let Some(cause) = cause(role, snapshot)? else { return Ok((None, role)) };
            let mut draft = Draft::on(snapshot, self.time_in(snapshot));
            draft.record(&cause)?;
            Ok((Some(draft), role))
        };
        self.change(&self.live(id), &self.lanes.by_claim(caller), |it| ready(decide(&it))).await
    }
}

fn ensure_hosts(role: Role) -> Result<(), Rejection> {
    matches!(role, Role::Host | Role::Operator)
        .then_some(())
        .ok_or_else(|| role.is_not(HOST_OR_OPERATOR))
}

fn ensure_waited(seat: Seat, opened: Time, now: Time) -> Result<(), Rejection> {
    let left = (opened + TIME_TO_FOLLOW).since(now);
    if left.is_zero() {
        return Ok(());
    }
    let seconds = left.as_secs_f64().ceil();
    let message = format!("{seat}'s seat is kept for its player for another {seconds} s");
    Err(Rejection::new(Reason::NotAllowed, message))
}

pub(super) fn bot_joins(
    state: &MatchState,
    seat: Seat,
    bot: Bot,
    request_digest: Vec<u8>,
) -> Result<Cause, Rejection> {
    let (name, honorific) = (names::of_bot(state, seat, bot)?, v1::Honorific::Unspecified);
    let player = Participant { seat, name, honorific, bot: Some(bot), key: None };
    Ok(Cause::Joined(Box::new(Joined { player, cut_hash: None, request_digest })))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reserved_seat_is_kept_for_two_minutes() {
        let after =
            |millis| ensure_waited(Seat::East, Time(7), Time(7) + Duration::from_millis(millis));
        assert!(after(119_999).unwrap_err().message.ends_with("another 1 s"));
        assert_eq!((after(120_000), after(999_999)), (Ok(()), Ok(())));
    }
}
