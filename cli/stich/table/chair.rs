//! What a player sees from their seat.

use std::time::{Duration, SystemTime};

use stich_client::{Rejection, v1};
use stich_engine::{Card, Seat};
use stich_replay::screen::{Overlay, Picture, Remark, Screen, Tone};

use super::{commentary::Commentary, keys::Question};

/// With a clock running, the end of a round is shown for this long at most.
const GLANCE: Duration = Duration::from_secs(3);

/// The table without its terminal and its server.
pub(super) struct Chair {
    pub(super) view: v1::View,
    pub(super) picture: Picture,
    pub(super) seat: Seat,
    pub(super) cursor: Option<Card>,
    pub(super) commentary: Commentary,
    /// The end of the round before and when it came, until the player has seen it.
    pub(super) round_end: Option<(Picture, SystemTime)>,
    pub(super) question: Option<Question>,
    pub(super) overlay: Option<Overlay>,
    /// Why the last key led to nothing.
    pub(super) objection: Option<String>,
    /// An action is on its way, and no other may follow it yet.
    pub(super) is_sending: bool,
    is_connected: bool,
    now: SystemTime,
}

impl Chair {
    /// `events` are all so far.
    pub(super) fn new(
        events: &[v1::MatchEvent],
        view: v1::View,
        now: SystemTime,
    ) -> Result<Self, Rejection> {
        let picture = Picture::of_view(&view)?;
        let mut chair = Self {
            seat: picture.viewer.ok_or_else(|| Rejection::malformed("viewer", "is missing"))?,
            view,
            picture,
            cursor: None,
            commentary: Commentary::default(),
            round_end: None,
            question: None,
            overlay: None,
            objection: None,
            is_sending: false,
            is_connected: true,
            now,
        };
        events.iter().for_each(|event| chair.commentary.hear(event));
        chair.place_cursor(0, true);
        Ok(chair)
    }

    pub(super) fn follow(
        &mut self,
        events: &[v1::MatchEvent],
        view: v1::View,
        now: SystemTime,
    ) -> Result<(), Rejection> {
        let picture = Picture::of_view(&view)?;
        events.iter().for_each(|event| self.commentary.hear(event));
        if picture.round != self.picture.round || picture.result.is_some() {
            let is_next = picture.round == self.picture.round + 1 && picture.result.is_none();
            let end = self.picture.at_round_end(events)?.filter(|_| is_next);
            (self.round_end, self.question) = (end.map(|it| (it, now)), None);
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
        if let Some(limit) = self.turn_limit() {
            let is_seen =
                |since| now.duration_since(since).is_ok_and(|it| it > GLANCE.min(limit / 4));
            self.round_end.take_if(|(_, since)| is_seen(*since));
        }
    }

    pub(super) fn screen(&self) -> Screen {
        let mut history: Vec<String> = self.commentary.sentences.iter().cloned().collect();
        let mut screen = match &self.round_end {
            Some((picture, _)) => {
                let remarks = vec![Remark::new(Tone::Story, &self.commentary.round_end)];
                Screen { remarks, ..Screen::new(picture.clone()) }
            }
            None => {
                let latest = history.pop().map(|it| Remark::new(Tone::Story, it));
                let objection = self.objection.as_ref().map(|it| Remark::new(Tone::Fault, it));
                let remarks = latest.into_iter().chain(objection).chain([self.prompt()]).collect();
                Screen {
                    remarks,
                    history,
                    cursor: self.cursor,
                    ..Screen::new(self.picture.clone())
                }
            }
        };
        if !self.is_connected {
            screen
                .remarks
                .push(Remark::new(Tone::Fault, "The server does not answer. Trying again…"));
        }
        (screen.status, screen.keys) = (self.status(), self.keys());
        screen.overlay.clone_from(&self.overlay);
        screen
    }

    pub(super) fn hand(&self) -> Vec<Card> {
        self.picture.hand(self.seat)
    }

    pub(super) fn is_on_turn(&self) -> bool {
        self.picture.turn == Some(self.seat)
    }

    pub(super) fn cursor_place(&self) -> Option<usize> {
        self.hand().iter().position(|&card| Some(card) == self.cursor)
    }

    /// The cursor stays on its card, or else at its `place` in the hand. On a new turn it goes on
    /// from there to a card that may be played.
    fn place_cursor(&mut self, place: usize, seeks_legal: bool) {
        let hand = if self.picture.result.is_none() { self.hand() } else { Vec::new() };
        let place = self.cursor_place().unwrap_or(place).min(hand.len().saturating_sub(1));
        let mut onward = hand.iter().cycle().skip(place).take(hand.len());
        let legal = onward.find(|&&card| seeks_legal && self.picture.legal.cards.contains(card));
        self.cursor = legal.or(hand.get(place)).copied();
    }

    fn prompt(&self) -> Remark {
        match (self.question, self.picture.ending()) {
            (Some(question), _) => Remark::new(Tone::Advice, self.wording(question)),
            (_, Some(ending)) => Remark::new(Tone::Note, ending),
            _ if self.is_on_turn() => {
                let prospect = self.picture.prospect().unwrap_or_default();
                Remark::new(Tone::Note, format!("Your turn. {prospect}"))
            }
            _ => Remark::new(Tone::Hint, self.picture.prospect().unwrap_or_default()),
        }
    }

    fn status(&self) -> String {
        let deadline = self.view.turn_deadline.and_then(|it| SystemTime::try_from(it).ok());
        // This machine's clock may differ from the server's, but no turn is longer than the limit.
        let left = deadline.zip(self.turn_limit()).map(|(deadline, limit)| {
            let left = deadline.duration_since(self.now).unwrap_or_default().min(limit);
            format!("{} left · ", humantime::format_duration(Duration::from_secs(left.as_secs())))
        });
        format!("{}you are {}", left.unwrap_or_default(), self.seat)
    }

    fn turn_limit(&self) -> Option<Duration> {
        self.view.settings.as_ref()?.turn_limit?.try_into().ok()
    }
}
