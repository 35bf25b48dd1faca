//! What can be told from the events without knowing a game: who sits where, who has cut, who is on
//! turn, and whether what is done in our name was done by us.

use ed25519_dalek::VerifyingKey;
use stich_proto::{
    ActionClaim, Hash,
    v1::{self, Actor, MatchStatus, Seat, match_event::Cause, outcome, seat_action::Kind},
};

use crate::chain::Chain;

/// What our own join event has to say.
#[derive(Debug, Clone)]
pub(crate) struct Identity {
    pub(crate) player: v1::Player,
    pub(crate) key: VerifyingKey,
    pub(crate) cut_hash: Hash,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
enum Stay {
    #[default]
    NotYet,
    Seated {
        /// The latest event of this player's own.
        since: u32,
    },
    Left,
}

#[derive(Debug)]
struct Sitter {
    player: v1::Player,
    /// Until the cut is revealed.
    owed_cut: Option<Vec<u8>>,
}

#[derive(Debug, Default)]
pub(crate) struct Seating {
    me: Option<Identity>,
    stay: Stay,
    /// North first.
    sitters: Vec<Sitter>,
    /// The event that took the last seat.
    filled_at: Option<u32>,
    has_clock: bool,
    round: u32,
    turn: i32,
    result: Option<v1::MatchResult>,
}

impl Seating {
    /// `me` is `None` for a spectator.
    pub(crate) fn new(me: Option<Identity>) -> Self {
        Self { me, ..Self::default() }
    }

    pub(crate) fn is_player(&self) -> bool {
        self.me.is_some()
    }

    pub(crate) fn is_over(&self) -> bool {
        self.result.is_some()
    }

    pub(crate) fn has_left(&self) -> bool {
        self.stay == Stay::Left
    }

    /// Where our cut is due: the event that filled the table.
    ///
    /// That event is the cut's `after`. A history has only one such, and the receipt saved before
    /// the cut binds us to the history, so no retry or restart can lead to a second `after`.
    pub(crate) fn cut_due_after(&self) -> Option<u32> {
        let seat = self.own_seat()?;
        self.filled_at.filter(|_| self.cuts_due().any(|it| it == seat))
    }

    fn own_seat(&self) -> Option<i32> {
        let is_seated = matches!(self.stay, Stay::Seated { .. });
        self.me.as_ref().filter(|_| is_seated).map(|me| me.player.seat)
    }

    fn cuts_due(&self) -> impl Iterator<Item = i32> {
        let is_cutting = self.filled_at.is_some() && !self.is_over();
        let owing = self.sitters.iter().filter(move |it| is_cutting && it.owed_cut.is_some());
        owing.map(|it| it.player.seat)
    }

    /// Takes in the next event of `chain`.
    pub(crate) fn apply(&mut self, event: &v1::MatchEvent, chain: &Chain) -> Result<(), String> {
        let sequence = event.sequence;
        self.fold(event, chain).map_err(|problem| format!("event {sequence} {problem}"))
    }

    fn fold(&mut self, event: &v1::MatchEvent, chain: &Chain) -> Result<(), String> {
        if self.is_over() {
            return Err("comes after the end of the match".into());
        }
        match &event.cause {
            Some(Cause::Created(created)) => {
                self.has_clock =
                    created.settings.as_ref().is_some_and(|it| it.turn_limit.is_some());
            }
            Some(Cause::Joined(joined)) => self.join(joined, event.sequence)?,
            Some(Cause::Acted(acted)) => {
                if self.own_seat() == Some(acted.seat) {
                    self.check_own(acted, event.sequence, chain)?;
                }
                self.act(acted)?;
            }
            Some(Cause::Aborted(_)) | None => {}
        }
        for kind in event.outcomes.iter().filter_map(|outcome| outcome.kind.as_ref()) {
            match kind {
                outcome::Kind::RoundStarted(started) => {
                    if self.filled_at.is_none() || self.cuts_due().next().is_some() {
                        return Err("deals before all have joined and cut".into());
                    }
                    self.round = started.round;
                }
                outcome::Kind::MatchEnded(result) => self.result = Some(result.clone()),
                _ => {}
            }
        }
        self.turn = event.turn;
        Ok(())
    }

