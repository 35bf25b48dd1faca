//! What the fuzz targets check. `tests/audit/corpus.rs` replays the corpus through the same code.

use ed25519_dalek::SigningKey;
use prost::Message;
use stich_audit::{Content, Evidence, Match, Verdict, audit, audit_bytes, transcript::read_deals};
use stich_engine::Rules;
use stich_eventlog::record;
use stich_proto::{
    Hash, RECORD_FORMAT, sign_receipt,
    v1::{self, match_event::Cause},
};
use stich_replay::audit::{Text, json};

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
