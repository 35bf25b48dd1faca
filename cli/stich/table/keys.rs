//! What each key does at the table.

use stich_client::v1::{self, seat_action::Kind};
use stich_engine::{Action, Card, Move, Seat};
use stich_eventlog::convert::action_to_proto;
use stich_replay::screen::{Key, KeyCode, Overlay};

use super::state::{PlayState, Question};

const HELP: &[Key] = &[
    ("← →", "choose a card"),
    ("↑ ↓  Tab", "choose among those that you may play"),
    ("2…9 0 J Q K A", "choose by rank; 0 is the ten"),
    ("Enter  space", "play it, or hear why you may not"),
    ("p", "pass, in the solitaire"),
    ("t", "take the trick, in Bauernheinrich"),
    ("c", "challenge a pass"),
    ("e", "ask for the end of the tournament"),
    ("w", "call the clock on someone who keeps the table waiting"),
    ("b", "come back, after being away"),
    ("s", "the score sheet"),
    ("q", "quit for now, and keep your seat"),
    ("L", "leave for good; a bot plays on"),
];

/// What a key asks of the world outside the table.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Command {
    Act(v1::SeatAction),
    Replay,
    Rematch,
    Quit,
}

impl PlayState {
    pub(super) fn press(&mut self, key: KeyCode) -> Option<Command> {
        use KeyCode::{BackTab, Char, Down, Enter, Left, Right, Tab, Up};
        self.objection = None;
        if self.overlay.take().is_some() {
            return None;
        }
        if let Some(question) = self.question.take() {
            return self.answer(question, key);
        }
        let (legal, is_over) = (self.picture.legal.cards, self.picture.table.result.is_some());
        match key {
            Char('q') => return Some(Command::Quit),
            Char('?' | 'h') => self.overlay = Some(Overlay::Keys(HELP)),
            Char('s') => {
                let lines = self.live.score_sheet();
                self.overlay = Some(Overlay::Text { title: "Score sheet", lines });
            }
            Char('r') if is_over => return Some(Command::Rematch),
            Char('v') if is_over => return Some(Command::Replay),
            Char('b') if self.way_back().is_some() => return self.send(self.way_back()?),
            _ if is_over || self.round_end.take().is_some() => {}
            Right => self.choose(true, |_| true),
            Left => self.choose(false, |_| true),
            Down | Tab => self.choose(true, |card| legal.contains(card)),
            Up | BackTab => self.choose(false, |card| legal.contains(card)),
            Enter | Char(' ') => return self.make(Move::Play(self.cursor?)),
            Char('t') => return self.make(Move::Take),
            Char('p') if self.picture.false_pass().is_some() => {
                self.question = Some(Question::FalsePass)
            }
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
            Char('w') => {
                // Where that is not open, the server says why.
                let call = Kind::CallClock(v1::CallClock { seat: self.view.turn });
                return self.send(v1::SeatAction { kind: Some(call) });
            }
            Char('L') => self.question = Some(Question::Leave),
            Char(letter) => {
                let letter = if matches!(letter, '0' | '1') { 'T' } else { letter };
                self.choose(true, |card| card.rank().letter().eq_ignore_ascii_case(&letter));
            }
            _ => {}
        }
        None
    }

    fn answer(&mut self, question: Question, key: KeyCode) -> Option<Command> {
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
    fn make(&mut self, it: Move) -> Option<Command> {
        if !self.is_on_turn() {
            self.objection = Some("It is not your turn.".to_owned());
            return None;
        }
        self.send(action_to_proto(Action::Move(it)))
    }

    fn send(&mut self, action: v1::SeatAction) -> Option<Command> {
        (!std::mem::replace(&mut self.is_sending, true)).then_some(Command::Act(action))
    }
}
