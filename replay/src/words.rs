//! Times, keys and matches, named the same way by every command.

use std::time::SystemTime;

use stich_audit::Match;
use stich_eventlog::Time;

/// In UTC, so that the same file gives the same text everywhere.
pub(crate) fn time(time: Time) -> String {
    let text = humantime::format_rfc3339_millis(SystemTime::from(time)).to_string();
    text.replace('T', " ").replace('Z', " UTC")
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    data_encoding::HEXLOWER.encode(bytes)
}

/// The game and, for a record, which match it is. The file's name is no part of it.
pub(crate) fn title(loaded: &Match) -> String {
    let (name, seal) = (loaded.rules.name(), loaded.report.seal.as_ref());
    match seal.and_then(|it| it.match_id.zip(it.created_at)) {
        Some((id, created)) => format!("{name} match {id}, {}", time(created)),
        None if seal.is_some() => format!("{name}, from a record"),
        None => format!("{name}, from a transcript"),
    }
}
