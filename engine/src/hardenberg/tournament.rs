//! The score sheet, and when a tournament ends.

use super::{Contract, HouseRules, game_of_round};
use crate::{Ending, MatchResult, PerSeat, RoundScores, Standing};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tournament {
    house: HouseRules,
    totals: PerSeat<i32>,
    last_game: Option<u32>,
}

impl Tournament {
    pub(crate) fn new(house: HouseRules) -> Self {
        Self { house, totals: PerSeat::default(), last_game: None }
    }

    /// The points of all finished rounds.
    pub fn totals(&self) -> PerSeat<i32> {
        self.totals
    }

    /// Set once the end has been requested.
    pub fn last_game(&self) -> Option<u32> {
        self.last_game
    }

    /// The highest total is first, and the lowest has the title. Seats that tie share both.
    pub fn standings(&self) -> PerSeat<Standing> {
        PerSeat(self.totals.0.map(|points| Standing {
            place: 1 + self.totals.seats_where(|&other| other > points).len(),
            points,
            holds_title: self.totals.seats_where(|&other| other < points).is_empty(),
        }))
    }

    /// The running game is finished, and one more is played, if `max_games` allows.
    pub(crate) fn request_end(&mut self, round: u32) {
        self.last_game = Some((game_of_round(round) + 1).min(self.house.most_games()));
    }

    /// Writes a round's points down, and says whether that ends the tournament.
    pub(crate) fn score(
        &mut self,
        round: u32,
        scores: PerSeat<i32>,
    ) -> (Option<RoundScores>, Option<MatchResult>) {
        self.totals = PerSeat::from_fn(|seat| self.totals[seat] + scores[seat]);
        let result = |ending| MatchResult { ending, standings: Some(self.standings()) };
        (Some(RoundScores { scores, totals: self.totals }), self.ending_after(round).map(result))
    }

    /// A tournament ends only after a whole game, for the first reason that holds.
    fn ending_after(&self, round: u32) -> Option<Ending> {
        let game = game_of_round(round);
        let floor = -i64::from(self.house.threshold);
        if Contract::of_round(round) != Contract::Solitaire {
            None
        } else if floor < 0 && self.totals.0.iter().any(|&total| i64::from(total) < floor) {
            Some(Ending::Threshold)
        } else if self.last_game == Some(game) {
            Some(Ending::Requested)
        } else {
            (game >= self.house.most_games()).then_some(Ending::PlayedOut)
        }
    }
}
