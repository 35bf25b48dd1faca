//! All that a client needs to show a table to a person, without knowing a rule.

use stich_engine::{CardSet, Layout, Play, Seat, Suit, hardenberg::Contract};
use stich_eventlog::{SeatAction, convert::card_to_proto};
use stich_proto::v1;

use crate::{Label, Language, Narrator, News, Picture, Rule, seat_and_name};

impl Picture {
    /// For a `view` of this table, whose moves and side actions it labels.
    pub fn guide(&self, view: &v1::View, language: Language) -> v1::Guide {
        let (table, words) =
            (&self.table, Narrator::for_people(language, &self.names, self.viewer));
        let prompt = match table.result {
            Some(result) => words.paragraph(&News::of_ending(result)),
            None => self.awaits().map(|it| words.prompt(&it)).unwrap_or_default(),
        };
        let offers = |all| actions(all).map(|it| words.offer(it)).collect();
        let told = |rules: &[Rule]| rules.iter().map(|&it| words.rule(it)).collect::<Vec<_>>();
        let rules_behind = |action| match action {
            SeatAction::Game(action) => told(Rule::behind(action)).join(" "),
            _ => String::new(),
        };
        let contracts = (1..=Contract::ALL.len() as u32).filter_map(|it| table.rules.contract(it));
        let hand = self.viewer.map(|seat| self.hand(seat)).unwrap_or_default();
        let trumps = self.viewer.zip(table.layout).map(trumps_of).unwrap_or_default();
        let cards = || hand.iter().copied();
        let seats = Seat::ALL.into_iter().filter_map(|seat| self.seat_line(seat, &words));
        v1::Guide {
            title: words.heading(self),
            aim: words.aim(table.rules, self.contract()),
            prompt,
            move_labels: offers(&view.legal_moves),
            side_action_labels: offers(&view.side_actions),
            hand: cards().map(card_to_proto).collect(),
            trumps: cards().filter(|&it| trumps.contains(it)).map(card_to_proto).collect(),
            hand_labels: cards().map(|it| words.label(Label::Card(it))).collect(),
            table_lines: seats.chain(self.middle_line(&words)).collect(),
            rules: told(table.layout.as_ref().map(Rule::of_round).unwrap_or_default()),
            side_action_rules: actions(&view.side_actions).map(rules_behind).collect(),
            false_pass_warning: self.false_pass().map(|it| words.prompt(&it)).unwrap_or_default(),
            round_names: contracts.map(|it| words.label(Label::Contract(it))).collect(),
        }
    }

    /// `North (Anna): 7 cards, trumps ♥`. There is none for a seat that is free.
    fn seat_line(&self, seat: Seat, words: &Narrator<'_>) -> Option<String> {
        let (name, is_dealt) = (self.names[seat].as_deref(), self.table.layout.is_some());
        let who = seat_and_name(words.label(Label::Seat(seat)), name);
        if !is_dealt {
            return name.map(|_| who);
        }
        let labels = [Label::Cards(self.count(seat))].into_iter().chain(self.badges(seat));
        let labels = labels.chain(self.score(seat).map(Label::Score)).map(|it| words.label(it));
        Some(format!("{who}: {}", labels.collect::<Vec<_>>().join(", ")))
    }

    /// The open trick, or the solitaire's rows.
    fn middle_line(&self, words: &Narrator<'_>) -> Option<String> {
        let played = |&Play { seat, card }: &Play| {
            let who = self.names[seat].clone().unwrap_or_else(|| words.label(Label::Seat(seat)));
            format!("{} ({who})", words.label(Label::Card(card)))
        };
        let row = |suit: Suit| {
            let (low, high) = self.solitaire()?.row(suit)?;
            Some(words.label(Label::Row(suit, low, high)))
        };
        let layout = self.table.layout?;
        let lying = layout.trick().plays().iter().map(played);
        let lying: Vec<String> = lying.chain(Suit::ALL.into_iter().filter_map(row)).collect();
        let heading = words.label(Label::OnTheTable);
        (!lying.is_empty()).then(|| format!("{heading}: {}", lying.join(", ")))
    }
}

fn actions(all: &[v1::SeatAction]) -> impl Iterator<Item = SeatAction> {
    all.iter().filter_map(|it| SeatAction::from_proto(Some(it)).ok())
}

fn trumps_of((seat, layout): (Seat, Layout)) -> CardSet {
    layout.common_trumps() | layout.trump_suit(seat).map(CardSet::of_suit).unwrap_or_default()
}
