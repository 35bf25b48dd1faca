//! Records written by a separate implementation fold without a finding.
#![allow(clippy::unwrap_used)]

use stich_eventlog::{
    Event, Phase, RevealedSecrets, Signatures, check_chain, check_receipt, record, replay,
};

#[test]
fn every_record_of_the_cases_is_sound() {
    for (name, phase) in [
        ("bauernheinrich", Phase::Over),
        ("bauernheinrich-left-during-cuts", Phase::Over),
        ("hardenberg", Phase::Over),
        ("hardenberg-aborted", Phase::Over),
        ("hardenberg-running", Phase::Playing),
    ] {
        let path = format!("{}/../tests/cases/{name}.stich", env!("CARGO_MANIFEST_DIR"));
        let record = record::decode(std::fs::read(path).unwrap().into()).unwrap();
        let (events, undecodable) = Event::decode_log(record.events);
        assert_eq!(undecodable, None, "{name}");
        assert_eq!(check_chain(&events), Ok(()), "{name}");
        assert_eq!(check_receipt(&events, record.receipt.as_ref()), Ok(()), "{name}");
        let state = replay(&events, &RevealedSecrets::in_log(&events), Signatures::Verify, |_| {});
        assert_eq!(state.map(|state| state.phase()).map_err(|stop| stop.at), Ok(phase), "{name}");
    }
}
