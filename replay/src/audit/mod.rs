//! The verdict on a match.

pub(crate) mod command;
mod json;
mod receipts;
mod record;
mod rematch;
mod report;
mod signer;
mod summary;
mod text;
mod transcript;
mod witness;

use std::path::Path;

use anyhow::Context;
use bytes::Bytes;
use stich_engine::{Action, Seat};
use stich_eventlog::Signatures;
use stich_proto::v1;

pub use self::rematch::check_rematches;
pub use self::report::{
    FalsePass, Finding, Note, NoteKind, Position, Rematch, Report, Seal, Tally, Verdict,
};
use crate::{
    model::{Log, Moment},
    source::Content,
};

/// What an auditor has from elsewhere than the record.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// The server's keys. Where there is any, a record must be signed by one of them.
    pub trusted_keys: Vec<[u8; 32]>,
    /// Each is held against the match that it names.
    pub receipts: Vec<v1::Receipt>,
}

/// Audits a record or a transcript. An error means that it could not be judged.
pub fn audit_file(path: &Path, evidence: &Evidence) -> anyhow::Result<Report> {
    audit(&path.display().to_string(), Content::read(path)?, evidence)
}

/// As `audit_file`, for a file's contents. `source` names it in the report.
pub fn audit_bytes(source: &str, file: Bytes, evidence: &Evidence) -> anyhow::Result<Report> {
    audit(source, Content::from_bytes(file).with_context(|| source.to_owned())?, evidence)
}

pub(crate) fn audit(source: &str, content: Content, evidence: &Evidence) -> anyhow::Result<Report> {
    Ok(judge(source, content, evidence, Signatures::Verify, None)?.report)
}

/// Says what a match is, in a fraction of the time: the players' signatures go unchecked.
pub(crate) fn skim(source: &str, content: Content) -> anyhow::Result<Report> {
    Ok(judge(source, content, &Evidence::default(), Signatures::Trust, None)?.report)
}

pub(crate) struct Audited {
    pub report: Report,
    /// The action at which the match could be followed no further.
    pub refused: Option<(Seat, Action)>,
    pub log: Option<Log>,
}

/// Builds the list of `moments` only where one is given, since a plain audit has no use for it.
pub(crate) fn judge(
    source: &str,
    content: Content,
    evidence: &Evidence,
    signatures: Signatures,
    moments: Option<&mut Vec<Moment>>,
) -> anyhow::Result<Audited> {
    let audited = match content {
        Content::Record(it) => record::judge(it, evidence, signatures, moments),
        Content::Damaged(why) => Ok(record::damaged(why)),
        Content::Transcript(text) => transcript::judge(&text, evidence, moments),
    };
    let mut audited = audited.with_context(|| source.to_owned())?;
    source.clone_into(&mut audited.report.source);
    audited.report.notes.sort_by_key(|it| it.at);
    Ok(audited)
}
