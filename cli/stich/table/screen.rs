//! What the terminal shows a player.

use std::time::{Duration, SystemTime};

use stich_engine::{Action, Move, Round};
use stich_replay::screen::{Key, Remark, Screen, Tone};
use stich_story::{Narrator, prose::series};

use super::state::{PlayState, Question};

impl PlayState {
    pub(super) fn screen(&self) -> Screen {
        let mut screen = match &self.round_end {
            Some(end) => {
                let remarks = vec![Remark::new(Tone::Story, &end.told)];
                Screen { remarks, ..Screen::new(end.picture.clone()) }
            }
            None => {
                let mut history = Vec::from(self.history.clone());
                let latest = history.pop().map(|it| Remark::new(Tone::Story, it));
                let objection = self.objection.as_ref().map(|it| Remark::new(Tone::Fault, it));
                let remarks = [latest, self.aim(), objection, self.prompt()];
                let remarks = remarks.into_iter().flatten().collect();
                Screen {
                    remarks,
                    history,
                    cursor: self.cursor,
                    ..Screen::new(self.picture.clone())
                }
            }
        };
        if self.way_back().is_some() {
            let advice = "You count as away, so your turns are short. Press b to come back.";
            screen.remarks.push(Remark::new(Tone::Advice, advice));
        }
        if !self.is_connected {
            screen
                .remarks
                .push(Remark::new(Tone::Fault, "The server does not answer. Trying again…"));
        }
        (screen.status, screen.keys) = (self.status(), self.keys());
        screen.overlay.clone_from(&self.overlay);
        screen
    }

    fn words(&self) -> Narrator<'_> {
        Narrator::for_terminal(&self.picture.names)
    }

    /// Until every seat has had a turn.
    fn aim(&self) -> Option<Remark> {
        let table = &self.picture.table;
        let aim =
            || Remark::new(Tone::Hint, self.words().aim(table.rules, self.picture.contract()));
        (table.moves < 4 && table.result.is_none()).then(aim)
    }

    fn prompt(&self) -> Option<Remark> {
        let turn = self.words().prompt(&self.picture.turn()?);
        Some(match self.question {
            Some(question) => Remark::new(Tone::Advice, self.wording(question)),
            None if self.is_on_turn() => Remark::new(Tone::Note, format!("Your turn. {turn}")),
            None => Remark::new(Tone::Hint, turn),
        })
    }

    fn wording(&self, question: Question) -> String {
        match question {
            Question::FalsePass => {
                let warning = self.picture.false_pass().map(|it| self.words().prompt(&it));
                format!("{} Pass anyway?", warning.unwrap_or_default())
            }
            Question::Challenge => format!(
                "You have one challenge in this solitaire. Who has passed falsely: {}?",
                series(self.suspects(), "or")
            ),
            Question::RequestEnd => {
                "End the tournament after this game and, at most, one more?".to_owned()
            }
            Question::Leave => "Leave for good? With q you would keep your seat.".to_owned(),
        }
    }

    fn status(&self) -> String {
        let deadline = self.view.turn_deadline.and_then(|it| SystemTime::try_from(it).ok());
        // This machine's clock may differ from the server's, but no turn is longer than the limit.
        let left = deadline.zip(self.live.turn_limit()).map(|(deadline, limit)| {
            let left = deadline.duration_since(self.now).unwrap_or_default().min(limit);
            format!("{} left · ", humantime::format_duration(Duration::from_secs(left.as_secs())))
        });
        format!("{}you are {}", left.unwrap_or_default(), self.seat)
    }

    /// The keys that are of use now, the most useful first.
    fn keys(&self) -> Vec<Key> {
        let table = &self.picture.table;
        let has = |it| table.layout.is_some_and(|round| round.offers(it).is_ok());
        match self.question {
            Some(Question::Challenge) => {
                vec![("n e s w", "that seat"), ("any other key", "nobody")]
            }
            Some(_) => vec![("y", "yes"), ("any other key", "no")],
            None if table.result.is_some() => {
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
                self.way_back().map(|_| ("b", "I'm back")),
                self.clock_call().map(|_| ("w", "call the clock")),
                Some(("←→", "choose")),
                Some(("Enter", "play")),
                has(Move::Pass).then_some(("p", "pass")),
                has(Move::Take).then_some(("t", "take")),
                (!self.suspects().is_empty()).then_some(("c", "challenge")),
                Some(("q", "quit")),
                table.rules.has_points().then_some(("s", "scores")),
                self.offers(Action::RequestEnd).then_some(("e", "ask for the end")),
            ]
            .into_iter()
            .flatten()
            .collect(),
        }
    }
}
