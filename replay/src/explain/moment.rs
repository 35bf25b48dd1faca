//! `--at`: who acted, what the seat held and was allowed, and what came of it.

use anyhow::bail;
use stich_engine::{Action, Game, Layout, Move, Seat, Suit};
use stich_eventlog::Sequence;

use super::{Page, attempt, outcome, place, round_name};
use crate::{
    Match,
    audit::NoteKind,
    model::{By, Deed, Draw, Moment},
    words::{self, sentence},
};

/// The choice at a moment: the game as it stood, and the seat that had to choose.
struct Choice<'a> {
    game: &'a Game,
    seat: Option<Seat>,
}

pub(super) fn explain(
    page: &mut Page,
    loaded: &Match,
    number: u32,
    eyes: Option<Seat>,
    attempt: Option<(Option<Seat>, Action)>,
) -> anyhow::Result<()> {
    let is_open = loaded.report.result.is_none() || loaded.refused.is_some();
    let choice = match loaded.moments.last() {
        Some(last) if is_open && number == last.number + 1 => after_last(page, loaded, last, eyes),
        _ => recorded(page, loaded, loaded.at(number)?, eyes),
    };
    let Some((named, action)) = attempt else { return Ok(()) };
    let Some(seat) = named.or(eyes).or(choice.seat) else {
        bail!("nobody is on turn there: name the seat too, as in --try \"N 7H\"");
    };
    if eyes.is_some_and(|eyes| eyes != seat) {
        bail!("--as hides the hand of {seat}, which --try would need");
    }
    attempt::explain(page, choice.game, seat, action, eyes.is_some());
    Ok(())
}

/// The moment that is wrong, or that is still to come.
fn after_last<'a>(
    page: &mut Page,
    loaded: &Match,
    last: &'a Moment,
    eyes: Option<Seat>,
) -> Choice<'a> {
    let (game, after) = (&last.game, place(last));
    page.heading(match loaded.refused {
        Some((seat, action)) => {
            let (who, deed) = (loaded.report.who(seat), outcome::deed(action));
            format!(
                "After {after}, {who} is said to have {}, which is not sound.",
                deed.replace("took", "taken")
            )
        }
        None => format!("Nothing sound is recorded after {after}."),
    });
    let choice =
        Choice { game, seat: loaded.refused.map(|(seat, _)| seat).or(game.table().turn()) };
    situation(page, &choice, eyes);
    choice
}

fn recorded<'a>(
    page: &mut Page,
    loaded: &'a Match,
    moment: &'a Moment,
    eyes: Option<Seat>,
) -> Choice<'a> {
    let (before, who) = (loaded.before(moment), |seat| loaded.report.who(seat));
    let (what, actor) = match moment.deed {
        Deed::Created => (format!("a match of {} was set up", loaded.rules.name()), None),
        Deed::Joined { seat, ref name, bot } => (
            format!("{name}{} took {seat}'s seat", if bot.is_some() { ", a bot," } else { "" }),
            None,
        ),
        Deed::Cut { seat, by } => (format!("{} cut the cards", who(seat)), Some((seat, by))),
        Deed::Left { seat, by } => (format!("{seat} left the table"), Some((seat, by))),
        Deed::Dealt => ("the cards were dealt".to_owned(), None),
        Deed::Acted { seat, action, by } => {
            let agent = match by {
                By::Clock(_) => "the clock, for ",
                By::Bot if loaded.players()[seat].bot.is_none() => "a bot, for ",
                _ => "",
            };
            let comma = if agent.is_empty() { "" } else { "," };
            (format!("{agent}{}{comma} {}", who(seat), outcome::deed(action)), Some((seat, by)))
        }
        Deed::Aborted(_) => {
            let note = loaded.report.notes.iter().find(|it| it.kind == NoteKind::Aborted);
            (note.map(|it| it.message.clone()).unwrap_or_default(), None)
        }
    };
    page.heading(sentence(&format!("{}: {what}", place(moment))));
    if let Some(time) = moment.time {
        page.item("When", format_args!("{}, by the server's clock", words::time(time)));
    }
    if let Some((seat, by)) = actor {
        who_acted(page, loaded, moment, seat, by);
    }
    let Deed::Acted { seat, action, by } = moment.deed else {
        results(page, moment);
        let choice = Choice { game: &moment.game, seat: moment.game.table().turn() };
        if choice.seat.is_some() {
            page.heading("After that:");
            situation(page, &choice, eyes);
        }
        return choice;
    };
    let choice = Choice { game: before, seat: Some(seat) };
    situation(page, &choice, eyes);
    if eyes.is_none_or(|eyes| eyes == seat) {
        if let By::Clock(draw) = by {
            lot(page, before, seat, draw);
        }
        let mut passes =
            loaded.report.false_passes.iter().filter(|_| action == Action::Move(Move::Pass));
        if let Some(pass) = passes.find(|it| it.at.number == moment.number) {
            page.item("False pass", sentence(&pass.to_string()));
        }
    }
    results(page, moment);
    choice
}

