//! The score sheet.

use stich_client::{
    Printable,
    v1::{self, Contract, Seat},
};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{and, contract, ordinal, signed, title};
use crate::output::{bold, dim, yellow};

const LABEL_WIDTH: usize = 17;
const NAME_WIDTH: usize = 13;

#[derive(Debug, Default)]
pub(crate) struct Sheet {
    players: Vec<v1::Player>,
    rounds: Vec<(u32, Contract, Vec<v1::Score>)>,
    totals: Vec<v1::Score>,
    standings: Vec<v1::Standing>,
}

impl Sheet {
    pub(super) fn seat(&mut self, player: &v1::Player) {
        self.players.retain(|it| it.seat != player.seat);
        self.players.push(player.clone());
    }

    pub(super) fn add_round(&mut self, contract: Contract, ended: &v1::RoundEnded) {
        self.rounds.push((ended.round, contract, ended.scores.clone()));
        self.totals.clone_from(&ended.totals);
    }

    pub(super) fn finish(&mut self, result: &v1::MatchResult) {
        self.standings.clone_from(&result.standings);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rounds.is_empty() && self.standings.is_empty()
    }

    /// A column for each seat: the rounds, the totals and the places. Then the winner and the title.
    pub(crate) fn lines(&self) -> Vec<String> {
        let names = Seat::ALL.map(|seat| shorten(&self.name(seat)));
        let width = names.iter().map(|name| name.width()).fold(7, usize::max) + 2;
        let row = |label: &str, cells: [String; 4]| {
            let cells = cells.map(|it| " ".repeat(width.saturating_sub(it.width())) + &it);
            format!("  {label:LABEL_WIDTH$}{}", cells.concat())
        };
        let rule = dim(format_args!("  {}", "─".repeat(LABEL_WIDTH + 4 * width)));

        let seats = Seat::ALL.map(|seat| seat.to_string());
        let mut lines = vec![bold(row("", names)), dim(row("", seats)), rule.clone()];
        for (index, (round, it, scores)) in self.rounds.iter().enumerate() {
            lines.push(row(&format!("{round:<3} {}", contract(*it)), points(scores)));
            if *it == Contract::Solitaire || index + 1 == self.rounds.len() {
                lines.push(rule.clone());
            }
        }
        if !self.totals.is_empty() {
            lines.push(bold(row("Total", points(&self.totals))));
        }
        if !self.standings.is_empty() {
            let place = |seat| {
                let standing = self.standings.iter().find(|it| it.seat() == seat);
                standing.map_or("", |it| ordinal(it.place)).to_owned()
            };
            lines.extend([row("Place", Seat::ALL.map(place)), String::new(), self.honours()]);
        }
        lines
    }

    fn honours(&self) -> String {
        let winners: Vec<Seat> =
            self.standings.iter().filter(|it| it.place == 1).map(v1::Standing::seat).collect();
        let verb = if winners.len() == 1 { "wins" } else { "share first place" };
        let mut text = format!("  {} {verb}.", and(winners.iter().map(|&it| bold(self.name(it)))));
        for seat in self.standings.iter().filter(|it| it.holds_title).map(v1::Standing::seat) {
            let honorific = self.player(seat).map(v1::Player::honorific).unwrap_or_default();
            text += &format!(" {} is now {}.", self.name(seat), yellow(title(honorific)));
        }
        text
    }

    fn player(&self, seat: Seat) -> Option<&v1::Player> {
        self.players.iter().find(|it| it.seat() == seat)
    }

    fn name(&self, seat: Seat) -> String {
        self.player(seat).map_or(seat.to_string(), |it| Printable(&it.name).to_string())
    }
}

fn points(scores: &[v1::Score]) -> [String; 4] {
    let of = |seat| scores.iter().find(|it| it.seat() == seat).map(|it| signed(it.points));
    Seat::ALL.map(|seat| of(seat).unwrap_or_default())
}

fn shorten(name: &str) -> String {
    if name.width() <= NAME_WIDTH {
        return name.to_owned();
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < NAME_WIDTH
    };
    name.chars().take_while(fits).chain(['…']).collect()
}
