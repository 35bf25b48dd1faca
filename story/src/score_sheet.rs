//! The points of each round, and the places.

use stich_engine::{Outcome, PerSeat, Standing, hardenberg::Contract};

use crate::Frame;

#[derive(Debug, Clone, Default)]
pub struct ScoreSheet {
    /// Each finished round's number, contract and points.
    pub rounds: Vec<(u32, Option<Contract>, PerSeat<i32>)>,
    pub totals: Option<PerSeat<i32>>,
    pub standings: Option<PerSeat<Standing>>,
}

impl ScoreSheet {
    /// Takes the match's next frame.
    pub fn note(&mut self, frame: &Frame<'_>) {
        for outcome in frame.outcomes {
            match *outcome {
                Outcome::RoundEnded { round, scores: Some(it), .. } => {
                    self.rounds.push((round, frame.game.table().rules.contract(round), it.scores));
                    self.totals = Some(it.totals);
                }
                Outcome::MatchEnded(result) => self.standings = result.standings,
                _ => {}
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rounds.is_empty() && self.standings.is_none()
    }
}
