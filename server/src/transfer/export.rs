//! `stich-server export`.

use std::{
    fs::{self, File},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::Path,
    process::ExitCode,
    sync::Arc,
};

use anyhow::{Context, Result, bail};
use bytes::Bytes;
use stich_eventlog::{
    Event, MatchId, Sequence, check_chain, check_receipt, record,
    store::{DataFolder, OpenError, Store},
};
use stich_proto::v1;

use super::complain;
use crate::Storage;

enum Source {
    Folder(DataFolder),
    Database(Arc<dyn Store>),
}

/// Fails in the end if any match could not be copied, or may be missing.
pub(crate) async fn export(storage: &Storage, target: &Path) -> Result<ExitCode> {
    let (source, is_whole) = Source::open(storage).await?;
    fs::create_dir_all(target).with_context(|| format!("cannot create {}", target.display()))?;
    let (mut written, mut unchanged, mut failed) = (0, 0, 0);
    for id in source.match_ids().await? {
        let path = target.join(format!("{id}.stich"));
        match source.record(id).await.and_then(|(log, receipt)| save(&path, log, receipt)) {
            Ok(true) => written += 1,
            Ok(false) => unchanged += 1,
            Err(problem) => {
                complain(id, problem);
                failed += 1;
            }
        }
    }
    File::open(target)?.sync_all()?;
    let target = target.display();
    writeln!(io::stdout(), "{written} written to {target}, {unchanged} unchanged, {failed} failed")
        .ok();
    Ok(if is_whole && failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Source {
    /// Also says whether the store is whole.
    async fn open(storage: &Storage) -> Result<(Self, bool)> {
        if storage.store.is_some() {
            return Ok((Self::Database(storage.open_store().await?), true));
        }
        match DataFolder::open(&storage.data) {
            Ok(folder) => Ok((Self::Folder(folder), true)),
            Err(error @ OpenError::Damaged { .. }) => {
                complain("warning", format!("{error}. Matches may be missing, or end early"));
                Ok((Self::Folder(DataFolder::salvage(&storage.data)?), false))
            }
            Err(error @ OpenError::InUse(_)) => bail!("{error}. Stop it, or use `stich backup`"),
            Err(error) => Err(error.into()),
        }
    }

    async fn match_ids(&self) -> Result<Vec<MatchId>> {
        match self {
            Self::Folder(folder) => Ok(folder.match_ids().to_vec()),
            Self::Database(store) => Ok(store.match_ids().await?),
        }
    }

    async fn record(&self, id: MatchId) -> Result<(Vec<Bytes>, v1::Receipt)> {
        match self {
            Self::Folder(folder) => {
                let record = folder.record(id)?;
                Ok((record.events, record.receipt.unwrap_or_default()))
            }
            Self::Database(store) => {
                let receipt = store.head(id).await?.context("the match has vanished")?;
                Ok((store.events(id, Sequence::ZERO, Sequence(receipt.sequence)).await?, receipt))
            }
        }
    }
}

/// Says whether it wrote. A file is replaced only by a log that goes on from it.
fn save(path: &Path, log: Vec<Bytes>, receipt: v1::Receipt) -> Result<bool> {
    let (events, undecodable) = Event::decode_log(log.iter().cloned());
    undecodable.map_or(Ok(()), Err)?;
    check_chain(&events)?;
    check_receipt(&events, Some(&receipt))?;
    match fs::read(path) {
        Ok(old) => match record::decode(old.into()) {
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
    let write = || -> Result<()> {
        let mut file = tempfile::Builder::new()
            .permissions(fs::Permissions::from_mode(0o666))
            .tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
        file.write_all(&record::encode(log, receipt))?;
        file.as_file().sync_data()?;
        Ok(file.persist(path).map(drop)?)
    };
    write().map(|()| true).with_context(|| format!("cannot write {}", path.display()))
}
