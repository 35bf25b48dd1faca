//! `stich export`.

use std::{
    fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, bail, ensure};

use crate::{
    files::{self, History},
    remote::{Remote, Which},
    shell::quote,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    which: Which,
    /// A file, a folder, or - for standard output [default: MATCH.stich]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file, even if it is not an earlier record of this match
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    remote: Remote,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let id = args.which.id();
    let path = match args.output {
        Some(folder) if folder.is_dir() => folder.join(format!("{id}.stich")),
        output => output.unwrap_or_else(|| format!("{id}.stich").into()),
    };
    let is_stdout = path == Path::new("-");
    ensure!(!is_stdout || !io::stdout().is_terminal(), "a record is binary: redirect the output");
    let bytes = args.remote.connect().await?.export_record(id).await?;
    let history = History::check(&bytes, id);

    if is_stdout {
        io::stdout().write_all(&bytes)?;
        io::stdout().flush()?;
    } else if path.exists() && !path.is_file() {
        // A pipe or a device.
        fs::write(&path, &bytes).with_context(|| format!("cannot write {}", path.display()))?;
    } else {
        if !args.force
            && let Some(objection) = objection(&path, id, history.as_ref().ok())?
        {
            bail!("{} is kept: {objection}. Choose another --output, or --force", path.display());
        }
        files::write(&path, &bytes)?;
    }
    // A broken record is written all the same: it is evidence.
    let history = history.map_err(|error| error.context("the server sent a broken record"))?;
    if !is_stdout {
        let extent = if history.is_over() { "" } else { " so far" };
        remark!("Saved {} events{extent}. To audit them:", history.last.sequence);
        remark!("  stich-replay audit {}", quote(&path));
    }
    Ok(ExitCode::SUCCESS)
}

fn objection(path: &Path, id: &str, new: Option<&History>) -> anyhow::Result<Option<String>> {
    let Some(saved) = files::read_if_there(path)?.filter(|it| !it.is_empty()) else {
        return Ok(None);
    };
    Ok(match (History::check(&saved, id), new) {
        (Ok(saved), Some(new)) => new.relation_to(&saved).objection(),
        (Ok(_), None) => Some("the server sent a broken record".into()),
        (Err(_), _) => Some("it is no earlier record of this match".into()),
    })
}
