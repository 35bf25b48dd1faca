//! Holds each rematch against the record of the tournament before it, where that is at hand.

use std::collections::HashMap;

use stich_eventlog::{FaultReason, MatchId, Previous, Sequence, TitleHolder};
use stich_proto::Hash;
use stich_story::prose;

use crate::{Report, Verdict};

/// What a tournament leaves to a rematch.
struct Legacy {
    last_hash: Hash,
    /// A stub does not say.
    title_holders: Option<Vec<TitleHolder>>,
}

/// Adds a finding to each rematch that the record of the tournament before does not bear out.
pub fn check_rematches(reports: &mut [Report]) {
    let mut legacies: HashMap<MatchId, Vec<Legacy>> = HashMap::new();
    for report in
        reports.iter().filter(|it| matches!(it.verdict(), Verdict::Valid | Verdict::Deleted))
    {
        if let Some((id, seal)) = report.match_id().zip(report.seal.as_ref()) {
            let title_holders = (!seal.is_deleted).then(|| seal.title_holders.clone());
            legacies
                .entry(id)
                .or_default()
                .push(Legacy { last_hash: seal.last_hash, title_holders });
        }
    }
    for report in reports {
        if let Some(rematch) = report.seal.as_mut().and_then(|it| it.rematch.as_mut())
            && let Some(legacies) = legacies.get(&rematch.previous.match_id)
        {
            match compare(&rematch.previous, legacies) {
                Ok(is_confirmed) => rematch.is_confirmed = is_confirmed,
                Err((reason, message)) => report.find(Sequence::FIRST.into(), reason, message),
            }
        }
    }
}

/// There are several `legacies` where several files hold that match.
fn compare(claimed: &Previous, legacies: &[Legacy]) -> Result<bool, (FaultReason, String)> {
    let id = claimed.match_id;
    let Some(legacy) = legacies
        .iter()
        .filter(|it| it.last_hash == claimed.hash)
        .max_by_key(|it| it.title_holders.is_some())
    else {
        let message = format!("this rematch follows another history of {id} than its record has");
        return Err((FaultReason::ChainBroken, message));
    };
    let Some(holders) = &legacy.title_holders else { return Ok(false) };
    if *holders == claimed.title_holders {
        return Ok(true);
    }
    let (claimed, actual) = (title_holders(&claimed.title_holders), title_holders(holders));
    Err((
        FaultReason::OutcomeWrong,
        format!("it gives the title to {claimed}, but {id} left it to {actual}"),
    ))
}

/// `Anna (Ms Hardenberg) and Ben (Hardenberg)`, or `nobody`.
pub fn title_holders(holders: &[TitleHolder]) -> String {
    match holders {
        [] => "nobody".to_owned(),
        _ => prose::list(
            holders
                .iter()
                .map(|it| format!("{} ({})", it.name, stich_eventlog::title(it.honorific))),
        ),
    }
}
