//! Moves as small numbers: the cards in deck order, then pass and take.

use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::{PyInt, PyString},
};
use stich_engine::{Action, Card, CardSet, Move};
use stich_eventlog::{SeatAction, convert::action_to_proto};
use stich_proto::v1;

use crate::{
    arguments::{Given, within, wrong_type},
    client::{Shared, refused},
};

pub(crate) const CARDS: u8 = 52;
const PASS: u8 = CARDS;
const TAKE: u8 = CARDS + 1;
pub(crate) const COUNT: u8 = CARDS + 2;

/// Each at its number.
const DECK: [Card; CARDS as usize] = {
    let (mut deck, mut rest) = ([Card::ACE_OF_CLUBS; CARDS as usize], CardSet::ALL);
    while let Some(card) = rest.first() {
        (deck[card_number(card) as usize], rest) = (card, rest.without(card));
    }
    deck
};

pub(crate) const fn card_number(card: Card) -> u8 {
    card.suit() as u8 * 13 + card.rank().number() - 2
}

pub(crate) fn number(it: Move) -> u8 {
    match it {
        Move::Play(card) => card_number(card),
        Move::Pass => PASS,
        Move::Take => TAKE,
    }
}

fn numbered(given: Given) -> PyResult<Move> {
    Ok(match within(given, "move", 0..=TAKE)? {
        PASS => Move::Pass,
        TAKE => Move::Take,
        card => Move::Play(DECK[usize::from(card)]),
    })
}

/// Reads a move's number, or whatever `Player.act` takes.
#[inline]
pub(crate) fn action(given: Given) -> PyResult<Action> {
    if given.is_exact_instance_of::<PyInt>() {
        numbered(given).map(Action::Move)
    } else {
        other_form(given)
    }
}

fn other_form(given: Given) -> PyResult<Action> {
    let py = given.py();
    let message = if let Ok(text) = given.cast::<PyString>() {
        if let Some(card) = Card::from_code(text.to_str()?) {
            return Ok(Action::Move(Move::Play(card)));
        }
        // The client's own reader, so that a text means here what it means on a server.
        let parsed = py.import("stich")?.call_method1("parse_action", (text,))?;
        v1::SeatAction::from_python(&parsed, "move")?
    } else if let Some(message) = v1::SeatAction::if_one(given)? {
        message
    } else {
        return numbered(given).map(Action::Move).map_err(|error| {
            match error.is_instance_of::<PyTypeError>(py) {
                true => wrong_type(given, "move", "an int, a str or a SeatAction"),
                false => error,
            }
        });
    };
    match SeatAction::from_proto(Some(&message)).map_err(|why| refused(py, why))? {
        SeatAction::Game(action) => Ok(action),
        _ => Err(PyValueError::new_err(format!("'{message}' is an action only on a server"))),
    }
}

/// The text of a move's number: `7H`, `pass` or `take`. `Player.play` takes it too.
#[pyfunction]
#[pyo3(signature = (it, /), text_signature = "(move, /)")]
pub(crate) fn move_text(it: Given) -> PyResult<String> {
    Ok(action_to_proto(Action::Move(numbered(it)?)).to_string())
}

/// The number of a move that is given as text, or as one of a view's `legal_moves`.
#[pyfunction]
#[pyo3(signature = (it, /), text_signature = "(move, /)")]
pub(crate) fn parse_move(it: Given) -> PyResult<u8> {
    match action(it)? {
        Action::Move(it) => Ok(number(it)),
        other => Err(PyValueError::new_err(format!("'{other}' is no move, and has no number"))),
    }
}
