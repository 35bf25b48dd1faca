//! `Act`: a player's move or side action, decided in the order of `docs/api.md`.

use std::sync::Arc;

use stich_eventlog::{Acted, Actor, Cause, Event, MatchId, Occupant, SeatAction, Sequence};
use stich_proto::{
    Hash, Rejection,
    v1::{self, Reason, match_event},
};
use stich_story::Language;

use super::{
    Matches, change::Decision, draft::Draft, history::within_log, live::Snapshot, refused,
};
use crate::{callers::Caller, shares::Queue, tokens::Role, wire};

/// A seat's next action is nearly always within so many events.
const SEARCH_PAGE: u32 = 32;

impl Matches {
    pub(crate) async fn act(
        self: &Arc<Self>,
        id: MatchId,
        caller: Caller,
        request: &v1::ActRequest,
        language: Option<Language>,
    ) -> Result<wire::ActResponse, Rejection> {
        Acted::after_from(request.after)?;
        let action = SeatAction::from_proto(request.action.as_ref())?;
        let (queue, brief) = (self.lanes.by_claim(caller), self.lanes.brief.queue(caller.holder));
        let decide = |snapshot| self.decide_act(snapshot, caller, &brief, action, request);
        let (snapshot, (role, event)) = self.change(&self.live(id), &queue, decide).await?;
        self.pace.note_a_person();
        let receipt = if event.sequence() == snapshot.state.sequence() {
            &snapshot.receipt
        } else {
            &snapshot.keys.receipt(event.sequence(), &event.hash)
        };
        let view = snapshot.view(self.reader(role, &snapshot), language);
        Ok(wire::ActResponse::new(&event.bytes, receipt, &view))
    }

    async fn decide_act(
        &self,
        snapshot: Arc<Snapshot>,
        caller: Caller,
        queue: &Queue,
        action: SeatAction,
        request: &v1::ActRequest,
    ) -> Decision<(Role, Event)> {
        let state = &snapshot.state;
        let role = self.verify(caller, &snapshot)?;
        let occupant = role.occupant(state).ok_or_else(|| role.is_not("a seat's token"))?;
        let (seat, after) = (occupant.player().seat, within_log(request.after, "after", state)?);
        let signature = Acted::signature_from(&request.signature)?;
        let acted = Acted { seat, action, actor: Actor::Player, after, signature };
        let signed_hash = match signature {
            Some(_) => self.hash_at(&snapshot, after, queue).await?,
            None => Hash::default(),
        };
        state.check_signature(occupant, &acted, signed_hash)?;
        if after < occupant.joined_at {
            let message = format!("event {after} is from before this player joined");
            return Err(Rejection::new(Reason::Stale, message));
        }
        if let Some(event) = self.first_answer(&snapshot, occupant, &acted, queue).await? {
            return Ok((None, (role, event)));
        }
        if occupant.left_at.is_some() {
            let how = if occupant.was_removed { "been removed from" } else { "left" };
            let message = format!("this player has {how} {seat}'s seat");
            return Err(Rejection::new(Reason::NotAllowed, message));
        }
        let mut draft = Draft::on(&snapshot, self.time_in(&snapshot));
        let event = draft.record(&Cause::Acted(acted))?;
        Ok((Some(draft), (role, event)))
    }

    /// The event that this very action already has, if it is a retry.
    async fn first_answer(
        &self,
        snapshot: &Snapshot,
        occupant: &Occupant,
        acted: &Acted,
        queue: &Queue,
    ) -> Result<Option<Event>, Rejection> {
        // A player leaves once. Any other action can only have been the seat's first since
        // `after`, and in the same round, since it would else have been stale. The clock's moves
        // may come before a call or a coming back.
        let (mut cursor, end) = match (acted.action, occupant.left_at) {
            (SeatAction::Leave, Some(left_at)) => (left_at.previous(), left_at),
            (SeatAction::Leave, None) => return Ok(None),
            (_, left_at) => {
                (acted.after, left_at.unwrap_or(snapshot.state.last_action_for(acted.seat)))
            }
        };
        while cursor < end {
            let through = end.min(Sequence(cursor.0 + SEARCH_PAGE));
            for bytes in self.events(snapshot, cursor, through, queue).await? {
                let event = Event::decode(bytes).map_err(refused)?;
                let Some(match_event::Cause::Acted(stored)) = &event.message.cause else {
                    continue;
                };
                let stored = Acted::from_proto(stored)?;
                let is_passed_over = stored.actor == Actor::Clock
                    && matches!(acted.action, SeatAction::CallClock(_) | SeatAction::ComeBack);
                if stored.seat == acted.seat && !is_passed_over || event.ends_round() {
                    let is_same = stored == Acted { signature: stored.signature, ..*acted };
                    return Ok(is_same.then_some(event));
                }
            }
            cursor = through;
        }
        Ok(None)
    }

    async fn hash_at(
        &self,
        snapshot: &Snapshot,
        sequence: Sequence,
        queue: &Queue,
    ) -> Result<Hash, Rejection> {
        if sequence == snapshot.state.sequence() {
            return Ok(snapshot.state.hash());
        }
        let events = self.events(snapshot, sequence.previous(), sequence, queue).await?;
        Ok(events.first().map(|bytes| Hash::of_event(bytes)).unwrap_or_default())
    }
}
