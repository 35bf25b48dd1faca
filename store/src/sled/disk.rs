//! The files of a data folder: its lock, the syncs to the device, and the mark of what is durable.

use std::{
    collections::HashSet,
    ffi::OsString,
    fs::{self, File},
    io,
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use super::{
    backlog::Backlog,
    database::SLED_FOLDER,
    error::OpenError,
    mark::{MARK_FILE, mark_missing, mark_text, read_mark},
    wal::Wal,
};
use crate::DiskSpace;

/// The mark only ever errs low, so it need not slow each commit by a second sync.
const MARK_SYNC_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Disk {
    /// Also the folder's lock.
    mark: File,
    mark_synced_at: Instant,
    wal: Wal,
    /// sled's own file, opened a second time to be synced.
    db: File,
    blob_folder: PathBuf,
    synced_blobs: HashSet<OsString>,
}

impl Disk {
    /// Takes the folder for this process, and reads how many commits it must hold at least.
    pub(super) fn lock(folder: &Path) -> Result<(File, u64), OpenError> {
        let path = folder.join(MARK_FILE);
        let io = |error| OpenError::io(&path, error);
        fs::create_dir_all(folder).map_err(|error| OpenError::io(folder, error))?;
        let is_new = !folder.join(SLED_FOLDER).exists();
        if !is_new && !path.exists() {
            return Err(mark_missing(folder));
        }
        let options = File::options().read(true).write(true).create(true).truncate(false).clone();
        let file = options.open(&path).map_err(io)?;
        file.try_lock().map_err(|error| OpenError::of_lock(folder, error))?;
        if is_new && file.metadata().map_err(io)?.len() == 0 {
            write_mark(&file, 0).and_then(|()| file.sync_all()).map_err(io)?;
            sync(folder).map_err(io)?;
        }
        let commits = read_mark(folder, &file)?;
        Ok((file, commits))
    }

    /// Syncs all that sled has created or recovered, which it does not do itself. It may have
    /// recovered a commit that was never marked, and that is shown from now on.
    pub(super) fn open(folder: &Path, mark: File, commits: u64) -> Result<Self, OpenError> {
        let sled = folder.join(SLED_FOLDER);
        let open = || {
            for entry in fs::read_dir(&sled)? {
                sync(&entry?.path())?;
            }
            let (wal, folder) = (Wal::open(folder)?, fs::canonicalize(folder)?);
            sync(&sled)?;
            sync(&folder)?;
            // The folder above may be closed to us, in which case we did not just create this one.
            folder.parent().and_then(|parent| File::open(parent).ok()).map(|it| it.sync_all());
            let mut disk = Self {
                mark,
                mark_synced_at: Instant::now(),
                wal,
                db: File::open(sled.join("db"))?,
                blob_folder: sled.join("blobs"),
                synced_blobs: HashSet::new(),
            };
            disk.checkpoint(commits)?;
            disk.sync_mark()?;
            Ok(disk)
        };
        open().map_err(|error| OpenError::io(&sled, error))
    }

    /// Brings a commit to the device, and then marks it as durable.
    pub(super) fn log(&mut self, number: u64, commit: &Backlog) -> io::Result<()> {
        self.wal.write(number, commit)?;
        write_mark(&self.mark, number)
    }

    /// How many bytes have been logged since the last checkpoint.
    pub(super) fn logged(&self) -> usize {
        self.wal.bytes()
    }

    /// For when sled has flushed all these commits. Brings that to the device, which frees the log.
    pub(super) fn checkpoint(&mut self, commits: u64) -> io::Result<()> {
        self.sync_blobs()?;
        self.db.sync_data()?;
        self.wal.rewind();
        write_mark(&self.mark, commits)
    }

    /// For after the last checkpoint.
    pub(super) fn close(&mut self) -> io::Result<()> {
        self.sync_mark()?;
        self.wal.clear()
    }

    /// For after a failure. Linux keeps the pages that it could not write, as if it had. The next
    /// start would take that checkpoint for durable, and write over the log.
    pub(super) fn forget_cached(&self) {
        #[cfg(target_os = "linux")]
        {
            let forget =
                |file: &File| rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::DontNeed);
            let blobs = fs::read_dir(&self.blob_folder).into_iter().flatten().flatten();
            blobs.flat_map(|it| File::open(it.path())).for_each(|blob| _ = forget(&blob));
            forget(&self.db).ok();
        }
    }

    /// Changes nothing, and returns only if the file system takes writes.
    pub(super) fn touch(&self, commits: u64) {
        write_mark(&self.mark, commits).ok();
    }

    pub(super) fn space(&self) -> Option<DiskSpace> {
        let it = rustix::fs::fstatvfs(&self.mark).ok()?;
        let [free, size] =
            [it.f_bavail, it.f_blocks].map(|count| count.saturating_mul(it.f_frsize));
        Some(DiskSpace { free, size })
    }

    pub(super) fn is_mark_due(&self) -> bool {
        self.mark_synced_at.elapsed() >= MARK_SYNC_INTERVAL
    }

    pub(super) fn sync_mark(&mut self) -> io::Result<()> {
        self.mark_synced_at = Instant::now();
        self.mark.sync_data()
    }

    /// sled keeps a page of more than about 128 KiB in a file of its own.
    fn sync_blobs(&mut self) -> io::Result<()> {
        let names = fs::read_dir(&self.blob_folder)?.map(|entry| Ok(entry?.file_name()));
        let names = names.collect::<io::Result<HashSet<_>>>()?;
        for name in names.difference(&self.synced_blobs) {
            match sync(&self.blob_folder.join(name)) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        if !names.is_subset(&self.synced_blobs) {
            sync(&self.blob_folder)?;
        }
        self.synced_blobs = names;
        Ok(())
    }
}

pub(super) fn sync(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

fn write_mark(file: &File, commits: u64) -> io::Result<()> {
    file.write_all_at(mark_text(commits).as_bytes(), 0)
}
