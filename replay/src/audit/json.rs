//! A report as `audit --json` prints it.

use serde_json::{Value, json};
use stich_engine::{Card, PerSeat, Seat};

use super::{Position, Report};
use crate::words;

impl Report {
    /// `docs/disputes.md` lists the fields.
    pub fn to_json(&self) -> Value {
        let findings = self.findings.iter().map(
            |it| json!({ it.at.key(): it.at.value(), "reason": it.reason, "message": it.message }),
        );
        let notes = self.notes.iter().map(|it| {
            json!({ it.at.key(): it.at.value(), "kind": it.kind.name(), "message": it.message })
        });
        let standings = self.standings.iter().flat_map(PerSeat::iter).map(
            |(seat, it)| json!({ "seat": seat.letter(), "place": it.place, "points": it.points }),
        );
        let false_passes = self.false_passes.iter().map(|it| {
            json!({
                it.at.key(): it.at.value(),
                "seat": it.seat.letter(),
                "fitted": it.fitted.iter().map(Card::code).collect::<Value>(),
                "caught": it.caught_at.is_some(),
            })
        });
        json!({
            "verdict": self.verdict().name(),
            "match_id": self.match_id().map(|id| id.to_string()),
            "server_key": self.seal.as_ref().and_then(|it| it.server_key).map(|it| words::hex(&it)),
            "trusted": self.is_trusted(),
            "findings": findings.collect::<Value>(),
            "notes": notes.collect::<Value>(),
            "standings": standings.collect::<Value>(),
            "source": self.source,
            "game": self.rules.map(|it| it.name().to_lowercase()),
            "seats": Seat::ALL.map(|seat| self.seat_to_json(seat)),
            "false_passes": false_passes.collect::<Value>(),
            "rematch": self.seal.as_ref().and_then(|it| it.rematch.as_ref()).map(|it| {
                json!({ "of": it.previous.match_id.as_str(), "confirmed": it.is_confirmed })
            }),
        })
    }

    fn seat_to_json(&self, seat: Seat) -> Value {
        let player = &self.players[seat];
        let Some(tally) = self.seal.as_ref().map(|it| it.actions[seat]) else {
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
}

impl Position {
    fn key(self) -> &'static str {
        if self.line.is_some() { "line" } else { "sequence" }
    }

    fn value(self) -> u32 {
        self.line.unwrap_or(self.number)
    }
}
