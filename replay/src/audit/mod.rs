//! `stich-replay audit`.

mod json;
mod kept;
mod stats;
mod summary;
mod text;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Context;
use rayon::prelude::*;
use serde_json::Value;
use stich_audit::{
    Evidence, Report, Verdict, check_rematches, check_stubs,
    players::{self, KnownPlayer},
    receipts::Scope,
    stats::Stats,
};

pub(crate) use self::text::{for_whom_deals_are_proved, meaning};
pub use self::{json::json, text::Text};
use crate::{
    output::{self, COULD_NOT_JUDGE},
    source::{self, Found},
};

const LINES_PER_WRITE: usize = 1024;

#[derive(Debug, clap::Args)]
#[command(after_help = "Exits with 0 where nothing is wrong, with 1 where something is, \
                        and else with 2 where something could not be judged.")]
pub(crate) struct Args {
    /// Records, transcripts, folders of those, or a stopped server's data folder
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Audit only this match: its id or any unique start of it, or its number in a transcript
    #[arg(long = "match", value_name = "ID")]
    id: Option<String>,
    /// Print one line of JSON for each match
    #[arg(long)]
    json: bool,
    /// Hold the match against a receipt that a player has kept, or a folder of them; may be repeated
    #[arg(long = "receipt", value_name = "PATH")]
    receipts: Vec<PathBuf>,
    /// Require this server key, in hex; repeat it to allow several
    #[arg(long = "trust", value_name = "HEXKEY", value_parser = server_key)]
    trusted_keys: Vec<[u8; 32]>,
    /// Require each seat under one of these names to have signed with that key: a name and a hex
    /// key on each line
    #[arg(long, value_name = "FILE")]
    players: Option<PathBuf>,
    /// Also test the deals against chance, and count the matches aborted around the cuts
    #[arg(long)]
    stats: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let kept = kept::in_all(&args.receipts)?;
    let evidence = Evidence {
        trusted_keys: args.trusted_keys.clone(),
        receipts: kept.iter().map(|it| it.receipt.clone()).collect(),
        players: args.players.as_deref().map(read_players).transpose()?.unwrap_or_default(),
    };
    let found = source::find(&args.sources, args.id.as_deref())?;
    let (mut reports, mut errors) = (Vec::new(), Vec::new());
    for result in found.each(|name, content| stich_audit::audit(name, content, &evidence)) {
        match result {
            Ok(report) => reports.push(report),
            Err(error) => errors.push(format!("{error:#}")),
        }
    }
    let unjudged = errors.len();
    check_stubs(&mut reports);
    check_rematches(&mut reports);
    let scope = match (&args.id, found.has_data_folder, found.has_folder) {
        (None, true, _) => Scope::Store,
        (None, _, true) => Scope::Folder,
        _ => Scope::Files,
    };
    errors.extend(kept::account_for(&kept, &mut reports, scope));
    let stats = args.stats.then(|| Stats::of(&reports));
    errors.iter().for_each(output::complain);
    if args.json {
        summary::passed_over(&found.passed_over).into_iter().for_each(output::complain);
        print_json(&reports, stats.as_ref())?;
    } else {
        print_text(&reports, stats.as_ref(), &found, unjudged)?;
    }
    let is_wrong = reports.iter().any(|it| it.verdict() == Verdict::Invalid)
        || stats.is_some_and(|it| it.is_suspicious());
    Ok(match (is_wrong, errors.is_empty()) {
        (true, _) => ExitCode::FAILURE,
        (false, true) => ExitCode::SUCCESS,
        (false, false) => COULD_NOT_JUDGE.into(),
    })
}

fn print_json(reports: &[Report], stats: Option<&Stats>) -> anyhow::Result<()> {
    let line = |value: Value| output::harmless_json(&value.to_string());
    for some in reports.chunks(LINES_PER_WRITE) {
        output::print(some.par_iter().map(json).map(line).collect::<String>())?;
    }
    output::print(stats.map(stats::json).map(line).unwrap_or_default())
}

/// A match that is named gets the whole report; one of a folder's, a line and its findings.
fn print_text(
    reports: &[Report],
    stats: Option<&Stats>,
    found: &Found,
    unjudged: usize,
) -> anyhow::Result<()> {
    let mut parts: Vec<String> = match found.has_folder && reports.len() > 1 {
        true => vec![reports.iter().map(summary::brief).collect()],
        false => reports.iter().map(|it| Text(it).to_string()).collect(),
    };
    if reports.len() + unjudged > 1
        || found.has_folder && reports.len() + unjudged == 0
        || !found.passed_over.is_empty()
    {
        parts.push(summary::of(reports, unjudged, &found.passed_over));
    }
    if let Some(stats) = stats {
        let mut text = String::new();
        stats::write(stats, &mut text)?;
        parts.push(text);
    }
    output::print(parts.join("\n"))
}

fn read_players(path: &Path) -> anyhow::Result<Vec<KnownPlayer>> {
    players::read(&source::read_bytes(path)?).with_context(|| path.display().to_string())
}

fn server_key(hex: &str) -> Result<[u8; 32], String> {
    let bytes = data_encoding::HEXLOWER_PERMISSIVE.decode(hex.trim().as_bytes());
    bytes.ok().and_then(|it| it.try_into().ok()).ok_or_else(|| "a key is 64 hex digits".to_owned())
}
