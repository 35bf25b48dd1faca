//! Headings, each with labelled lines below it.

use std::fmt::Display;

use stich_audit::{Match, Position};
use stich_story::{Label, Names, Narrator};

pub(super) struct Page<'a> {
    pub loaded: &'a Match,
    pub words: Narrator<'a>,
    pub text: String,
}

impl<'a> Page<'a> {
    pub(super) fn new(loaded: &'a Match, names: &'a Names) -> Self {
        Self { loaded, words: Narrator::for_terminal(names), text: String::new() }
    }

    pub(super) fn heading(&mut self, text: impl Display) {
        let gap = if self.text.is_empty() { "" } else { "\n" };
        self.text += &format!("{gap}{text}\n");
    }

    pub(super) fn line(&mut self, text: impl Display) {
        self.text += &format!("  {text}\n");
    }

    /// An empty label carries the line before on.
    pub(super) fn item(&mut self, label: impl Display, text: impl Display) {
        self.line(format_args!("{:<10} {text}", label.to_string()));
    }

    /// Any number of lines under one label.
    pub(super) fn items(&mut self, label: &str, texts: impl IntoIterator<Item = String>) {
        for (index, text) in texts.into_iter().enumerate() {
            self.item(if index == 0 { label } else { "" }, text);
        }
    }

    /// `round 3 (no queens)`.
    pub(super) fn round_name(&self, round: u32) -> String {
        self.words.label(Label::Round(round, self.loaded.rules.contract(round)))
    }
}

/// `event 41`, or `moment 7 (line 9)`.
pub(super) fn place(at: Position) -> String {
    match at.line {
        Some(line) => format!("moment {} (line {line})", at.number),
        None => format!("event {}", at.number),
    }
}
