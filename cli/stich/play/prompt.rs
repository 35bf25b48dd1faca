//! What a player needs to see before a move.

use stich_client::v1::{self, Contract, Rank, seat_action::Kind, view::Table};

use crate::{
    output::{bold, dim},
    text::{action, card, join, suit},
};

/// The table, the viewer's hand and what it may do.
pub(super) fn lines(view: &v1::View) -> Vec<String> {
    let mut rows: Vec<(&str, String)> = Vec::new();
    let counts = || {
        let count = |it: &v1::Hand| format!("{} {}", it.seat(), it.card_count);
        join(view.hands.iter().map(count), ", ")
    };
    match &view.table {
        Some(Table::Hardenberg(table)) if table.contract() == Contract::Solitaire => {
            rows.extend([("Rows", join(table.rows.iter().map(row), "   ")), ("Cards", counts())]);
            if table.bonus_turn && !view.legal_moves.is_empty() {
                rows.push(("Bonus", "after your ace you may lay another card".into()));
            }
        }
        Some(Table::Hardenberg(table)) => rows.push(("Trick", trick(&table.trick))),
        Some(Table::Bauernheinrich(table)) => {
            let own = table.trumps.iter().find(|it| it.seat == view.viewer);
            rows.extend([("Cards", counts()), ("Trick", trick(&table.trick))]);
            rows.extend(own.map(|it| ("Trump", suit(it.suit()))));
        }
        None => return vec![waiting(view)],
    }
    for hand in view.hands.iter().filter(|it| it.seat != view.viewer && !it.cards.is_empty()) {
        rows.push(("Open", format!("{}: {}", hand.seat(), cards(hand))));
    }
    rows.extend(view.hands.iter().find(|it| it.seat == view.viewer).map(|it| ("Hand", cards(it))));

    let numbered =
        |(it, number): (_, u32)| format!("{}{}", dim(format_args!("{number}:")), action(it));
    rows.push(("Moves", join(view.legal_moves.iter().zip(1..).map(numbered), "  ")));
    // The request to end is open all the time, and would be noise.
    let challenges =
        view.side_actions.iter().filter(|it| matches!(it.kind, Some(Kind::Challenge(_))));
    rows.push(("Or", join(challenges.map(action), ", ")));

    let heading = match view.settings.as_ref().and_then(|it| it.turn_limit) {
        _ if view.legal_moves.is_empty() => format!("{} is on turn.", view.turn()),
        Some(limit) => {
            let limit = humantime::format_duration(limit.try_into().unwrap_or_default());
            format!("{} You have {limit} for a move.", bold("Your turn."))
        }
        None => bold("Your turn."),
    };
    let rows = rows.into_iter().filter(|(_, text)| !text.is_empty());
    let rows = rows.map(|(label, text)| format!("  {} {text}", dim(format_args!("{label:6}"))));
    [heading].into_iter().chain(rows).collect()
}

fn waiting(view: &v1::View) -> String {
    match v1::Seat::ALL.len().saturating_sub(view.players.len()) {
        0 => "Waiting for the cuts.".into(),
        1 => "Waiting for one more player.".into(),
        free => format!("Waiting for {free} more players."),
    }
}

/// The cards that fit, where a pass now would be a false one that the server lets through.
pub(super) fn false_pass(view: &v1::View) -> Option<String> {
    let is_solitaire =
        matches!(&view.table, Some(Table::Hardenberg(it)) if it.contract() == Contract::Solitaire);
    let game = view.settings.as_ref().and_then(|it| it.game);
    let is_refused =
        matches!(game, Some(v1::settings::Game::Hardenberg(it)) if it.refuse_false_pass);
    let moves = &view.legal_moves;
    let must_lay =
        !moves.is_empty() && moves.iter().all(|it| matches!(it.kind, Some(Kind::PlayCard(_))));
    (is_solitaire && must_lay && !is_refused).then(|| join(moves.iter().map(action), " "))
}

fn cards(hand: &v1::Hand) -> String {
    let suits = hand.cards.chunk_by(|a, b| a.suit == b.suit);
    join(suits.map(|cards| join(cards.iter().map(card), " ")), "   ")
}

fn trick(plays: &[v1::Play]) -> String {
    let play = |it: &v1::Play| format!("{} {}", it.seat(), card(&it.card.unwrap_or_default()));
    join(plays.iter().map(play), ", ")
}

fn row(row: &v1::Row) -> String {
    let end = |rank: Rank| card(&v1::Card { suit: row.suit, rank: rank.into() });
    if row.low == row.high {
        end(row.low())
    } else {
        format!("{}…{}", end(row.low()), end(row.high()))
    }
}
