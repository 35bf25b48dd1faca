//! What is no part of the match: comments, and remarks in brackets.

use stich_engine::{Action, Move};

use super::{
    Statement, Step,
    line::{Line, Word},
    vocabulary::{self, Keyword, TRICK},
};
use crate::NoteKind;

pub(super) const BRACES: &[char] = &['{'];
pub(super) const ALL_BRACKETS: &[char] = &['(', '[', '{'];

impl<'a> Line<'a> {
    /// Takes out each comment, up to the end of the line that it is on.
    pub(super) fn take_comments(&mut self) -> Vec<Self> {
        let (mut is_comment, mut asides) = (false, Vec::new());
        for index in 0..self.words.len() {
            is_comment &= !self.words[index].starts_line;
            let opens =
                !is_comment && self.words[index].opens_comment() && !self.is_hash_number(index);
            is_comment |= opens;
            asides.push(is_comment.then_some(opens));
        }
        self.take_out(asides)
    }

    /// Whether the `#` before a word makes it a number: in `Trick #1`, and in `#1 S 5D`.
    fn is_hash_number(&mut self, index: usize) -> bool {
        let word = &self.words[index];
        if word.gap.matches('#').count() != 1 || word.gap.contains("//") {
            return false;
        }
        let before = index.checked_sub(1).map_or("", |it| &self.words[it].plain);
        let is_counted = TRICK.contains(&before)
            || matches!(vocabulary::keyword(before), Some(Keyword::Round | Keyword::Game));
        let first = &self.words[0];
        let is_in_numbered_line = first.gap.ends_with('#') || TRICK.contains(&&*first.plain);
        let may_count = word.gap.ends_with('#') && (word.starts_line || is_in_numbered_line);
        let is_card = |it: &mut Self| it.card().is_some();
        vocabulary::ordinal(&word.plain).is_some()
            && (is_counted
                || may_count
                    && ((1..=2).any(|ahead| self.holds_at(index + ahead, is_card))
                        || self.holds_at(index + 1, |it| it.skip(TRICK) || it.seated_action())
                        || self.holds_at(index + 1, |it| it.deed().is_ok())))
    }

    /// Takes out what is within brackets that open with one of these. One that is never closed
    /// stays, and that is the second result.
    pub(super) fn take_remarks(&mut self, openers: &[char]) -> (Vec<Self>, bool) {
        let (mut closers, mut asides, mut start) = (Vec::new(), Vec::new(), 0);
        let end = self.words.last().map_or("", |it| it.rest.split('#').next().unwrap_or_default());
        for gap in self.words.iter().map(|it| it.gap).chain([end]) {
            let mut opens = false;
            for c in gap.chars() {
                if closers.last() == Some(&c) {
                    closers.pop();
                } else if let Some(kind) = "([{".find(c).filter(|_| openers.contains(&c)) {
                    opens |= closers.is_empty();
                    closers.push([')', ']', '}'][kind]);
                }
            }
            start = if opens { asides.len() } else { start };
            asides.push((!closers.is_empty()).then_some(opens));
        }
        if !closers.is_empty() {
            asides[start..].fill(None);
        }
        (self.take_out(asides), !closers.is_empty())
    }

    /// For each word, `asides` says whether it is in an aside, and if so whether it starts one.
    fn take_out(&mut self, asides: Vec<Option<bool>>) -> Vec<Self> {
        let mut taken: Vec<Vec<Word<'a>>> = Vec::new();
        for (word, aside) in std::mem::take(&mut self.words).into_iter().zip(asides) {
            match (aside, taken.last_mut()) {
                (None, _) => self.words.push(word),
                (Some(false), Some(words)) => words.push(word),
                (Some(_), _) => taken.push(vec![word]),
            }
        }
        taken.into_iter().map(|words| self.with_words(words)).collect()
    }

    /// It has a seat with a card, or two cards in a row, or is nothing but actions.
    pub(super) fn reads_as_play(&mut self) -> bool {
        let is_play = |it: &mut Self| {
            let has_start = it.card().is_some() || it.is_at_seat() && it.seat().is_ok();
            has_start && matches!(it.deed(), Ok(Action::Move(Move::Play(_))))
        };
        let is_all_actions = |it: &mut Self| {
            it.take(|word| vocabulary::ordinal(word).filter(|_| vocabulary::rank(word).is_none()));
            let start = it.read;
            while it.attempt(|it| it.seated_action().then_some(())).is_some()
                || it.attempt(|it| it.deed().ok()).is_some()
            {}
            it.read > start && it.is_done()
        };
        (0..self.words.len()).any(|word| self.holds_at(word, is_play))
            || self.holds_at(0, is_all_actions)
    }

    /// The note on an aside of that kind, if it reads as play.
    pub(super) fn note_if_play(&mut self, kind: &str) -> Option<Step> {
        self.reads_as_play().then(|| self.note(&format!("reads as play, but is {kind}")))
    }

    pub(super) fn note(&mut self, why: &str) -> Step {
        self.read = self.words.len();
        let message = format!("\"{}\" {why}, and was not judged", self.typed_since(0));
        Step { line: self.number, statement: Statement::Note(NoteKind::PassedOver, message) }
    }
}
