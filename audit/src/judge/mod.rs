//! The verdict on a match.

mod record;
mod signer;
mod stub;
mod transcript;
mod witness;

use bytes::Bytes;
use stich_engine::{Action, Seat};
use stich_eventlog::{Event, MatchState, Signatures};
use stich_proto::v1;
use stich_story::Moment;

use crate::{
    Content, Report, Unjudged,
    players::{self, KnownPlayer},
};

/// What an auditor has from elsewhere than the record.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// The server's keys. Where there is any, a record must be signed by one of them.
    pub trusted_keys: Vec<[u8; 32]>,
    /// Each is held against the match that it names.
    pub receipts: Vec<v1::Receipt>,
    /// A seat under one of these names must have signed with that key.
    pub players: Vec<KnownPlayer>,
}

/// How far to go with a record, whose signatures can take seconds.
#[derive(Clone, Copy)]
pub struct Effort<'a> {
    pub signatures: Signatures,
    /// Asked before each event. Once it says no, the work ends as [`Unjudged::Abandoned`].
    pub is_wanted: &'a dyn Fn() -> bool,
}

impl Effort<'static> {
    pub const FULL: Self = Self { signatures: Signatures::Verify, is_wanted: &|| true };
}

/// Audits a file that holds one match. `source` names it in the report.
pub fn audit_bytes(source: &str, file: Bytes, evidence: &Evidence) -> Result<Report, Unjudged> {
    audit(source, Content::from_bytes(file)?, evidence)
}

pub fn audit(source: &str, content: Content, evidence: &Evidence) -> Result<Report, Unjudged> {
    Ok(judge(source, content, evidence, Effort::FULL, None)?.report)
}

/// Says what a match is, in a fraction of the time: the players' signatures go unchecked.
pub fn skim(source: &str, content: Content) -> Result<Report, Unjudged> {
    let effort = Effort { signatures: Signatures::Trust, ..Effort::FULL };
    Ok(judge(source, content, &Evidence::default(), effort, None)?.report)
}

/// A record's own contents.
pub struct Log {
    /// All that could be decoded, also past a bad one.
    pub events: Vec<Event>,
    pub receipt: Option<v1::Receipt>,
    /// After the last sound event.
    pub state: MatchState,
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
    effort: Effort<'_>,
    moments: Option<&mut Vec<Moment>>,
) -> Result<Audited, Unjudged> {
    let mut audited = match content {
        Content::Record(it) => record::judge(it, evidence, effort, moments)?,
        Content::Stub(it) => stub::judge(&it, evidence),
        Content::Damaged(why) => record::damaged(why),
        Content::Transcript(it) => transcript::judge(&it, evidence, moments),
    };
    players::check(&mut audited.report, &evidence.players);
    source.clone_into(&mut audited.report.source);
    audited.report.notes.sort_by_key(|it| it.at);
    Ok(audited)
}
