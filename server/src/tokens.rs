//! Bearer tokens. They are MACs, so they need no table and survive restarts.
//!
//! A token reads `operator.MAC`, `host.MATCH.MAC`, `invite.MATCH.SEAT.MAC` or
//! `seat.MATCH.JOIN.MAC`, where `JOIN` is the sequence of the event in which the player joined.

use data_encoding::HEXLOWER;
use stich_engine::Seat;
use stich_eventlog::{MatchId, MatchState, Occupant, Sequence, convert};
use stich_proto::{
    Rejection,
    v1::{self, Reason},
};
use subtle::ConstantTimeEq;

use crate::keys::{KeyRing, MatchKeys};

const MAC_BYTES: usize = 20;

/// What a token says that its bearer is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Spectator,
    Operator,
    Host,
    Invited(Seat),
    /// The player who joined in this event.
    Player(Sequence),
}

impl Role {
    /// Whose stay at the table this is.
    pub(crate) fn occupant(self, state: &MatchState) -> Option<&Occupant> {
        state.roster().everyone().find(|it| self == Self::Player(it.joined_at))
    }

    /// The seat whose cards the bearer may see. Whoever has left is a spectator.
    pub(crate) fn seat(self, state: &MatchState) -> Option<Seat> {
        let occupant = state.roster().seated().find(|it| self == Self::Player(it.joined_at))?;
        occupant.left_at.is_none().then_some(occupant.player().seat)
    }

    /// The refusal for a call that takes `needed`, and came with this role.
    pub(crate) fn is_not(self, needed: &str) -> Rejection {
        match self {
            Self::Spectator => Rejection::new(
                Reason::TokenMissing,
                format!("this needs {needed}, sent as `authorization: Bearer TOKEN`"),
            ),
            _ => Rejection::new(Reason::NotAllowed, format!("this needs {needed}, not this one")),
        }
    }
}

/// A caller's token, not yet verified. It has no `Debug`, so that it cannot end up in a log.
#[derive(Clone, Copy)]
pub(crate) struct Bearer {
    claim: Role,
    match_id: Option<MatchId>,
    mac: [u8; MAC_BYTES],
}

impl Bearer {
    pub(crate) fn in_headers(headers: &http::HeaderMap) -> Result<Self, Rejection> {
        let Some(value) = headers.get("authorization") else {
            return Ok(Self { claim: Role::Spectator, match_id: None, mac: [0; MAC_BYTES] });
        };
        let (_, token) = value
            .to_str()
            .ok()
            .and_then(|text| text.trim().split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .ok_or_else(|| invalid("`authorization` must read `Bearer TOKEN`"))?;
        Self::parse(token.trim()).ok_or_else(|| invalid("this is no Stich token"))
    }

    fn parse(token: &str) -> Option<Self> {
        let (claim, mac) = token.rsplit_once('.')?;
        let mac = HEXLOWER.decode(mac.as_bytes()).ok()?.try_into().ok()?;
        let mut parts = claim.splitn(3, '.');
        let (kind, id, detail) = (parts.next()?, parts.next(), parts.next());
        let claim = match (kind, id, detail) {
            ("operator", None, None) => Role::Operator,
            ("host", Some(_), None) => Role::Host,
            ("invite", Some(_), Some(letter)) => {
                Role::Invited(Seat::ALL.into_iter().find(|it| letter.chars().eq([it.letter()]))?)
            }
            ("seat", Some(_), Some(join)) => Role::Player(Sequence(join.parse().ok()?)),
            _ => return None,
        };
        Some(Self { claim, match_id: id.map(str::parse).transpose().ok()?, mac })
    }

    /// The match that the token says it is for.
    pub(crate) fn match_id(&self) -> Option<MatchId> {
        self.match_id
    }

    /// Tells it from other tokens.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.mac.first_chunk().map_or(0, |start| u64::from_be_bytes(*start))
    }

    /// Good only for choosing a queue: anyone can claim it.
    pub(crate) fn claims_a_role(&self) -> bool {
        self.claim != Role::Spectator
    }

