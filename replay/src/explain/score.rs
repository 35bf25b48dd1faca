//! `--score`: each point traced to its trick, and each place to its move.

use stich_engine::{FinishedTrick, Layout, Outcome, Rules, hardenberg::Contract};

use super::{Page, Round, outcome, place, round_name};
use crate::{
    Match,
    model::Moment,
    words::{self, sentence},
};

pub(super) fn explain(page: &mut Page, loaded: &Match, rounds: &[Round<'_>]) {
    for round in rounds {
        let name = round_name(loaded.rules, round.number);
        page.heading(sentence(&format!("{name}: {}", tariff(loaded.rules, round.number))));
        let (mut tricks, mut has_ended) = (0, false);
        for moment in round.played {
            for outcome in &moment.outcomes {
                tricks += u32::from(matches!(outcome, Outcome::TrickWon(_)));
                has_ended |= matches!(outcome, Outcome::RoundEnded { .. });
                trace(page, loaded, moment, outcome, tricks);
            }
        }
        if !has_ended {
            page.line("The round is not over, so it does not count yet.");
        }
    }
}

fn tariff(rules: Rules, round: u32) -> String {
    let Rules::Hardenberg(house) = rules else {
        return "no points; seats are placed as they go out, and in a stalemate by fewest cards"
            .into();
    };
    let exempt = if house.club_jack_exempt { " other than ♣J" } else { "" };
    match Contract::of_round(round) {
        Contract::NoTricks => "-10 for each trick".into(),
        Contract::NoClubs if house.clubs_per_card => format!("-20 for each club{exempt}"),
        Contract::NoClubs => format!("-20 for each trick that holds a club{exempt}"),
        Contract::NoQueens => "-50 for each queen".into(),
        Contract::KingAndLast => "-100 for each of the two".into(),
        Contract::Solitaire => {
            "+200 for the first seat out, or -200 for a false pass that is caught".into()
        }
    }
}

/// `tricks` counts those of the round so far.
fn trace(page: &mut Page, loaded: &Match, moment: &Moment, outcome: &Outcome, tricks: u32) {
    let (at, before) = (place(moment), loaded.before(moment).table());
    match (outcome, before.layout) {
        (Outcome::TrickWon(trick), Some(Layout::Tricks(round))) if trick.points != 0 => {
            let FinishedTrick { seat, points, .. } = trick;
            let cards = trick.trick.cards() & round.contract().penalty_cards(round.house());
            let mut costs: Vec<_> = cards.iter().map(|card| card.to_string()).collect();
            match round.contract() {
                Contract::NoTricks => costs.push("the trick".to_owned()),
                Contract::KingAndLast if tricks == 13 => costs.push("the last trick".to_owned()),
                _ => {}
            }
            let (costs, plays) = (words::list(costs), outcome::plays(&trick.trick));
            let line = format_args!("{seat:<5} {points:>4} for {costs}, at {at}: {plays}");
            page.item(format_args!("Trick {tricks}"), line);
        }
        (Outcome::WentOut { seat, .. }, Some(Layout::Solitaire(_))) => {
            page.item("Out first", format_args!("{seat:<5} +200 for its last card, at {at}"));
        }
        (Outcome::WentOut { seat, place }, _) => {
            page.item(
                format_args!("Place {place}"),
                format_args!("{seat} laid its last card at {at}"),
            );
        }
        (Outcome::FalsePassCaught(seats), _) => {
            for seat in seats.iter() {
                let passes = loaded.report.false_passes.iter();
                let passes = passes.filter(|it| it.round == before.round && it.seat == seat);
                page.item("Caught", format_args!("{seat:<5} -200 at {at}, for passing"));
                passes.for_each(|it| {
                    page.item("", format_args!("  at {} with {}", it.at, it.fitted))
                });
            }
        }
        (Outcome::RoundEnded { scores: Some(it), .. }, _) => {
            page.item("Round", outcome::points(&it.scores));
            page.item("Totals", outcome::points(&it.totals));
        }
        (Outcome::MatchEnded(_), layout) => {
            if let Some(Layout::Bauernheinrich(_)) = layout {
                let counts = moment.game.table().seen.counts;
                let left = counts.iter().filter(|&(_, &count)| count > 0);
                let left = left
                    .map(|(seat, &count)| format!("{seat} with {}", words::count(count, "card")));
                page.item("Still in", words::list(left));
            }
            page.item("End", outcome::sentence(outcome));
            if loaded.report.is_aborted() {
                page.item("", "An abort leaves the running round unscored, and no standings.");
            }
        }
        _ => {}
    }
}
