//! The commands that an event can record, checked for form.

use stich_engine::{Action, Move, Seat};
use stich_proto::{
    Hash, Rejection,
    v1::{self, Reason, match_aborted, match_event, seat_action::Kind},
};

use crate::{Participant, Sequence, convert};

const LONGEST_NOTE: usize = 500;

/// What any event but the first records.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cause {
    Joined(Box<Joined>),
    Acted(Acted),
    Aborted(Aborted),
    Removed(Removed),
}

impl Cause {
    pub fn from_proto(cause: Option<&match_event::Cause>) -> Result<Self, Rejection> {
        use match_event::Cause as Proto;
        match cause {
            Some(Proto::Joined(it)) => Joined::from_proto(it).map(|it| Self::Joined(it.into())),
            Some(Proto::Acted(it)) => Acted::from_proto(it).map(Self::Acted),
            Some(Proto::Aborted(it)) => Aborted::from_proto(it).map(Self::Aborted),
            Some(Proto::Removed(it)) => Removed::from_proto(it).map(Self::Removed),
            Some(Proto::Created(_)) => {
                Err(Rejection::malformed("created", "only the first event creates the match"))
            }
            None => Err(Rejection::malformed("cause", "is missing")),
        }
    }

    pub(crate) fn to_proto(&self) -> match_event::Cause {
        match self {
            Self::Joined(it) => match_event::Cause::Joined(it.to_proto()),
            Self::Acted(it) => match_event::Cause::Acted(it.to_proto()),
            Self::Aborted(it) => match_event::Cause::Aborted(it.to_proto()),
            Self::Removed(it) => match_event::Cause::Removed(it.to_proto()),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Joined {
    pub player: Participant,
    pub cut_hash: Option<Hash>,
    pub request_digest: Vec<u8>,
}

impl Joined {
    pub fn from_proto(it: &v1::PlayerJoined) -> Result<Self, Rejection> {
        let player = it.player.as_ref().ok_or_else(|| Rejection::malformed("player", "is missing"));
        let player = Participant::from_proto(player?)?;
        let cut_hash =
            (!it.cut_hash.is_empty()).then(|| convert::bytes32(&it.cut_hash, "cut_hash"));
        let cut_hash = cut_hash.transpose()?.map(Hash);
        if player.bot.is_some() && (cut_hash.is_some() || player.key.is_some()) {
            return Err(Rejection::malformed("player", "a bot has no key and no cut"));
        }
        Ok(Self { player, cut_hash, request_digest: it.request_digest.clone() })
    }

    fn to_proto(&self) -> v1::PlayerJoined {
        v1::PlayerJoined {
            player: Some(self.player.to_proto()),
            cut_hash: self.cut_hash.as_ref().map(Hash::to_vec).unwrap_or_default(),
            request_digest: self.request_digest.clone(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Removed {
    pub seat: Seat,
    /// Which of the seat's players is meant.
    pub joined_at: Sequence,
    /// Else by the host.
    pub by_operator: bool,
}

impl Removed {
    pub fn from_proto(it: &v1::PlayerRemoved) -> Result<Self, Rejection> {
        let seat = convert::seat(it.seat, "seat")?;
        if it.join_sequence == 0 {
            return Err(Rejection::malformed("join_sequence", "is required: see the view's seats"));
        }
        Ok(Self { seat, joined_at: Sequence(it.join_sequence), by_operator: it.by_operator })
    }

    fn to_proto(self) -> v1::PlayerRemoved {
        let (seat, join_sequence) = (convert::seat_number(self.seat), self.joined_at.0);
        v1::PlayerRemoved { seat, join_sequence, by_operator: self.by_operator }
    }
}

/// Who chose an action.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Actor {
    Player,
    Bot,
    Clock,
}

/// What a seat can do: something in the game, or about its place at the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SeatAction {
    Game(Action),
    Cut([u8; 32]),
    Leave,
    /// On that seat.
    CallClock(Seat),
    ComeBack,
}

impl SeatAction {
    pub fn from_proto(action: Option<&v1::SeatAction>) -> Result<Self, Rejection> {
        let moving = |it| Self::Game(Action::Move(it));
        Ok(match action.and_then(|action| action.kind.as_ref()) {
            Some(Kind::PlayCard(it)) => moving(Move::Play(convert::card(it, "action.play_card")?)),
            Some(Kind::PassTurn(_)) => moving(Move::Pass),
            Some(Kind::TakeTrick(_)) => moving(Move::Take),
            Some(Kind::Challenge(it)) => {
                Self::Game(Action::Challenge(convert::seat(it.seat, "action.challenge.seat")?))
            }
            Some(Kind::RequestEnd(_)) => Self::Game(Action::RequestEnd),
            Some(Kind::Cut(it)) => Self::Cut(convert::bytes32(&it.entropy, "action.cut.entropy")?),
            Some(Kind::Leave(_)) => Self::Leave,
            Some(Kind::CallClock(it)) => {
                Self::CallClock(convert::seat(it.seat, "action.call_clock.seat")?)
            }
            Some(Kind::ComeBack(_)) => Self::ComeBack,
            None => return Err(Rejection::malformed("action", "is required")),
        })
    }

    pub fn to_proto(self) -> v1::SeatAction {
        let kind = match self {
            Self::Game(action) => return convert::action_to_proto(action),
            Self::Cut(entropy) => Kind::Cut(v1::Cut { entropy: entropy.to_vec() }),
            Self::Leave => Kind::Leave(v1::Leave {}),
            Self::CallClock(on) => {
                Kind::CallClock(v1::CallClock { seat: convert::seat_number(on) })
            }
            Self::ComeBack => Kind::ComeBack(v1::ComeBack {}),
        };
        v1::SeatAction { kind: Some(kind) }
    }

    pub fn is_move(self) -> bool {
        matches!(self, Self::Game(Action::Move(_)))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Acted {
    pub seat: Seat,
    pub action: SeatAction,
    pub actor: Actor,
    /// The last event that the actor had seen.
    pub after: Sequence,
    pub signature: Option<[u8; 64]>,
}

impl Acted {
    pub fn from_proto(it: &v1::SeatActed) -> Result<Self, Rejection> {
        let actor = match it.actor.try_into() {
            Ok(v1::Actor::Player) => Actor::Player,
            Ok(v1::Actor::Bot) => Actor::Bot,
            Ok(v1::Actor::Clock) => Actor::Clock,
            _ => return Err(Rejection::malformed("actor", "is not a player, a bot or the clock")),
        };
        let after = Self::after_from(it.after)?;
        Ok(Self {
            seat: convert::seat(it.seat, "seat")?,
            action: SeatAction::from_proto(it.action.as_ref())?,
            actor,
            after,
            signature: Self::signature_from(&it.signature)?,
        })
    }

    /// Reads an `after`, which must be given.
    pub fn after_from(number: u32) -> Result<Sequence, Rejection> {
        if number == 0 {
            return Err(Rejection::malformed("after", "is required: send the view's sequence"));
        }
        Ok(Sequence(number))
    }

    /// Reads a signature, which may be empty.
    pub fn signature_from(bytes: &[u8]) -> Result<Option<[u8; 64]>, Rejection> {
        (!bytes.is_empty()).then(|| bytes.try_into()).transpose().map_err(|_| {
            let message = format!("a signature has 64 bytes, not {}", bytes.len());
            Rejection::new(Reason::SignatureInvalid, message)
        })
    }

    fn to_proto(self) -> v1::SeatActed {
        let actor = match self.actor {
            Actor::Player => v1::Actor::Player,
            Actor::Bot => v1::Actor::Bot,
            Actor::Clock => v1::Actor::Clock,
        };
        v1::SeatActed {
            seat: convert::seat_number(self.seat),
            action: Some(self.action.to_proto()),
            actor: actor.into(),
            after: self.after.0,
            signature: self.signature.map(Vec::from).unwrap_or_default(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AbortCause {
    Host,
    Operator,
    Idle,
    Restored,
    CutMissing,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Aborted {
    pub cause: AbortCause,
    /// A user's text: print it through `Printable`.
    pub note: String,
}

impl Aborted {
    pub fn new(cause: AbortCause, note: &str) -> Result<Self, Rejection> {
        match note.chars().count() {
            0..=LONGEST_NOTE => Ok(Self { cause, note: note.to_owned() }),
            count => Err(Rejection::malformed(
                "note",
                format_args!("has {count} characters; the most is {LONGEST_NOTE}"),
            )),
        }
    }

    pub fn from_proto(it: &v1::MatchAborted) -> Result<Self, Rejection> {
        let cause = match it.cause.try_into() {
            Ok(match_aborted::Cause::Host) => AbortCause::Host,
            Ok(match_aborted::Cause::Operator) => AbortCause::Operator,
            Ok(match_aborted::Cause::Idle) => AbortCause::Idle,
            Ok(match_aborted::Cause::Restored) => AbortCause::Restored,
            Ok(match_aborted::Cause::CutMissing) => AbortCause::CutMissing,
            _ => return Err(Rejection::malformed("aborted.cause", "is no cause of an abort")),
        };
        Self::new(cause, &it.note)
    }

    fn to_proto(&self) -> v1::MatchAborted {
        let cause = match self.cause {
            AbortCause::Host => match_aborted::Cause::Host,
            AbortCause::Operator => match_aborted::Cause::Operator,
            AbortCause::Idle => match_aborted::Cause::Idle,
            AbortCause::Restored => match_aborted::Cause::Restored,
            AbortCause::CutMissing => match_aborted::Cause::CutMissing,
        };
        v1::MatchAborted { cause: cause.into(), note: self.note.clone() }
    }
}
