//! What each key does at the table.

use stich_client::v1::{self, seat_action::Kind};
use stich_engine::{Action, Card, Move, Rules, Seat};
use stich_eventlog::convert::action_to_proto;
use stich_replay::screen::{Key, KeyCode, Overlay};

use super::chair::Chair;
use crate::text::{and, join};

const HELP: &[Key] = &[
    ("← →", "choose a card"),
    ("↑ ↓  Tab", "choose among those that you may play"),
    ("2…9 0 J Q K A", "choose by rank; 0 is the ten"),
    ("Enter  space", "play it, or hear why you may not"),
    ("p", "pass, in the solitaire"),
    ("t", "take the trick, in Bauernheinrich"),
    ("c", "challenge a pass"),
    ("e", "ask for the end of the tournament"),
    ("s", "the score sheet"),
    ("q", "quit for now, and keep your seat"),
    ("L", "leave for good; a bot plays on"),
];

/// What a key asks of the world outside the table.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Wish {
    Act(v1::SeatAction),
    Replay,
    Rematch,
    Quit,
}

/// What the next key answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    FalsePass,
    Challenge,
    RequestEnd,
    Leave,
}

impl Chair {
    pub(super) fn press(&mut self, key: KeyCode) -> Option<Wish> {
        use KeyCode::{BackTab, Char, Down, Enter, Left, Right, Tab, Up};
        self.objection = None;
        if self.overlay.take().is_some() {
            return None;
        }
        if let Some(question) = self.question.take() {
            return self.answer(question, key);
        }
        let (legal, is_over) = (self.picture.legal.cards, self.picture.result.is_some());
        match key {
            Char('q') => return Some(Wish::Quit),
            Char('?' | 'h') => self.overlay = Some(Overlay::Keys(HELP)),
            Char('s') => {
                let lines = self.commentary.score_sheet();
                self.overlay = Some(Overlay::Text { title: "Score sheet", lines });
            }
            Char('r') if is_over => return Some(Wish::Rematch),
            Char('v') if is_over => return Some(Wish::Replay),
            _ if is_over || self.round_end.take().is_some() => {}
            Right => self.choose(true, |_| true),
            Left => self.choose(false, |_| true),
            Down | Tab => self.choose(true, |card| legal.contains(card)),
            Up | BackTab => self.choose(false, |card| legal.contains(card)),
            Enter | Char(' ') => return self.make(Move::Play(self.cursor?)),
            Char('t') => return self.make(Move::Take),
            Char('p') if self.would_pass_falsely() => self.question = Some(Question::FalsePass),
            Char('p') => return self.make(Move::Pass),
            Char('c') if self.suspects().is_empty() => {
                let why = "There is nobody to challenge. You have one challenge in each solitaire, \
                           against a seat that has passed.";
                self.objection = Some(why.to_owned());
            }
            Char('c') => self.question = Some(Question::Challenge),
            Char('e') if self.offers(Action::RequestEnd) => {
                self.question = Some(Question::RequestEnd);
            }
            // The server will refuse, and say why.
            Char('e') => return self.send(action_to_proto(Action::RequestEnd)),
            Char('L') => self.question = Some(Question::Leave),
            Char(letter) => {
                let letter = if matches!(letter, '0' | '1') { 'T' } else { letter };
                self.choose(true, |card| card.rank().letter().eq_ignore_ascii_case(&letter));
            }
            _ => {}
        }
        None
    }

