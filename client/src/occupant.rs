//! One player's stay in one seat, and whether what is done there may be done in that player's name.

use ed25519_dalek::VerifyingKey;
use stich_proto::{
    ActionClaim, Hash, public_key,
    v1::{self, Actor, seat_action::Kind},
};

use crate::chain::Chain;

/// The latest events that make an earlier `after` stale for all seats.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Marks {
    /// The table filled, or a round started.
    pub(crate) barrier: u32,
    pub(crate) last_move: u32,
}

#[derive(Debug)]
pub(crate) struct Occupant {
    pub(crate) player: v1::Player,
    /// `None` for a weak key too, which signs nothing.
    key: Option<VerifyingKey>,
    cut_hash: Vec<u8>,
    pub(crate) entropy: Option<[u8; 32]>,
    pub(crate) joined_at: u32,
    acted_at: u32,
    /// The same without the clock's moves.
    acted_in_person_at: u32,
    /// Someone has called the clock, and the player has not moved since.
    pub(crate) is_called: bool,
    has_left: bool,
}

impl Occupant {
    pub(crate) fn new(joined: &v1::PlayerJoined, at: u32) -> Self {
        let player = joined.player.clone().unwrap_or_default();
        Self {
            key: public_key(&player.public_key).ok(),
            player,
            cut_hash: joined.cut_hash.clone(),
            entropy: None,
            joined_at: at,
            acted_at: 0,
            acted_in_person_at: 0,
            is_called: false,
            has_left: false,
        }
    }

    pub(crate) fn owes_cut(&self) -> bool {
        !self.cut_hash.is_empty() && self.entropy.is_none()
    }

    fn must_sign(&self) -> bool {
        !self.player.public_key.is_empty()
    }

    pub(crate) fn check_actor(&self, acted: &v1::SeatActed, has_clock: bool) -> Result<(), String> {
        let (seat, action) = (acted.seat(), &acted.action.clone().unwrap_or_default());
        let is_bots = self.has_left || (self.player.bot != 0 && !self.must_sign());
        let is_challenge = matches!(action.kind, Some(Kind::Challenge(_)));
        match acted.actor() {
            Actor::Player if is_bots => {
                Err(format!("has a player act for {seat}, where a bot plays"))
            }
            Actor::Player => Ok(()),
            Actor::Bot if is_bots && (is_move(action) || is_challenge) => Ok(()),
            Actor::Clock if (has_clock || self.is_called) && is_move(action) => Ok(()),
            _ => Err(format!("does what only {seat}'s player may, who did not sign it")),
        }
    }

    /// Checks that a player with a key has signed event `at`, and for this very moment.
    pub(crate) fn check_signature(
        &self,
        acted: &v1::SeatActed,
        at: u32,
        marks: Marks,
        chain: &Chain,
    ) -> Result<(), String> {
        if acted.actor() != Actor::Player || !self.must_sign() {
            return Ok(());
        }
        let (seat, after) = (acted.seat(), acted.after);
        let action = &acted.action.clone().unwrap_or_default();
        // A signature that is used twice, or that was refused as stale and kept, fails here.
        let earliest = self.joined_at.max(marks.barrier).max(match action.kind {
            Some(Kind::Cut(_) | Kind::Leave(_)) => 0,
            Some(Kind::ComeBack(_)) => self.acted_in_person_at,
            Some(Kind::CallClock(_)) => self.acted_in_person_at.max(marks.last_move),
            _ if is_move(action) => self.acted_at.max(marks.last_move),
            _ => self.acted_at,
        });
        let Some(hash) = chain.hash(after).filter(|_| (earliest..at).contains(&after)) else {
            return Err(format!("has \"{action}\", which {seat} did not sign for this moment"));
        };
        let claim = ActionClaim { match_id: chain.match_id(), seat, after, hash, action };
        if !self.key.is_some_and(|key| claim.is_signed_by(&key, &acted.signature)) {
            return Err(format!("has \"{action}\", which {seat}'s key did not sign"));
        }
        Ok(())
    }

    /// Takes in the action of event `at`.
    pub(crate) fn act(
        &mut self,
        acted: &v1::SeatActed,
        at: u32,
        is_full: bool,
    ) -> Result<(), String> {
        let (seat, it) = (self.player.seat(), &acted.action.clone().unwrap_or_default());
        self.acted_at = at;
        if acted.actor() == Actor::Player {
            self.acted_in_person_at = at;
            self.is_called &= !is_move(it);
        }
        match &it.kind {
            Some(Kind::Cut(_)) if !(is_full && self.owes_cut()) => {
                return Err(format!("is a cut that was not due from {seat}"));
            }
            Some(Kind::Cut(cut)) => {
                let entropy = cut.entropy.as_slice().try_into().ok();
                self.entropy = entropy.filter(|it| Hash::of_cut(it).0 == *self.cut_hash);
                if self.entropy.is_none() {
                    return Err(format!("is not the cut that {seat} joined with"));
                }
            }
            Some(Kind::Leave(_)) => (self.has_left, self.is_called) = (true, false),
            _ => {}
        }
        Ok(())
    }
}

pub(crate) fn is_move(action: &v1::SeatAction) -> bool {
    matches!(action.kind, Some(Kind::PlayCard(_) | Kind::PassTurn(_) | Kind::TakeTrick(_)))
}
