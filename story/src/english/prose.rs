//! Small things of English, said the same way by every program.

use std::{fmt::Display, time::Duration};

/// `1 event`, `2 events`, `2 matches`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        many if noun.ends_with("ch") || noun.ends_with('s') => format!("{many} {noun}es"),
        many => format!("{many} {noun}s"),
    }
}

/// `a`, `a and b`, `a, b and c`.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    series(items, "and")
}

/// `a, b or c`, with any word before the last.
pub fn series(items: impl IntoIterator<Item = impl Display>, word: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|it| it.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {word} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// `30 s`, `0.25 s`. Never rounded, since a dispute may turn on the last digit.
pub fn seconds(duration: Duration) -> String {
    let fraction = format!(".{:09}", duration.subsec_nanos());
    format!("{}{} s", duration.as_secs(), fraction.trim_end_matches('0').trim_end_matches('.'))
}

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// With a capital and a full stop.
pub fn sentence(text: &str) -> String {
    capitalised(text.trim_end_matches('.')) + "."
}
