//! Why a read or a write has failed.

use stich_eventlog::Stub;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum StoreError {
    /// Nothing was written.
    #[error("the log has grown meanwhile")]
    Conflict,
    /// Only this is left of the match.
    #[error("the match has been deleted")]
    Deleted(Box<Stub>),
    /// After a write, its outcome is unknown.
    #[error("the store is unavailable: {0}")]
    Unavailable(String),
    #[error("the store is damaged: {0}")]
    Damaged(String),
}

impl StoreError {
    /// What reading a match gives where the store has this stub of it.
    pub(crate) fn of_stub(file: bytes::Bytes) -> Self {
        Stub::read(file)
            .map_or_else(|it| Self::Damaged(it.to_string()), |it| Self::Deleted(it.into()))
    }
}
