//! The sentences under the table: those of the line mode, one entry to an event.

use std::collections::VecDeque;

use stich_client::v1::{self, outcome::Kind};

use crate::text::{Story, join};

/// More than any terminal has room for.
const KEPT: usize = 60;

#[derive(Debug, Default)]
pub(super) struct Commentary {
    story: Story,
    /// The latest last.
    pub(super) sentences: VecDeque<String>,
    /// How the last finished round ended.
    pub(super) round_end: String,
}

impl Commentary {
    pub(super) fn hear(&mut self, event: &v1::MatchEvent) {
        let told = |story: &mut Story, cause, outcomes: &[v1::Outcome]| {
            let part = v1::MatchEvent { cause, outcomes: outcomes.to_vec(), ..Default::default() };
            run_on(&story.tell(&part))
        };
        let mut sentence = told(&mut self.story, event.cause.clone(), &[]);
        for outcome in &event.outcomes {
            let text = told(&mut self.story, None, std::slice::from_ref(outcome));
            match &outcome.kind {
                Some(Kind::RoundEnded(it)) if !it.scores.is_empty() => {
                    let score = |it: &v1::Score| format!("{} {}", it.seat(), it.points);
                    let scores = join(it.scores.iter().map(score), ", ");
                    sentence += &format!(" Round {} ends: {scores}.", it.round);
                    self.round_end.clone_from(&sentence);
                }
                Some(Kind::RoundStarted(_)) => self.add(&std::mem::replace(&mut sentence, text)),
                // The picture tells the end; the story heard of it for the score sheet's sake.
                Some(Kind::MatchEnded(_)) => {}
                _ => sentence += &format!(" {text}"),
            }
        }
        self.add(&sentence);
    }

    pub(super) fn score_sheet(&self) -> Vec<String> {
        match self.story.sheet.is_empty() {
            true => vec!["There is no score yet.".to_owned()],
            false => self.story.sheet.lines().iter().map(|line| unstyled(line)).collect(),
        }
    }

    fn add(&mut self, sentence: &str) {
        if !sentence.trim().is_empty() {
            self.sentences.push_back(sentence.trim().to_owned());
        }
        if self.sentences.len() > KEPT {
            self.sentences.pop_front();
        }
    }
}

/// Lines that were laid out in columns, as running text.
fn run_on(lines: &[String]) -> String {
    let sentence = |line: &String| {
        let words = unstyled(line).split_whitespace().collect::<Vec<_>>().join(" ");
        (!words.is_empty()).then(|| format!("{}.", words.trim_end_matches('.')))
    };
    lines.iter().filter_map(sentence).collect::<Vec<_>>().join(" ")
}

/// Without the line mode's colours.
fn unstyled(line: &str) -> String {
    anstream::adapter::strip_str(line).to_string()
}
