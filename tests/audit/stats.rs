//! `audit --stats`.

use serde_json::Value;
use stich_engine::{CardSet, Seat};
use stich_eventlog::{AbortCause, Settings};

use crate::{
    program::{Desk, on_cases},
    table::{NAMES, Sitter::*, Table, bauernheinrich},
};

/// Nobody cuts, and Anna sits at `seat`.
fn dealt(seed: u64, seat: Seat) -> Table {
    let mut table = Table::new(seed, bauernheinrich());
    seat.clockwise()
        .into_iter()
        .zip(NAMES)
        .for_each(|(seat, name)| table.join(seat, name, Keyless));
    table
}

/// Sixty matches in which Anna changes seats. For each, the operator tries secrets until her hand
/// `is_wanted`. Every one of the records is valid.
fn season(is_wanted: impl Fn(CardSet) -> bool) -> Desk {
    let (desk, mut seeds) = (Desk::new(), 0..);
    for (number, seat) in (0..60).zip(Seat::ALL.into_iter().cycle()) {
        let mut tables = seeds.by_ref().map(|seed| dealt(seed, seat));
        let table = tables.find(|it| is_wanted(it.state.game().hands().unwrap()[seat])).unwrap();
        desk.put(&format!("{number}.stich"), table.played_out().file());
    }
    desk
}

fn stats(desk: &Desk) -> Value {
    desk.run("audit . --stats --json").json().pop().unwrap()["stats"].take()
}

#[test]
fn a_fair_folder_passes() {
    let desk = season(|_| true);
    desk.run("audit . --stats")
        .says(0, &["nothing in 60 shuffled deals goes beyond chance", "48 tests"]);
    let stats = stats(&desk);
    let jacks = stats["tests"].as_array().unwrap().iter().filter(|it| it["cards"] == "jacks");
    assert_eq!(jacks.map(|it| it["dealt"].as_u64().unwrap()).sum::<u64>(), 2 * 4 * 60);
}

#[test]
fn a_rigged_folder_is_flagged_though_the_favourite_changes_seats() {
    let desk = season(|hand| (hand & CardSet::JACKS).len() >= 2);
    desk.run("audit .").says(0, &["60 valid"]);
    desk.run("audit . --stats")
        .says(1, &["Statistics: suspicious", "Player Anna got", "jacks in 60 hands"]);
    let stats = stats(&desk);
    let flagged = stats["tests"].as_array().unwrap().iter().filter(|it| it["suspicious"] == true);
    assert!(flagged.into_iter().all(|it| it["cards"] == "jacks" && it["seat"].is_null()));
}

#[test]
fn copies_and_open_deals_raise_no_alarm() {
    let desk = Desk::new();
    let open_deals = vec![bauernheinrich().rules.shuffled_deal(&[1; 32], Seat::North)];
    let (settings, copied) =
        (Settings { open_deals, ..bauernheinrich() }, dealt(0, Seat::North).played_out());
    for seed in 1..=30 {
        desk.put(
            &format!("open{seed}.stich"),
            Table::new(seed, settings.clone()).seated([Bot; 4]).file(),
        );
        desk.put(&format!("copy{seed}.stich"), copied.file());
    }
    desk.run("audit . --stats")
        .says(0, &["nothing in 1 shuffled deal goes", "Left out: 30 open deals"]);
    on_cases("audit hardenberg.txt hardenberg.stich --stats")
        .says(0, &["10 shuffled deals", "10 repeated deals"]);
}

#[test]
fn aborts_around_the_cuts_are_counted() {
    let desk = Desk::new();
    for (seed, sitters, cause) in [
        (1, &[Keyed; 4][..], AbortCause::CutMissing),
        (2, &[Keyed; 4], AbortCause::Operator),
        (3, &[Bot; 4], AbortCause::Operator),
        (4, &[Keyed; 3], AbortCause::Host),
    ] {
        let mut table = Table::new(seed, bauernheinrich());
        Seat::ALL
            .into_iter()
            .zip(sitters)
            .for_each(|(seat, &it)| table.join(seat, NAMES[seat as usize], it));
        table.abort(cause, "");
        desk.put(&format!("{seed}.stich"), table.file());
    }
    desk.put("5.stich", dealt(5, Seat::North).played_out().file());
    let expected = serde_json::json!({"full_tables": 4, "during_cuts": 2, "for_missing_cut": 1, "in_first_round": 1, "later": 0});
    assert_eq!(stats(&desk)["aborts"], expected);
    desk.run("audit . --stats").says(0, &["Aborted around the cuts: 3 of 4 full tables"]);
}
