//! A match in protobuf's JSON form.

use serde_json::{Value, json};
use stich_audit::Match;
use stich_engine::{Outcome, Rules};
use stich_eventlog::{Settings, convert};
use stich_proto::{
    JsonError, to_json,
    v1::{self, match_event::Cause},
};
use stich_story::{Happening, Moment};

use crate::output;

const FORMAT: &str = "stich.v1 json";

pub(super) fn write(loaded: &Match) -> anyhow::Result<String> {
    let events: Result<Value, JsonError> = match &loaded.log {
        Some(log) => log.events.iter().map(|it| to_json(&it.message)).collect(),
        None => loaded.moments.iter().map(|it| to_json(&as_event(it, loaded.rules))).collect(),
    };
    let starts_round =
        |it: &&Moment| matches!(it.outcomes.last(), Some(Outcome::RoundStarted { .. }));
    let deals = loaded.moments.iter().filter(starts_round).filter_map(|it| it.game.dealt());
    let deals: Result<Value, _> = deals.map(|it| to_json(&convert::deal_to_proto(it))).collect();
    let receipt = loaded.log.as_ref().and_then(|log| log.receipt.as_ref());
    let whole = json!({
        "format": FORMAT,
        "players": loaded.players().0.each_ref().map(|it| &it.name),
        "deals": deals?,
        "events": events?,
        "receipt": receipt.map(to_json).transpose()?,
    });
    Ok(output::harmless_json(&format!("{whole:#}")))
}

/// A transcript's moment, with those fields of an event that it can fill.
fn as_event(moment: &Moment, rules: Rules) -> v1::MatchEvent {
    let cause = match moment.happening {
        Happening::Created(_) => Some(Cause::Created(v1::MatchCreated {
            settings: Some(Settings::new(rules).to_proto()),
            ..Default::default()
        })),
        Happening::Acted { seat, action, .. } => Some(Cause::Acted(v1::SeatActed {
            seat: convert::seat_number(seat),
            action: Some(convert::action_to_proto(action)),
            ..Default::default()
        })),
        _ => None,
    };
    v1::MatchEvent {
        sequence: moment.number,
        cause,
        outcomes: moment.outcomes.iter().map(|it| convert::outcome_to_proto(it, None)).collect(),
        turn: convert::optional_seat_number(moment.game.table().turn()),
        ..Default::default()
    }
}
