//! What the fuzz targets check. `tests/audit/corpus.rs` replays the corpus through the same code.

use std::fs;

use ed25519_dalek::SigningKey;
use prost::Message;
use stich_audit::{Content, Evidence, Match, Verdict, audit, audit_bytes, transcript::read_deals};
use stich_engine::Rules;
use stich_eventlog::{Stub, record};
use stich_proto::{
    Hash, RECORD_FORMAT, sign_receipt,
    v1::{self, match_event::Cause},
};
use stich_replay::audit::{Text, json};
use stich_store::{DataFolder, Salvage};

/// Any bytes after those that mark a record.
pub fn record(input: &[u8]) {
    let start = v1::MatchRecord { format: RECORD_FORMAT.to_owned(), ..Default::default() };
    check([&start.encode_to_vec(), input].concat());
}

/// Any events, chained and signed as a cheating operator would, so that they reach the rules.
pub fn events(input: &[u8]) {
    let Ok(given) = v1::MatchRecord::decode(input) else { return };
    let key = SigningKey::from_bytes(&[9; 32]);
    let (mut log, mut id, mut hash) = (Vec::new(), String::new(), None::<Hash>);
    for mut event in given.events.into_iter().filter_map(|it| v1::MatchEvent::decode(it).ok()) {
        event.sequence = log.len() as u32 + 1;
        event.previous_hash = hash.map(|it| it.to_vec()).unwrap_or_default();
        if let (Some(Cause::Created(created)), None) = (&mut event.cause, hash) {
            created.server_key = key.verifying_key().to_bytes().to_vec();
            id.clone_from(&created.match_id);
        }
        let bytes = event.encode_to_vec();
        hash = Some(Hash::of_event(&bytes));
        log.push(bytes.into());
    }
    let receipt = sign_receipt(&key, &id, log.len() as u32, &hash.unwrap_or_default());
    check(record::encode(log, receipt));
}

/// Any bytes as a file.
pub fn transcript(input: &[u8]) {
    check(input.to_vec());
    let _ = read_deals(input, Rules::Bauernheinrich);
}

/// Any request to the JSON layer. No answer can steer a terminal by an escape.
pub fn connect(input: &[u8]) {
    thread_local! {
        static RUNTIME: tokio::runtime::Runtime =
            tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    }
    let answer = RUNTIME.with(|it| it.block_on(stich_server::echo_connect_call(input)));
    assert!(answer.is_none_or(|it| !it.starts_with(b"{") || !it.contains(&0x1b)));
}

/// Any bytes as a data folder's write-ahead log, with the checksums that let them be read.
pub fn folder(input: &[u8]) {
    let (mut wal, mut at, mut checksum) = (input.to_vec(), 0, crc32fast::Hasher::new());
    while let Some(&length) = wal[at..].first_chunk()
        && let Some(body) = wal.get(at + 8..at + 8 + u32::from_be_bytes(length) as usize)
    {
        let next = at + 8 + body.len();
        checksum.update(body);
        wal[at + 4..at + 8].copy_from_slice(&checksum.clone().finalize().to_be_bytes());
        at = next;
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("durable"),
        format!("stich.v1 durable {:020} {:08x}\n", 0, crc32fast::hash(&[0; 8])),
    )
    .unwrap();
    fs::write(folder.path().join("wal"), wal).unwrap();
    let salvage = Salvage::scan(folder.path()).expect("any folder can be searched");
    salvage.match_ids().into_iter().for_each(|id| drop(salvage.record(id)));
    if let Ok(store) = DataFolder::open(folder.path()) {
        store.match_ids().iter().for_each(|&id| drop(store.record(id)));
    }
}

/// Any bytes as a seat file, a receipt, a stub, a list of players and an action.
pub fn small(input: &[u8]) {
    let _ = stich_client::SavedSeat::parse(input);
    let _ = stich_audit::receipts::read(input.to_vec());
    let _ = stich_audit::players::read(input);
    let _ = Stub::read(input.to_vec().into());
    if let Ok(action) = String::from_utf8_lossy(input).parse::<v1::SeatAction>() {
        assert_eq!(action.to_string().parse::<v1::SeatAction>().ok(), Some(action));
    }
}

fn check(file: Vec<u8>) {
    Content::all_in(file.into()).into_iter().flatten().for_each(check_match);
}

/// Nothing panics, nothing printed can steer a terminal, loading agrees with auditing, and a sound
/// match is still sound as a transcript.
fn check_match(content: Content) {
    let Ok(report) = audit("input", content.clone(), &Evidence::default()) else { return };
    let text = Text(&report).to_string();
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    let Ok(loaded) = Match::load("input", content) else {
        return assert_eq!(report.verdict(), Verdict::Invalid);
    };
    assert_eq!(json(&loaded.report), json(&report));
    assert_eq!(loaded.moments.len(), report.followed as usize);
    if report.verdict() != Verdict::Invalid {
        let transcript = loaded.to_transcript();
        let again = audit_bytes("again", transcript.clone().into(), &Evidence::default());
        let again = again.expect("a transcript that was written can be judged");
        assert_eq!(again.findings, [], "{transcript}");
        if !report.is_aborted() {
            assert_eq!((again.verdict(), again.standings), (report.verdict(), report.standings));
        }
    }
}
