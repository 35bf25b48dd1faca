//! The statistics in words, and as JSON.

use std::fmt::{self, Write};

use serde_json::{Value, json};
use stich_audit::stats::{Aborts, FALSE_ALARMS, Holder, KINDS, Row, Stats};
use stich_story::prose::count;

/// The table shows the seats and so many players, those with the most hands. All are tested.
const PLAYERS_SHOWN: usize = 12;

pub(super) fn json(stats: &Stats) -> Value {
    let tests = stats.rows.iter().flat_map(|row| {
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
        "suspicious": stats.is_suspicious(),
        "deals": stats.deals,
        "open_deals": stats.open_deals,
        "repeated_deals": stats.repeated_deals,
        "deleted": stats.deleted,
        "aborts": aborts_json(&stats.aborts),
        "tests": tests.collect::<Value>(),
    }})
}

fn write_table(stats: &Stats, f: &mut impl Write) -> fmt::Result {
    let mut rows: Vec<&Row> = stats.rows.iter().collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.hands));
    rows.truncate(4 + PLAYERS_SHOWN);
    let width = rows.iter().map(|it| name(&it.holder).chars().count()).max().unwrap_or(0);
    write!(f, "\n  {:width$} {:>7}", "", "hands")?;
    KINDS.iter().try_for_each(|(kind, _)| write!(f, " {kind:>8}"))?;
    for row in &rows {
        write!(f, "\n  {:width$} {:>7}", name(&row.holder), row.hands)?;
        for test in row.tests {
            write!(f, " {:>+8.1}", test.dealt as f64 - test.expected)?;
        }
    }
    write!(f, "\n  Each figure is the cards dealt, less the average for so many hands.")?;
    match stats.rows.len() - rows.len() {
        0 => writeln!(f),
        more => writeln!(f, " Not shown: {}.", count(more, "player")),
    }
}

pub(super) fn write(stats: &Stats, f: &mut impl Write) -> fmt::Result {
    let (deals, tests) = (count(stats.deals, "shuffled deal"), stats.rows.len() * KINDS.len());
    match (stats.deals, stats.is_suspicious()) {
        (0, _) => writeln!(f, "Statistics: there is no shuffled deal to test.")?,
        (_, true) => writeln!(f, "Statistics: suspicious. Chance does not explain these {deals}.")?,
        (_, false) => writeln!(f, "Statistics: nothing in {deals} goes beyond chance.")?,
    }
    for row in &stats.rows {
        for test in row.tests.iter().filter(|it| it.is_suspicious()) {
            let (holder, hands, odds) =
                (name(&row.holder), count(row.hands, "hand"), odds(test.chance));
            let (dealt, kind, expected) = (test.dealt, test.kind, test.expected);
            writeln!(
                f,
                "  {holder} got {dealt} {kind} in {hands}, against {expected} on average: \
                     fair deals do that less than once in {odds} audits."
            )?;
        }
    }
    if stats.deals > 0 {
        let once_in = 1.0 / FALSE_ALARMS;
        writeln!(
            f,
            "  Allowing for the {tests} tests made, fair deals look suspicious in at most 1 of \
                 {once_in} audits."
        )?;
    }
    for (number, noun) in [(stats.open_deals, "open deal"), (stats.repeated_deals, "repeated deal")]
    {
        if number > 0 {
            writeln!(f, "  Left out: {}.", count(number, noun))?;
        }
    }
    if stats.deleted > 0 {
        let deleted = count(stats.deleted, "match");
        writeln!(f, "  Deleted: {deleted}. A stub has no deal to test, but its abort is counted.")?;
    }
    if stats.deals > 0 {
        write_table(stats, f)?;
    }
    write_aborts(&stats.aborts, f)
}

fn name(holder: &Holder) -> String {
    match holder {
        Holder::Seat(seat) => format!("Seat {seat}"),
        Holder::Player(name) => format!("Player {name}"),
    }
}

fn aborts_json(aborts: &Aborts) -> Value {
    json!({
        "full_tables": aborts.full_tables,
        "during_cuts": aborts.during_cuts,
        "for_missing_cut": aborts.for_missing_cut,
        "in_first_round": aborts.in_first_round,
        "later": aborts.later,
    })
}

fn write_aborts(aborts: &Aborts, f: &mut impl Write) -> fmt::Result {
    let Aborts { full_tables, during_cuts, for_missing_cut, in_first_round, later } = *aborts;
    if full_tables == 0 {
        return Ok(());
    }
    let (around, tables) = (during_cuts + in_first_round, count(full_tables, "full table"));
    writeln!(f, "\nAborted around the cuts: {around} of {tables}.")?;
    if around + later == 0 {
        return Ok(());
    }
    writeln!(
        f,
        "  {during_cuts} while cuts were due ({for_missing_cut} for a missing cut), and \
             {in_first_round} in the first round. {later} more were aborted later."
    )?;
    if around > 0 {
        writeln!(f, "  An operator can veto deals so. Ask about a run of them.")?;
    }
    Ok(())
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
