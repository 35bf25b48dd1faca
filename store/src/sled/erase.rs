//! Writes a data folder anew, without the bytes that sled and the log keep of deleted matches.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use rustix::fs::{CWD, RenameFlags, renameat_with};

use super::{
    database::{Changes, Database, SLED_FOLDER},
    disk::{Disk, sync},
    error::OpenError,
    folder::DataFolder,
    guarded,
    layout::{self, Entry},
    recovery,
    segments::Tail,
    wal::WAL_FILE,
};
use crate::StoreError;

/// Within the data folder. It holds the new database, and then the old.
const WORK_FOLDER: &str = "erasing";
const KEYS_IN_A_BATCH: usize = 1024;

/// Blocks, and refuses a folder that is being served. A kill leaves the old database or the new.
pub fn erase(folder: &Path) -> Result<(), OpenError> {
    if !DataFolder::is_data_folder(folder) {
        return Err(OpenError::Foreign(folder.to_owned()));
    }
    let (work, io) = (folder.join(WORK_FOLDER), |error| OpenError::io(folder, error));
    let (_lock, mark) = Disk::lock(folder)?;
    if work.exists() {
        fs::remove_dir_all(&work).map_err(io)?;
    }
    let (old, contents) = recovery::open_whole(folder, mark)?;
    let new = Database::open(&work)?;
    let copied = guarded::catching(|| copy(&old, &new, contents.tip.position)).flatten();
    copied.map_err(|error| OpenError::of_store(folder, error))?;
    drop((old, new));
    // Its digest shows that no key is missing.
    drop(recovery::open_whole(&work, contents.tip.commits)?);
    replace(folder, &work).map_err(io)
}

/// Of the journal, only what some head leads to.
fn copy(old: &Database, new: &Database, last_position: u64) -> Result<(), StoreError> {
    let mut is_needed = vec![false; last_position as usize + 1];
    for id in old.match_ids() {
        let mut position = match old.head(id?) {
            Err(StoreError::Deleted(_)) => 0,
            head => head?.map_or(0, |it| it.end.position),
        };
        while position > 0
            && let Some(needed @ false) = is_needed.get_mut(position as usize)
        {
            (*needed, position) = (true, old.entry(position)?.previous.position);
        }
    }
    let index = old.db.range(..=layout::TIP_KEY);
    let positions = (1..=last_position).filter(|&it| is_needed[it as usize] || it == last_position);
    let journal = positions.map(|position| {
        let entry =
            if is_needed[position as usize] { old.entry(position)? } else { Entry::default() };
        Ok((layout::journal_key(position)[..].into(), prost::Message::encode_to_vec(&entry).into()))
    });
    let mut pairs = index.map(|it| it.map_err(StoreError::from)).chain(journal).peekable();
    while pairs.peek().is_some() {
        let some = pairs.by_ref().take(KEYS_IN_A_BATCH).map(|it| it.map(|it| (it.0, Some(it.1))));
        new.apply(&some.collect::<Result<Changes, _>>()?)?;
        new.db.flush()?;
    }
    Ok(())
}

fn replace(folder: &Path, work: &Path) -> io::Result<()> {
    let (old, new) = (folder.join(SLED_FOLDER), work.join(SLED_FOLDER));
    // sled's threads let go of a closed database a little late.
    [&old, &new].into_iter().try_for_each(|it| File::open(it.join("db"))?.lock())?;
    for within in [&new.join("blobs"), &new] {
        fs::read_dir(within)?.try_for_each(|entry| sync(&entry?.path()))?;
        sync(within)?;
    }
    renameat_with(CWD, &old, CWD, &new, RenameFlags::EXCHANGE)?;
    sync(folder)?;
    File::create(folder.join(WAL_FILE))?.sync_all()?;
    Tail::kept_in(folder)?.into_iter().try_for_each(fs::remove_file)?;
    fs::remove_dir_all(work)?;
    sync(folder)
}
