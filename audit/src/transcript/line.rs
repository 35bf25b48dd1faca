//! One line of a transcript, as words.

use super::{names::Names, vocabulary, vocabulary::Keyword};

/// Why a line cannot be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Mistake {
    pub line: u32,
    /// It quotes the word. Not yet safe to print.
    pub message: String,
    pub(super) place: Place,
}

/// Where in its line a mistake is, which tells whether a wrapped line could explain it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    FirstWord,
    Within,
    End,
}

impl Mistake {
    pub(super) fn at(line: u32, message: impl Into<String>) -> Self {
        Self { line, message: message.into(), place: Place::Within }
    }

    pub(super) fn printable(self) -> String {
        stich_proto::Printable(&self.message).to_string()
    }
}

/// A run of characters between separators.
#[derive(Debug, Clone)]
pub(super) struct Word<'a> {
    pub typed: &'a str,
    /// In lower case, without dots on vowels or invisible characters.
    pub plain: String,
    /// The separators since the word before.
    pub gap: &'a str,
    /// All the text after it.
    pub rest: &'a str,
    pub line: u32,
    pub starts_line: bool,
}

impl Word<'_> {
    /// A dash comes before it, which matters only to a number.
    pub(super) fn has_minus(&self) -> bool {
        self.gap.trim_end().ends_with(is_dash) && !self.plain.starts_with('+')
    }

    /// `3.`, `3:`, `3)` or `#3`, which is no rank.
    pub(super) fn is_numbering(&self) -> bool {
        (self.rest.starts_with(['.', ':', ')', ']']) || self.gap.ends_with('#'))
            && vocabulary::ordinal(&self.plain).is_some()
    }

    pub(super) fn opens_comment(&self) -> bool {
        self.gap.rsplit('\n').next().is_some_and(|it| it.contains('#') || it.contains("//"))
    }

    pub(super) fn quoted(&self) -> String {
        format!("\"{}\"", shortened(self.typed))
    }
}

/// A line with any that it is wrapped onto, and how far it has been read.
#[derive(Debug, Clone)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: u32,
    pub words: Vec<Word<'a>>,
    pub read: usize,
    pub names: &'a Names,
}

impl<'a> Line<'a> {
    /// Every word, those of comments and remarks too.
    pub(super) fn new(text: &'a str, number: u32, names: &'a Names) -> Self {
        let (mut words, mut line) = (Vec::<Word<'a>>::new(), number);
        let (mut last_end, mut rest) = (0, text);
        while let Some(start) = rest.find(|c| !is_separator(c)) {
            let tail = &rest[start..];
            let typed;
            (typed, rest) = tail.split_at(tail.find(is_separator).unwrap_or(tail.len()));
            let plain = plain(typed);
            if !plain.is_empty() {
                let gap = &text[last_end..text.len() - tail.len()];
                line += gap.matches('\n').count() as u32;
                let starts_line = words.last().is_none_or(|it| it.line < line);
                words.push(Word { typed, plain, gap, rest, line, starts_line });
                last_end = text.len() - rest.len();
            }
        }
        Self { number, words, read: 0, names }
    }

    pub(super) fn with_words(&self, words: Vec<Word<'a>>) -> Self {
        let number = words.first().map_or(self.number, |it| it.line);
        Self { number, words, read: 0, names: self.names }
    }

    pub(super) fn is_done(&self) -> bool {
        self.read >= self.words.len()
    }

    /// The word that is `ahead` places after the next one.
    pub(super) fn peek(&self, ahead: usize) -> Option<&Word<'a>> {
        self.words.get(self.read + ahead)
    }

    /// That word's plain form; empty past the end.
    pub(super) fn plain(&self, ahead: usize) -> &str {
        self.peek(ahead).map_or("", |it| &it.plain)
    }

    pub(super) fn keyword(&self) -> Option<Keyword> {
        vocabulary::keyword(self.plain(0))
    }

    /// The number of the line that the next word is on.
    pub(super) fn here(&self) -> u32 {
        self.peek(0).or(self.words.last()).map_or(self.number, |it| it.line)
    }

    /// Reads the next word if `meaning` gives it one.
    pub(super) fn take<T>(&mut self, meaning: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let value = meaning(&self.peek(0)?.plain)?;
        self.read += 1;
        Some(value)
    }

    /// Reads the next word if it is one of these.
    pub(super) fn skip(&mut self, words: &[&str]) -> bool {
        self.take(|word| words.contains(&word).then_some(())).is_some()
    }

    /// Reads nothing unless `read` succeeds.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.read;
        read(self).or_else(|| {
            self.read = start;
            None
        })
    }

    /// Whether `test` holds from that word on. Reads nothing.
    pub(super) fn holds_at(&mut self, word: usize, test: impl FnOnce(&mut Self) -> bool) -> bool {
        let start = std::mem::replace(&mut self.read, word);
        let holds = test(self);
        self.read = start;
        holds
    }

    /// The words from `start` to the last one read, as they were typed.
    pub(super) fn typed_since(&self, start: usize) -> String {
        let words = self.words.get(start..self.read).unwrap_or_default();
        let parts = words.iter().flat_map(|it| [it.gap, it.typed]).skip(1);
        let chars =
            parts.flat_map(str::chars).map(|c| if c == '\t' || c == '\n' { ' ' } else { c });
        shortened(&chars.take(LONGEST_QUOTE + 1).collect::<String>())
    }

    /// The next word, or the line's end, is not `what` belongs here.
    pub(super) fn expected(&self, what: &str) -> Mistake {
        self.mistake(match (self.peek(0), self.words.last()) {
            (Some(word), _) => format!("{} is not {what}", word.quoted()),
            (None, Some(last)) => format!("after {} there must be {what}", last.quoted()),
            (None, None) => format!("there must be {what}"),
        })
    }

    /// A mistake at the next word.
    pub(super) fn mistake(&self, message: String) -> Mistake {
        let place = match self.peek(0) {
            Some(word) if word.starts_line => Place::FirstWord,
            Some(_) => Place::Within,
            None => Place::End,
        };
        Mistake { line: self.here(), message, place }
    }

    /// Fails if there are more words.
    pub(super) fn finish(&self) -> Result<(), Mistake> {
        self.peek(0).map_or(Ok(()), |word| {
            let advice = "is more than belongs on this line; a comment starts with #";
            Err(self.mistake(format!("{} {advice}", word.quoted())))
        })
    }
}

const LONGEST_QUOTE: usize = 40;

/// A dash with nothing but space, quotes or delimiters on either side.
pub(super) fn has_lone_dash(text: &str) -> bool {
    let mut parts = text.split(|c: char| c.is_whitespace() || ",;|\"".contains(c));
    parts.any(|it| it.parse().is_ok_and(is_dash))
}

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

pub(super) fn is_separator(c: char) -> bool {
    !c.is_alphanumeric()
        && (c.is_whitespace()
            || is_dash(c)
            || ",:;.=|/_*•>→⇒➡()[]{}#!?`~\"'“”„‘’‚«»\0\u{1a}".contains(c))
}

fn plain(word: &str) -> String {
    let is_invisible = |c: &char| {
        matches!(
            c,
            '\u{ad}' | '\u{308}' | '\u{200b}'
                ..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}'
        )
    };
    let undotted = |c| match c {
        'ä' => 'a',
        'ö' => 'o',
        'ü' => 'u',
        other => other,
    };
    word.chars().filter(|c| !is_invisible(c)).flat_map(char::to_lowercase).map(undotted).collect()
}

fn shortened(word: &str) -> String {
    match word.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", &word[..end]),
        None => word.to_owned(),
    }
}
