//! `--score`: each point traced to its trick, and each place to its move.

use stich_audit::{
    Position,
    explain::{Entry, RoundScore},
};
use stich_engine::{Ending, FinishedTrick, PerSeat, Seat};
use stich_story::{
    Label, News,
    notation::{self, signed},
    prose::{list, sentence},
};

use super::page::{Page, place};

impl Page<'_> {
    pub(super) fn scores(&mut self, rounds: &[RoundScore]) {
        let rules = self.loaded.rules;
        for it in rounds {
            let aim = self.words.aim(rules, rules.contract(it.round));
            self.heading(format_args!("{} {aim}", sentence(&self.round_name(it.round))));
            it.entries.iter().for_each(|(at, entry)| self.entry(*at, entry));
            if !it.has_ended {
                self.line("The round is not over, so it does not count yet.");
            }
        }
    }

    fn entry(&mut self, at: Position, entry: &Entry) {
        let at = place(at);
        match *entry {
            Entry::Trick { number, trick, cards, is_penalty_itself } => {
                let FinishedTrick { seat, trick, points } = trick;
                let is_last = u32::from(number) == self.loaded.rules.hand_size();
                let itself = if is_last { "the last trick" } else { "the trick" };
                let cards = cards.iter().map(|card| card.to_string());
                let costs = list(cards.chain(is_penalty_itself.then(|| itself.to_owned())));
                let plays = notation::plays(&trick);
                let line = format_args!("{seat:<5} {points:>4} for {costs}, at {at}: {plays}");
                self.item(format_args!("Trick {number}"), line);
            }
            Entry::WentOut { seat, points: Some(points), .. } => {
                let points = signed(points);
                self.item(
                    "Out first",
                    format_args!("{seat:<5} {points} for its last card, at {at}"),
                );
            }
            Entry::WentOut { seat, place, points: None } => {
                let line = format_args!("{seat} laid its last card at {at}");
                self.item(format_args!("Place {place}"), line);
            }
            Entry::Caught { seat, points, ref passes } => {
                self.item("Caught", format_args!("{seat:<5} {points} at {at}, for passing"));
                self.items(
                    "",
                    passes.iter().map(|it| format!("  at {} with {}", it.at, it.fitted)),
                );
            }
            Entry::Scored(it) => {
                self.item("Round", by_seat(it.scores, signed));
                self.item("Totals", by_seat(it.totals, signed));
            }
            Entry::Ended { result, held } => {
                if let Some(held) = held {
                    let cards = |count: u8| self.words.label(Label::Cards(count.into()));
                    let left = held.iter().filter(|&(_, &count)| count > 0);
                    let left =
                        list(left.map(|(seat, &count)| format!("{seat} with {}", cards(count))));
                    self.item("Still in", left);
                }
                self.item("End", self.words.sentence(&News::MatchEnded(result.ending)));
                match result.ending {
                    Ending::Aborted => self.item("", "An abort leaves the running round unscored."),
                    Ending::Stalemate => {
                        self.item("", "Those still in are placed by fewest cards.")
                    }
                    Ending::PlayedOut | Ending::Requested | Ending::Threshold => {}
                }
                self.items(
                    "Places",
                    result.standings.map(|it| by_seat(it, |it| it.place.to_string())),
                );
            }
        }
    }
}

/// `North -20, East 0, South +200, West 0`.
fn by_seat<T: Copy>(values: PerSeat<T>, text: impl Fn(T) -> String) -> String {
    Seat::ALL.map(|seat| format!("{seat} {}", text(values[seat]))).join(", ")
}
