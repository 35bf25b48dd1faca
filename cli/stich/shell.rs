//! Commands for the user to run next, written so that they work as printed.

use std::ffi::OsStr;

/// The word as a POSIX shell needs it. No argument or path can hold the one byte that has no quoting.
pub(crate) fn quote(word: impl AsRef<OsStr>) -> String {
    shlex::try_quote(&word.as_ref().to_string_lossy()).unwrap_or_default().into_owned()
}