fn who_acted(page: &mut Page, loaded: &Match, moment: &Moment, seat: Seat, by: By) {
    match by {
        By::Player { signed: true, after } => {
            page.item(
                "Who",
                format_args!("The player, having seen the match up to event {after}."),
            );
            page.item("Signed", "Yes, with the key that this player joined with:");
            page.item("", key_at(loaded, moment, seat));
        }
        By::Player { .. } => {
            page.item("Who", "The player, says the server.");
            page.item(
                "Signed",
                "No: this player joined without a key, so there is only the server's word.",
            );
        }
        By::Bot => {
            let since = match loaded.players()[seat].left_at {
                Some(left) => format!("since the player left, at event {left}"),
                None => "from the start".to_owned(),
            };
            page.item("Who", format_args!("The server's bot, which has had this seat {since}."));
            page.item("Signed", "No: a bot has no key.");
        }
        By::Clock(Draw { allowed, taken, .. }) => {
            page.item("Who", "The clock, because the time for the move had run out.");
            page.item("Signed", "No: the clock has no key.");
            let (allowed, taken) = (words::seconds(allowed), words::seconds(taken));
            page.item(
                "Time",
                format_args!("{allowed} allowed; {taken} taken since the last move or deal."),
            );
        }
        By::Unrecorded => page.item("Signed", "No: a transcript shows only what was typed."),
    }
}

/// Of the player who had the seat then, who may have left it since.
fn key_at(loaded: &Match, moment: &Moment, seat: Seat) -> String {
    let everyone = loaded.log.iter().flat_map(|log| log.state.roster().everyone());
    let earlier =
        everyone.filter(|it| it.player().seat == seat && it.joined_at < Sequence(moment.number));
    let key = earlier.max_by_key(|it| it.joined_at).and_then(|it| it.player().key);
    key.map(|key| words::hex(key.as_bytes())).unwrap_or_default()
}

fn situation(page: &mut Page, choice: &Choice<'_>, eyes: Option<Seat>) {
    let (game, table) = (choice.game, choice.game.table());
    let (Some(layout), Some(turn)) = (table.layout, table.turn()) else { return };
    let seat = eyes.or(choice.seat).unwrap_or(turn);
    let round = sentence(&format!("{}, {turn} on turn", round_name(table.rules, table.round)));
    page.item("Round", round);
    page.item("Table", on_table(&layout));
    if let Layout::Bauernheinrich(round) = layout {
        page.item("Trumps", format_args!("{seat} has {}.", round.trump(seat)));
    }
    let Some(hands) = game.hands() else {
        return page.item("Held", "Not known: the hands are secret until the round ends.");
    };
    page.item("Held", format_args!("{seat}: {}", hands[seat]));
    let moves = game.legal_moves(seat).iter().map(|it| it.to_string());
    let moves = moves.collect::<Vec<_>>().join(" ");
    let mut allowed = if moves.is_empty() { "no move".to_owned() } else { moves };
    allowed.extend(table.side_actions(seat).map(|action| format!("; {action}")));
    page.item("Allowed", allowed);
}

fn on_table(layout: &Layout) -> String {
    let Layout::Solitaire(round) = layout else {
        let trick = layout.trick();
        return if trick.is_empty() {
            "no card yet in this trick".to_owned()
        } else {
            outcome::plays(trick)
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

fn lot(page: &mut Page, before: &Game, seat: Seat, draw: Draw) {
    let moves = before.legal_moves(seat);
    let Some((lot, drawn)) = draw.lot.and_then(|lot| Some((lot, moves.by_lot(lot)?))) else {
        return page
            .item("Lot", "Not known: it follows from the round's secret, which is not revealed.");
    };
    let (count, made) = (moves.len(), words::count(before.table().moves, "move"));
    page.item("Lot", format_args!("{lot}, fixed by the round's seed and the {made} made before."));
    page.item(
        "",
        format_args!(
            "{lot} mod {count} = {}; counted from 0, that legal move is {drawn}.",
            lot % count
        ),
    );
}

fn results(page: &mut Page, moment: &Moment) {
    let mut results: Vec<_> = moment.outcomes.iter().map(outcome::sentence).collect();
    results.extend(moment.game.table().turn().map(|seat| format!("{seat} moves next.")));
    for (index, result) in results.iter().enumerate() {
        page.item(if index == 0 { "Result" } else { "" }, result);
    }
}
