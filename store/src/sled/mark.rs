//! The mark: how many commits a data folder must hold at least.

use std::{fs::File, io::Read, path::Path};

use super::error::OpenError;

pub(super) const MARK_FILE: &str = "durable";

/// Always of one length, and within one sector, so that it is replaced whole.
pub(super) fn mark_text(commits: u64) -> String {
    format!("stich.v1 durable {commits:020} {:08x}\n", crc32fast::hash(&commits.to_be_bytes()))
}

pub(super) fn read_mark(folder: &Path, file: &File) -> Result<u64, OpenError> {
    let mut bytes = Vec::new();
    file.take(100).read_to_end(&mut bytes).map_err(|error| OpenError::io(folder, error))?;
    let text = String::from_utf8_lossy(&bytes);
    let commits = text.split(' ').nth(2).and_then(|number| number.parse().ok());
    commits.filter(|&commits| text == mark_text(commits)).ok_or_else(|| mark_missing(folder))
}

pub(super) fn mark_missing(folder: &Path) -> OpenError {
    let problem =
        format!("its file `{MARK_FILE}`, which says how long it must be, is missing or garbled");
    OpenError::damaged(folder, problem)
}
