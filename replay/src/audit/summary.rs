//! Many reports in few words.

use std::{collections::BTreeSet, path::PathBuf};

use stich_audit::{NoteKind, Report, Verdict};
use stich_proto::Printable;
use stich_story::prose::{count, list};

use super::text::headline;
use crate::words;

/// The verdict on a line, with what is worth a closer look, and a line for each finding.
pub(super) fn brief(report: &Report) -> String {
    let notes = |kind| report.notes.iter().filter(|it| it.kind == kind).count();
    let counted = |number, noun| (number > 0).then(|| count(number, noun));
    let rematch = report.seal.as_ref().and_then(|it| it.rematch.as_ref());
    let carried = if report.rules.is_some_and(|it| it.has_title()) { "title" } else { "rematch" };
    let remarks = [
        rematch.map(|it| format!("{carried} {}confirmed", if it.is_confirmed { "" } else { "un" })),
        report.is_aborted().then(|| "aborted".to_owned()),
        (notes(NoteKind::OpenDeals) > 0).then(|| "open deals".to_owned()),
        counted(report.false_passes.len(), "false pass"),
        counted(notes(NoteKind::ClockMove), "clock move"),
        (notes(NoteKind::HandsUnknown) > 0).then(|| "hands not all known".to_owned()),
        counted(notes(NoteKind::PassedOver), "aside").map(|it| it + " with play, not judged"),
    ];
    let mut text = headline(report);
    text.extend(remarks.into_iter().flatten().map(|remark| format!("; {remark}")));
    text.extend(report.findings.iter().map(|finding| format!("\n  {finding}")));
    text + "\n"
}

/// How many files of a folder hold no match, and the first of them.
pub(super) fn passed_over(files: &[PathBuf]) -> Option<String> {
    const NAMED: usize = 5;
    let names = files.iter().take(NAMED).map(|it| Printable(&it.display().to_string()).to_string());
    let more = (files.len() > NAMED).then(|| format!("{} more", files.len() - NAMED));
    let (number, names) = (count(files.len(), "other file"), list(names.chain(more)));
    (!files.is_empty()).then(|| format!("Passed over: {number}. Not judged: {names}."))
}

pub(super) fn of(reports: &[Report], unjudged: usize, other_files: &[PathBuf]) -> String {
    let (unreadable, read): (Vec<_>, Vec<_>) = reports.iter().partition(|it| it.is_unreadable());
    let verdicts = [Verdict::Valid, Verdict::Unfinished, Verdict::Invalid].map(|verdict| {
        format!("{} {verdict}", read.iter().filter(|it| it.verdict() == verdict).count())
    });
    let mut text = format!("{}: {}", count(reports.len(), "match"), verdicts.join(", "));
    let deleted = read.iter().filter(|it| it.verdict() == Verdict::Deleted).count();
    if deleted > 0 {
        text += &format!(", {deleted} deleted");
    }
    if !unreadable.is_empty() {
        text += &format!(", {} could not be read", unreadable.len());
    }
    text += ".";
    if unjudged > 0 {
        text += &format!(" {unjudged} more could not be judged.");
    }
    text.extend(passed_over(other_files).map(|it| format!(" {it}")));
    let unconfirmed = reports.iter().filter(|it| !it.is_trusted()).flat_map(|it| &it.seal);
    let keys: BTreeSet<_> =
        unconfirmed.filter(|it| it.receipt.is_some()).filter_map(|it| it.server_key).collect();
    let signer = match keys.first() {
        None => return text + "\n",
        Some(key) if keys.len() == 1 => words::hex(key),
        Some(_) => format!("{} different keys", keys.len()),
    };
    format!("{text}\nSigner unconfirmed: {signer}. Give the server's key with --trust.\n")
}
