//! Where results and complaints go.

use std::{
    fmt::{Display, Write as _},
    io::{self, ErrorKind, Write},
    path::PathBuf,
};

use anyhow::{Context, bail};
use stich_proto::Printable;

/// The exit code where a command could not do its work.
pub(crate) const COULD_NOT_JUDGE: u8 = 2;

/// Writes to standard output. A reader that has gone, as `head` does, is no error.
pub(crate) fn print(text: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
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
    /// Write this file, in place of standard output
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "output")]
    pub force: bool,
}

impl Destination {
    /// Refuses early, before long work, what `write` would refuse.
    pub(crate) fn ensure_free(&self) -> anyhow::Result<()> {
        match &self.output {
            Some(path) if path.is_file() && !self.force => {
                bail!("{} exists already; --force replaces it", path.display())
            }
            _ => Ok(()),
        }
    }

    /// A file that exists may be evidence, so only `--force` replaces it.
    pub(crate) fn write(&self, content: impl AsRef<[u8]>) -> anyhow::Result<()> {
        let Some(path) = &self.output else { return print(content) };
        let is_device = path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
        let mut options = std::fs::File::options();
        options.write(true).create(true).truncate(true).create_new(!self.force && !is_device);
        match options.open(path).and_then(|mut file| file.write_all(content.as_ref())) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                bail!("{} exists already; --force replaces it", path.display())
            }
            written => written.with_context(|| format!("cannot write {}", path.display())),
        }
    }
}
