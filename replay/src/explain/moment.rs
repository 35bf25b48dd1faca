//! `--at` and `--try`: who acted, what the seat held and was allowed, and what came of it.

use stich_audit::{
    Reason,
    explain::{Attempt, Author, Explanation, Legality, Lot, Situation, Subject},
};
use stich_engine::{Layout, Suit};
use stich_eventlog::{Call, Fault, Ground};
use stich_story::{
    Draw, Label, News, notation,
    prose::{capitalised, count, seconds, sentence},
};

use super::page::{Page, place};
use crate::words::{hex, time};

impl Page<'_> {
    pub(super) fn moment(&mut self, it: &Explanation) {
        self.heading(self.subject(it));
        if let Some(when) = it.time {
            self.item("When", format_args!("{}, by the server's clock", time(when)));
        }
        it.author.into_iter().for_each(|(_, author)| self.author(author));
        let next = it.next.map(|seat| format!("{seat} moves next."));
        let results: Vec<_> = it.results.iter().map(|it| self.result(it)).chain(next).collect();
        if let Subject::Other { .. } = it.subject {
            self.items("Result", results);
            if let Some(situation) = &it.situation {
                self.heading("After that:");
                self.situation(situation);
            }
        } else {
            it.situation.iter().for_each(|it| self.situation(it));
            it.lot.into_iter().for_each(|lot| self.lot(lot));
            self.items("False pass", it.false_pass.map(|it| sentence(&it.to_string())));
            self.items("Result", results);
        }
        it.attempt.iter().for_each(|it| self.attempt(it));
    }

    fn subject(&self, it: &Explanation) -> String {
        let (who, done) =
            (|seat| self.loaded.report.who(seat), |action| self.words.label(Label::Done(action)));
        match it.subject {
            Subject::Action { at, seat, action } => {
                let agent = match it.author {
                    Some((_, Author::Clock(_))) => format!("the clock, for {},", who(seat)),
                    Some((_, Author::Bot { since: Some(_) })) => {
                        format!("a bot, for {},", who(seat))
                    }
                    _ => who(seat),
                };
                sentence(&format!("{}: {agent} {}", place(at), done(action)))
            }
            Subject::Other { at, ref news } => {
                let told = self.words.paragraph(news);
                let told = if told.is_empty() { "the cards were dealt." } else { &told };
                capitalised(&format!("{}: {told}", place(at)))
            }
            Subject::Refused { after, seat, action } => {
                let (after, who, done) = (place(after), who(seat), done(action));
                format!("After {after}, {who} is said to have {done}, which is not sound.")
            }
            Subject::Open { after } => format!("Nothing sound is recorded after {}.", place(after)),
        }
    }

    /// With the flag that tells more.
    fn result(&self, news: &News) -> String {
        let told = self.words.sentence(news);
        match news {
            News::Dealt { round, .. } => format!("{told} --deal {round} shows the cards."),
            News::RoundEnded { round, .. } => format!("{told} --score {round} shows why."),
            _ => told,
        }
    }

    fn author(&mut self, author: Author) {
        match author {
            Author::KeyHolder { key, after } => {
                self.item(
                    "Who",
                    format_args!("The player, having seen the match up to event {after}."),
                );
                self.item("Signed", "Yes, with the key that this player joined with:");
                self.item("", hex(&key));
            }
            Author::Player => {
                self.item("Who", "The player, says the server.");
                self.item(
                    "Signed",
                    "No: this player joined without a key, so there is only the server's word.",
                );
            }
            Author::Bot { since } => {
                let since = match since {
                    Some(left) => format!("since the player left, at event {left}"),
                    None => "from the start".to_owned(),
                };
                self.item(
                    "Who",
                    format_args!("The server's bot, which has had this seat {since}."),
                );
                self.item("Signed", "No: a bot has no key.");
            }
            Author::Clock(Draw { allowed, taken, ground, .. }) => {
                self.item("Who", "The clock, because the time for the move had run out.");
                self.item("Signed", "No: the clock has no key.");
                let is_called = matches!(ground, Ground::Called(_));
                let start = if is_called { "move, deal or call" } else { "move or deal" };
                let (allowed, taken) = (seconds(allowed), seconds(taken));
                self.item(
                    "Time",
                    format_args!("{allowed} allowed; {taken} taken since the last {start}."),
                );
                self.items(
                    "",
                    match ground {
                        Ground::TurnLimit => None,
                        Ground::Called(Call { by, at, .. }) => {
                            Some(format!("{by} called the clock on this seat at event {at}."))
                        }
                        Ground::Away => Some("The seat was away, and someone else was not.".into()),
                    },
                );
            }
            Author::Unrecorded => {
                self.item("Signed", "No: a transcript shows only what was typed.")
            }
        }
    }

    fn situation(&mut self, &Situation { ref table, seat, held, legal }: &Situation) {
        let (Some(layout), Some(turn)) = (table.layout, table.turn()) else { return };
        self.item("Round", sentence(&format!("{}, {turn} on turn", self.round_name(table.round))));
        self.item("Table", on_table(&layout));
        self.items("Trumps", layout.trump_suit(seat).map(|suit| format!("{seat} has {suit}.")));
        let Some(held) = held else {
            return self.item("Held", "Not known: the hands are secret until the round ends.");
        };
        self.item("Held", format_args!("{seat}: {held}"));
        let moves = legal.iter().map(|it| it.to_string()).collect::<Vec<_>>().join(" ");
        let mut allowed = if moves.is_empty() { "no move".to_owned() } else { moves };
        allowed.extend(table.side_actions(seat).map(|action| format!("; {action}")));
        self.item("Allowed", allowed);
    }

    fn lot(&mut self, lot: Option<Lot>) {
        let Some(Lot { number, moves_before, choices, drawn }) = lot else {
            return self.item(
                "Lot",
                "Not known: it follows from the round's secret, which is not revealed.",
            );
        };
        let (made, index) = (count(moves_before, "move"), number % choices);
        self.items(
            "Lot",
            [
                format!("{number}, fixed by the round's seed and the {made} made before."),
                format!(
                    "{number} mod {choices} = {index}; counted from 0, that legal move is {drawn}."
                ),
            ],
        );
    }

    fn attempt(&mut self, it: &Attempt) {
        let (verdict, why) = match it.legality {
            Legality::Legal => ("legal".to_owned(), None),
            Legality::FalsePass(fitted) => (
                "a false pass, accepted at the seat's own risk".to_owned(),
                Some(format!("{fitted} fitted.")),
            ),
            Legality::Unknown => (
                "that cannot be told yet".to_owned(),
                Some("Nothing on the table forbids it, but the hands are still secret.".to_owned()),
            ),
            Legality::Refused(refusal) => (
                format!("not legal [{}]", Reason::from(&Fault::from(refusal))),
                Some(sentence(&refusal.to_string())),
            ),
        };
        let words = self.words;
        let done = words.label(Label::Done(it.action));
        self.heading(format_args!("Had {} {done} there: {verdict}.", it.seat));
        self.items("Why", why);
        self.item("Rule", words.rule(it.rule));
        self.items("Result", it.results.iter().map(|news| words.sentence(news)));
    }
}

fn on_table(layout: &Layout) -> String {
    let Some(round) = layout.solitaire() else {
        return match layout.trick() {
            trick if trick.is_empty() => "no card yet in this trick".to_owned(),
            trick => notation::plays(trick),
        };
    };
    let row = |suit: Suit| match round.row(suit)? {
        (low, high) if low == high => Some(format!("{}{low}", suit.symbol())),
        (low, high) => Some(format!("{0}{low} to {0}{high}", suit.symbol())),
    };
    let rows: Vec<_> = Suit::ALL.into_iter().filter_map(row).collect();
    let rows = if rows.is_empty() { "no row yet".to_owned() } else { rows.join(", ") };
    if round.is_bonus_turn() { rows + "; a bonus turn, after an ace" } else { rows }
}
