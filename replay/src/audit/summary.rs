//! Many reports in few words.

use std::collections::BTreeSet;

use stich_audit::{NoteKind, Report, Verdict};
use stich_story::prose::count;

use super::text::headline;
use crate::words;

/// The verdict on a line, with what is worth a closer look, and a line for each finding.
pub(super) fn brief(report: &Report) -> String {
    let notes = |kind| report.notes.iter().filter(|it| it.kind == kind).count();
    let counted = |number, noun| (number > 0).then(|| count(number, noun));
    let rematch = report.seal.as_ref().and_then(|it| it.rematch.as_ref());
    let remarks = [
        rematch.map(|it| format!("title {}confirmed", if it.is_confirmed { "" } else { "un" })),
        report.is_aborted().then(|| "aborted".to_owned()),
        (notes(NoteKind::OpenDeals) > 0).then(|| "open deals".to_owned()),
        counted(report.false_passes.len(), "false pass"),
        counted(notes(NoteKind::ClockMove), "clock move"),
    ];
    let mut text = headline(report);
    text.extend(remarks.into_iter().flatten().map(|remark| format!("; {remark}")));
    text.extend(report.findings.iter().map(|finding| format!("\n  {finding}")));
    text + "\n"
}

pub(super) fn of(reports: &[Report], unjudged: usize, passed_over: usize) -> String {
    let verdicts = [Verdict::Valid, Verdict::Unfinished, Verdict::Invalid].map(|verdict| {
        format!("{} {verdict}", reports.iter().filter(|it| it.verdict() == verdict).count())
    });
    let mut text = format!("{}: {}.", count(reports.len(), "match"), verdicts.join(", "));
    if unjudged > 0 {
        text += &format!(" {unjudged} more could not be judged.");
    }
    if passed_over > 0 {
        text += &format!(" Passed over: {}.", count(passed_over, "other file"));
    }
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
