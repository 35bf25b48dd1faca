//! A report as `audit --json` prints it.

use serde_json::{Value, json};
use stich_audit::{Position, Report};
use stich_engine::{Card, PerSeat, Seat};

use crate::words;

/// `docs/disputes.md` lists the fields.
pub fn json(report: &Report) -> Value {
    let findings = report.findings.iter().map(
        |it| json!({ key(it.at): value(it.at), "reason": it.reason.name(), "message": it.message }),
    );
    let notes = report.notes.iter().map(
        |it| json!({ key(it.at): value(it.at), "kind": it.kind.name(), "message": it.message }),
    );
    let standings =
        report.standings.iter().flat_map(PerSeat::iter).map(
            |(seat, it)| json!({ "seat": seat.letter(), "place": it.place, "points": it.points }),
        );
    let false_passes = report.false_passes.iter().map(|it| {
        json!({
            key(it.at): value(it.at),
            "seat": it.seat.letter(),
            "fitted": it.fitted.iter().map(Card::code).collect::<Value>(),
            "caught": it.caught_at.is_some(),
        })
    });
    json!({
        "verdict": report.verdict().name(),
        "match_id": report.match_id().map(|id| id.to_string()),
        "server_key": report.seal.as_ref().and_then(|it| it.server_key).map(|it| words::hex(&it)),
        "trusted": report.is_trusted(),
        "findings": findings.collect::<Value>(),
        "notes": notes.collect::<Value>(),
        "standings": standings.collect::<Value>(),
        "source": report.source,
        "game": report.rules.map(|it| it.name().to_lowercase()),
        "seats": Seat::ALL.map(|seat| seat_json(report, seat)),
        "false_passes": false_passes.collect::<Value>(),
        "rematch": report.seal.as_ref().and_then(|it| it.rematch.as_ref()).map(|it| {
            json!({ "of": it.previous.match_id.as_str(), "confirmed": it.is_confirmed })
        }),
    })
}

fn seat_json(report: &Report, seat: Seat) -> Value {
    let player = &report.players[seat];
    let Some(tally) = report.seal.as_ref().map(|it| it.actions[seat]) else {
        return json!({ "seat": seat.letter(), "name": player.name });
    };
    json!({
        "seat": seat.letter(),
        "name": player.name,
        "public_key": player.key.map(|it| words::hex(&it)),
        "cut": player.has_cut,
        "signed": tally.signed,
        "unsigned": tally.unsigned,
        "by_bot": tally.by_bot,
        "by_clock": tally.by_clock,
    })
}

fn key(at: Position) -> &'static str {
    if at.line.is_some() { "line" } else { "sequence" }
}

fn value(at: Position) -> u32 {
    at.line.unwrap_or(at.number)
}
