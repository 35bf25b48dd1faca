//! `CreateMatch`: a new match, a rematch, or the first answer to a retry.

use std::{sync::Arc, time::Duration};

use stich_engine::{Bot, Seat, SeatSet};
use stich_eventlog::{Created, MatchId, Previous, Settings, convert};
use stich_proto::{
    Rejection,
    v1::{self, Reason},
};
use stich_store::StoreError;
use stich_story::Language;
use tokio_util::task::task_tracker::TaskTrackerToken;
use uuid::Uuid;

use super::{
    Matches,
    draft::Draft,
    live::Snapshot,
    lobby::{bot_joins, request_id},
    store_failed,
};
use crate::{
    keys::{MatchKeys, random_bytes},
    limits::limit_reached,
    tokens::{self, Role},
};

/// A `CreateMatchRequest`, checked for form.
struct NewMatch {
    request_id: Uuid,
    settings: Settings,
    /// North first.
    bots: Vec<(Seat, Bot)>,
    previous: Option<MatchId>,
}

impl Matches {
    pub(crate) async fn create(
        self: &Arc<Self>,
        request: v1::CreateMatchRequest,
        language: Option<Language>,
    ) -> Result<v1::CreateMatchResponse, Rejection> {
        let new = NewMatch::from_proto(&request)?;
        let found = if request.request_id.is_empty() { None } else { self.first_try(&new).await? };
        let snapshot = match found {
            Some(snapshot) => snapshot,
            None => self.open(&new).await?,
        };
        if !new.is_answered_by(&snapshot) {
            let message = "this request id was first sent with other settings or bots";
            return Err(Rejection::new(Reason::RequestIdReused, message));
        }
        let invitation = |seat| v1::Invitation {
            seat: convert::seat_number(seat),
            token: tokens::invitation_token(&snapshot.keys, seat),
        };
        let invited = Seat::ALL.into_iter().filter(|_| new.settings.invite_only);
        Ok(v1::CreateMatchResponse {
            match_id: snapshot.state.id().to_string(),
            host_token: tokens::host_token(&snapshot.keys),
            view: Some(self.view(Role::Host, &snapshot, language)),
            invitations: invited.map(invitation).collect(),
        })
    }

    /// The match that this request has already made, under any key that the server has had.
    async fn first_try(&self, new: &NewMatch) -> Result<Option<Arc<Snapshot>>, Rejection> {
        for key in self.keys.all() {
            match self.read(&self.live(key.match_id(new.request_id)), &self.lanes.players).await {
                Err(it) if it.reason == Reason::MatchNotFound => {}
                found => return found.map(Some),
            }
        }
        Ok(None)
    }

    async fn open(self: &Arc<Self>, new: &NewMatch) -> Result<Arc<Snapshot>, Rejection> {
        let previous = match new.previous {
            Some(id) => Some(self.inherit(id, &new.settings).await?),
            None => None,
        };
        let _counted = self.room_for_a_match()?;
        let (key, salt) = (&self.keys.current, (self.salt)()?);
        let match_id = key.match_id(new.request_id);
        let keys = MatchKeys::new(key.clone(), match_id, new.settings.rules, &salt);
        let digest = keys.request_digest(new.request_id);
        let created = Created {
            match_id,
            settings: new.settings.clone(),
            rules_version: new.settings.lowest_version(),
            server_key: key.public(),
            commitment: keys.secrets.commitment(),
            salt: salt.to_vec(),
            previous,
        };
        let mut draft = Draft::of_new_match(created, keys, self.store.now());
        for &(seat, bot) in &new.bots {
            draft.record(&bot_joins(draft.state.roster(), seat, bot, digest.clone())?)?;
        }
        let live = self.live(match_id);
        let gate = live.gate.clone().lock_owned().await;
        match self.commit(&live, gate, draft).await {
            // The same request has come twice at once.
            Err(StoreError::Conflict) => self.read(&live, &self.lanes.players).await,
            stored => stored.map_err(store_failed),
        }
    }

