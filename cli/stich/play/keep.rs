//! What is kept after playing: the record and the receipt, the way back, or the evidence.

use std::{fs, path::PathBuf};

use futures_util::FutureExt;
use stich_client::{Contradiction, Error, v1};
use stich_proto::Hash;

use super::setup::Seated;
use crate::{
    files::{self, History, Relation},
    output::bold,
    shell::quote,
    state_folder::StateFolder,
};

/// `played` is how the user interface ended.
pub(super) async fn seat_or_record(
    Seated { mut player, match_id, seat_file, resume, rematch }: Seated,
    played: anyhow::Result<()>,
    folder: &StateFolder,
) -> anyhow::Result<()> {
    // What has arrived but was not shown belongs in the record, and may be a contradiction.
    let mut outcome = played;
    while outcome.is_ok() {
        // Once the seat is gone the updates end at once, and a removal ends them with its error.
        let next = if player.has_left() {
            Some(player.next().await)
        } else {
            player.next().now_or_never()
        };
        match next {
            Some(Ok(Some(_))) => {}
            Some(Err(error)) => outcome = Err(error.into()),
            Some(Ok(None)) | None => break,
        }
    }
    if outcome.as_ref().is_err_and(|error| contradiction(error).is_some()) {
        return outcome;
    }
    if player.view().result.is_none() && !player.has_left() {
        let _ = say!("\nYour seat is kept. To carry on:\n  {}", bold(resume));
        if player.view().status() == v1::MatchStatus::Waiting {
            let _ = say!("Be back when the table is full: without your cut, the match is aborted.");
        }
        if rematch.is_some() {
            let _ = say!("On another device, add --seat-file with a copy of {}", quote(seat_file));
        }
        return outcome;
    }

    let record = save_record(&player.record(), match_id.as_str(), folder)?;
    let (sequence, seat) = (player.receipt().sequence, player.seat().letter());
    let receipt = folder.file("receipts", &format!("{match_id}.{seat}{sequence}.json"))?;
    files::write(&receipt, format!("{}\n", stich_proto::to_json(player.receipt())?).as_bytes())?;
    let rematch = rematch.filter(|_| !player.has_left());
    if rematch.is_some() {
        folder.adopt(&seat_file)?;
    } else {
        // The seat is of no more use, and its receipt is safe.
        let _ = fs::remove_file(seat_file);
    }

    let (record, receipt) = (quote(record), quote(receipt));
    say!("\nThe record and your receipt are saved. To audit the match, or step through it:")?;
    say!("  stich-replay audit {record} --receipt {receipt}")?;
    say!("  stich-replay step {record}")?;
    rematch.map_or(Ok(()), |command| say!("For a rematch:\n  {command}"))?;
    outcome
}

/// Someone who shares this account may have saved the match already: for longer, or otherwise.
fn save_record(bytes: &[u8], id: &str, folder: &StateFolder) -> anyhow::Result<PathBuf> {
    let (mut path, own) =
        (folder.file("records", &format!("{id}.stich"))?, History::check(bytes, id)?);
    let saved = files::read_if_there(&path)?.map(|it| History::check(&it, id));
    match saved.map(|it| it.map(|it| own.relation_to(&it))) {
        Some(Ok(Relation::Same | Relation::Shorter)) => return Ok(path),
        Some(Ok(Relation::Forked(_)) | Err(_)) => {
            path.set_extension(format!("{:.8}.stich", own.hash().to_string()));
        }
        Some(Ok(Relation::Longer)) | None => {}
    }
    files::write(&path, bytes).map(|()| path)
}

fn contradiction(error: &anyhow::Error) -> Option<&Contradiction> {
    match error.downcast_ref()? {
        Error::Contradiction(it) => Some(it),
        _ => None,
    }
}

/// Where the error is a contradiction, saves its evidence and says how to use it.
pub(super) fn evidence(error: anyhow::Error, folder: &StateFolder) -> anyhow::Error {
    let Some(evidence) = contradiction(&error) else { return error };
    match save(evidence, folder) {
        Ok(Some(command)) => anyhow::anyhow!("{error}\nThe evidence is saved:\n  {command}"),
        Ok(None) => error,
        Err(failure) => anyhow::anyhow!("{error}\nThe evidence is not saved: {failure:#}"),
    }
}

/// Returns the command that audits the evidence, if there is any.
fn save(evidence: &Contradiction, folder: &StateFolder) -> anyhow::Result<Option<String>> {
    // A file is named for its contents, so that no evidence replaces other evidence.
    let keep = |bytes: &[u8], extension: &str| -> anyhow::Result<PathBuf> {
        let name = Hash::of_event(bytes).to_string();
        let path = folder.file("evidence", &format!("{name:.16}.{extension}"))?;
        files::write(&path, bytes).map(|()| path)
    };
    if evidence.receipts().is_empty() {
        return Ok(None);
    }
    let record = evidence.record().map(|it| keep(&it, "stich")).transpose()?;
    let record = record.map_or("RECORD".into(), quote);
    let mut command = format!("stich-replay audit {record}");
    for receipt in evidence.receipt_files() {
        command += &format!(" --receipt {}", quote(keep(receipt.as_bytes(), "json")?));
    }
    Ok(Some(command))
}
