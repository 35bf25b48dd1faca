//! Copying records out of, and into, a store that is not being served.

mod export;
mod import;

use std::{
    fmt::Display,
    io::{self, Write},
};

use stich_proto::Printable;

pub(crate) use self::{export::export, import::import};

/// Reports a problem with one match or file. The others go on.
fn complain(subject: impl Display, problem: impl Display) {
    writeln!(io::stderr(), "{}", Printable(&format!("{subject}: {problem:#}"))).ok();
}
