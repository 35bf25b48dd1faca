//! `stich key`.

use std::process::ExitCode;

use data_encoding::HEXLOWER;

use crate::state_folder::{StateDir, StateFolder};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    state_dir: StateDir,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let key = StateFolder::open(&args.state_dir)?.key()?.verifying_key();
    say!("{}", HEXLOWER.encode(key.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}
