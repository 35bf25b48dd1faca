//! Actions and outcomes as sentences.

use stich_engine::{Action, Ending, Move, Outcome, PerSeat, Seat, Trick};

use crate::words;

/// What follows the seat in a sentence: `played ♥4`.
pub(super) fn deed(action: Action) -> String {
    match action {
        Action::Move(Move::Play(card)) => format!("played {card}"),
        Action::Move(Move::Pass) => "passed".to_owned(),
        Action::Move(Move::Take) => "took the trick".to_owned(),
        Action::Challenge(accused) => format!("challenged {accused}"),
        Action::RequestEnd => "asked for the end".to_owned(),
    }
}

/// `N ♥4  E ♥K`.
pub(super) fn plays(trick: &Trick) -> String {
    let plays = trick.plays().iter().map(|it| format!("{} {}", it.seat.letter(), it.card));
    plays.collect::<Vec<_>>().join("  ")
}

/// `North -20, East 0, South +200, West 0`.
pub(super) fn points(points: &PerSeat<i32>) -> String {
    let plus = |seat: Seat| if points[seat] > 0 { "+" } else { "" };
    Seat::ALL.map(|seat| format!("{seat} {}{}", plus(seat), points[seat])).join(", ")
}

pub(super) fn sentence(outcome: &Outcome) -> String {
    match outcome {
        Outcome::RoundStarted { round, dealer, .. } => {
            format!("{dealer} deals round {round}; --deal {round} shows the cards.")
        }
        Outcome::TrickWon(it) => {
            format!("{} wins the trick ({}) and {} points.", it.seat, plays(&it.trick), it.points)
        }
        Outcome::TrickTaken(it) => {
            format!("{} picks up the trick ({}).", it.seat, plays(&it.trick))
        }
        Outcome::TrickCleared(it) => {
            format!("The trick ({}) is complete, and leaves the game.", plays(&it.trick))
        }
        Outcome::WentOut { seat, place } => format!("{seat} is out, in place {place}."),
        Outcome::ChallengeFailed => "The challenge fails, and play goes on.".to_owned(),
        Outcome::FalsePassCaught(seats) => {
            format!("Caught in a false pass: {}.", words::list(seats.iter()))
        }
        Outcome::RoundEnded { round, scores: Some(it), .. } => {
            format!("Round {round} ends: {}; --score {round} shows why.", points(&it.scores))
        }
        Outcome::RoundEnded { round, .. } => format!("Round {round} ends."),
        Outcome::MatchEnded(result) => {
            let how = match result.ending {
                Ending::PlayedOut => "is played out",
                Ending::Requested => "ends on request",
                Ending::Threshold => "ends at the threshold",
                Ending::Stalemate => "ends in stalemate",
                Ending::Aborted => "is aborted",
            };
            let Some(standings) = result.standings else { return format!("The match {how}.") };
            let places = Seat::ALL.map(|seat| format!("{seat} {}", standings[seat].place));
            format!("The match {how}. Places: {}.", places.join(", "))
        }
    }
}
