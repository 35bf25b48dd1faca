//! One sentence on what has just happened. It names no card but those that everyone saw.

use stich_engine::{Action, Game, Move, Outcome, Seat};

use super::words::{self, ordinal};
use crate::{
    model::{By, Deed},
    words::count,
};

/// `before` is the game that the deed found.
pub(crate) fn deed(deed: &Deed, before: &Game) -> String {
    let table = before.table();
    match deed {
        Deed::Created => format!("The table is set for {}.", table.rules.name()),
        Deed::Joined { seat, name, bot: None } => format!("{name} sits down as {seat}."),
        Deed::Joined { seat, name, bot: Some(_) } => format!("A bot, {name}, sits down as {seat}."),
        Deed::Cut { seat, .. } => format!("{seat} cuts the cards."),
        Deed::Left { seat, .. } if table.layout.is_some() => {
            format!("{seat} leaves, and a bot plays on.")
        }
        Deed::Left { seat, .. } => format!("{seat} leaves."),
        Deed::Dealt => String::new(),
        Deed::Aborted(_) => "The match is aborted.".to_owned(),
        Deed::Acted { seat, action, by } => {
            let clock = if matches!(by, By::Clock(_)) { ", by the clock" } else { "" };
            format!("{seat} {}{clock}.", doing(*action, before))
        }
    }
}

fn doing(action: Action, before: &Game) -> String {
    use stich_engine::Layout::{Bauernheinrich, Solitaire};
    let layout = before.table().layout;
    let top = layout.and_then(|it| it.trick().top());
    match (action, layout, top) {
        (Action::Move(Move::Play(card)), Some(Solitaire(_)), _) => format!("lays {card}"),
        (Action::Move(Move::Play(card)), _, None) => format!("leads {card}"),
        (Action::Move(Move::Play(card)), Some(Bauernheinrich(_)), Some(top)) => {
            format!("beats {top} with {card}")
        }
        (Action::Move(Move::Play(card)), ..) => format!("plays {card}"),
        (Action::Move(Move::Pass), Some(Solitaire(it)), _) if it.is_bonus_turn() => {
            "passes on the bonus turn".to_owned()
        }
        (Action::Move(Move::Pass), ..) => "passes".to_owned(),
        (Action::Move(Move::Take), ..) => {
            let plays = layout.map(|it| words::cards(it.trick().plays()));
            format!("takes {}", plays.unwrap_or_default())
        }
        (Action::Challenge(accused), ..) => format!("challenges {accused}"),
        (Action::RequestEnd, ..) => "asks for the end".to_owned(),
    }
}

/// `None` where the deed has said it all. `after` is the game that the outcome left.
pub(crate) fn outcome(it: &Outcome, after: &Game, who: impl Fn(Seat) -> String) -> Option<String> {
    Some(match *it {
        Outcome::RoundStarted { round, dealer, contract: Some(contract), .. } => {
            format!("{dealer} deals round {round}: {contract}.")
        }
        Outcome::RoundStarted { dealer, .. } => {
            format!("{dealer} deals. {} has ♣A, so has clubs as trumps.", after.table().turn()?)
        }
        Outcome::TrickWon(trick) if trick.points == 0 => format!("{} wins the trick.", trick.seat),
        Outcome::TrickWon(trick) => format!("{} wins the trick: {}.", trick.seat, trick.points),
        Outcome::TrickTaken(_) => return None,
        Outcome::TrickCleared(it) => {
            format!(
                "The trick is complete, and its {} leave the game.",
                count(it.trick.len(), "card")
            )
        }
        Outcome::WentOut { seat, place } => format!("{seat} is out, in {} place.", ordinal(place)),
        Outcome::ChallengeFailed => "The challenge fails.".to_owned(),
        Outcome::FalsePassCaught(seats) => {
            let verb = if seats.len() == 1 { "is" } else { "are" };
            format!("{} {verb} caught passing falsely.", crate::words::list(seats.iter()))
        }
        Outcome::RoundEnded { round, scores, .. } => {
            format!("Round {round} ends: {}.", words::scores(&scores?.scores))
        }
        Outcome::MatchEnded(result) => words::result(&result, who),
    })
}
