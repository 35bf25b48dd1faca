//! Writes a file whole or not at all: write beside it, sync, rename, sync the folder. And reads one
//! without waiting for ever.
//!
//! ```
//! use stich_files::{Access, StagedFile};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("secret");
//! StagedFile::write(&path, b"first", Access::Private)?.replace()?;
//! StagedFile::write(&path, b"second", Access::Private)?.create_if_missing()?;
//! assert_eq!(std::fs::read(&path)?, b"first");
//! # std::io::Result::Ok(())
//! ```
//!
//! The crates for this always sync the folder, which a caller who writes many files, or one file
//! after every move, has to be able to leave out.
//!
//! **Internal.** This crate serves Stich's own programs and client, and may change in any release.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

/// Who may read and write a file, on Unix.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Its owner alone, from the first byte on.
    Private,
    /// Whoever the umask allows, as with any new file.
    Ordinary,
}

/// A file that is on the device, but not yet under its name. Dropping it removes it.
#[derive(Debug)]
#[must_use = "the file is not in its place yet"]
pub struct StagedFile<'a> {
    file: NamedTempFile,
    path: &'a Path,
}

impl<'a> StagedFile<'a> {
    /// Writes and syncs the bytes in a temporary file beside `path`.
    pub fn write(path: &'a Path, bytes: &[u8], access: Access) -> io::Result<Self> {
        let folder = folder_of(path);
        let mut file = match access {
            Access::Private => NamedTempFile::new_in(folder),
            Access::Ordinary => tempfile::Builder::new().make_in(folder, |it| File::create_new(it)),
        }?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        Ok(Self { file, path })
    }

    /// The open file, for instance to give it another owner.
    pub fn as_file(&self) -> &File {
        self.file.as_file()
    }

    /// Takes the place of any file at the path, and survives a power cut from then on.
    pub fn replace(self) -> io::Result<()> {
        let folder = folder_of(self.path);
        self.replace_unsynced()?;
        sync_folder(folder)
    }

    /// Likewise, but until the next [`sync_folder`] a power cut may bring back the file before.
    pub fn replace_unsynced(self) -> io::Result<()> {
        self.file.persist(self.path)?;
        Ok(())
    }

    /// Gives way to any file at the path. Whichever is there then survives a power cut.
    pub fn create_if_missing(self) -> io::Result<()> {
        match self.file.persist_noclobber(self.path) {
            Err(it) if it.error.kind() != io::ErrorKind::AlreadyExists => Err(it.error),
            _ => sync_folder(folder_of(self.path)),
        }
    }
}

/// Up to so many bytes of a regular file. Anything else is refused unopened: a pipe may never answer.
pub fn read_regular(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is no regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// For an argument that names a folder to write to. Elsewhere, `-` is standard output.
pub fn as_folder(path: PathBuf) -> io::Result<PathBuf> {
    let problem = "a folder cannot go to standard output; for one of that name, write ./-";
    if path == Path::new("-") { Err(io::Error::other(problem)) } else { Ok(path) }
}

/// Brings the names in a folder to the device. Only Unix opens a folder as a file.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

/// The folder that holds `path`: `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_old_file_stands_until_it_is_replaced_and_nothing_else_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let stage = |bytes| StagedFile::write(&path, bytes, Access::Ordinary).unwrap();
        stage(b"old").create_if_missing().unwrap();
        drop(stage(b"dropped"));
        stage(b"late").create_if_missing().unwrap();
        let new = stage(b"new");
        assert_eq!(fs::read(&path).unwrap(), b"old");
        new.replace().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn a_private_file_is_its_owners_and_an_ordinary_one_is_like_any_other() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let mode = || fs::metadata(&path).unwrap().permissions().mode() & 0o777;
        fs::write(&path, "").unwrap();
        for (access, expected) in [(Access::Private, 0o600), (Access::Ordinary, mode())] {
            StagedFile::write(&path, b"", access).unwrap().replace().unwrap();
            assert_eq!(mode(), expected);
        }
    }
}
