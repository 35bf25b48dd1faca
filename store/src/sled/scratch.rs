//! A temporary folder for a copy of a store, which no other user can read and which never stays.

use std::{
    io,
    path::Path,
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

pub(super) struct Scratch {
    folder: TempDir,
    /// Removes the folder once its input ends, which it does however this process ends. A handler
    /// for signals would miss `kill -9`, and compete with the program's own.
    sweeper: Option<Child>,
}

impl Scratch {
    pub(super) fn new() -> io::Result<Self> {
        let (mut builder, mut sweeper) = (tempfile::Builder::new(), Command::new("sh"));
        #[cfg(unix)]
        {
            use std::os::unix::{fs::PermissionsExt, process::CommandExt};
            builder.permissions(PermissionsExt::from_mode(0o700));
            // Ctrl-C goes to a whole group.
            sweeper.process_group(0);
        }
        let folder = builder.prefix("stich-copy-").tempdir()?;
        sweeper.args(["-c", r#"read -r _; rm -rf -- "$0""#]).arg(folder.path());
        sweeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { folder, sweeper: sweeper.spawn().ok() })
    }

    pub(super) fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Waiting closes its input.
        self.sweeper.as_mut().map(Child::wait);
    }
}
