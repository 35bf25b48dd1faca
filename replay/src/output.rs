//! Where results and complaints go.

use std::{
    fmt::{Display, Write as _},
    fs::File,
    io::{self, BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use stich_proto::Printable;

use crate::source::Selection;

/// The exit code where a command could not do its work.
pub(crate) const COULD_NOT_JUDGE: u8 = 2;

/// Writes to standard output. A reader that has gone, as `head` does, is no error.
pub(crate) fn print(text: impl AsRef<[u8]>) -> anyhow::Result<()> {
    print_with(|out| out.write_all(text.as_ref()))
}

fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    match buffered(io::stdout().lock(), write) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
}

fn buffered(
    out: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    write(&mut out).and_then(|()| out.flush())
}

/// Writes one line to standard error, with whatever it quotes made safe to print.
pub(crate) fn complain(message: impl Display) {
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(io::stderr(), "stich-replay: {}", Printable(&message.to_string()));
}

/// Escapes the characters that JSON allows in a string, but that a terminal would act on.
pub(crate) fn harmless_json(json: &str) -> String {
    let mut text = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        if matches!(c, '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            let _ = write!(text, "\\u{:04x}", u32::from(c));
        } else {
            text.push(c);
        }
    }
    text + "\n"
}

/// A message of the API, as a server would send it in JSON.
pub(crate) fn json_line(message: &impl prost::Name) -> anyhow::Result<String> {
    Ok(harmless_json(&stich_proto::to_json(message)?.to_string()))
}

/// The flags of a command that can write a file.
#[derive(Debug, clap::Args)]
pub(crate) struct Destination {
    /// Write this file, in place of standard output, which is -
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if it exists, unless it is the source
    #[arg(long, requires = "output")]
    force: bool,
}

impl Destination {
    /// `None` for standard output.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// Refuses early, before long work, what `write` would. A file that exists may be evidence, so
    /// only `--force` replaces it, and nothing replaces what is being read.
    pub(crate) fn ensure_free(&self, source: &Selection) -> anyhow::Result<()> {
        let Some(path) = self.file().filter(|path| path.is_file()) else { return Ok(()) };
        let name = path.display();
        ensure!(!source.includes(path), "{name} is being read: choose another --output");
        ensure!(self.force, "{name} exists already; --force replaces it");
        Ok(())
    }

    pub(crate) fn write(
        &self,
        source: &Selection,
        content: impl AsRef<[u8]>,
    ) -> anyhow::Result<()> {
        self.stream(source, |out| out.write_all(content.as_ref()))
    }

    pub(crate) fn stream(
        &self,
        source: &Selection,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        self.ensure_free(source)?;
        let Some(path) = self.file() else { return print_with(write) };
        let is_device = path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
        let mut options = File::options();
        options.write(true).create(true).truncate(true).create_new(!self.force && !is_device);
        match options.open(path).and_then(|file| buffered(file, write)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                bail!("{} exists already; --force replaces it", path.display())
            }
            written => written.with_context(|| format!("cannot write {}", path.display())),
        }
    }
}
