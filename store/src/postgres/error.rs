//! Why a database cannot be served. No message quotes the URL, which holds the password.

use std::{error::Error, iter, num::TryFromIntError};

use rustls::pki_types::pem;

use crate::StoreError;

/// Why [`PostgresStore::open`](super::PostgresStore::open) has failed.
#[derive(Debug, thiserror::Error)]
pub enum PostgresError {
    #[error("--store takes a URL that starts with postgres://")]
    Scheme,
    #[error(
        "the URL of --store cannot be read. Check its parameters, and percent-encode any \
         @ ? / : or % in the password"
    )]
    Url,
    #[error("sslmode must be disable, prefer, require or verify-full")]
    SslMode,
    #[error("cannot read the sslrootcert {path}")]
    RootFile { path: String, source: pem::Error },
    #[error("there is no root certificate to verify the database by; name one with sslrootcert")]
    NoRoot,
    #[error(transparent)]
    Tls(#[from] rustls::Error),
    #[error("cannot use the database of --store")]
    Session(#[from] SessionError),
    #[error("cannot set up the tables in the database of --store")]
    Migration(#[source] tokio_postgres::Error),
    #[error(
        "the tables in the database of --store have version {0}, which is newer than this program"
    )]
    Newer(i64),
    #[error(transparent)]
    Pool(#[from] deadpool_postgres::BuildError),
    #[error("the system gives no randomness: {0}")]
    Randomness(getrandom::Error),
}

/// Why a connection is of no use, at the start or later.
#[derive(Debug, thiserror::Error)]
pub enum SessionError {
    #[error("it does not answer")]
    Silent(#[from] tokio::time::error::Elapsed),
    #[error("it runs with fsync off, so it could lose acknowledged moves")]
    FsyncOff,
    #[error("its clock is before 1970")]
    Clock(#[from] TryFromIntError),
    #[error(transparent)]
    Database(#[from] tokio_postgres::Error),
}

/// tokio-postgres says little more than "db error" by itself.
pub(super) fn with_causes(error: &dyn Error) -> String {
    let causes = iter::successors(Some(error), |&it| it.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

pub(super) fn unavailable(error: impl Error) -> StoreError {
    StoreError::Unavailable(with_causes(&error))
}
