//! `CreateMatch`: a new match, or the first answer to a retry.

use std::sync::Arc;

use stich_engine::{Bot, Seat, SeatSet};
use stich_eventlog::{Created, MatchId, Previous, RulesVersion, Settings, convert};
use stich_proto::{
    Rejection,
    v1::{self, Reason},
};
use stich_store::StoreError;
use stich_story::Language;
use uuid::Uuid;

use super::{
    Matches, draft::Draft, hosting::bot_joins, live::Snapshot, lobby::request_id, names,
    store_failed, tables::Table,
};
use crate::{
    callers::Caller,
    keys::{MatchKeys, random_bytes},
    shares::Queue,
    tokens::{self, Role},
};

/// A `CreateMatchRequest`, checked for form.
struct NewMatch {
    request_id: Uuid,
    plan: Plan,
    previous: Option<MatchId>,
}

/// What a new match starts with.
pub(super) struct Plan {
    pub settings: Settings,
    pub rules_version: RulesVersion,
    /// North first.
    pub bots: Vec<(Seat, Bot)>,
}

/// What it counts for against its address. People pay for their games move by move; bots do not.
pub(crate) fn cost_of(request: &v1::CreateMatchRequest) -> u32 {
    let settings = request.settings.as_ref().filter(|_| request.bots.len() == Seat::ALL.len());
    Settings::from_proto(settings).map_or(1, |it| it.rules.most_games())
}

impl Matches {
    pub(crate) async fn create(
        self: &Arc<Self>,
        caller: Caller,
        request: v1::CreateMatchRequest,
        language: Option<Language>,
    ) -> Result<v1::CreateMatchResponse, Rejection> {
        let (new, queue) = (NewMatch::from_proto(&request)?, self.lanes.by_claim(caller));
        let found =
            if request.request_id.is_empty() { None } else { self.first_try(&new, &queue).await? };
        let snapshot = match found {
            Some(snapshot) => snapshot,
            None => {
                let previous = match new.previous {
                    Some(id) => Some(self.inherit(id, &new.plan.settings, &queue).await?),
                    None => None,
                };
                let id = self.keys.current.match_id(new.request_id);
                self.open(caller, id, &new.plan, previous, Some(new.request_id)).await?
            }
        };
        if !new.is_answered_by(&snapshot) {
            let message = "this request id was first sent with other settings or bots";
            return Err(Rejection::new(Reason::RequestIdReused, message));
        }
        Ok(v1::CreateMatchResponse {
            match_id: snapshot.state.id().to_string(),
            host_token: tokens::host_token(&snapshot.keys),
            view: Some(self.view(Role::Host, &snapshot, language)),
            invitations: tokens::invitations(&snapshot.keys, &snapshot.state),
        })
    }

    /// The match that this request has already made, under any key that the server has had.
    async fn first_try(
        self: &Arc<Self>,
        new: &NewMatch,
        queue: &Queue,
    ) -> Result<Option<Arc<Snapshot>>, Rejection> {
        for key in self.keys.all() {
            match self.read(&self.live(key.match_id(new.request_id)), queue).await {
                Err(it) if it.reason == Reason::MatchNotFound => {}
                found => return found.map(Some),
            }
        }
        Ok(None)
    }

    /// A match that no host's `request` asks for has no host.
    pub(super) async fn open(
        self: &Arc<Self>,
        caller: Caller,
        match_id: MatchId,
        plan: &Plan,
        previous: Option<Previous>,
        request: Option<Uuid>,
    ) -> Result<Arc<Snapshot>, Rejection> {
        let owner = caller.holder;
        self.disk.admit(self.store.disk_space(), owner)?;
        let room = self.tables.room_for(owner, &*self.store)?;
        let (key, salt) = (&self.keys.current, (self.salt)()?);
        let keys = MatchKeys::new(key.clone(), match_id, plan.settings.rules, &salt);
        let digest = request.map(|it| keys.request_digest(it)).unwrap_or_default();
        let created = Created {
            match_id,
            settings: plan.settings.clone(),
            rules_version: plan.rules_version,
            server_key: key.public(),
            commitment: keys.secrets.commitment(),
            salt: salt.to_vec(),
            previous,
            is_hostless: request.is_none(),
        };
        let clock = self.clock.read();
        let table = Table { owner, lead: clock.wall_lead };
        let mut draft = Draft::of_new_match(created, keys, (table, room), clock.of(table.lead));
        for &(seat, bot) in &plan.bots {
            draft.record(&bot_joins(&draft.state, seat, bot, digest.clone())?)?;
        }
        let live = self.live(match_id);
        let gate = live.gate.clone().lock_owned().await;
        match self.commit(&live, gate, draft).await {
            // The same request has come twice at once.
            Err(StoreError::Conflict) => self.read(&live, &self.lanes.by_claim(caller)).await,
            stored => stored.map_err(store_failed),
        }
    }

    async fn inherit(
        self: &Arc<Self>,
        id: MatchId,
        settings: &Settings,
        queue: &Queue,
    ) -> Result<Previous, Rejection> {
        let state = &self.read(&self.live(id), queue).await?.state;
        let bad = |problem: &str| Err(Rejection::malformed("previous_match_id", problem));
        let rules = state.settings().rules;
        if !rules.has_title() {
            bad(&format!("that match is {}, which has no title", rules.name()))
        } else if settings.listed && !state.settings().listed {
            bad("a listed match cannot follow an unlisted one, whose id it would give away")
        } else if !state.is_over() {
            Err(Rejection::new(Reason::MatchNotOver, format!("the tournament {id} is not over")))
        } else {
            Ok(state.legacy())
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
        names::check_reservations(&settings.reservations)?;
        let asked_for = RulesVersion::from_number(request.rules_version.max(1))?;
        let plan = Plan {
            rules_version: asked_for.max(settings.lowest_version()),
            bots: seat_bots(&request.bots, &settings)?,
            settings,
        };
        Ok(Self { request_id: id, plan, previous })
    }

    /// The bots that came with a match carry its request's digest; those added later do not.
    fn is_answered_by(&self, snapshot: &Snapshot) -> bool {
        let (created, digest) =
            (snapshot.state.created(), snapshot.keys.request_digest(self.request_id));
        let first_bots = snapshot.state.roster().everyone().filter_map(|it| {
            let bot = it.player().bot.filter(|_| it.joined.request_digest == digest)?;
            Some((it.player().seat, bot))
        });
        let mut first_bots: Vec<_> = first_bots.collect();
        first_bots.sort_by_key(|&(seat, _)| seat);
        let Plan { settings, rules_version, bots } = &self.plan;
        (&created.settings, &created.rules_version, &first_bots) == (settings, rules_version, bots)
            && created.previous.as_ref().map(|it| it.match_id) == self.previous
    }
}

/// Bots without a seat take the last that are neither taken nor reserved: West, South, East.
fn seat_bots(wanted: &[v1::BotSeat], settings: &Settings) -> Result<Vec<(Seat, Bot)>, Rejection> {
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
    let is_open = |&seat: &Seat| !taken.contains(seat) && settings.reservation(seat).is_none();
    bots.extend(Seat::ALL.into_iter().rev().filter(is_open).zip(unseated));
    if bots.len() < wanted.len() {
        return Err(Rejection::malformed("bots", "are more than the seats that are not reserved"));
    }
    bots.sort_by_key(|&(seat, _)| seat);
    Ok(bots)
}