    /// The keys that are of use now, the most useful first.
    pub(super) fn keys(&self) -> Vec<Key> {
        let is_bauernheinrich = self.picture.rules == Rules::Bauernheinrich;
        match self.question {
            Some(Question::Challenge) => {
                vec![("n e s w", "that seat"), ("any other key", "nobody")]
            }
            Some(_) => vec![("y", "yes"), ("any other key", "no")],
            None if self.picture.result.is_some() => {
                vec![
                    ("r", "rematch"),
                    ("v", "view the replay"),
                    ("q", "quit"),
                    ("s", "score sheet"),
                ]
            }
            None if self.round_end.is_some() => vec![("Enter", "next round"), ("s", "score sheet")],
            None => [
                Some(("?", "help")),
                Some(("←→", "choose")),
                Some(("Enter", "play")),
                self.picture.is_solitaire().then_some(("p", "pass")),
                is_bauernheinrich.then_some(("t", "take")),
                (!self.suspects().is_empty()).then_some(("c", "challenge")),
                Some(("q", "quit")),
                (!is_bauernheinrich).then_some(("s", "scores")),
                self.offers(Action::RequestEnd).then_some(("e", "ask for the end")),
            ]
            .into_iter()
            .flatten()
            .collect(),
        }
    }

    pub(super) fn wording(&self, question: Question) -> String {
        match question {
            Question::FalsePass => format!(
                "You can lay {}. A false pass costs 200 if it is caught. Pass anyway?",
                and(self.picture.legal.cards.iter().map(|card| card.to_string()))
            ),
            Question::Challenge => format!(
                "You have one challenge in this solitaire. Who has passed falsely: {}?",
                join(self.suspects().iter().map(Seat::to_string), " or ")
            ),
            Question::RequestEnd => {
                "End the tournament after this game and, at most, one more?".to_owned()
            }
            Question::Leave => "Leave for good? With q you would keep your seat.".to_owned(),
        }
    }

    fn answer(&mut self, question: Question, key: KeyCode) -> Option<Wish> {
        let letter = key.as_char()?.to_ascii_uppercase();
        let action = match (question, letter) {
            (Question::Challenge, _) => {
                Action::Challenge(Seat::ALL.into_iter().find(|seat| seat.letter() == letter)?)
            }
            (Question::FalsePass, 'Y') => Action::Move(Move::Pass),
            (Question::RequestEnd, 'Y') => Action::RequestEnd,
            (Question::Leave, 'Y') => {
                return self.send(v1::SeatAction { kind: Some(Kind::Leave(v1::Leave {})) });
            }
            _ => return None,
        };
        self.send(action_to_proto(action))
    }

    /// Moves the cursor to the nearest wanted card, going round the end of the hand.
    fn choose(&mut self, is_rightward: bool, is_wanted: impl Fn(Card) -> bool) {
        let (mut hand, place) = (self.hand(), self.cursor_place().unwrap_or(0));
        hand.rotate_left(place);
        let mut others = hand.into_iter().skip(1).filter(|&card| is_wanted(card));
        let nearest = if is_rightward { others.next() } else { others.next_back() };
        self.cursor = nearest.or(self.cursor);
    }

    /// A move that is not legal is sent all the same: the refusal says why, and changes nothing.
    fn make(&mut self, it: Move) -> Option<Wish> {
        if !self.is_on_turn() {
            self.objection = Some("It is not your turn.".to_owned());
            return None;
        }
        self.send(action_to_proto(Action::Move(it)))
    }

    fn send(&mut self, action: v1::SeatAction) -> Option<Wish> {
        (!std::mem::replace(&mut self.is_sending, true)).then_some(Wish::Act(action))
    }

    /// The one action that is not among the legal moves, and that the server lets through.
    fn would_pass_falsely(&self) -> bool {
        let is_refused =
            matches!(self.picture.rules, Rules::Hardenberg(it) if it.refuse_false_pass);
        let must_lay = self.is_on_turn() && !self.picture.legal.contains(Move::Pass);
        self.picture.is_solitaire() && must_lay && !is_refused
    }

    fn offers(&self, action: Action) -> bool {
        self.view.side_actions.contains(&action_to_proto(action))
    }

    fn suspects(&self) -> Vec<Seat> {
        Seat::ALL.into_iter().filter(|&seat| self.offers(Action::Challenge(seat))).collect()
    }
}
