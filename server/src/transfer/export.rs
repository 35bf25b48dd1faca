//! `stich-server export`.

use std::{
    fs,
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use anyhow::{Context, Result, bail};
use stich_eventlog::{MatchId, Sequence, Stub, record, signed_events};
use stich_files::{Access, StagedFile, sync_folder};
use stich_proto::{RECORD_FORMAT, v1};
use stich_store::{DataFolder, OpenError, PostgresStore, Salvage, Store, StoreError};

use super::{complain, read};
use crate::Storage;

enum Source {
    Folder(DataFolder),
    Damaged(Salvage),
    Database(PostgresStore),
}

/// Fails in the end if any match could not be copied, or may be missing.
pub(crate) async fn export(storage: &Storage, target: &Path) -> Result<ExitCode> {
    let source = Source::open(storage).await?;
    fs::create_dir_all(target).with_context(|| format!("cannot create {}", target.display()))?;
    let (mut written, mut unchanged, mut failed) = (0, 0, 0);
    let mut unread = Vec::new();
    for id in source.match_ids().await? {
        let saved = match source.record(id).await {
            Ok(record) => save(target, id, record),
            Err(StoreError::Deleted(stub)) => save_stub(target, &stub),
            Err(error) => {
                unread.push(id);
                Err(error.into())
            }
        };
        match saved {
            Ok(true) => written += 1,
            Ok(false) => unchanged += 1,
            Err(problem) => {
                complain(id, problem);
                failed += 1;
            }
        }
    }
    if matches!(source, Source::Folder(_)) && !unread.is_empty() {
        save_remains(&Salvage::scan(&storage.data)?, &unread, target);
    }
    sync_folder(target)?;
    let target = target.display();
    writeln!(io::stdout(), "{written} written to {target}, {unchanged} unchanged, {failed} failed")
        .ok();
    let is_whole = failed == 0 && !matches!(source, Source::Damaged(_));
    Ok(if is_whole { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A damaged page of sled's holds parts of several matches, and most of its bytes are still good.
fn save_remains(salvage: &Salvage, ids: &[MatchId], target: &Path) {
    for stub in ids.iter().filter_map(|&id| salvage.stub(id)) {
        save_stub(target, stub).map_err(|problem| complain(stub.match_id, problem)).ok();
    }
    let kept = ids.iter().filter(|&&id| salvage.stub(id).is_none());
    for (id, record) in kept.filter_map(|&id| Some((id, salvage.record(id)?))) {
        let length = record.events.len();
        match save(target, id, record) {
            Ok(_) => complain(id, format!("it was salvaged up to event {length}")),
            Err(problem) => complain(id, problem),
        }
    }
}

impl Source {
    async fn open(storage: &Storage) -> Result<Self> {
        if let Some(url) = &storage.store {
            return Ok(Self::Database(PostgresStore::reopen(url, storage.trust_fsync_off).await?));
        }
        match DataFolder::open(&storage.data) {
            Ok(folder) => Ok(Self::Folder(folder)),
            Err(error @ OpenError::Damaged { .. }) => {
                complain("warning", format!("{error}. Matches may be missing, or end early"));
                Ok(Self::Damaged(Salvage::scan(&storage.data)?))
            }
            Err(error @ OpenError::InUse(_)) => bail!("{error}. Stop it, or use `stich backup`"),
            Err(error) => Err(error.into()),
        }
    }

    async fn match_ids(&self) -> Result<Vec<MatchId>> {
        match self {
            Self::Folder(folder) => Ok(folder.match_ids().to_vec()),
            Self::Damaged(salvage) => Ok(salvage.match_ids()),
            Self::Database(store) => Ok(store.match_ids().await?),
        }
    }

    async fn record(&self, id: MatchId) -> Result<v1::MatchRecord, StoreError> {
        let lost = |problem: &str| StoreError::Damaged(problem.into());
        match self {
            Self::Folder(folder) => folder.record(id),
            Self::Damaged(salvage) => match salvage.stub(id) {
                Some(stub) => Err(StoreError::Deleted(stub.clone().into())),
                None => salvage.record(id).ok_or_else(|| lost("no receipt of it is left")),
            },
            Self::Database(store) => {
                let receipt =
                    store.head(id).await?.ok_or_else(|| lost("the match has vanished"))?;
                let events = store.events(id, Sequence::ZERO, Sequence(receipt.sequence)).await?;
                Ok(v1::MatchRecord { format: RECORD_FORMAT.into(), events, receipt: Some(receipt) })
            }
        }
    }
}

/// Says whether it wrote. A record that the folder has of the match stays, and loses to it in an import.
fn save_stub(folder: &Path, stub: &Stub) -> Result<bool> {
    let path = &folder.join(format!("{}.stub", stub.match_id));
    if read(path).is_ok_and(|old| old == *stub.file()) {
        return Ok(false);
    }
    write(path, stub.file())
}

/// Says whether it wrote. A file is replaced only by a log that goes on from it.
fn save(folder: &Path, id: MatchId, record: v1::MatchRecord) -> Result<bool> {
    let path = &folder.join(format!("{id}.stich"));
    signed_events(&record)?;
    let (log, receipt) = (record.events, record.receipt.unwrap_or_default());
    match read(path) {
        Ok(old) => match record::decode(old) {
            Ok(old) if old.events == log && old.receipt.as_ref() == Some(&receipt) => {
                return Ok(false);
            }
            Ok(old) if log.starts_with(&old.events) => {}
            Ok(_) => bail!("{} has events that the store lacks, so it is kept", path.display()),
            Err(error) => bail!("{} is in the way: {error}", path.display()),
        },
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error).context(format!("cannot read {}", path.display())),
    }
    write(path, &record::encode(log, receipt))
}

/// The folder is synced once, after the last file.
fn write(path: &Path, bytes: &[u8]) -> Result<bool> {
    StagedFile::write(path, bytes, Access::Ordinary)
        .and_then(StagedFile::replace_unsynced)
        .map(|()| true)
        .with_context(|| format!("cannot write {}", path.display()))
}
