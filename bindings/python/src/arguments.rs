//! Python's values, checked. A wrong type is a `TypeError`, and a wrong value a `ValueError`.

use std::ops::RangeInclusive;

use pyo3::{
    exceptions::{PyOSError, PyOverflowError, PyTypeError, PyValueError},
    prelude::*,
    types::{PyBool, PyString},
};
use stich_engine::{
    Bot, Rules, Seat,
    hardenberg::{HouseRules, MOST_GAMES},
};

use crate::seed::Seed;

pub(crate) type Given<'a, 'py> = &'a Bound<'py, PyAny>;

/// About what the search bot gets through in the time that a server gives it.
const USUAL_SIMULATIONS: u32 = 10_000;
const LEVELS: [(&str, Bot); 3] =
    [("random", Bot::Random), ("heuristic", Bot::Heuristic), ("search", Bot::Search)];

pub(crate) fn wrong_type(given: Given, name: &str, expected: &str) -> PyErr {
    match given.get_type().name() {
        Ok(kind) => PyTypeError::new_err(format!("{name} must be {expected}, not {kind}")),
        Err(error) => error,
    }
}

/// Takes NumPy's integers too, but no `bool`. `None` for one that is negative or too large.
fn integer(given: Given, name: &str) -> PyResult<Option<u64>> {
    let py = given.py();
    match given.extract() {
        Ok(_) if given.is_instance_of::<PyBool>() => Err(wrong_type(given, name, "an int")),
        Ok(number) => Ok(Some(number)),
        Err(error) if error.is_instance_of::<PyOverflowError>(py) => Ok(None),
        Err(error) if error.is_instance_of::<PyTypeError>(py) => {
            Err(wrong_type(given, name, "an int"))
        }
        Err(error) => Err(error),
    }
}

pub(crate) fn within<T>(given: Given, name: &str, range: RangeInclusive<T>) -> PyResult<T>
where
    T: TryFrom<u64> + PartialOrd + std::fmt::Display,
{
    let number = integer(given, name)?.and_then(|it| T::try_from(it).ok());
    number.filter(|it| range.contains(it)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        PyValueError::new_err(format!("{name} must be from {least} to {most}, not {given}"))
    })
}

pub(crate) fn count(given: Option<Given>, name: &str) -> PyResult<Option<u32>> {
    given.map(|it| within(it, name, 0..=u32::MAX)).transpose()
}

/// As in `stich.v1`.
pub(crate) fn seat(given: Given) -> PyResult<Seat> {
    match integer(given, "seat")? {
        Some(number @ 1..=4) => Ok(Seat::North.plus(number as usize - 1)),
        _ => Err(PyValueError::new_err(format!(
            "seat must be from 1 (SEAT_NORTH) to 4 (SEAT_WEST), not {given}"
        ))),
    }
}

/// Without one it is the system's, which also differs between the processes of a fork.
pub(crate) fn seed(given: Option<Given>) -> PyResult<Seed> {
    match given {
        Some(given) => within(given, "seed", 0..=u64::MAX).map(Seed),
        None => getrandom::u64().map(Seed).map_err(|why| PyOSError::new_err(why.to_string())),
    }
}

pub(crate) fn simulations(given: Option<Given>) -> PyResult<u32> {
    given.map_or(Ok(USUAL_SIMULATIONS), |it| within(it, "simulations", 1..=u32::MAX))
}

pub(crate) fn level(name: &str) -> PyResult<Bot> {
    LEVELS.into_iter().find(|it| it.0 == name).map(|it| it.1).ok_or_else(|| {
        let levels = LEVELS.map(|it| it.0).join(", ");
        PyValueError::new_err(format!("there is no bot {name:?}: choose from {levels}"))
    })
}

/// A match is one game long unless more are asked for, since no program asks for the end.
pub(crate) fn rules(
    game: Given,
    max_games: Option<Given>,
    threshold: Option<Given>,
    switches: HouseRules,
) -> PyResult<Rules> {
    let name = game.cast::<PyString>().map_err(|_| wrong_type(game, "game", "a str"))?.to_str()?;
    let max_games = max_games.map_or(Ok(1), |it| within(it, "max_games", 0..=MOST_GAMES))?;
    let threshold = count(threshold, "threshold")?.unwrap_or(0);
    let house = HouseRules { max_games, threshold, ..switches };
    match Rules::named(name) {
        Some(Rules::Hardenberg(_)) => Ok(Rules::Hardenberg(house)),
        Some(rules) if house == (HouseRules { max_games: 1, ..HouseRules::STANDARD }) => Ok(rules),
        Some(rules) => Err(PyValueError::new_err(format!("{} has no house rules", rules.name()))),
        None => {
            let games: Vec<_> = Rules::ALL.iter().map(|it| it.name().to_lowercase()).collect();
            let games = games.join(", ");
            Err(PyValueError::new_err(format!("there is no game {name:?}: choose from {games}")))
        }
    }
}
