//! The score sheet as a table of text.

use stich_engine::{PerSeat, Seat, hardenberg::game_of_round};
use stich_story::{Label, Names, Narrator, ScoreSheet, notation::signed, prose::capitalised};

use super::text;

const LABEL_WIDTH: usize = 23;
const NAME_WIDTH: usize = 11;

/// A column for each seat: the rounds, with a rule after each game, the totals and the places.
pub fn score_sheet(sheet: &ScoreSheet, names: &Names) -> Vec<String> {
    if sheet.is_empty() {
        return vec!["There is no score yet.".to_owned()];
    }
    let label = |label| Narrator::for_terminal(names).label(label);
    let seats = Seat::ALL.map(|seat| label(Label::Seat(seat)));
    let names = names.0.each_ref().map(|it| text::shorten(it.as_deref().unwrap_or(""), NAME_WIDTH));
    let width = names.iter().map(|name| text::width(name)).fold(7, usize::max) + 2;
    let row = |label: &str, cells: [String; 4]| {
        let cells = cells.map(|it| " ".repeat(width.saturating_sub(text::width(&it))) + &it);
        format!("{label:LABEL_WIDTH$}{}", cells.concat())
    };
    let points = |points: PerSeat<i32>| points.0.map(signed);
    let rule = "─".repeat(LABEL_WIDTH + 4 * width);

    let mut lines = vec![row("", names), row("", seats), rule.clone()];
    for game in sheet.rounds.chunk_by(|a, b| game_of_round(a.0) == game_of_round(b.0)) {
        for &(round, contract, scores) in game {
            let contract = contract.map(|it| capitalised(&label(Label::Contract(it))));
            lines
                .push(row(&format!("{round:<3} {}", contract.unwrap_or_default()), points(scores)));
        }
        lines.push(rule.clone());
    }
    lines.extend(sheet.totals.map(|it| row(&label(Label::TotalRow), points(it))));
    let places = sheet.standings.map(|it| it.0.map(|it| label(Label::Place(it.place))));
    lines.extend(places.map(|places| row(&label(Label::PlaceRow), places)));
    lines
}
