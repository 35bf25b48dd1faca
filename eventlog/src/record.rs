//! A match as one file, `*.stich`.

use bytes::Bytes;
use prost::Message;
use stich_proto::{RECORD_FORMAT, Surplus, check_no_surplus, v1};

/// No record is read that is larger. The longest match that the rules allow stays far below it:
/// `docs/record-format.md` has the sum.
pub const SIZE_LIMIT: usize = 32 << 20;

/// Nor one with more events, since even an empty one takes memory to decode.
pub const EVENT_LIMIT: usize = 250_000;

/// An auditor decodes no larger event. The largest sound one, with 20 open deals, has under 9 KiB.
pub const EVENT_SIZE_LIMIT: usize = 64 << 10;

/// Nor more outcomes, cards, scores and the like in all. The longest match has under 100,000.
pub const ITEM_LIMIT: usize = 500_000;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    #[error("this is not a Stich record")]
    Foreign,
    #[error("a record has at most {} MiB and {EVENT_LIMIT} events", SIZE_LIMIT >> 20)]
    TooLarge,
    #[error("the record is cut short or damaged ({0})")]
    Damaged(#[from] prost::DecodeError),
    #[error(
        "bytes follow the record's end, as when a mail or an editor adds a newline: only its first {0} bytes are the record"
    )]
    BytesAfterEnd(usize),
    #[error("the record holds more than its events and receipt: {0}")]
    Surplus(#[from] Surplus),
}

/// Whether a file starts as a record does.
pub fn is_record(file: &[u8]) -> bool {
    file.strip_prefix(&[0x0a, RECORD_FORMAT.len() as u8])
        .is_some_and(|rest| rest.starts_with(RECORD_FORMAT.as_bytes()))
}

/// Takes a file apart. Nothing in it is judged yet.
pub fn decode(file: Bytes) -> Result<v1::MatchRecord, RecordError> {
    if !is_record(&file) {
        return Err(RecordError::Foreign);
    }
    if file.len() > SIZE_LIMIT || field_ends(&file).count() > EVENT_LIMIT + 2 {
        return Err(RecordError::TooLarge);
    }
    let record =
        v1::MatchRecord::decode(file.clone()).map_err(|error| why_undecodable(&file, error))?;
    check_no_surplus(&record, &file)?;
    Ok(record)
}

/// The file of a whole log, and the receipt for its last event.
pub fn encode(events: Vec<Bytes>, receipt: v1::Receipt) -> Vec<u8> {
    v1::MatchRecord { format: RECORD_FORMAT.to_owned(), events, receipt: Some(receipt) }
        .encode_to_vec()
}

/// A part of a file. Written one after another, the parts of a log are its file: the first is the
/// one that `starts`, and the last has the receipt.
pub fn encode_part(starts: bool, events: Vec<Bytes>, receipt: Option<v1::Receipt>) -> Vec<u8> {
    let format = if starts { RECORD_FORMAT.to_owned() } else { String::new() };
    v1::MatchRecord { format, events, receipt }.encode_to_vec()
}

fn why_undecodable(file: &Bytes, error: prost::DecodeError) -> RecordError {
    let end = field_ends(file).last().unwrap_or(0);
    match v1::MatchRecord::decode(file.slice(..end)) {
        Ok(record) if record.receipt.is_some() => RecordError::BytesAfterEnd(end),
        _ => error.into(),
    }
}

/// Where each of the file's fields ends, as far as it can be walked.
fn field_ends(file: &[u8]) -> impl Iterator<Item = usize> {
    use prost::encoding::{DecodeContext, decode_key, skip_field};
    let mut rest = file;
    std::iter::from_fn(move || {
        let (number, wire_type) = decode_key(&mut rest).ok()?;
        skip_field(wire_type, number, &mut rest, DecodeContext::default()).ok()?;
        Some(file.len() - rest.len())
    })
}
