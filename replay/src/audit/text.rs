//! A report in plain words.

use std::fmt::{self, Formatter};

use stich_audit::{Finding, NoteKind, Position, Reason, Report, Seal, title_holders};
use stich_engine::{Ending, Seat};
use stich_proto::Printable;
use stich_story::{
    Language,
    prose::{count, list, sentence},
};

use crate::words;

/// Displays the whole report.
pub struct Text<'a>(pub &'a Report);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(report) = self;
        writeln!(f, "{}", headline(report))?;
        report.findings.iter().try_for_each(|it| writeln!(f, "  {it}"))?;
        writeln!(f, "{}", meaning(report))?;
        if let Some(rules) = report.rules {
            writeln!(f)?;
            write!(f, "{}", rules.name())?;
            if let Some((id, time)) =
                report.seal.as_ref().and_then(|it| it.match_id.zip(it.created_at))
            {
                write!(f, " match {id}, created {}", words::time(time))?;
            }
            writeln!(f, ": {}.", progress(report))?;
            write_seats(report, f)?;
        }
        if let Some(seal) = &report.seal {
            write_proof(report, seal, f)?;
        }
        write_notes(report, f)
    }
}

/// The source and the verdict.
pub(super) fn headline(report: &Report) -> String {
    let signer = match &report.seal {
        Some(seal) if seal.receipt.is_some() && !report.is_trusted() => ", signer unconfirmed",
        _ => "",
    };
    let verdict =
        if report.is_unreadable() { "could not be read" } else { report.verdict().name() };
    format!("{}: {verdict}{signer}", Printable(&report.source))
}

/// How far the match has come, in a few words.
fn progress(report: &Report) -> String {
    match (report.result.map(|it| it.ending), report.round) {
        (Some(Ending::PlayedOut), _) => "played out".into(),
        (Some(Ending::Requested), _) => "ended on request".into(),
        (Some(Ending::Threshold), _) => "ended at the threshold".into(),
        (Some(Ending::Stalemate), _) => "ended in stalemate".into(),
        (Some(Ending::Aborted), _) => "aborted".into(),
        (None, 0) => "not yet dealt".into(),
        (None, round) => format!("as far as round {round}"),
    }
}

pub(crate) fn meaning(report: &Report) -> String {
    Language::English.conclusion(report.conclusion())
}

fn write_seats(report: &Report, f: &mut Formatter<'_>) -> fmt::Result {
    let name = |seat: Seat| report.players[seat].name.as_deref().unwrap_or("-");
    let width = Seat::ALL.map(|it| name(it).chars().count()).into_iter().max().unwrap_or(0);
    for seat in Seat::ALL {
        let mut line = format!("  {seat:<5}  {:<width$}", name(seat));
        if let Some(standing) = report.standings.map(|it| it[seat]) {
            line += &format!("  place {}", standing.place);
            if report.rules.is_some_and(|it| it.has_points()) {
                line += &format!("  {:>5} points", standing.points);
            }
        }
        if let Some(seal) = report.seal.as_ref().filter(|_| report.players[seat].name.is_some()) {
            line += &format!("  {}", actions_of(report, seat, seal));
        }
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}

fn actions_of(report: &Report, seat: Seat, seal: &Seal) -> String {
    let (player, tally) = (&report.players[seat], seal.actions[seat]);
    let total = tally.signed + tally.unsigned + tally.by_bot + tally.by_clock;
    let mut text = format!("{} of {} signed", tally.signed, count(total, "action"));
    for (number, how) in [
        (tally.unsigned, "without a key"),
        (tally.by_bot, "by a bot"),
        (tally.by_clock, "by the clock"),
    ] {
        if number > 0 {
            text += &format!(", {number} {how}");
        }
    }
    player.left_at.map_or(text.clone(), |at| format!("{text}; left at event {at}"))
}

fn write_proof(report: &Report, seal: &Seal, f: &mut Formatter<'_>) -> fmt::Result {
    let Some(key) = seal.server_key.filter(|_| seal.receipt.is_some()) else { return Ok(()) };
    writeln!(f, "\nSigner: {}", words::hex(&key))?;
    if !report.is_trusted() {
        writeln!(
            f,
            "  Unconfirmed: anyone can make a key. Give the server's with --trust, or a \
                 player's receipt with --receipt."
        )?;
    } else if seal.is_pinned {
        writeln!(f, "  Confirmed: it is the key that you trust.")?;
    }
    for &at in seal.receipts_by_key.iter().filter(|_| !seal.is_deleted) {
        let is_against =
            |it: &Finding| it.at == at.into() && it.reason == Reason::ReceiptContradicted;
        let agrees = if report.findings.iter().any(is_against) { "contradicts" } else { "fits" };
        writeln!(f, "  This key signed your receipt for event {at}, which the record {agrees}.")?;
    }
    if !report.shuffled_deals.is_empty() {
        let deals = count(report.shuffled_deals.len(), "shuffled deal");
        writeln!(f, "Deals: {deals}, computed again from the server's commitment and the cuts.")?;
        writeln!(f, "  {}", for_whom_deals_are_proved(report))?;
    }
    if let Some(rematch) = &seal.rematch {
        let holders = title_holders(&rematch.previous.title_holders);
        let before = rematch.previous.match_id;
        match report.rules.is_some_and(|it| it.has_title()) {
            true => writeln!(f, "Title: {holders} came with it from match {before}.")?,
            false => writeln!(f, "A rematch of {before}.")?,
        }
        f.write_str(match rematch.is_confirmed {
                true => "  Confirmed by the record of that match.\n",
                false => {
                    "  Unconfirmed: it takes a record of that match that bears it out, in the same audit.\n"
                }
            })?;
    }
    Ok(())
}

/// A cut protects the player who made it, and whoever believes that player.
pub(crate) fn for_whom_deals_are_proved(report: &Report) -> String {
    let cutters = report.players.seats_where(|it| it.has_cut);
    if cutters.is_empty() {
        return "Nobody cut, so the server could have picked the cards: this is proof for nobody."
            .into();
    }
    let names = list(cutters.iter().map(|seat| report.who(seat)));
    let whom = if cutters.len() == 1 { "that player" } else { "one of them" };
    let mut text = format!(
        "That nobody could pick the cards is proved for {names}, who cut, and for whoever trusts {whom}."
    );
    if cutters.iter().any(|seat| report.players[seat].key.is_none()) {
        text += " A player without a key must confirm that the recorded cut is their own.";
    }
    text
}

fn write_notes(report: &Report, f: &mut Formatter<'_>) -> fmt::Result {
    let notes = report.notes.iter().map(|it| (it.at, it.kind, it.message.clone()));
    let caught = report.false_passes.iter().filter(|it| it.caught_at.is_some());
    let (mut passes, others): (Vec<_>, Vec<_>) =
        notes.partition(|(_, kind, _)| *kind == NoteKind::UncaughtFalsePass);
    passes.extend(caught.map(|it| (it.at, NoteKind::UncaughtFalsePass, it.to_string())));
    passes.sort_by_key(|(at, ..)| *at);
    for (title, notes) in [("False passes", passes), ("Notes, which are no faults", others)] {
        if !notes.is_empty() {
            writeln!(f, "\n{title}:")?;
        }
        for (at, _, message) in notes {
            writeln!(f, "  {}: {}", with_number(at), sentence(&message))?;
        }
    }
    Ok(())
}

/// A line holds several actions, so `explain` needs the number as well.
fn with_number(at: Position) -> String {
    if at.line.is_some() { format!("{at} (--at {})", at.number) } else { at.to_string() }
}
