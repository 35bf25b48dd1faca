//! Why a database cannot be served. No message quotes the URL, which holds the password.

use std::{error::Error, io, iter, num::TryFromIntError, path::PathBuf};

use rustls::pki_types::pem;

use crate::StoreError;

/// Why [`PostgresStore::open`](super::PostgresStore::open) has failed.
#[derive(Debug, thiserror::Error)]
pub enum PostgresError {
    #[error("--store takes a URL that starts with postgres://")]
    Scheme,
    #[error(
        "the URL of --store cannot be read. Check its ports, and percent-encode any \
         @ ? / : or % in the password"
    )]
    Url,
    #[error("for the database of --store, {0} is not supported; the manual lists those that are")]
    NotTaken(String),
    #[error("for the database of --store, {0} must be {1}")]
    Value(&'static str, String),
    #[error("cannot read the {key} {}", .path.display())]
    File { key: &'static str, path: PathBuf, source: pem::Error },
    #[error("there is no root certificate to verify the database by; name one with sslrootcert")]
    NoRoot,
    #[error(transparent)]
    Tls(#[from] rustls::Error),
    #[error("cannot use the database of --store")]
    Session(#[from] SessionError),
    #[error("the database of --store has no tables of Stich's")]
    NoTables,
    #[error("cannot set up the tables in the database of --store")]
    Migration(#[source] tokio_postgres::Error),
    #[error(
        "the tables in the database of --store have version {0}, which is newer than this program"
    )]
    Newer(i64),
    #[error("the system gives no randomness: {0}")]
    Randomness(getrandom::Error),
}

/// Why a connection is of no use, at the start or later.
#[derive(Debug, thiserror::Error)]
pub enum SessionError {
    #[error("it does not answer")]
    Silent,
    #[error("it does not commit: it may hang, or wait for a standby that is away")]
    Stuck,
    #[error("it is on an earlier timeline than a primary that this server has written to")]
    Superseded,
    /// Why each has failed.
    #[error("{0}")]
    Hosts(String),
    #[error(
        "it runs with fsync off, so it could lose acknowledged moves. Where it is durable by other \
         means, as on Neon, say so with --trust-fsync-off"
    )]
    FsyncOff,
    #[error("its clock is before 1970")]
    Clock(#[from] TryFromIntError),
    #[error(transparent)]
    Database(#[from] tokio_postgres::Error),
    #[error(transparent)]
    Lookup(#[from] io::Error),
    #[error(transparent)]
    Pool(#[from] deadpool_postgres::BuildError),
}

/// tokio-postgres says little more than "db error" by itself.
pub(super) fn with_causes(error: &dyn Error) -> String {
    let causes = iter::successors(Some(error), |&it| it.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

pub(super) fn away() -> StoreError {
    StoreError::Unavailable("the database is away".into())
}

pub(super) fn unavailable(error: impl Error) -> StoreError {
    StoreError::Unavailable(with_causes(&error))
}
