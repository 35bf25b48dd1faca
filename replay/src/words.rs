//! Small things, said the same way by every command.

use std::{
    fmt::Display,
    time::{Duration, SystemTime},
};

use stich_eventlog::Time;

/// `1 event`, `2 events`, `2 matches`.
pub(crate) fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        many if noun.ends_with("ch") || noun.ends_with('s') => format!("{many} {noun}es"),
        many => format!("{many} {noun}s"),
    }
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|it| it.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// In UTC, so that the same file gives the same text everywhere.
pub(crate) fn time(time: Time) -> String {
    let text = humantime::format_rfc3339_millis(SystemTime::from(time)).to_string();
    text.replace('T', " ").replace('Z', " UTC")
}

/// `30 s`, `0.25 s`. Never rounded, since a dispute may turn on the last digit.
pub(crate) fn seconds(duration: Duration) -> String {
    let fraction = format!(".{:09}", duration.subsec_nanos());
    format!("{}{} s", duration.as_secs(), fraction.trim_end_matches('0').trim_end_matches('.'))
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    data_encoding::HEXLOWER.encode(bytes)
}

/// With a capital and a full stop.
pub(crate) fn sentence(text: &str) -> String {
    let mut chars = text.trim_end_matches('.').chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).chain(['.']).collect()
}
