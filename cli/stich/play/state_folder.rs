//! The user's state folder.

use std::{
    fs::DirBuilder,
    path::{self, Path, PathBuf},
};

use anyhow::Context;
use etcetera::{BaseStrategy, base_strategy::Xdg};
use stich_proto::Hash;

use crate::shell::quote;

pub(super) struct StateFolder {
    folder: PathBuf,
    /// What takes another command to the same folder, after a space.
    pub(super) flag: String,
}

impl StateFolder {
    pub(super) fn open(chosen: Option<&Path>) -> anyhow::Result<Self> {
        let usual = || Some(Xdg::new().ok()?.state_dir()?.join("stich"));
        let folder = chosen.map(Path::to_owned).or_else(usual);
        let folder = path::absolute(folder.context("there is no home folder: use --state-dir")?)?;
        let flag = chosen.map(|_| format!(" --state-dir {}", quote(&folder))).unwrap_or_default();
        Ok(Self { folder, flag })
    }

    /// The path of `name` in the folder `kind`, which is made for the user alone if it is missing.
    pub(super) fn file(&self, kind: &str, name: &str) -> anyhow::Result<PathBuf> {
        let folder = self.folder.join(kind);
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let made = builder.recursive(true).create(&folder);
        made.with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(folder.join(name))
    }

    /// The data folder of the user's own server.
    pub(super) fn server(&self) -> PathBuf {
        self.folder.join("server")
    }

    /// The user has one seat in a match on their own server, whatever the name.
    pub(super) fn own_seat(&self, match_id: &str) -> anyhow::Result<PathBuf> {
        self.file("seats", &format!("{match_id}.json"))
    }

    /// Elsewhere, each name has its own, so that two people can share an account.
    pub(super) fn guest_seat(&self, match_id: &str, name: &str) -> anyhow::Result<PathBuf> {
        let name = Hash::of_event(name.as_bytes()).to_string();
        self.file("seats", &format!("{match_id}.{name:.16}.json"))
    }
}
