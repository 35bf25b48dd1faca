//! Reads a stopped server's data folder without changing it.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use stich_eventlog::{MatchId, Sequence};
use stich_proto::{RECORD_FORMAT, v1};

use super::{
    database::{Database, SLED_FOLDER},
    error::OpenError,
    guarded,
    mark::{MARK_FILE, mark_missing, read_mark},
    recovery,
    scratch::Scratch,
    wal::WAL_FILE,
};
use crate::StoreError;

/// sled has no read-only mode, so this opens a temporary copy. Its methods block.
pub struct DataFolder {
    database: Database,
    match_ids: Vec<MatchId>,
    _copy: Scratch,
}

impl DataFolder {
    pub fn is_data_folder(path: &Path) -> bool {
        path.join(SLED_FOLDER).join("db").is_file() || path.join(MARK_FILE).is_file()
    }

    /// Refuses a store that is not whole, and one that is being served.
    pub fn open(folder: &Path) -> Result<Self, OpenError> {
        let lock = share_lock(folder)?;
        let marked = read_mark(folder, lock.as_ref().ok_or(mark_missing(folder))?)?;
        let copy = copy_of(folder)?;
        drop(lock);
        let (database, _) =
            recovery::open_whole(copy.path(), marked).map_err(|error| about(folder, error))?;
        let reader = database.clone();
        let match_ids =
            guarded::watched(move |step| reader.match_ids().inspect(|_| step()).collect());
        let match_ids = match_ids.flatten().map_err(|error| OpenError::damaged(folder, error))?;
        Ok(Self { database, match_ids, _copy: copy })
    }

    /// In their order.
    pub fn match_ids(&self) -> &[MatchId] {
        &self.match_ids
    }

    /// Of a deleted match, the error has the stub.
    pub fn record(&self, id: MatchId) -> Result<v1::MatchRecord, StoreError> {
        let database = self.database.clone();
        guarded::watched(move |_| {
            let missing = || StoreError::Damaged(format!("it has no match {id}"));
            let receipt = database.head(id)?.ok_or_else(missing)?.receipt(id);
            let events = database.events(id, Sequence::ZERO, Sequence(receipt.sequence))?;
            Ok(v1::MatchRecord { format: RECORD_FORMAT.to_owned(), events, receipt: Some(receipt) })
        })?
    }
}

/// While this is held, no server starts to change the files. `None` where the mark is missing.
pub(super) fn share_lock(folder: &Path) -> Result<Option<File>, OpenError> {
    if !DataFolder::is_data_folder(folder) {
        return Err(OpenError::Foreign(folder.to_owned()));
    }
    match File::open(folder.join(MARK_FILE)) {
        Ok(mark) => {
            mark.try_lock_shared().map_err(|error| OpenError::of_lock(folder, error))?;
            Ok(Some(mark))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(OpenError::io(folder, error)),
    }
}

fn copy_of(folder: &Path) -> Result<Scratch, OpenError> {
    let copy = Scratch::new().map_err(|error| OpenError::io(&std::env::temp_dir(), error))?;
    let copy_all = || {
        let sled = folder.join(SLED_FOLDER);
        if sled.exists() {
            copy_tree(&sled, &copy.path().join(SLED_FOLDER))?;
        }
        copy_file(&folder.join(WAL_FILE), &copy.path().join(WAL_FILE))
    };
    copy_all().map_err(|error| {
        let problem = format!("it is read from a copy in {}: {error}", copy.path().display());
        OpenError::io(folder, io::Error::other(problem))
    })?;
    Ok(copy)
}

fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (kind, target) = (entry.file_type()?, to.join(entry.file_name()));
        if kind.is_dir() {
            copy_tree(&entry.path(), &target)?;
        } else {
            copy_file(&entry.path(), &target)?;
        }
    }
    Ok(())
}

/// The copy is writable, even where the original is not. What is no file is left out.
fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_file() {
        io::copy(&mut File::open(from)?, &mut File::create(to)?)?;
    }
    Ok(())
}

/// Words an error about the copy as one about the folder.
fn about(folder: &Path, error: OpenError) -> OpenError {
    match error {
        OpenError::Damaged { problem, .. } => OpenError::damaged(folder, problem),
        OpenError::Newer { format, .. } => OpenError::Newer { folder: folder.to_owned(), format },
        other => other,
    }
}
