//! One line of a transcript, as words.

/// Why a line cannot be read. It quotes the word.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Mistake(pub String);

impl Mistake {
    pub(super) fn printable(self) -> String {
        stich_proto::Printable(&self.0).to_string()
    }
}

/// A run of characters between separators.
#[derive(Debug, Clone)]
pub(super) struct Word<'a> {
    pub typed: &'a str,
    /// In lower case, without dots on vowels or invisible characters.
    pub plain: String,
    /// A dash comes before it, which matters only to a number.
    pub has_minus: bool,
    /// Where it ends in the line.
    end: usize,
}

/// A line, and how far it has been read.
#[derive(Debug, Clone)]
pub(crate) struct Line<'a> {
    /// From 1.
    pub number: u32,
    text: &'a str,
    words: Vec<Word<'a>>,
    pub(super) read: usize,
}

/// The lines that say something.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    text.lines().zip(1..).map(|(text, number)| Line::new(text, number)).filter(|it| !it.is_done())
}

impl<'a> Line<'a> {
    pub(crate) fn new(text: &'a str, number: u32) -> Self {
        let comment = text.find('#').into_iter().chain(text.find("//")).min();
        let mut rest = &text[..comment.unwrap_or(text.len())];
        let (mut words, mut end) = (Vec::new(), 0);
        while let Some(start) = rest.find(|c| !is_separator(c)) {
            let (gap, tail) = rest.split_at(start);
            let (typed, tail) = tail.split_at(tail.find(is_separator).unwrap_or(tail.len()));
            (rest, end) = (tail, end + gap.len() + typed.len());
            let has_minus = gap.trim_end().ends_with(is_dash);
            let plain = plain(typed);
            if !plain.is_empty() {
                words.push(Word { typed, plain, has_minus, end });
            }
        }
        Self { number, text, words, read: 0 }
    }

    pub(crate) fn is_done(&self) -> bool {
        self.read >= self.words.len()
    }

    /// The word that is `ahead` places after the next one.
    pub(super) fn peek(&self, ahead: usize) -> Option<&Word<'a>> {
        self.words.get(self.read + ahead)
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

    /// All that follows the last word read, as it was typed, with any comment.
    pub(super) fn rest(&mut self) -> &'a str {
        let last = self.read.checked_sub(1).and_then(|index| self.words.get(index));
        let start = last.map_or(0, |word| word.end);
        self.read = self.words.len();
        &self.text[start..]
    }

    /// The words from `start` to the last one read, as they were typed.
    pub(super) fn typed_since(&self, start: usize) -> String {
        let words = self.words.get(start..self.read).unwrap_or_default();
        let span = words.first().zip(words.last()).map(|(a, b)| a.end - a.typed.len()..b.end);
        shortened(&self.text[span.unwrap_or_default()].replace('\t', " "))
    }

    /// The next word, or the line's end, is not `what` belongs here.
    pub(super) fn expected(&self, what: &str) -> Mistake {
        Mistake(match (self.peek(0), self.words.last()) {
            (Some(word), _) => format!("\"{}\" is not {what}", shortened(word.typed)),
            (None, Some(last)) => {
                format!("after \"{}\" there must be {what}", shortened(last.typed))
            }
            (None, None) => format!("there must be {what}"),
        })
    }

    /// Fails if there are more words.
    pub(crate) fn finish(&self) -> Result<(), Mistake> {
        match self.peek(0) {
            Some(word) => Err(Mistake(format!(
                "\"{}\" is more than belongs on this line; a comment starts with #",
                shortened(word.typed)
            ))),
            None => Ok(()),
        }
    }
}

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || is_dash(c) || ",:;.=|/_*•>→()[]\"'“”„‘’\0\u{1a}".contains(c)
}

pub(super) fn plain(word: &str) -> String {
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
    match word.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &word[..end]),
        None => word.to_owned(),
    }
}
