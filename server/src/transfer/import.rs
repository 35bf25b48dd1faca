//! `stich-server import`.

use std::{
    collections::HashMap,
    ffi::OsStr,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, anyhow, bail};
use bytes::Bytes;
use data_encoding::HEXLOWER;
use ed25519_dalek::VerifyingKey;
use futures_util::{StreamExt, stream};
use stich_eventlog::{
    AbortCause, Aborted, Cause, Event, MatchId, MatchState, Sequence, Signatures, Stub,
    check_receipt, record, replay,
};
use stich_store::{Append, Listing, Store, StoreError};
use stich_story::prose;

use super::{complain, read};
use crate::{
    Storage, key_file,
    keys::{KeyRing, MatchKeys},
};

/// So many matches share a flush.
const AT_ONCE: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Imported {
    Whole,
    Aborted,
    AlreadyThere,
    Stub,
    /// A record whose match has a stub.
    Deleted,
    Refused,
}

/// A record that has passed its audit.
struct Audited {
    log: Vec<Bytes>,
    state: MatchState,
    keys: MatchKeys,
}

/// Fails in the end if any file was refused.
pub(crate) async fn import(
    storage: &Storage,
    sources: &[PathBuf],
    resume: bool,
) -> Result<ExitCode> {
    let files = files_in(sources)?;
    let path = storage.key_path();
    if key_file::read(&path)?.is_none() {
        bail!(
            "records are imported with the key that signed them, and there is no key file at {}. \
             Copy it there, or name it with --key-file",
            path.display()
        );
    }
    let store = storage.open_store().await?;
    let ring = storage.keys_for(&*store).await?;

    let mut counts: HashMap<Imported, usize> = HashMap::new();
    let mut count = |path: &Path, result: Result<Imported>| {
        let result = result.map_err(|problem| complain(path.display(), problem));
        *counts.entry(result.unwrap_or(Imported::Refused)).or_default() += 1;
    };
    // A backup and an export may both have a match. Its stub goes in first, so that no byte of a
    // deleted match does. Else its longest copy, or an abort after a shorter one would cut the rest off.
    for files in by_longest_copy(files) {
        let loads = files.iter().map(async |path| {
            let imported = async {
                match read(path)? {
                    file if Stub::starts(&file) => {
                        load_stub(&*store, Stub::read(file)?, &ring).await
                    }
                    file => load(&*store, audit(file, &ring)?, resume).await,
                }
            };
            (path, imported.await)
        });
        let mut results = stream::iter(loads).buffered(AT_ONCE);
        while let Some((path, result)) = results.next().await {
            count(path, result);
        }
    }
    store.close().await;

    use Imported::{Aborted, AlreadyThere, Deleted, Refused, Whole};
    let [whole, aborted, there, stubs, deleted, refused] =
        [Whole, Aborted, AlreadyThere, Imported::Stub, Deleted, Refused]
            .map(|kind| counts.get(&kind).copied().unwrap_or(0));
    let imported = whole + aborted;
    let summary = format!(
        "{imported} imported ({aborted} of them unfinished, and so aborted), {there} already there, {refused} refused"
    );
    writeln!(io::stdout(), "{summary}").ok();
    if stubs + deleted > 0 {
        let (stubs, records) = (prose::count(stubs, "stub"), prose::count(deleted, "record"));
        writeln!(io::stdout(), "Of deleted matches: {stubs} imported, {records} left out").ok();
    }
    Ok(if refused == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn files_in(sources: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for source in sources {
        if !source.is_dir() {
            files.push(source.clone());
            continue;
        }
        let entries =
            fs::read_dir(source).with_context(|| format!("cannot read {}", source.display()))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        let is_ours =
            |it: &OsStr| ["stich", "stub"].iter().any(|ours| it.eq_ignore_ascii_case(ours));
        paths.retain(|path| path.extension().is_some_and(is_ours));
        if paths.is_empty() {
            complain("warning", format!("{} holds no .stich file", source.display()));
        }
        paths.sort();
        files.extend(paths);
    }
    if files.is_empty() {
        bail!("there is nothing to import");
    }
    Ok(files)
}

/// Passes over the files, none with a match twice: each match's stub or longest copy, then its next.
fn by_longest_copy(files: Vec<PathBuf>) -> Vec<Vec<PathBuf>> {
    let claim = |path: &Path| {
        let file = read(path).ok()?;
        if let Ok(stub) = Stub::read(file.clone()) {
            return Some((stub.match_id, u32::MAX));
        }
        let receipt = record::decode(file).ok()?.receipt?;
        Some((receipt.match_id.parse::<MatchId>().ok()?, receipt.sequence))
    };
    let mut claimed: Vec<_> = files.into_iter().map(|path| (claim(&path), path)).collect();
    claimed.sort_by_key(|(claim, _)| std::cmp::Reverse(claim.map(|(_, length)| length)));
    let (mut passes, mut copies): (Vec<Vec<PathBuf>>, HashMap<MatchId, usize>) = Default::default();
    for (claim, path) in claimed {
        let pass =
            claim.map_or(0, |(id, _)| *copies.entry(id).and_modify(|it| *it += 1).or_default());
        passes.resize_with(passes.len().max(pass + 1), Vec::new);
        passes[pass].push(path);
    }
    passes
}

/// With the key at hand, a round that is still secret is checked too.
fn audit(file: Bytes, ring: &KeyRing) -> Result<Audited> {
    let record = record::decode(file)?;
    let (events, undecodable) = Event::decode_log(record.events.iter().cloned());
    undecodable.map_or(Ok(()), Err).context("it fails its audit")?;
    let first = MatchState::begin(events.first().context("it has no events")?)?;
    let keys =
        ring.for_match(first.created()).ok_or_else(|| key_missing(&first.created().server_key))?;
    // The receipt comes first: a finding in a log that this key has not signed could be made to
    // name the cards of a running round.
    let state = stich_eventlog::check_chain(&events)
        .and_then(|()| check_receipt(&events, record.receipt.as_ref()))
        .and_then(|()| Ok(replay(&events, &keys.secrets, Signatures::Verify, |_| {})?))
        .context("it fails its audit")?;
    Ok(Audited { log: record.events, state, keys })
}

fn key_missing(key: &VerifyingKey) -> anyhow::Error {
    let key = HEXLOWER.encode(key.as_bytes());
    anyhow!("the key file lacks the key that signed it, whose public key is {key}")
}

async fn load_stub(store: &dyn Store, stub: Stub, ring: &KeyRing) -> Result<Imported> {
    if ring.all().all(|it| it.public() != stub.server_key) {
        return Err(key_missing(&stub.server_key));
    }
    if let Err(StoreError::Deleted(_)) = store.head(stub.match_id).await {
        return Ok(Imported::AlreadyThere);
    }
    store.delete(vec![stub]).await?;
    Ok(Imported::Stub)
}

async fn load(store: &dyn Store, audited: Audited, resume: bool) -> Result<Imported> {
    let Audited { mut log, mut state, keys } = audited;
    let match_id = state.id();
    let after = match store.head(match_id).await {
        Err(StoreError::Deleted(_)) => return Ok(Imported::Deleted),
        head => Sequence(head?.map_or(0, |receipt| receipt.sequence)),
    };
    let common = after.min(state.sequence());
    if common > Sequence::ZERO
        && !log.starts_with(&store.events(match_id, Sequence::ZERO, common).await?)
    {
        bail!("the store has another history for match {match_id}");
    }
    if after >= state.sequence() {
        return Ok(Imported::AlreadyThere);
    }
    let must_abort = !state.is_over() && !resume;
    if must_abort {
        let restored = Cause::Aborted(Aborted { cause: AbortCause::Restored, note: String::new() });
        let (next, event) = state.record(&restored, store.now(), &keys.secrets)?;
        log.push(event.bytes);
        state = next;
    }
    let append = Append {
        match_id,
        after,
        events: log.split_off(after.0 as usize),
        receipt: keys.receipt(state.sequence(), &state.hash()),
        listing: Some(Listing(state.summary())),
        due: (!state.is_over()).then(|| store.now()),
    };
    store.append(append).await?;
    Ok(if must_abort { Imported::Aborted } else { Imported::Whole })
}
