//! Holds the names at a table against the keys that the auditor knows those people by.

use data_encoding::HEXLOWER_PERMISSIVE;
use stich_eventlog::Likeness;

use crate::{Position, Reason, Report, transcript};

/// A name may come with several keys.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KnownPlayer {
    pub name: String,
    pub key: [u8; 32],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum PlayersError {
    #[error("line {0} is not a name and then a key of 64 hex digits")]
    Line(usize),
    #[error("it names no player")]
    Empty,
}

/// Reads a name and a key from each line that is neither empty nor starts with `#`.
pub fn read(file: &[u8]) -> Result<Vec<KnownPlayer>, PlayersError> {
    let is_gap = |it: char| it.is_whitespace() || matches!(it, ',' | ';' | ':' | '"');
    let player = |line: &str| {
        let (name, key) = line.rsplit_once(is_gap)?;
        let key = HEXLOWER_PERMISSIVE.decode(key.as_bytes()).ok()?.try_into().ok()?;
        Some(KnownPlayer { name: name.trim_matches(is_gap).to_owned(), key })
    };
    let text = transcript::decode(file);
    let lines = text.lines().flat_map(|it| it.split('\r')).map(|it| it.trim_matches(is_gap));
    let lines = (1..).zip(lines).filter(|(_, it)| !it.is_empty() && !it.starts_with('#'));
    let players = lines.map(|(number, line)| player(line).ok_or(PlayersError::Line(number)));
    let players = players.collect::<Result<Vec<_>, _>>()?;
    if players.is_empty() { Err(PlayersError::Empty) } else { Ok(players) }
}

/// Keys are public, so joining with one proves nothing: it must have signed.
pub(crate) fn check(report: &mut Report, known: &[KnownPlayer]) {
    for (seat, holder) in report.players.clone().iter().filter(|_| !known.is_empty()) {
        let Some(name) = &holder.name else { continue };
        let (is_listed, likeness) = (known.iter().any(|it| it.name == *name), Likeness::of(name));
        let is_meant = |it: &&KnownPlayer| {
            if is_listed { it.name == *name } else { likeness.passes_for(&it.name) }
        };
        let keys: Vec<_> = known.iter().filter(is_meant).map(|it| it.key).collect();
        let has_signed = report.seal.as_ref().is_some_and(|it| it.actions[seat].signed > 0);
        let why = match holder.key {
            _ if keys.is_empty() => continue,
            Some(key) if keys.contains(&key) && has_signed => continue,
            Some(key) if keys.contains(&key) => "that key has signed nothing in this match",
            Some(_) => "it joined with another key",
            None => "it has no key",
        };
        let line = report.seal.is_none().then_some(1);
        let at = Position { line, number: holder.joined_at.0.max(1) };
        let message = format!("{} is not shown to be the player you know: {why}", report.who(seat));
        report.find(at, Reason::PlayerUnconfirmed, message);
    }
}