    /// The store counts the open matches, other servers' too, so no semaphore can hold this limit.
    fn room_for_a_match(&self) -> Result<TaskTrackerToken, Rejection> {
        let (creating, limit) = (self.creating.lock(), self.limits.max_open_matches);
        // In this order, a match that is stored meanwhile is counted twice, and not missed.
        if creating.len() as u64 + self.store.open_matches() < limit {
            return Ok(creating.token());
        }
        let refusal = limit_reached(limit, "open matches (--max-open-matches)");
        Err(refusal.retry_in(Duration::from_secs(10)))
    }

    async fn inherit(&self, id: MatchId, settings: &Settings) -> Result<Previous, Rejection> {
        let state = &self.read(&self.live(id), &self.lanes.players).await?.state;
        let bad = |problem: &str| Err(Rejection::malformed("previous_match_id", problem));
        let rules = state.settings().rules;
        if !rules.has_title() {
            bad(&format!("that match is {}, which has no title", rules.name()))
        } else if settings.listed && !state.settings().listed {
            bad("a listed match cannot follow an unlisted one, whose id it would give away")
        } else if !state.is_over() {
            Err(Rejection::new(Reason::MatchNotOver, format!("the tournament {id} is not over")))
        } else {
            Ok(Previous { match_id: id, hash: state.hash(), title_holders: state.title_holders() })
        }
    }
}

impl NewMatch {
    fn from_proto(request: &v1::CreateMatchRequest) -> Result<Self, Rejection> {
        let id = match request_id(&request.request_id)? {
            Some(id) => id,
            None => Uuid::from_bytes(random_bytes()?),
        };
        let settings = Settings::from_proto(request.settings.as_ref())?;
        let bad_previous = |why: String| Rejection::malformed("previous_match_id", why);
        let previous = Some(&request.previous_match_id).filter(|text| !text.is_empty());
        let previous = previous.map(|text| text.parse::<MatchId>()).transpose();
        let previous = previous.map_err(|error| bad_previous(error.to_string()))?;
        if previous.is_some() && !settings.rules.has_title() {
            return Err(bad_previous(format!("{} has no title to inherit", settings.rules.name())));
        }
        Ok(Self { request_id: id, settings, bots: seat_bots(&request.bots)?, previous })
    }

    /// The bots that came with a match carry its request's digest; those added later do not.
    fn is_answered_by(&self, snapshot: &Snapshot) -> bool {
        let (created, digest) =
            (snapshot.state.created(), snapshot.keys.request_digest(self.request_id));
        let first_bots = snapshot.state.roster().seated().filter_map(|it| {
            let bot = it.player().bot.filter(|_| it.joined.request_digest == digest)?;
            Some((it.player().seat, bot))
        });
        created.settings == self.settings
            && created.previous.as_ref().map(|it| it.match_id) == self.previous
            && first_bots.eq(self.bots.iter().copied())
    }
}

/// Bots without a seat take the last free ones: West, South, East.
fn seat_bots(wanted: &[v1::BotSeat]) -> Result<Vec<(Seat, Bot)>, Rejection> {
    if wanted.len() > 4 {
        return Err(Rejection::malformed("bots", format!("are {}, for four seats", wanted.len())));
    }
    let (mut bots, mut unseated, mut taken) = (Vec::new(), Vec::new(), SeatSet::EMPTY);
    for (index, it) in wanted.iter().enumerate() {
        let field = |name| format!("bots[{index}].{name}");
        let bot = convert::optional_bot(it.bot, &field("bot"))?.unwrap_or(Bot::Heuristic);
        match convert::optional_seat(it.seat, &field("seat"))? {
            Some(seat) if taken.contains(seat) => {
                return Err(Rejection::malformed(field("seat"), format!("{seat} is given twice")));
            }
            Some(seat) => {
                taken = taken.with(seat);
                bots.push((seat, bot));
            }
            None => unseated.push(bot),
        }
    }
    bots.extend(Seat::ALL.into_iter().rev().filter(|&seat| !taken.contains(seat)).zip(unseated));
    bots.sort_by_key(|&(seat, _)| seat);
    Ok(bots)
}
