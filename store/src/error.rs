//! Why a read or a write has failed.

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    /// Nothing was written.
    #[error("the log has grown meanwhile")]
    Conflict,
    /// After a write, its outcome is unknown.
    #[error("the store is unavailable: {0}")]
    Unavailable(String),
    #[error("the store is damaged: {0}")]
    Damaged(String),
}
