//! Reads what `strace` has seen a program write and sync, and judges the order.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    process::Command,
};

use stich_eventlog::Event;

use crate::support::command;

const CALLS: &str = "trace=openat,mkdir,rename,renameat,renameat2,linkat,\
                     write,writev,pwrite64,sendto,sendmsg,fsync,fdatasync,fadvise64";

/// A system call that has succeeded.
#[derive(Clone)]
pub(crate) struct Call {
    /// The lines of the trace at which it began and returned.
    began: usize,
    returned: usize,
    pub(crate) effect: Effect,
}

#[derive(Clone)]
pub(crate) enum Effect {
    /// A folder has a new entry.
    Named(PathBuf),
    Wrote(PathBuf, Vec<u8>),
    Synced(PathBuf),
    Sent(Vec<u8>),
}

/// Runs `program` as the caller's own child, and writes the trace of all its threads to `output`.
pub(crate) fn strace(output: &Path, options: &[&str], program: &Path) -> Command {
    let mut strace = command("strace");
    strace.args(["-D", "-f", "-y", "-xx", "-s", "1000000", "-e", CALLS]).args(options);
    strace.arg("-o").arg(output).arg(program);
    strace
}

/// A call that another thread's interrupts stands on two lines.
pub(crate) fn parse(trace: &str) -> Vec<Call> {
    let (mut calls, mut unfinished) = (Vec::new(), HashMap::new());
    for (line, text) in trace.lines().enumerate() {
        let (thread, text) = text.split_once(' ').unwrap();
        if let Some(start) = text.strip_suffix(" <unfinished ...>") {
            unfinished.insert(thread, (line, start));
            continue;
        }
        let (began, text) = match text.split_once(" resumed>") {
            Some((_, rest)) => {
                let (began, start) = unfinished.remove(thread).unwrap();
                (began, format!("{start}{rest}"))
            }
            None => (line, text.to_owned()),
        };
        calls.extend(effect(text.trim()).map(|effect| Call { began, returned: line, effect }));
    }
    calls
}

fn effect(text: &str) -> Option<Effect> {
    let (name, rest) = text.split_once('(')?;
    let (arguments, _) = rest.rsplit_once(" = ").filter(|(_, it)| !it.starts_with(['-', '?']))?;
    let strings = || arguments.split('"').skip(1).step_by(2).map(unescape);
    let path = |bytes| PathBuf::from(String::from_utf8(bytes).unwrap());
    let file = || arguments.split(['<', '>']).nth(1).map(unescape).map(path);
    match name {
        "fsync" | "fdatasync" => Some(Effect::Synced(file()?)),
        "fadvise64" => None,
        "openat" if !arguments.contains("O_CREAT") => None,
        "openat" | "mkdir" | "rename" | "renameat" | "renameat2" | "linkat" => {
            Some(Effect::Named(path(strings().last()?)))
        }
        _ if file()?.to_str()?.starts_with("socket:") => {
            Some(Effect::Sent(strings().flatten().collect()))
        }
        _ => Some(Effect::Wrote(file()?, strings().flatten().collect())),
    }
}

fn unescape(text: &str) -> Vec<u8> {
    data_encoding::HEXLOWER.decode(text.replace("\\x", "").as_bytes()).unwrap()
}

/// Checks that the event was written to `data` before a socket first got its bytes or its hash, and
/// that a power cut at that moment would have taken neither that write nor any earlier change.
pub(crate) fn check_durable_when_shown(
    calls: &[Call],
    data: &Path,
    (bytes, hash): (&[u8], &[u8]),
) -> Result<(), String> {
    let holds = |all: &[u8], part: &[u8]| all.windows(part.len()).any(|it| it == part);
    let shown = calls.iter().filter(
        |call| matches!(&call.effect, Effect::Sent(it) if holds(it, bytes) || holds(it, hash)),
    );
    let shown = shown.map(|call| call.began).min().ok_or("it was never shown")?;

    let written = calls.iter().filter(|call| {
        matches!(&call.effect, Effect::Wrote(path, it) if path.starts_with(data) && holds(it, bytes))
    });
    let written = written.map(|call| call.began).min().filter(|&written| written < shown);
    let written = written.ok_or("it was shown before it was written")?;

    let mut unsynced = BTreeSet::new();
    for call in calls.iter().filter(|call| call.began <= written) {
        let changed = match &call.effect {
            Effect::Named(path) if path.starts_with(data) => path.parent().unwrap(),
            // The mark is synced later: one that is too low loses nothing.
            Effect::Wrote(path, _) if path.starts_with(data) && !path.ends_with("durable") => path,
            _ => continue,
        };
        // The write may replace what a checkpoint has moved, so that must be synced before it.
        let due = if call.began == written { shown } else { written };
        let mut between = calls.iter().filter(|it| it.began > call.returned && it.returned < due);
        if !between.any(|it| matches!(&it.effect, Effect::Synced(path) if path == changed)) {
            unsynced.insert(changed);
        }
    }
    match unsynced.is_empty() {
        true => Ok(()),
        false => Err(format!("it came before the sync of {unsynced:?}")),
    }
}

/// What gives an event away.
pub(crate) fn marks_of(event: &Event) -> (&[u8], &[u8]) {
    (&event.bytes, &event.hash.0)
}