    fn join(&mut self, joined: &v1::PlayerJoined, sequence: u32) -> Result<(), String> {
        let player = joined.player.clone().unwrap_or_default();
        let is_taken = self.sitters.iter().any(|it| it.player.seat == player.seat);
        if is_taken || player.seat() == Seat::Unspecified {
            return Err("gives away a seat that is not free".into());
        }
        let is_me = |me: &Identity| me.player == player && me.cut_hash.0 == *joined.cut_hash;
        if self.stay == Stay::NotYet && self.me.as_ref().is_some_and(is_me) {
            self.stay = Stay::Seated { since: sequence };
        }
        let owed_cut = Some(joined.cut_hash.clone()).filter(|hash| !hash.is_empty());
        self.sitters.push(Sitter { player, owed_cut });
        self.sitters.sort_by_key(|it| it.player.seat);
        if self.sitters.len() == Seat::ALL.len() {
            self.filled_at = Some(sequence);
        }
        Ok(())
    }

    fn act(&mut self, acted: &v1::SeatActed) -> Result<(), String> {
        match acted.action.as_ref().and_then(|action| action.kind.as_ref()) {
            Some(Kind::Cut(cut)) => {
                let sitter = self.sitters.iter_mut().find(|it| it.player.seat == acted.seat);
                let owed = sitter.and_then(|it| it.owed_cut.take());
                let revealed = cut.entropy.as_slice().try_into().ok().map(Hash::of_cut);
                if owed.is_none() || owed != revealed.as_ref().map(Hash::to_vec) {
                    return Err(format!("is not the cut that {} joined with", acted.seat()));
                }
            }
            Some(Kind::Leave(_)) => {
                if self.own_seat() == Some(acted.seat) {
                    self.stay = Stay::Left;
                }
                if self.filled_at.is_none() {
                    self.sitters.retain(|it| it.player.seat != acted.seat);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Nobody but the clock may act for our seat without our signature.
    fn check_own(&mut self, acted: &v1::SeatActed, at: u32, chain: &Chain) -> Result<(), String> {
        let (Some(me), Stay::Seated { since }) = (&self.me, self.stay) else { return Ok(()) };
        let action = &acted.action.clone().unwrap_or_default();
        let is_move =
            matches!(action.kind, Some(Kind::PlayCard(_) | Kind::PassTurn(_) | Kind::TakeTrick(_)));
        if acted.actor() == Actor::Clock && self.has_clock && is_move {
            return Ok(());
        }
        let (match_id, seat, after) = (chain.match_id(), acted.seat(), acted.after);
        let is_signed = chain.hash(after).is_some_and(|hash| {
            ActionClaim { match_id, seat, after, hash, action }
                .is_signed_by(&me.key, &acted.signature)
        });
        // A signature that answers an event before our last action is being used again.
        let is_fresh = after >= since || matches!(action.kind, Some(Kind::Leave(_)));
        if !(is_signed && is_fresh && acted.actor() == Actor::Player) {
            return Err(format!("has {seat} do \"{action}\", which this player did not sign"));
        }
        self.stay = Stay::Seated { since: at };
        Ok(())
    }

    /// Checks a view of the last event taken in. A player's comes after its join, so that is due.
    pub(crate) fn check_view(&self, view: &v1::View, chain: &Chain) -> Result<(), String> {
        if self.is_player() && self.stay == Stay::NotYet {
            return Err("the log does not hold this player's join, with its own key and cut".into());
        }
        let status = match (self.is_over(), self.round) {
            (true, _) => MatchStatus::Over,
            (false, 0) => MatchStatus::Waiting,
            (false, _) => MatchStatus::Playing,
        };
        // A seat that has been left shows its bot.
        let who = |it: &v1::Player| (it.seat, it.name.clone(), it.public_key.clone());
        let players = self.sitters.iter().map(|it| who(&it.player));
        let fits = [
            ("match", view.match_id == chain.match_id()),
            ("sequence", view.sequence == chain.head()),
            ("hash", chain.hash(chain.head()).is_some_and(|hash| hash.0 == *view.hash)),
            ("players", view.players.iter().map(who).eq(players)),
            ("cuts due", view.cuts_due.iter().copied().eq(self.cuts_due())),
            ("status", view.status() == status),
            ("round", view.round == self.round),
            ("turn", view.turn == self.turn),
            ("result", view.result == self.result),
            ("viewer", self.own_seat().is_none_or(|seat| view.viewer == seat)),
            ("moves", view.legal_moves.is_empty() || view.viewer == view.turn),
        ];
        match fits.iter().find(|(_, fits)| !fits) {
            Some((part, _)) => {
                Err(format!("its view of event {} and its log differ on the {part}", chain.head()))
            }
            None => Ok(()),
        }
    }
}
