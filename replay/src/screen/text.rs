//! Fitting text into columns.

use ratatui::text::Span;

pub(crate) fn width(text: &str) -> usize {
    Span::raw(text).width()
}

/// Cuts a text that is wider than `columns`, and ends it with `…`.
pub(crate) fn shorten(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.to_owned();
    }
    format!("{}…", head(text, columns.saturating_sub(1)))
}

/// Breaks a text into lines at its spaces, and within a word that is longer than a line.
pub(crate) fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text;
    while width(rest) > columns.max(2) {
        let most = head(rest, columns.max(2));
        let ends_a_word = rest[most.len()..].starts_with(' ');
        let line = most.rsplit_once(' ').filter(|_| !ends_a_word).map_or(most, |(line, _)| line);
        lines.push(line.to_owned());
        rest = rest[line.len()..].trim_start_matches(' ');
    }
    lines.push(rest.to_owned());
    lines
}

/// The longest start of a text that fits, but at least one character.
fn head(text: &str, columns: usize) -> &str {
    let mut starts = text.char_indices().map(|(at, c)| &text[..at + c.len_utf8()]);
    let first = starts.next().unwrap_or_default();
    starts.take_while(|start| width(start) <= columns).last().unwrap_or(first)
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
