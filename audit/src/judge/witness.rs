//! What an audit notes of the play itself, in a record and a transcript alike.

use stich_engine::{Action, Game, Move, Outcome, Seat};

use crate::{FalsePass, NoteKind, Position, Report};

impl Report {
    /// Takes note of a sound action, which found the game as `before`.
    pub(super) fn witness(
        &mut self,
        at: Position,
        before: &Game,
        (seat, action): (Seat, Action),
        outcomes: &[Outcome],
    ) {
        let round = before.table().round;
        if action == Action::Move(Move::Pass) && !before.cards_due(seat).is_empty() {
            let fitted = before.cards_due(seat);
            self.false_passes.push(FalsePass { at, round, seat, fitted, caught_at: None });
        }
        for outcome in outcomes {
            if let Outcome::FalsePassCaught(seats) = outcome {
                let passes = self.false_passes.iter_mut().rev().take_while(|it| it.round == round);
                passes.filter(|it| seats.contains(it.seat)).for_each(|it| it.caught_at = Some(at));
            }
        }
    }

    /// Sums up the game after the last moment that could be followed.
    pub(super) fn conclude(&mut self, followed: u32, game: &Game) {
        let table = game.table();
        (self.followed, self.round) = (followed, table.round);
        (self.rules, self.result) = (Some(table.rules), table.result);
        self.standings = match table.result {
            Some(result) => result.standings,
            None => table.tournament.map(|it| it.standings()),
        };
        for pass in self.false_passes.clone().iter().filter(|it| it.caught_at.is_none()) {
            let is_running = pass.round == table.round && table.turn().is_some();
            let message = format!("{pass}{}", if is_running { " so far" } else { "" });
            self.note(pass.at, NoteKind::UncaughtFalsePass, message);
        }
    }
}
