//! A sitting from a step of a record or a transcript.

use stich_audit::{Effort, Match, NoSuchMoment, api::Picked};
use stich_engine::{CardSet, Sight};
use stich_eventlog::{Fault, Signatures, convert};
use stich_proto::{
    Rejection,
    v1::{self, Reason},
};
use stich_story::Happening;

use crate::{
    seed::Seed,
    sitting::{Round, Sitting},
};

/// After that step, or after the last.
pub(crate) fn at_step(
    file: Vec<u8>,
    match_index: u32,
    step: Option<u32>,
    seed: Seed,
) -> Result<Sitting, Rejection> {
    let loaded = load(file, match_index, Effort::FULL)?;
    let last = loaded.moments.len() as u32;
    // What is sound of a broken match must not pass for the whole of it.
    if let (None, Err(why @ NoSuchMoment::AfterFinding { .. })) = (step, loaded.at(last + 1)) {
        return Err(Rejection::malformed("source", why));
    }
    let sitting = follow(&loaded, step.unwrap_or(last), "step", seed)?;
    if sitting.game().hands().is_none() {
        let round = sitting.table().round;
        let problem = match loaded.log {
            Some(_) => format!("the hands of round {round} are still secret"),
            None => format!("the transcript does not tell all the hands of round {round}"),
        };
        return Err(Rejection::new(Reason::ActionNotAvailable, problem));
    }
    Ok(sitting)
}

/// The record gives what everyone has seen, the view one hand, and the seed the rest.
pub(crate) fn at_view(view: &v1::View, record: Vec<u8>, seed: Seed) -> Result<Sitting, Rejection> {
    let seat = convert::seat(view.viewer, "view.viewer")?;
    let hand = view.hands.iter().find(|it| it.seat == view.viewer);
    let hand = hand.ok_or_else(|| Rejection::malformed("view", "the cards are not dealt yet"))?;
    let hand = hand.cards.iter().map(|it| convert::card(it, "view.hands"));
    let hand = hand.collect::<Result<CardSet, _>>()?;

    // This is done for each move, and the player's client has checked the signatures.
    let loaded = load(record, 0, Effort { signatures: Signatures::Trust, ..Effort::FULL })?;
    let foreign = || Rejection::malformed("view", "is not of this record's match");
    if loaded.report.match_id().is_some_and(|id| id.as_str() != view.match_id) {
        return Err(foreign());
    }
    let sitting = follow(&loaded, view.sequence, "view.sequence", seed)?;
    sitting.redealt(&Sight { seat, hand, table: *sitting.table() }, seed).ok_or_else(foreign)
}

fn load(file: Vec<u8>, match_index: u32, effort: Effort<'_>) -> Result<Match, Rejection> {
    Ok(Match::load_with("", Picked::from_file(file.into(), match_index)?.content, effort)?)
}

/// Where that step leaves the table waiting for cards, the source's next deal is taken too.
/// An abort is no part of the play, and is passed over.
fn follow(loaded: &Match, step: u32, field: &str, seed: Seed) -> Result<Sitting, Rejection> {
    loaded.at(step).map_err(|why| Rejection::malformed(field, why))?;
    let mut rounds: Vec<Round> = Vec::new();
    for moment in &loaded.moments {
        let before = loaded.before(moment);
        if moment.number > step && !before.awaits_deal() {
            break;
        }
        if let (&Happening::Acted { seat, action, .. }, Some(round)) =
            (&moment.happening, rounds.last_mut())
        {
            round.actions.push((seat, action));
        }
        let deals = moment.each_frame(before).filter(|it| it.starts_round());
        rounds.extend(deals.map(|it| Round::new(*it.before, *it.game)));
    }
    match rounds.pop() {
        Some(latest) => Sitting::resume(rounds, latest, seed)
            .map_err(|why| Rejection::malformed("source", Fault::from(why))),
        None => Ok(Sitting::new(loaded.at(1)?.game, seed)),
    }
}
