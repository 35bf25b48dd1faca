//! The liar's match, and what it makes of each request.

use ed25519_dalek::SigningKey;
use stich_client::Rejection;
use stich_engine::{Action, Rules, Seat};
use stich_eventlog::{
    Cause, Created, Event, MatchState, Reader, SecretChain, Settings, Time, convert, record,
};
use stich_proto::{
    sign_receipt,
    v1::{self, Reason, match_event},
};
use tonic::Status;

use super::MATCH;

/// Changes a message, or fails the call.
pub(crate) type Hook<T> = Box<dyn FnMut(&mut T) -> Result<(), Status> + Send>;

pub(crate) struct ServedMatch {
    pub(crate) key: SigningKey,
    pub(crate) log: Vec<(MatchState, Event)>,
    pub(crate) joins: Vec<v1::JoinMatchRequest>,
    pub(crate) acts: Vec<v1::ActRequest>,
    pub(crate) watches: u32,
    /// Streams opened before this many `watches` stay open, and say nothing more.
    pub(crate) mute_before: u32,
    /// Streams opened before this many `watches` end with OK.
    pub(crate) cut_before: u32,
    pub(crate) batch_size: usize,
    pub(crate) on_join: Hook<v1::JoinMatchRequest>,
    pub(crate) on_join_reply: Hook<v1::JoinMatchResponse>,
    pub(crate) on_act: Hook<v1::ActRequest>,
    pub(crate) on_act_reply: Hook<v1::ActResponse>,
    pub(crate) on_message: Hook<v1::WatchResponse>,
}

fn secrets() -> SecretChain {
    SecretChain::new([9; 32], 1)
}

impl ServedMatch {
    pub(super) fn new() -> Self {
        let key = SigningKey::from_bytes(&[1; 32]);
        let created = Created {
            match_id: MATCH.parse().unwrap(),
            settings: Settings::new(Rules::Bauernheinrich),
            rules_version: stich_eventlog::RulesVersion::V1,
            server_key: key.verifying_key(),
            commitment: secrets().commitment(),
            salt: vec![0; 16],
            previous: None,
            is_hostless: false,
        };
        Self {
            key,
            log: vec![MatchState::create(created, Time::default())],
            joins: Vec::new(),
            acts: Vec::new(),
            watches: 0,
            mute_before: 0,
            cut_before: 0,
            batch_size: 1000,
            on_join: Box::new(|_| Ok(())),
            on_join_reply: Box::new(|_| Ok(())),
            on_act: Box::new(|_| Ok(())),
            on_act_reply: Box::new(|_| Ok(())),
            on_message: Box::new(|_| Ok(())),
        }
    }

    pub(crate) fn state(&self) -> &MatchState {
        &self.log.last().unwrap().0
    }

    pub(crate) fn push(&mut self, cause: match_event::Cause) {
        let cause = Cause::from_proto(Some(&cause)).unwrap();
        self.log.push(self.state().record(&cause, Time::default(), &secrets()).unwrap());
    }

    /// Chains an event that the rules would not allow.
    pub(crate) fn forge(&mut self, event: v1::MatchEvent) {
        let (state, last) = self.log.last().unwrap().clone();
        let (sequence, previous_hash) = (last.message.sequence + 1, last.hash.to_vec());
        self.log.push((state, Event::encode(v1::MatchEvent { sequence, previous_hash, ..event })));
    }

    pub(crate) fn seat(&mut self, name: &str) {
        let seat = convert::seat_number(self.state().roster().free_seats().iter().last().unwrap());
        let player = Some(v1::Player { seat, name: name.into(), ..Default::default() });
        self.push(match_event::Cause::Joined(v1::PlayerJoined { player, ..Default::default() }));
    }

    pub(crate) fn fill(&mut self) {
        ["Deniz", "Carla", "Björn"].into_iter().for_each(|name| self.seat(name));
    }

    /// The first legal move of the seat on turn, unsigned.
    pub(crate) fn next_move(&self) -> v1::SeatActed {
        let (state, seat) = (self.state(), self.state().turn().unwrap());
        let first = state.game().legal_moves(seat).nth(0).unwrap();
        v1::SeatActed {
            seat: convert::seat_number(seat),
            action: Some(convert::action_to_proto(Action::Move(first))),
            actor: v1::Actor::Player.into(),
            after: state.sequence().0,
            signature: Vec::new(),
        }
    }

