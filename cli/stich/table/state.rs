//! What a player sees from their seat, and what they are in the middle of.

use std::{
    collections::VecDeque,
    time::{Duration, SystemTime},
};

use anyhow::Context;
use bytes::Bytes;
use stich_client::v1::{self, seat_action::Kind};
use stich_engine::{Action, Card, Seat};
use stich_eventlog::convert::action_to_proto;
use stich_replay::screen::Overlay;
use stich_story::Picture;

use crate::live::{LiveMatch, Scene};

/// With a clock running, the end of a round is shown for this long at most.
const GLANCE: Duration = Duration::from_secs(3);
/// More than any terminal has room for.
const SENTENCES_KEPT: usize = 60;

/// The table without its terminal and its server.
pub(super) struct PlayState {
    pub(super) live: LiveMatch,
    pub(super) view: v1::View,
    pub(super) picture: Picture,
    pub(super) seat: Seat,
    pub(super) cursor: Option<Card>,
    /// What has happened, the latest last.
    pub(super) history: VecDeque<String>,
    /// Until the player has seen it.
    pub(super) round_end: Option<RoundEnd>,
    pub(super) question: Option<Question>,
    pub(super) overlay: Option<Overlay>,
    /// Why the last key led to nothing.
    pub(super) objection: Option<String>,
    /// An action is on its way, and no other may follow it yet.
    pub(super) is_sending: bool,
    pub(super) is_connected: bool,
    pub(super) now: SystemTime,
}

/// The last table of the round before.
pub(super) struct RoundEnd {
    pub(super) picture: Picture,
    pub(super) told: String,
    since: SystemTime,
}

/// What the next key answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    FalsePass,
    Challenge,
    RequestEnd,
    Leave,
}

impl PlayState {
    /// `log` is all events so far, and `view` the one after them.
    pub(super) fn new(log: &[Bytes], view: v1::View, now: SystemTime) -> anyhow::Result<Self> {
        let mut live = LiveMatch::default();
        let scenes = live.catch_up(log)?;
        let picture = live.picture(&view)?;
        let mut state = Self {
            seat: picture.viewer.context("the server's view is not a player's")?,
            live,
            view,
            picture,
            cursor: None,
            history: VecDeque::new(),
            round_end: None,
            question: None,
            overlay: None,
            objection: None,
            is_sending: false,
            is_connected: true,
            now,
        };
        state.tell(&scenes);
        state.place_cursor(0, true);
        Ok(state)
    }

    /// As `new`, with more events.
    pub(super) fn follow(
        &mut self,
        log: &[Bytes],
        view: v1::View,
        now: SystemTime,
    ) -> anyhow::Result<()> {
        let scenes = self.live.catch_up(log)?;
        let picture = self.live.picture(&view)?;
        self.tell(&scenes);
        if picture.round() != self.picture.round() || picture.table.result.is_some() {
            let end = scenes.iter().rev().find_map(|scene| {
                let picture = scene.round_end(self.seat)?;
                Some(RoundEnd { picture, told: scene.words().paragraph(&scene.news), since: now })
            });
            (self.round_end, self.question) =
                (end.filter(|_| picture.table.result.is_none()), None);
        }
        let place = self.cursor_place().unwrap_or(0);
        let has_moved_on = picture != self.picture;
        if has_moved_on {
            self.objection = None;
            // The yes to a pass is for the turn on which it was asked.
            self.question.take_if(|it| *it == Question::FalsePass);
        }
        (self.view, self.picture) = (view, picture);
        self.place_cursor(place, has_moved_on);
        Ok(())
    }

    /// The server has accepted the last action, or has this against it.
    pub(super) fn answered(&mut self, objection: Option<String>) {
        (self.is_sending, self.objection) = (false, objection);
    }

    pub(super) fn tick(&mut self, now: SystemTime, is_connected: bool) {
        (self.now, self.is_connected) = (now, is_connected);
        if let Some(limit) = self.live.turn_limit() {
            let is_seen =
                |since| now.duration_since(since).is_ok_and(|it| it > GLANCE.min(limit / 4));
            self.round_end.take_if(|it| is_seen(it.since));
        }
    }

    pub(super) fn hand(&self) -> Vec<Card> {
        self.picture.hand(self.seat)
    }

    pub(super) fn is_on_turn(&self) -> bool {
        self.picture.table.turn() == Some(self.seat)
    }

    pub(super) fn cursor_place(&self) -> Option<usize> {
        self.hand().iter().position(|&card| Some(card) == self.cursor)
    }

    /// The cursor stays on its card, or else at its `place` in the hand. On a new turn it goes on
    /// from there to a card that may be played.
    fn place_cursor(&mut self, place: usize, seeks_legal: bool) {
        let hand = if self.picture.table.result.is_none() { self.hand() } else { Vec::new() };
        let place = self.cursor_place().unwrap_or(place).min(hand.len().saturating_sub(1));
        let mut onward = hand.iter().cycle().skip(place).take(hand.len());
        let legal = onward.find(|&&card| seeks_legal && self.picture.legal.cards.contains(card));
        self.cursor = legal.or(hand.get(place)).copied();
    }

    pub(super) fn offers(&self, action: Action) -> bool {
        self.view.side_actions.contains(&action_to_proto(action))
    }

    pub(super) fn suspects(&self) -> Vec<Seat> {
        Seat::ALL.into_iter().filter(|&seat| self.offers(Action::Challenge(seat))).collect()
    }

    /// Calling the clock, where that is open.
    pub(super) fn clock_call(&self) -> Option<v1::SeatAction> {
        self.view
            .side_actions
            .iter()
            .find(|it| matches!(it.kind, Some(Kind::CallClock(_))))
            .cloned()
    }

    /// Coming back, while this seat is away.
    pub(super) fn way_back(&self) -> Option<v1::SeatAction> {
        self.view.side_actions.iter().find(|it| matches!(it.kind, Some(Kind::ComeBack(_)))).cloned()
    }

    fn tell(&mut self, scenes: &[Scene]) {
        let latest = &scenes[scenes.len().saturating_sub(SENTENCES_KEPT)..];
        self.history.extend(latest.iter().map(|it| it.words().paragraph(&it.news)));
        self.history.drain(..self.history.len().saturating_sub(SENTENCES_KEPT));
    }
}
