//! What can be told from the events without knowing a rule of play: who sits where, who has cut,
//! who is on turn, and whether a view agrees.

use stich_proto::{
    Hash,
    v1::{self, MatchStatus, Seat, match_event::Cause, outcome, seat_action::Kind},
};

use crate::{
    chain::Chain,
    occupant::{Marks, Occupant, is_move},
    rounds::Rounds,
};

/// What our own join event has to say.
#[derive(Debug, Clone)]
pub(crate) struct Identity {
    pub(crate) player: v1::Player,
    pub(crate) cut_hash: Hash,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
enum Stay {
    #[default]
    NotYet,
    Seated,
    Left,
    Removed,
}

#[derive(Debug, Default)]
pub(crate) struct Seating {
    me: Option<Identity>,
    stay: Stay,
    rules_version: u32,
    /// North first.
    occupants: Vec<Occupant>,
    /// The event that took the last seat.
    filled_at: Option<u32>,
    marks: Marks,
    rounds: Rounds,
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
        matches!(self.stay, Stay::Left | Stay::Removed)
    }

    pub(crate) fn was_removed(&self) -> bool {
        self.stay == Stay::Removed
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
        self.me.as_ref().filter(|_| self.stay == Stay::Seated).map(|me| me.player.seat)
    }

    fn cuts_due(&self) -> impl Iterator<Item = i32> {
        let is_cutting = self.filled_at.is_some() && !self.is_over();
        let owing = self.occupants.iter().filter(move |it| is_cutting && it.owes_cut());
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
                (self.rules_version, self.rounds) = (created.rules_version, Rounds::new(created)?);
            }
            Some(Cause::Joined(joined)) => self.join(joined, event.sequence)?,
            Some(Cause::Acted(acted)) => self.act(acted, event.sequence, chain)?,
            Some(Cause::Removed(removed)) => self.remove(removed)?,
            Some(Cause::Aborted(_)) | None => {}
        }
        for kind in event.outcomes.iter().filter_map(|outcome| outcome.kind.as_ref()) {
            match kind {
                outcome::Kind::RoundStarted(_) => {
                    if self.filled_at.is_none() || self.cuts_due().next().is_some() {
                        return Err("deals before all have joined and cut".into());
                    }
                    self.marks.barrier = event.sequence;
                }
                outcome::Kind::MatchEnded(result) => self.result = Some(result.clone()),
                _ => {}
            }
            let cut = |index| self.occupants.get(index).and_then(|it: &Occupant| it.entropy);
            self.rounds.follow(kind, &std::array::from_fn(|it| cut(it).unwrap_or_default()))?;
        }
        self.turn = event.turn;
        Ok(())
    }

    fn join(&mut self, joined: &v1::PlayerJoined, sequence: u32) -> Result<(), String> {
        let occupant = Occupant::new(joined, sequence);
        let player = &occupant.player;
        let is_taken = self.occupants.iter().any(|it| it.player.seat == player.seat);
        if is_taken || player.seat() == Seat::Unspecified {
            return Err("gives away a seat that is not free".into());
        }
        let reservations = &self.rounds.settings().reservations;
        if !reservations.iter().all(|it| respects(player, it)) {
            return Err("breaks a reservation".into());
        }
        // A player who gives no name asks for the reserved one.
        let is_reserved = reservations.iter().any(|it| it.seat == player.seat);
        let unnamed = v1::Player { name: String::new(), ..player.clone() };
        let is_me = |me: &Identity| {
            (me.player == *player || is_reserved && me.player == unnamed)
                && me.cut_hash.0 == *joined.cut_hash
        };
        if self.stay == Stay::NotYet && self.me.as_ref().is_some_and(is_me) {
            self.stay = Stay::Seated;
        }
        self.occupants.push(occupant);
        self.occupants.sort_by_key(|it| it.player.seat);
        if self.occupants.len() == Seat::ALL.len() {
            (self.filled_at, self.marks.barrier) = (Some(sequence), sequence);
        }
        Ok(())
    }

    fn remove(&mut self, removed: &v1::PlayerRemoved) -> Result<(), String> {
        self.ensure_version_2()?;
        if self.filled_at.is_some() {
            return Err("removes a player from a full table".into());
        }
        let is_meant =
            |it: &Occupant| (it.player.seat, it.joined_at) == (removed.seat, removed.join_sequence);
        let index = self.occupants.iter().position(is_meant);
        self.occupants.remove(index.ok_or("removes a player who does not sit there")?);
        if self.own_seat() == Some(removed.seat) {
            self.stay = Stay::Removed;
        }
        Ok(())
    }

    fn ensure_version_2(&self) -> Result<(), String> {
        (self.rules_version >= 2).then_some(()).ok_or_else(|| "is not of rules version 1".into())
    }

    fn act(&mut self, acted: &v1::SeatActed, sequence: u32, chain: &Chain) -> Result<(), String> {
        let occupant = self.occupants.iter_mut().find(|it| it.player.seat == acted.seat);
        let occupant = occupant.ok_or("is an action of an empty seat")?;
        let action = &acted.action.clone().unwrap_or_default();
        occupant.check_actor(acted, self.rounds.settings().turn_limit.is_some())?;
        occupant.check_signature(acted, sequence, self.marks, chain)?;
        occupant.act(acted, sequence, self.filled_at.is_some())?;
        self.rounds.note_action(acted.seat(), action);
        if is_move(action) {
            self.marks.last_move = sequence;
        }
        if matches!(action.kind, Some(Kind::CallClock(_) | Kind::ComeBack(_))) {
            self.ensure_version_2()?;
        }
        if let Some(Kind::CallClock(call)) = action.kind {
            let called = self.occupants.iter_mut().find(|it| it.player.seat == call.seat);
            let called = called.filter(|_| call.seat == self.turn && call.seat != acted.seat);
            called.ok_or("calls the clock on a seat that is not another's on turn")?.is_called =
                true;
        }
        if let Some(Kind::Leave(_)) = action.kind {
            if self.own_seat() == Some(acted.seat) {
                self.stay = Stay::Left;
            }
            if self.filled_at.is_none() {
                self.occupants.retain(|it| it.player.seat != acted.seat);
            }
        }
        Ok(())
    }

    /// Checks a view of the last event taken in. A player's comes after its join, so that is due.
    pub(crate) fn check_view(&self, view: &v1::View, chain: &Chain) -> Result<(), String> {
        if self.is_player() && self.stay == Stay::NotYet {
            return Err("the log does not hold this player's join, with its own key and cut".into());
        }
        let status = match (self.is_over(), self.rounds.current) {
            (true, _) => MatchStatus::Over,
            (false, 0) => MatchStatus::Waiting,
            (false, _) => MatchStatus::Playing,
        };
        // A seat that has been left shows its bot.
        let who = |it: &v1::Player| (it.seat, it.name.clone(), it.public_key.clone());
        let players = self.occupants.iter().map(|it| who(&it.player));
        // A view does not count deals for more rounds than the match can have.
        let given = self.rounds.settings().open_deals.len();
        let open_deals = given.min(self.rounds.current.max(1) as usize)..=given;
        let fits = [
            ("match", view.match_id == chain.match_id()),
            ("sequence", view.sequence == chain.head()),
            ("hash", chain.hash(chain.head()).is_some_and(|hash| hash.0 == *view.hash)),
            ("players", view.players.iter().map(who).eq(players)),
            ("cuts due", view.cuts_due.iter().copied().eq(self.cuts_due())),
            ("status", view.status() == status),
            ("round", view.round == self.rounds.current),
            ("open deals", open_deals.contains(&(view.open_deal_count as usize))),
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

/// A person takes a reserved seat under its name and key, and nobody else takes those.
fn respects(player: &v1::Player, reserved: &v1::Reservation) -> bool {
    let (has_key, is_same_key) =
        (!reserved.public_key.is_empty(), player.public_key == reserved.public_key);
    if player.seat == reserved.seat && player.bot == 0 {
        player.name == reserved.name && (is_same_key || !has_key)
    } else {
        player.name != reserved.name && !(is_same_key && has_key)
    }
}
