//! A review in words, and as JSON.

use serde_json::{Value, json};
use stich_audit::{
    NoteKind, Playback, Verdict,
    review::{Account, Decision, Method, Unit},
};
use stich_engine::{Action, Move, Seat};
use stich_eventlog::convert;
use stich_story::prose::count;

use crate::words;

pub(super) struct Review<'a> {
    pub playback: &'a Playback,
    pub method: Method,
    pub decisions: &'a [Decision],
    /// Where only one was reviewed.
    pub seat: Option<Seat>,
}

impl Review<'_> {
    pub(super) fn text(&self, top: usize) -> String {
        let (report, Method { seed, samples }) = (&self.playback.loaded().report, self.method);
        let mut lines = vec![
            words::title(self.playback.loaded()),
            "Each move is held against the search bot's, from what that seat knew then.".to_owned(),
            format!("Costs are means over {samples} sampled deals, with 95% margins; seed {seed}."),
        ];
        if report.verdict() == Verdict::Invalid {
            let (unit, last) = (self.playback.loaded().unit(), report.followed);
            lines.push(format!("The match fails its audit, and is reviewed up to {unit} {last}."));
        }
        if report.notes.iter().any(|it| it.kind == NoteKind::HandsUnknown) {
            lines.push("The moves of a seat whose hand is not known are left out.".to_owned());
        } else if self.playback.is_secret(self.playback.last()) {
            lines.push(format!("Round {} is still secret, and is left out.", report.round));
        }
        for seat in self.seats() {
            let Account { decisions, agreed, cost, margin, costly } = self.account(seat);
            let (who, made) = (report.who(seat), count(decisions, "decision"));
            let lost = self.unit().amount(cost, margin);
            lines.push(format!("\n{who}: {made}, {agreed} as the bot; {lost} lost in all"));
            lines.extend(costly.iter().take(top).map(|it| format!("  {}", self.line(it))));
            match costly.len().saturating_sub(top) {
                _ if costly.is_empty() => lines.push("  no costly move".to_owned()),
                0 => {}
                more => lines.push(format!("  and {}", count(more, "other costly move"))),
            }
        }
        lines.join("\n") + "\n"
    }

    /// `event 41, round 2: ♥K costs 12.0 ± 1.5 points; the bot's move is ♥4`.
    pub(super) fn line(&self, it: &Decision) -> String {
        let Decision { number, round, played, best, .. } = *it;
        let (unit, cost) = (self.playback.loaded().unit(), self.unit().amount(it.cost, it.margin));
        let round =
            if self.unit() == Unit::Points { format!(", round {round}") } else { String::new() };
        match played == best {
            true => format!("{unit} {number}{round}: {played} is the bot's move too"),
            false => {
                format!("{unit} {number}{round}: {played} costs {cost}; the bot's move is {best}")
            }
        }
    }

    pub(super) fn json(&self) -> Value {
        let report = &self.playback.loaded().report;
        let action = |it: Move| convert::action_to_proto(Action::Move(it)).to_string();
        let player = |seat: Seat| {
            let it = self.account(seat);
            json!({
                "seat": seat.letter(),
                "name": report.players[seat].name,
                "decisions": it.decisions,
                "agreed": it.agreed,
                "cost": rounded(it.cost),
                "margin": rounded(it.margin),
                "costliest": it.costly.iter().map(|it| it.number).collect::<Vec<_>>(),
            })
        };
        let decision = |it: &Decision| {
            json!({
                "at": it.number,
                "line": it.line,
                "round": it.round,
                "seat": it.seat.letter(),
                "played": action(it.played),
                "best": action(it.best),
                "cost": rounded(it.cost),
                "margin": rounded(it.margin),
                "costly": it.is_costly(self.unit()),
            })
        };
        json!({
            "match_id": report.match_id().map(|id| id.to_string()),
            "verdict": report.verdict().name(),
            "seed": self.method.seed,
            "samples": self.method.samples,
            "unit": self.unit().name(),
            "players": self.seats().map(player).collect::<Vec<_>>(),
            "decisions": self.decisions.iter().map(decision).collect::<Vec<_>>(),
        })
    }

    fn unit(&self) -> Unit {
        Unit::of(self.playback.loaded().rules)
    }

    fn seats(&self) -> impl Iterator<Item = Seat> {
        Seat::ALL.into_iter().filter(|&seat| self.seat.is_none_or(|only| only == seat))
    }

    fn account(&self, seat: Seat) -> Account {
        Account::of(seat, self.decisions, self.unit())
    }
}

fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}
