//! A match in protobuf's JSON form. As values it would take many times its size, so each event is
//! written before the next is converted.

use std::io::{self, Write};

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

pub(super) fn write(loaded: &Match, out: &mut dyn Write) -> io::Result<()> {
    let players = json!(loaded.players().0.each_ref().map(|it| &it.name));
    write!(out, "{{\n  \"format\": \"{FORMAT}\",\n  \"players\": {},", indented(&players, "\n  "))?;
    let starts_round =
        |it: &&Moment| matches!(it.outcomes.last(), Some(Outcome::RoundStarted { .. }));
    let deals = loaded.moments.iter().filter(starts_round).filter_map(|it| it.game.dealt());
    write_list(out, "deals", deals.map(|it| to_json(&convert::deal_to_proto(it))))?;
    match &loaded.log {
        Some(log) => write_list(out, "events", log.events.iter().map(|it| to_json(&it.message)))?,
        None => {
            let events = loaded.moments.iter().map(|it| to_json(&as_event(it, loaded.rules)));
            write_list(out, "events", events)?;
        }
    }
    let receipt = loaded.log.as_ref().and_then(|log| log.receipt.as_ref());
    let receipt = json!(receipt.map(to_json).transpose().map_err(io::Error::other)?);
    writeln!(out, "\n  \"receipt\": {}\n}}", indented(&receipt, "\n  "))
}

fn write_list(
    out: &mut dyn Write,
    name: &str,
    items: impl Iterator<Item = Result<Value, JsonError>>,
) -> io::Result<()> {
    write!(out, "\n  \"{name}\": [")?;
    let (mut separator, mut end) = ("", "");
    for item in items {
        write!(out, "{separator}\n    {}", indented(&item.map_err(io::Error::other)?, "\n    "))?;
        (separator, end) = (",", "\n  ");
    }
    write!(out, "{end}],")
}

fn indented(value: &Value, line_break: &str) -> String {
    output::harmless_json(&format!("{value:#}")).trim_end().replace('\n', line_break)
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
