//! Why a data folder is refused.

use std::{
    fs::TryLockError,
    io,
    path::{Path, PathBuf},
};

use crate::StoreError;

/// Why a data folder cannot be opened.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("{} is in use by a running server", .0.display())]
    InUse(PathBuf),
    #[error("{} is not a Stich data folder", .0.display())]
    Foreign(PathBuf),
    #[error("the store in {} has format {format}, which is newer than this program", .folder.display())]
    Newer { folder: PathBuf, format: u32 },
    #[error("the store in {} is damaged: {problem}", .folder.display())]
    Damaged { folder: PathBuf, problem: String },
    #[error("cannot use {}: {error}", .path.display())]
    Io { path: PathBuf, error: io::Error },
}

impl OpenError {
    pub(super) fn io(path: &Path, error: io::Error) -> Self {
        Self::Io { path: path.to_owned(), error }
    }

    pub(super) fn damaged(folder: &Path, problem: impl ToString) -> Self {
        Self::Damaged { folder: folder.to_owned(), problem: problem.to_string() }
    }

    pub(super) fn of_store(folder: &Path, error: StoreError) -> Self {
        match error {
            StoreError::Damaged(problem) => Self::damaged(folder, problem),
            StoreError::Unavailable(problem) => Self::io(folder, io::Error::other(problem)),
            StoreError::Deleted(_) => Self::damaged(folder, error),
            StoreError::Conflict => Self::InUse(folder.to_owned()),
        }
    }

    pub(super) fn of_lock(folder: &Path, error: TryLockError) -> Self {
        match error {
            TryLockError::WouldBlock => Self::InUse(folder.to_owned()),
            TryLockError::Error(error) => Self::io(folder, error),
        }
    }
}
