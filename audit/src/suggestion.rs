//! What each legal move is likely to bring, from what the seat on turn knows.

use stich_engine::{Move, Seat, appraise};

use crate::{
    Match, NoSuchMoment,
    review::{Method, Unit, Z_95},
};

#[derive(Debug, Clone, PartialEq)]
pub struct Suggestion {
    /// The moment after which the seat is on turn.
    pub number: u32,
    pub seat: Seat,
    /// The best first.
    pub moves: Vec<WeighedMove>,
    pub unit: Unit,
    pub samples: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WeighedMove {
    pub it: Move,
    /// The seat's points for the round, or its place.
    pub expected: f64,
    /// How much worse that is than after the best move.
    pub cost: f64,
    /// Half the width of the cost's 95% interval.
    pub margin: f64,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NoSuggestion {
    #[error(transparent)]
    Moment(#[from] NoSuchMoment),
    #[error("nobody is on turn after {unit} {number}")]
    NobodyOnTurn { unit: &'static str, number: u32 },
    #[error("{0} is on turn, but the round is still secret")]
    RoundSecret(Seat),
    #[error("{0} is on turn, but the transcript does not tell that hand")]
    HandUnknown(Seat),
    #[error("no deal fits what {0} has seen")]
    NoDealFits(Seat),
}

/// For the table after that moment, or after the last.
pub fn after(loaded: &Match, number: Option<u32>) -> Result<Suggestion, NoSuggestion> {
    let moment = loaded.at(number.unwrap_or(loaded.moments.len() as u32))?;
    let (number, method) = (moment.number, Method::USUAL);
    let turn = moment.game.table().turn();
    let seat = turn.ok_or(NoSuggestion::NobodyOnTurn { unit: loaded.unit(), number })?;
    let sight = loaded.sight(moment, seat).ok_or(match loaded.log {
        Some(_) => NoSuggestion::RoundSecret(seat),
        None => NoSuggestion::HandUnknown(seat),
    })?;
    let appraisal = appraise(&sight, method.samples, &mut method.rng_for(&sight));
    let appraisal = appraisal.ok_or(NoSuggestion::NoDealFits(seat))?;
    let weigh = |it| {
        let (expected, cost) = (appraisal.expected(it)?, appraisal.cost(it)?);
        Some(WeighedMove { it, expected, cost: cost.mean, margin: Z_95 * cost.standard_error })
    };
    let mut moves: Vec<_> = appraisal.moves().filter_map(weigh).collect();
    moves.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    Ok(Suggestion {
        number,
        seat,
        moves,
        unit: Unit::of(loaded.rules),
        samples: appraisal.samples(),
    })
}
