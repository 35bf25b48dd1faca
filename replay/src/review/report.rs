//! A review in words, and as JSON.

use serde_json::{Value, json};
use stich_engine::{Action, Move, Seat};
use stich_eventlog::convert;

use super::{Decision, Method, Unit};
use crate::{Verdict, screen::Film, words::count};

pub(super) struct Review<'a> {
    pub film: &'a Film,
    pub method: Method,
    pub decisions: &'a [Decision],
    /// Where only one was reviewed.
    pub seat: Option<Seat>,
}

/// One seat's decisions, added up.
struct Account {
    decisions: usize,
    agreed: usize,
    cost: f64,
    margin: f64,
    /// The costliest first.
    costly: Vec<Decision>,
}

impl Review<'_> {
    pub(super) fn text(&self, top: usize) -> String {
        let (report, Method { seed, samples }) = (&self.film.loaded().report, self.method);
        let mut lines = vec![
            self.film.title(),
            "Each move is held against the search bot's, from what that seat knew then.".to_owned(),
            format!("Costs are means over {samples} sampled deals, with 95% margins; seed {seed}."),
        ];
        if report.verdict() == Verdict::Invalid {
            let (unit, last) = (self.film.unit(), report.followed);
            lines.push(format!("The match fails its audit, and is reviewed up to {unit} {last}."));
        }
        if self.film.is_secret(self.film.last()) {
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
        let (unit, cost) = (self.film.unit(), self.unit().amount(it.cost, it.margin));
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
        let report = &self.film.loaded().report;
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
        Unit::of(self.film.loaded().rules)
    }

    fn seats(&self) -> impl Iterator<Item = Seat> {
        Seat::ALL.into_iter().filter(|&seat| self.seat.is_none_or(|only| only == seat))
    }

    fn account(&self, seat: Seat) -> Account {
        let own = || self.decisions.iter().filter(move |it| it.seat == seat);
        let mut costly: Vec<Decision> =
            own().filter(|it| it.is_costly(self.unit())).copied().collect();
        costly.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        // `sum` would start from -0, and print it for a seat without decisions.
        let total = |of: fn(&Decision) -> f64| own().map(of).fold(0.0, |sum, it| sum + it);
        Account {
            decisions: own().count(),
            agreed: own().filter(|it| it.played == it.best).count(),
            cost: total(|it| it.cost),
            // Each cost comes from deals of its own, so their errors are independent.
            margin: total(|it| it.margin * it.margin).sqrt(),
            costly,
        }
    }
}

fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}