    /// Events and views depend on nothing else, so replacing the log from some point is a fork.
    pub(crate) fn rewind(&mut self, sequence: usize) {
        self.log.truncate(sequence);
        self.cut_before = self.watches;
    }

    pub(crate) fn cuts(&self) -> Vec<&v1::ActRequest> {
        let is_cut = |it: &&v1::ActRequest| it.action.as_ref().unwrap().to_string().contains("cut");
        self.acts.iter().filter(is_cut).collect()
    }

    pub(crate) fn record(&self) -> Vec<u8> {
        let events = self.log.iter().map(|(_, event)| event.bytes.clone()).collect();
        record::encode(events, self.receipt(&self.log.last().unwrap().1))
    }

    fn receipt(&self, event: &Event) -> v1::Receipt {
        sign_receipt(&self.key, MATCH, event.message.sequence, &event.hash)
    }

    pub(super) fn view(&self) -> Option<v1::View> {
        let (state, last) = self.log.last().unwrap();
        let view = state.view(Reader { seat: Some(Seat::North), ..Default::default() });
        Some(v1::View { sequence: last.message.sequence, hash: last.hash.to_vec(), ..view })
    }

    pub(crate) fn join(
        &mut self,
        mut request: v1::JoinMatchRequest,
    ) -> Result<v1::JoinMatchResponse, Status> {
        self.joins.push(request.clone());
        (self.on_join)(&mut request)?;
        let v1::JoinMatchRequest { name, honorific, public_key, cut_hash, .. } = request;
        let seat = v1::Seat::North.into();
        if self.state().roster().at(Seat::North).is_none() {
            let player = Some(v1::Player { seat, name, honorific, public_key, bot: 0 });
            let joined = v1::PlayerJoined { player, cut_hash, ..Default::default() };
            self.push(match_event::Cause::Joined(joined));
        }
        let mut reply =
            v1::JoinMatchResponse { seat, seat_token: "north".into(), view: self.view() };
        (self.on_join_reply)(&mut reply).map(|()| reply)
    }

    pub(super) fn act(&mut self, mut request: v1::ActRequest) -> Result<v1::ActResponse, Status> {
        self.acts.push(request.clone());
        (self.on_act)(&mut request)?;
        let v1::ActRequest { after, action, signature, .. } = request;
        let (seat, actor) = (v1::Seat::North.into(), v1::Actor::Player.into());
        let cause =
            match_event::Cause::Acted(v1::SeatActed { seat, action, actor, after, signature });
        let find =
            |it: &Self| it.log.iter().position(|it| it.1.message.cause.as_ref() == Some(&cause));
        if find(self).is_none() {
            self.push(cause.clone());
            while self.state().turn().is_some_and(|seat| seat != Seat::North) {
                self.push(match_event::Cause::Acted(self.next_move()));
            }
        }
        let event = &self.log[find(self).unwrap()].1;
        let mut reply = v1::ActResponse {
            event: Some(event.message.clone()),
            receipt: Some(self.receipt(event)),
            view: self.view(),
            encoded_event: event.bytes.to_vec(),
        };
        (self.on_act_reply)(&mut reply).map(|()| reply)
    }

    pub(super) fn message(&mut self, after: &mut usize) -> Result<v1::WatchResponse, Status> {
        let ahead = || Rejection::new(Reason::SequenceAhead, "no such event");
        let batch = self.log.get(*after..).ok_or_else(ahead)?.iter().take(self.batch_size);
        let (events, encoded_events): (Vec<_>, _) =
            batch.map(|(_, it)| (it.message.clone(), it.bytes.to_vec())).unzip();
        *after += events.len();
        let mut message = v1::WatchResponse { events, encoded_events, ..Default::default() };
        if *after == self.log.len() {
            message.view = self.view();
            message.receipt = Some(self.receipt(&self.log[*after - 1].1));
        }
        (self.on_message)(&mut message).map(|()| message)
    }
}