    /// Likewise.
    pub(crate) fn claims_a_seat(&self) -> bool {
        matches!(self.claim, Role::Player(_))
    }

    /// Verifies a token that is for no match; a match's token is invalid here.
    pub(crate) fn verify_alone(&self, ring: &KeyRing) -> Result<Role, Rejection> {
        match self.claim {
            Role::Spectator => Ok(Role::Spectator),
            Role::Operator => self.verify_mac(Some(operator_mac(ring))),
            _ => self.verify_mac(None),
        }
    }

    /// Verifies the token for one match. A bad one is an error, never a silent spectator.
    pub(crate) fn verify(
        &self,
        ring: &KeyRing,
        keys: &MatchKeys,
        state: &MatchState,
    ) -> Result<Role, Rejection> {
        if self.match_id.is_some_and(|id| id != state.id()) {
            return Err(invalid("the token is for another match"));
        }
        match self.claim {
            Role::Spectator | Role::Operator => self.verify_alone(ring),
            Role::Host => self.verify_mac(Some(host_mac(keys))),
            Role::Invited(seat) => self.verify_mac(Some(invitation_mac(keys, state, seat))),
            Role::Player(_) => {
                self.verify_mac(self.claim.occupant(state).map(|it| seat_mac(keys, it)))
            }
        }
    }

    fn verify_mac(&self, expected: Option<[u8; 32]>) -> Result<Role, Rejection> {
        if expected.is_some_and(|mac| mac[..MAC_BYTES].ct_eq(&self.mac).into()) {
            Ok(self.claim)
        } else if matches!(self.claim, Role::Invited(_)) {
            Err(invalid("the invitation is not valid on this server, or a removal has replaced it"))
        } else {
            Err(invalid("the token is not valid on this server"))
        }
    }
}

pub(crate) fn operator_token(ring: &KeyRing) -> String {
    format!("operator.{}", hex(operator_mac(ring)))
}

pub(crate) fn host_token(keys: &MatchKeys) -> String {
    format!("host.{}.{}", keys.id(), hex(host_mac(keys)))
}

pub(crate) fn invitation(keys: &MatchKeys, state: &MatchState, seat: Seat) -> v1::Invitation {
    let mac = hex(invitation_mac(keys, state, seat));
    let token = format!("invite.{}.{}.{mac}", keys.id(), seat.letter());
    v1::Invitation { seat: convert::seat_number(seat), token }
}

/// For the seats that take one.
pub(crate) fn invitations(keys: &MatchKeys, state: &MatchState) -> Vec<v1::Invitation> {
    let settings = state.settings();
    let takes_one = |&seat: &Seat| settings.invite_only || settings.reservation(seat).is_some();
    Seat::ALL.into_iter().filter(takes_one).map(|seat| invitation(keys, state, seat)).collect()
}

pub(crate) fn seat_token(keys: &MatchKeys, occupant: &Occupant) -> String {
    format!("seat.{}.{}.{}", keys.id(), occupant.joined_at, hex(seat_mac(keys, occupant)))
}

/// By the current key alone, so that a new key revokes it.
fn operator_mac(ring: &KeyRing) -> [u8; 32] {
    ring.current.derive("operator token", &[])
}

fn host_mac(keys: &MatchKeys) -> [u8; 32] {
    keys.derive("host token", &[])
}

/// Each removal replaces it, since whoever was removed may have had it.
fn invitation_mac(keys: &MatchKeys, state: &MatchState, seat: Seat) -> [u8; 32] {
    let letter = [seat.letter() as u8];
    match state.roster().removals(seat) {
        0 => keys.derive("invitation", &letter),
        removals => keys.derive("invitation", &[&letter[..], &removals.to_be_bytes()].concat()),
    }
}

fn seat_mac(keys: &MatchKeys, occupant: &Occupant) -> [u8; 32] {
    keys.derive("seat token", &occupant.join_hash.0)
}

fn hex(mac: [u8; 32]) -> String {
    HEXLOWER.encode(&mac[..MAC_BYTES])
}

fn invalid(message: &str) -> Rejection {
    Rejection::new(Reason::TokenInvalid, message)
}
