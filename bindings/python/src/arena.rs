//! The arena's inner loop: one deal, played once with the bot in each seat.

use pyo3::{exceptions::PyValueError, prelude::*, types::PyString};
use statrs::distribution::{ContinuousCDF, StudentsT};
use stich_engine::{Action, Bot, PerSeat, Seat, Table};
use stich_proto::v1;

use crate::{
    arguments::{self, Given, wrong_type},
    bots::BuiltIn,
    client::{Shared, illegal},
    game::Game,
    moves,
    sitting::Sitting,
};

#[derive(Clone, Copy)]
enum Player<'a, 'py> {
    BuiltIn(BuiltIn),
    OfViews(Given<'a, 'py>),
    OfGames(Given<'a, 'py>),
}

/// For each round its name, and the bot's mean result. `setup` gives the rules and the seed.
#[pyfunction]
pub(crate) fn play_deal(
    setup: &Game,
    index: u64,
    bot: Given,
    against: Given,
    simulations: Given,
    gives_games: bool,
) -> PyResult<Vec<(String, f64)>> {
    let (py, simulations) = (bot.py(), arguments::simulations(Some(simulations))?);
    let bot = Player::new(bot, "bot", simulations, gives_games)?;
    let against = Player::new(against, "against", simulations, gives_games)?;
    let rules = setup.0.table().rules;
    let start = Sitting::new(stich_engine::Game::new(rules), setup.0.seed().of_deal(index));

    let mut means = Vec::new();
    for own in Seat::ALL {
        let players = PerSeat::from_fn(|seat| if seat == own { bot } else { against });
        // A bot that keeps notes can tell a new match by its id, as on a server.
        let match_id = format!("arena-{}", 4 * index + own as u64 + 1);
        let mut game = Game(start.clone());
        while let Some(turn) = game.0.table().turn() {
            let chosen = match challenge(&game, turn, &players) {
                Some(challenge) => Ok(challenge),
                None => players[turn].choose(py, &game, turn, &match_id).map(|it| (turn, it)),
            };
            let made = chosen
                .and_then(|(seat, it)| game.0.apply(seat, it).map_err(|why| illegal(py, why)));
            if let Err(error) = made {
                return Err(located(
                    py,
                    error,
                    game,
                    turn,
                    if turn == own { "bot" } else { "against" },
                ));
            }
        }
        for (round, table) in game.0.tables().enumerate() {
            if round == means.len() {
                means.push((name(table), 0.0));
            }
            means[round].1 += result(table, own) / 4.0;
        }
    }
    Ok(means)
}

impl<'a, 'py> Player<'a, 'py> {
    fn new(given: Given<'a, 'py>, name: &str, simulations: u32, games: bool) -> PyResult<Self> {
        if let Ok(level) = given.cast::<PyString>() {
            Ok(Self::BuiltIn(BuiltIn { level: arguments::level(level.to_str()?)?, simulations }))
        } else if given.is_callable() {
            Ok(if games { Self::OfGames(given) } else { Self::OfViews(given) })
        } else {
            Err(wrong_type(given, name, "a function, or the name of a built-in bot"))
        }
    }

    fn choose(self, py: Python<'_>, game: &Game, seat: Seat, match_id: &str) -> PyResult<Action> {
        let seed = game.0.seed();
        let chosen = match self {
            Self::BuiltIn(bot) => {
                if bot.level == Bot::Search {
                    // A deal takes seconds, and Ctrl-C should not wait for its end.
                    py.check_signals()?;
                }
                let chosen = bot.choose(py, &game.sight(seat)?, seed).map(Action::Move);
                return chosen.ok_or_else(|| PyValueError::new_err("the seat has no move"));
            }
            Self::OfViews(choose) => {
                let view = v1::View { match_id: match_id.into(), ..game.0.view(seat) };
                choose.call1((view.to_python(py)?,))?
            }
            Self::OfGames(choose) => {
                choose.call1((game.redealt(seat, seed.of_disguise(game.0.table()))?,))?
            }
        };
        moves::action(&chosen)
    }
}

/// Says whose move it was, since the traceback of a wrong one has no frame of the bot.
fn located(py: Python<'_>, error: PyErr, game: Game, seat: Seat, who: &str) -> PyErr {
    let (round, step) = (game.0.table().round, game.0.view(seat).sequence);
    let note = format!(
        "This was the move of `{who}`, as {seat}, in round {round} after step {step}. \
         The error's `game` is that position."
    );
    // The error matters more than its note, and Python 3.10 has no notes.
    error.value(py).call_method1("add_note", (note,)).ok();
    error.value(py).setattr("game", game).ok();
    error
}

/// As on a server, the built-in bots challenge before anyone moves.
fn challenge(game: &Game, turn: Seat, players: &PerSeat<Player>) -> Option<(Seat, Action)> {
    game.0.table().layout.as_ref()?.solitaire()?;
    let mut bots =
        turn.clockwise().into_iter().filter(|&it| matches!(players[it], Player::BuiltIn(_)));
    bots.find_map(|seat| {
        Some((seat, Action::Challenge(Bot::challenge(&game.0.game().sight(seat)?)?)))
    })
}

fn name(table: &Table) -> String {
    table.rules.contract(table.round).map_or("place".into(), |it| it.to_string())
}

/// The seat's points less the mean of the others'. In a game without points, its place.
fn result(table: &Table, own: Seat) -> f64 {
    match table.layout.and_then(|it| it.scores()) {
        Some(scores) => {
            f64::from(scores[own]) - f64::from(scores.0.iter().sum::<i32>() - scores[own]) / 3.0
        }
        None => {
            table.result.and_then(|it| it.standings).map_or(f64::NAN, |it| it[own].place.into())
        }
    }
}

/// How many standard errors make half of a 95% interval, for a mean of this many samples.
#[pyfunction]
pub(crate) fn t_95(samples: u32) -> PyResult<f64> {
    // Past this, the quantile hardly changes, and statrs begins to lose digits.
    let student = StudentsT::new(0.0, 1.0, f64::from(samples.min(100_000)) - 1.0);
    Ok(student.map_err(|why| PyValueError::new_err(why.to_string()))?.inverse_cdf(0.975))
}
