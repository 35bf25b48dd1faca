//! Copying records out of, and into, a store that is not being served.

mod export;
mod import;

use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
};

use bytes::Bytes;
use stich_eventlog::record;
use stich_proto::Printable;

pub(crate) use self::{export::export, import::import};

/// As much as a record can have, and a byte more.
fn read(path: &Path) -> io::Result<Bytes> {
    stich_files::read_regular(path, record::SIZE_LIMIT + 1).map(Bytes::from)
}

/// Reports a problem with one match or file. The others go on.
fn complain(subject: impl Display, problem: impl Display) {
    writeln!(io::stderr(), "{}", Printable(&format!("{subject}: {problem:#}"))).ok();
}
