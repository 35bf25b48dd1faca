//! Plays matches with the server's own fold, under keys that the tests hold.

use std::time::Duration;

use ed25519_dalek::SigningKey;
use prost::Message;
use stich_engine::{Action, Bot, Move, Rules, Seat, hardenberg::HouseRules};
use stich_eventlog::{
    AbortCause, Aborted, Acted, Actor, Cause, Created, Event, Joined, MatchId, MatchState, Name,
    Participant, Removed, Reservation, SeatAction, SecretChain, Settings, Time, convert, record,
};
use stich_proto::{ActionClaim, Hash, sign_receipt, v1};

pub(crate) const NAMES: [&str; 4] = ["Anna", "Björn", "Carla", "Deniz"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sitter {
    /// Cuts and signs.
    Keyed,
    Keyless,
    Bot,
}

pub(crate) fn server_key() -> SigningKey {
    SigningKey::from_bytes(&[9; 32])
}

pub(crate) fn player_key(seat: Seat) -> SigningKey {
    SigningKey::from_bytes(&[seat as u8 + 1; 32])
}

pub(crate) fn one_game() -> Settings {
    Settings::new(Rules::Hardenberg(HouseRules { max_games: 1, ..HouseRules::default() }))
}

pub(crate) fn bauernheinrich() -> Settings {
    Settings::new(Rules::Bauernheinrich)
}

pub(crate) fn with_clock(settings: Settings) -> Settings {
    Settings { turn_limit: Some(Duration::from_secs(30)), ..settings }
}

/// Of version 2: North is Anna's, by her key, and the clock can be called.
pub(crate) fn for_people(settings: Settings) -> Settings {
    let (name, key) =
        (Name::new(NAMES[0], "name").unwrap(), player_key(Seat::North).verifying_key());
    Settings {
        reservations: vec![Reservation { seat: Seat::North, name, key: Some(key) }],
        call_limit: Some(Duration::new(40, 5)),
        away_limit: Some(Duration::new(7, 5)),
        ..settings
    }
}

/// The file of these encoded events, with the operator's receipt for the last.
pub(crate) fn signed_file(events: &[Vec<u8>], key: &SigningKey) -> Vec<u8> {
    let first = v1::MatchEvent::decode(&*events[0]).ok().and_then(|it| it.cause);
    let id = if let Some(v1::match_event::Cause::Created(it)) = first {
        it.match_id
    } else {
        String::new()
    };
    let hash = Hash::of_event(events.last().unwrap());
    let receipt = sign_receipt(key, &id, events.len() as u32, &hash);
    record::encode(events.iter().map(|it| it.clone().into()).collect(), receipt)
}

#[derive(Clone)]
pub(crate) struct Table {
    pub state: MatchState,
    pub events: Vec<Event>,
    secrets: SecretChain,
    rng: fastrand::Rng,
    seed: u64,
}

impl Table {
    /// The `seed` decides the match id, the secrets, the cuts and the moves.
    pub(crate) fn new(seed: u64, settings: Settings) -> Self {
        Self::following(None, seed, settings)
    }

    pub(crate) fn following(before: Option<&Self>, seed: u64, settings: Settings) -> Self {
        let random = |label: u8| Hash::of_event(&[&seed.to_be_bytes()[..], &[label]].concat()).0;
        let secrets = SecretChain::new(random(0), settings.rules.most_rounds());
        let is_hostless = before.is_some() && !settings.reservations.is_empty();
        let created = Created {
            match_id: MatchId::from_bits(random(1)[..16].try_into().unwrap()),
            rules_version: settings.lowest_version(),
            settings,
            server_key: server_key().verifying_key(),
            commitment: secrets.commitment(),
            salt: random(2)[..16].to_vec(),
            previous: before.map(|it| it.state.legacy()),
            is_hostless,
        };
        let (state, event) = MatchState::create(created, Time(1_797_015_600_000_000_000));
        Self { state, events: vec![event], secrets, rng: fastrand::Rng::with_seed(seed), seed }
    }

    /// Fills the table, North first, and makes the cuts.
    pub(crate) fn seated(mut self, sitters: [Sitter; 4]) -> Self {
        for seat in Seat::ALL {
            self.join(seat, NAMES[seat as usize], sitters[seat as usize]);
        }
        self.state.roster().cuts_due().iter().for_each(|seat| self.cut(seat));
        self
    }

    pub(crate) fn join(&mut self, seat: Seat, name: &str, sitter: Sitter) {
        let player = Participant {
            seat,
            name: Name::new(name, "name").unwrap(),
            honorific: v1::Honorific::Unspecified,
            bot: (sitter == Sitter::Bot).then_some(Bot::Random),
            key: (sitter == Sitter::Keyed).then(|| player_key(seat).verifying_key()),
        };
        let cut_hash = (sitter == Sitter::Keyed).then(|| Hash::of_cut(&self.entropy(seat)));
        let joined = Joined { player, cut_hash, request_digest: vec![seat as u8; 16] };
        self.record(&Cause::Joined(joined.into()));
    }

    pub(crate) fn remove(&mut self, seat: Seat, by_operator: bool) {
        let joined_at = self.state.roster().at(seat).unwrap().joined_at;
        self.record(&Cause::Removed(Removed { seat, joined_at, by_operator }));
    }

    /// Everyone else plays, and the clock is called on this seat until it is away and on turn.
    pub(crate) fn vanish(&mut self, seat: Seat, caller: Seat) {
        loop {
            self.play_until(|it| it.turn() == seat);
            if self.state.attendance()[seat].is_away() {
                return;
            }
            if self.state.turn_limit().is_none() {
                self.act(caller, SeatAction::CallClock(seat));
            }
            self.time_out();
        }
    }

    pub(crate) fn cut(&mut self, seat: Seat) {
        self.act(seat, SeatAction::Cut(self.entropy(seat)));
    }

    /// By the seat's bot, or by its player, who signs if there is a key.
    pub(crate) fn act(&mut self, seat: Seat, action: SeatAction) {
        let occupant = self.state.roster().at(seat).unwrap();
        let actor = if occupant.bot().is_some() { Actor::Bot } else { Actor::Player };
        let (id, after) = (self.state.id(), self.state.sequence());
        let claim = ActionClaim {
            match_id: id.as_str(),
            seat: convert::seat_to_proto(seat),
            after: after.0,
            hash: self.state.hash(),
            action: &action.to_proto(),
        };
        let signs = actor == Actor::Player && occupant.player().key.is_some();
        let signature = signs.then(|| claim.sign(&player_key(seat)).try_into().unwrap());
        self.record(&Cause::Acted(Acted { seat, action, actor, after, signature }));
    }

    pub(crate) fn make(&mut self, it: Move) {
        self.act(self.turn(), SeatAction::Game(Action::Move(it)));
    }

    /// Makes random legal moves until the match is over or `is_there`.
    pub(crate) fn play_until(&mut self, is_there: impl Fn(&Self) -> bool) {
        while !self.state.is_over() && !is_there(self) {
            let lot = self.rng.u32(..);
            self.make(self.state.game().legal_moves(self.turn()).by_lot(lot).unwrap());
        }
    }

    pub(crate) fn played_out(mut self) -> Self {
        self.play_until(|_| false);
        self
    }

    /// The time runs out, and the clock moves.
    pub(crate) fn time_out(&mut self) {
        let acted = Acted {
            seat: self.turn(),
            action: SeatAction::Game(Action::Move(self.state.clock_move().unwrap())),
            actor: Actor::Clock,
            after: self.state.sequence(),
            signature: None,
        };
        self.record_at(&Cause::Acted(acted), self.deadline());
    }

    pub(crate) fn abort(&mut self, cause: AbortCause, note: &str) {
        let aborted = Cause::Aborted(Aborted::new(cause, note).unwrap());
        match cause {
            AbortCause::CutMissing => self.record_at(&aborted, self.deadline()),
            _ => self.record(&aborted),
        }
    }

    pub(crate) fn turn(&self) -> Seat {
        self.state.turn().unwrap()
    }

    /// The last event's sequence.
    pub(crate) fn last(&self) -> u32 {
        self.state.sequence().0
    }

    /// The seat on turn could lay a card in the solitaire, so a pass would be false.
    pub(crate) fn card_is_due(&self) -> bool {
        !self.state.game().cards_due(self.turn()).is_empty()
    }

    /// For the last event, as a receipt file.
    pub(crate) fn receipt(&self) -> String {
        let receipt =
            sign_receipt(&server_key(), self.state.id().as_str(), self.last(), &self.state.hash());
        stich_proto::to_json(&receipt).unwrap().to_string()
    }

    pub(crate) fn encoded(&self) -> Vec<Vec<u8>> {
        self.events.iter().map(|it| it.bytes.to_vec()).collect()
    }

    pub(crate) fn file(&self) -> Vec<u8> {
        signed_file(&self.encoded(), &server_key())
    }

    fn entropy(&self, seat: Seat) -> [u8; 32] {
        Hash::of_event(format!("{} {seat}", self.seed).as_bytes()).0
    }

    /// A server wakes a little late.
    fn deadline(&self) -> Time {
        self.state.deadline(Time(0)).unwrap() + Duration::from_millis(2)
    }

    fn record(&mut self, cause: &Cause) {
        let pause = Duration::from_millis(self.rng.u64(800..6000));
        self.record_at(cause, self.state.time() + pause);
    }

    fn record_at(&mut self, cause: &Cause, time: Time) {
        let (state, event) = self.state.record(cause, time, &self.secrets).unwrap();
        self.state = state;
        self.events.push(event);
    }
}
