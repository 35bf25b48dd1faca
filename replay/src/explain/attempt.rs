//! `--try`: whether an action would have been legal, and the rule that says so.

use stich_engine::{Action, Game, Layout, Move, Outcome, RefusalKind, Seat};
use stich_eventlog::Fault;

use super::{Page, outcome};
use crate::words::sentence;

/// With `hides_others`, nothing is said that would take another seat's cards to know.
pub(super) fn explain(
    page: &mut Page,
    game: &Game,
    seat: Seat,
    action: Action,
    hides_others: bool,
) {
    let heading = format!("Had {seat} {} there", outcome::deed(action).replace("took", "taken"));
    let (mut tried, mut outcomes) = (*game, Vec::new());
    if let Err(refusal) = tried.apply(seat, action, &mut outcomes) {
        page.heading(format_args!("{heading}: not legal [{}].", Fault::from(refusal).reason()));
        page.item("Why", sentence(&refusal.to_string()));
        return page.item("Rule", broken_rule(game, action, refusal.kind));
    }
    let fitting = game.cards_due(seat);
    let needs_hand = matches!(action, Action::Move(Move::Play(_) | Move::Pass));
    if game.hands().is_none() && needs_hand {
        page.heading(format_args!("{heading}: that cannot be told yet."));
        page.item("Why", "Nothing on the table forbids it, but the hands are still secret.");
    } else if action == Action::Move(Move::Pass) && !fitting.is_empty() {
        page.heading(format_args!("{heading}: a false pass, accepted at the seat's own risk."));
        page.item("Why", format_args!("{fitting} fitted."));
    } else {
        page.heading(format_args!("{heading}: legal."));
    }
    page.item("Rule", rule(game, action));
    let is_secret =
        |it: &Outcome| matches!(it, Outcome::ChallengeFailed | Outcome::FalsePassCaught(_));
    if game.hands().is_some() && !(hides_others && outcomes.iter().any(is_secret)) {
        for (index, it) in outcomes.iter().enumerate() {
            page.item(if index == 0 { "Result" } else { "" }, outcome::sentence(it));
        }
    }
}

fn broken_rule(game: &Game, action: Action, refusal: RefusalKind) -> &'static str {
    match refusal {
        RefusalKind::NotDealt => "Nobody acts until the cards are dealt.",
        RefusalKind::MatchOver => "Nobody acts once the match is over.",
        RefusalKind::NotYourTurn { .. } => "Only the seat on turn moves.",
        RefusalKind::CardNotHeld(_) => "A seat plays from its own hand.",
        _ => rule(game, action),
    }
}

/// The sentence of `docs/rules.md` that decides on this kind of action here.
fn rule(game: &Game, action: Action) -> &'static str {
    let layout = game.table().layout;
    let is_lead = layout.is_some_and(|it| it.trick().is_empty());
    match (action, layout) {
        (Action::RequestEnd, _) => {
            "In Hardenberg, one request for the end is open to any seat at any time: \
             the running game is finished, and one more is played."
        }
        (Action::Challenge(_), _) => {
            "In a solitaire that allows false passes, each seat may once challenge another that \
             has passed."
        }
        (Action::Move(Move::Play(_)), Some(Layout::Solitaire(_))) => {
            "A row starts with its 9, takes its 8 next, and then grows at either end."
        }
        (_, Some(Layout::Solitaire(round))) if round.is_bonus_turn() => {
            "After an ace the seat may lay another card, or pass without offence."
        }
        (_, Some(Layout::Solitaire(round))) if round.refuses_false_pass() => {
            "A seat passes only if no card fits; at this table a false pass is refused."
        }
        (_, Some(Layout::Solitaire(_))) => {
            "A seat passes only if no card fits; a false pass that is caught costs 200 points."
        }
        _ if is_lead => "The seat that leads plays any card of its hand.",
        (_, Some(Layout::Bauernheinrich(_))) => {
            "A seat may always take the trick, or beat its top card: with a higher card of that \
             suit, its own trump on another suit, or a jack. Only a higher jack beats a jack."
        }
        _ => {
            "A seat that can follow what was led must, and else plays any card. \
             The jacks are a suit of their own."
        }
    }
}
