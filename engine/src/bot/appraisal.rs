//! What the simulations of one decision add up to.

use crate::Move;

/// How each move fared, over the same sampled deals.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Appraisal {
    /// Of equals, the first is the best.
    moves: Vec<Tally>,
    samples: u32,
    lower_is_better: bool,
}

/// How much worse a move is than the best one, in points or in places.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cost {
    /// Zero or more. A cost within about two standard errors of zero may be chance alone.
    pub mean: f64,
    /// Of the mean, from the differences between the two moves deal by deal. With a single
    /// sample it is infinite for any move but the best.
    pub standard_error: f64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Tally {
    it: Move,
    /// The move's place among all that were to be appraised.
    column: usize,
    sum: i64,
    /// By column, the sum of this move's result times that move's.
    products: Vec<i64>,
}

impl Appraisal {
    /// The move with the best expected result, which is the search bot's choice.
    pub fn best(&self) -> Move {
        self.leader().it
    }

    /// The seat's mean result after this move: its points for the whole round in Hardenberg, its
    /// place in Bauernheinrich. `None` for a move that was not appraised, such as a false pass.
    pub fn expected(&self, it: Move) -> Option<f64> {
        Some(self.tally(it)?.sum as f64 / f64::from(self.samples))
    }

    /// `None` for a move that was not appraised, such as a false pass.
    pub fn cost(&self, it: Move) -> Option<Cost> {
        Some(self.behind(self.leader(), self.tally(it)?))
    }

    /// The moves that were appraised.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.moves.iter().map(|tally| tally.it)
    }

    /// How many deals were sampled.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// `moves` must not be empty.
    pub(super) fn new(moves: &[Move], lower_is_better: bool) -> Self {
        let tally = |(column, &it)| Tally { it, column, sum: 0, products: vec![0; moves.len()] };
        Self { moves: moves.iter().enumerate().map(tally).collect(), samples: 0, lower_is_better }
    }

    /// Adds one deal's results, in the order of `moves`.
    pub(super) fn add(&mut self, results: &[i32]) {
        self.samples += 1;
        for (index, &result) in results.iter().enumerate() {
            self.moves[index].sum += i64::from(result);
            for (other, &other_result) in results.iter().enumerate() {
                let column = self.moves[other].column;
                self.moves[index].products[column] += i64::from(result * other_result);
            }
        }
    }

    /// Forgets the moves that trail the best by at least so many standard errors, and so also
    /// those that have never differed from it.
    pub(super) fn drop_trailing(&mut self, standard_errors: f64) {
        let leader = self.leader();
        let may_catch_up = |tally: &&Tally| {
            let cost = self.behind(leader, tally);
            tally.it == leader.it || cost.mean < standard_errors * cost.standard_error
        };
        self.moves = self.moves.iter().filter(may_catch_up).cloned().collect();
    }

    fn tally(&self, it: Move) -> Option<&Tally> {
        self.moves.iter().find(|tally| tally.it == it)
    }

    fn leader(&self) -> &Tally {
        let loss = |tally: &&Tally| if self.lower_is_better { tally.sum } else { -tally.sum };
        self.moves.iter().min_by_key(loss).unwrap_or(&self.moves[0])
    }

    fn behind(&self, leader: &Tally, tally: &Tally) -> Cost {
        let samples = f64::from(self.samples);
        let mean = (leader.sum - tally.sum).abs() as f64 / samples;
        let squares = leader.products[leader.column] + tally.products[tally.column]
            - 2 * leader.products[tally.column];
        let variance = match self.samples {
            _ if tally.it == leader.it => 0.0,
            0 | 1 => f64::INFINITY,
            _ => (squares as f64 - samples * mean * mean).max(0.0) / (samples - 1.0),
        };
        Cost { mean, standard_error: (variance / samples).sqrt() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Card;

    const MOVES: [Move; 3] =
        [Move::Take, Move::Play(Card::ACE_OF_CLUBS), Move::Play(Card::KING_OF_CLUBS)];

    fn appraisal(lower_is_better: bool, deals: &[[i32; 3]]) -> Appraisal {
        let mut appraisal = Appraisal::new(&MOVES, lower_is_better);
        deals.iter().for_each(|results| appraisal.add(results));
        appraisal
    }

    #[test]
    fn the_standard_error_comes_from_paired_differences() {
        let it = appraisal(false, &[[-110, -100, -100], [-10, 0, -40], [-60, -50, -70]]);
        assert_eq!((it.best(), it.expected(MOVES[1])), (MOVES[1], Some(-50.0)));
        assert_eq!(it.cost(MOVES[0]), Some(Cost { mean: 10.0, standard_error: 0.0 }));
        // The differences 0, 40 and 20 have a variance of 400.
        let standard_error = (400.0_f64 / 3.0).sqrt();
        assert_eq!(it.cost(MOVES[2]), Some(Cost { mean: 20.0, standard_error }));
        assert_eq!(it.cost(Move::Pass), None);
    }

    #[test]
    fn the_lowest_place_is_best_and_the_first_of_equals() {
        let it = appraisal(true, &[[3, 1, 2], [3, 2, 1]]);
        assert_eq!(it.best(), MOVES[1]);
        assert_eq!(it.cost(MOVES[0]).unwrap().mean, 1.5);
    }

    #[test]
    fn one_sample_says_nothing_of_the_error() {
        let it = appraisal(true, &[[3, 1, 2]]);
        assert_eq!(it.cost(MOVES[0]).unwrap().standard_error, f64::INFINITY);
    }

    #[test]
    fn dropping_a_move_leaves_the_costs_of_the_others_right() {
        let mut it = appraisal(false, &[[-110, -100, -100], [-10, 0, -40]]);
        it.drop_trailing(3.0);
        it.add(&[-50, -70]);
        assert_eq!(it.moves().collect::<Vec<_>>(), MOVES[1..]);
        let standard_error = (400.0_f64 / 3.0).sqrt();
        assert_eq!(it.cost(MOVES[2]), Some(Cost { mean: 20.0, standard_error }));
    }
}
