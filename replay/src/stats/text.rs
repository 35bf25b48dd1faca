//! The statistics in words, and as JSON.

use std::fmt::{self, Formatter};

use serde_json::{Value, json};

use super::{FALSE_ALARMS, Holder, KINDS, Row, Stats};
use crate::words::count;

/// The table shows the seats and so many players, those with the most hands. All are tested.
const PLAYERS_SHOWN: usize = 12;

impl Stats {
    pub(crate) fn to_json(&self) -> Value {
        let tests = self.rows.iter().flat_map(|row| {
            let (key, holder) = match &row.holder {
                Holder::Seat(seat) => ("seat", seat.letter().to_string()),
                Holder::Player(name) => ("player", name.clone()),
            };
            row.tests.map(|it| {
                json!({
                    key: holder,
                    "cards": it.kind,
                    "hands": row.hands,
                    "dealt": it.dealt,
                    "expected": it.expected,
                    "chance": it.chance,
                    "suspicious": it.is_suspicious(),
                })
            })
        });
        json!({ "stats": {
            "suspicious": self.is_suspicious(),
            "deals": self.deals,
            "open_deals": self.open_deals,
            "repeated_deals": self.repeated_deals,
            "aborts": self.aborts.to_json(),
            "tests": tests.collect::<Value>(),
        }})
    }

    fn write_table(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut rows: Vec<&Row> = self.rows.iter().collect();
        rows.sort_by_key(|row| std::cmp::Reverse(row.hands));
        rows.truncate(4 + PLAYERS_SHOWN);
        let width = rows.iter().map(|it| it.holder.to_string().chars().count()).max().unwrap_or(0);
        write!(f, "\n  {:width$} {:>7}", "", "hands")?;
        KINDS.iter().try_for_each(|(kind, _)| write!(f, " {kind:>8}"))?;
        for row in &rows {
            write!(f, "\n  {:width$} {:>7}", row.holder.to_string(), row.hands)?;
            for test in row.tests {
                write!(f, " {:>+8.1}", test.dealt as f64 - test.expected)?;
            }
        }
        write!(f, "\n  Each figure is the cards dealt, less the average for so many hands.")?;
        match self.rows.len() - rows.len() {
            0 => writeln!(f),
            more => writeln!(f, " Not shown: {}.", count(more, "player")),
        }
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (deals, tests) = (count(self.deals, "shuffled deal"), self.rows.len() * KINDS.len());
        match (self.deals, self.is_suspicious()) {
            (0, _) => writeln!(f, "Statistics: there is no shuffled deal to test.")?,
            (_, true) => {
                writeln!(f, "Statistics: suspicious. Chance does not explain these {deals}.")?
            }
            (_, false) => writeln!(f, "Statistics: nothing in {deals} goes beyond chance.")?,
        }
        for row in &self.rows {
            for test in row.tests.iter().filter(|it| it.is_suspicious()) {
                let (holder, hands, odds) =
                    (&row.holder, count(row.hands, "hand"), odds(test.chance));
                let (dealt, kind, expected) = (test.dealt, test.kind, test.expected);
                writeln!(
                    f,
                    "  {holder} got {dealt} {kind} in {hands}, against {expected} on average: \
                     fair deals do that less than once in {odds} audits."
                )?;
            }
        }
        if self.deals > 0 {
            let once_in = 1.0 / FALSE_ALARMS;
            writeln!(
                f,
                "  Allowing for the {tests} tests made, fair deals look suspicious in at most 1 of \
                 {once_in} audits."
            )?;
        }
        for (number, noun) in
            [(self.open_deals, "open deal"), (self.repeated_deals, "repeated deal")]
        {
            if number > 0 {
                writeln!(f, "  Left out: {}.", count(number, noun))?;
            }
        }
        if self.deals > 0 {
            self.write_table(f)?;
        }
        self.aborts.fmt(f)
    }
}

impl fmt::Display for Holder {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seat(seat) => write!(f, "Seat {seat}"),
            Self::Player(name) => write!(f, "Player {name}"),
        }
    }
}

/// Rounded down to a power of ten.
fn odds(chance: f64) -> &'static str {
    const POWERS: [&str; 8] = [
        "100",
        "1,000",
        "10,000",
        "100,000",
        "a million",
        "10 million",
        "100 million",
        "a billion",
    ];
    POWERS[((-chance.log10()) as usize).clamp(2, 9) - 2]
}
