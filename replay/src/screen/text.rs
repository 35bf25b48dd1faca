//! Fitting text into columns.

use std::borrow::Cow;

pub(crate) use textwrap::core::display_width as width;
use textwrap::{Options, WordSplitter};
use unicode_truncate::UnicodeTruncateStr;

/// Cuts a text that is wider than `columns`, and ends it with `…`.
pub(crate) fn shorten(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.to_owned();
    }
    format!("{}…", text.unicode_truncate(columns.saturating_sub(1)).0)
}

/// Breaks a text into lines at its spaces, and within a word that is longer than a line.
pub(crate) fn wrap(text: &str, columns: usize) -> Vec<Cow<'_, str>> {
    textwrap::wrap(text, Options::new(columns).word_splitter(WordSplitter::NoHyphenation))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_breaks_at_spaces_and_loses_no_word() {
        assert_eq!(wrap("East plays ♥4 and wins", 10), ["East plays", "♥4 and", "wins"]);
        assert_eq!(wrap("abcdefgh", 3), ["abc", "def", "gh"]);
    }

    #[test]
    fn wide_characters_count_twice() {
        assert_eq!(shorten("山田太郎", 5), "山田…");
        assert_eq!(wrap("山田太郎", 0), ["山", "田", "太", "郎"]);
    }
}
