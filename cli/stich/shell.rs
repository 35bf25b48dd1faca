//! Commands for the user to run next, written so that they work as printed.

use std::{
    env,
    ffi::OsStr,
    path::{Path, PathBuf},
};

/// The word as a POSIX shell needs it.
pub(crate) fn quote(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    let is_plain = |c: char| c.is_alphanumeric() || "+,-./:=@_".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// How to start one of our three programs, going by how this one was started.
pub(crate) fn program(name: &str) -> String {
    // `cargo run` builds only the program that it runs.
    if env::var("CARGO_PKG_NAME").as_deref() == Ok(env!("CARGO_PKG_NAME"))
        && let Some(package) = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from)
    {
        let profile = if cfg!(debug_assertions) { "" } else { " --release" };
        let manifest = match env::current_dir() {
            Ok(here) if here == package => String::new(),
            _ => format!(" --manifest-path {}", quote(package.join("Cargo.toml"))),
        };
        return format!("cargo run{profile}{manifest} --bin {name} --");
    }
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    let sibling = env::current_exe().ok().map(|own| own.with_file_name(&file));
    match sibling.filter(|it| it.is_file()) {
        Some(sibling) if !is_first_on_path(&sibling, &file) => quote(sibling),
        _ => name.to_owned(),
    }
}

fn is_first_on_path(program: &Path, file: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    let found = env::split_paths(&path).map(|folder| folder.join(file)).find(|it| it.is_file());
    found.is_some_and(|found| found.canonicalize().ok() == program.canonicalize().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_that_a_shell_would_change_are_quoted() {
        assert_eq!(quote("http://127.0.0.1:7/a-b_c"), "http://127.0.0.1:7/a-b_c");
        assert_eq!(quote("my cards"), "'my cards'");
        assert_eq!(quote("$it's"), r"'$it'\''s'");
        assert_eq!(quote(""), "''");
    }
}
