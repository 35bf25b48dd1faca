//! What a player needs to see before a move.

use std::time::Duration;

use stich_client::v1::{self, seat_action::Kind};
use stich_replay::screen::table_as_lines;
use stich_story::{Narrator, Picture};

use crate::output::{bold, dim, with_red_cards};

/// Room for any hand of Hardenberg on one line.
const WIDTH: u16 = 76;

/// The table, with the viewer's hand and what it may do. `view` is the one that `picture` shows,
/// and `limit` the length of its turn.
pub(super) fn lines(picture: &Picture, view: &v1::View, limit: Option<Duration>) -> Vec<String> {
    let words = Narrator::for_terminal(&picture.names);
    let awaited = picture.awaits().map(|it| words.prompt(&it)).unwrap_or_default();
    if picture.round() == 0 {
        return vec![awaited];
    }
    let heading = match limit {
        _ if view.legal_moves.is_empty() => awaited,
        Some(limit) => {
            let limit = humantime::format_duration(limit);
            format!("{} {awaited} You have {limit} for a move.", bold("Your turn."))
        }
        None => format!("{} {awaited}", bold("Your turn.")),
    };
    let numbered = |(it, number): (_, u32)| format!("{}{it}", dim(format_args!("{number}:")));
    let moves: Vec<_> = picture.legal.iter().zip(1..).map(numbered).collect();
    // The request to end is open all the time, and would be noise.
    let others =
        view.side_actions.iter().filter(|it| !matches!(it.kind, Some(Kind::RequestEnd(_))));
    let others: Vec<_> = others.map(ToString::to_string).collect();
    let choices = [("Moves", moves.join("  ")), ("Or", others.join(", "))];
    let choices = choices.into_iter().filter(|(_, text)| !text.is_empty());
    let choices = choices.map(|(label, text)| format!("{} {text}", dim(format_args!("{label:6}"))));
    let rows =
        table_as_lines(picture, WIDTH).into_iter().chain(choices).map(|it| format!("  {it}"));
    [heading].into_iter().chain(rows).map(|line| with_red_cards(&line)).collect()
}
