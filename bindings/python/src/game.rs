//! `Game`. Its doc comments are Python's docstrings.

use numpy::PyArray1;
use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    types::{PyBytes, PyDict, PyList},
};
use stich_engine::{Seat, Sight, hardenberg::HouseRules};
use stich_eventlog::convert::{result_to_proto, seat_number};
use stich_proto::{
    Rejection,
    v1::{self, Reason},
};

use crate::{
    arguments::{self, Given},
    bots::BuiltIn,
    client::{Shared, illegal, refused},
    loading, moves, observation,
    seed::Seed,
    sitting::Sitting,
};

/// A match of "hardenberg" or "bauernheinrich", with all four hands. It deals by itself.
///
/// The same seed gives the same deals, and no seed a fresh one. The other arguments are
/// Hardenberg's house rules. A seat is a `stich.v1.Seat`, by default the one on turn.
#[pyclass(module = "stich_engine")]
pub(crate) struct Game(pub Sitting);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(
        signature = (
            game, *, seed=None, max_games=None, threshold=None,
            clubs_per_card=false, club_jack_exempt=false, refuse_false_pass=false,
        ),
        text_signature = "(game, *, seed=None, max_games=1, threshold=0, clubs_per_card=False, \
            club_jack_exempt=False, refuse_false_pass=False)"
    )]
    fn new(
        game: Given,
        seed: Option<Given>,
        max_games: Option<Given>,
        threshold: Option<Given>,
        clubs_per_card: bool,
        club_jack_exempt: bool,
        refuse_false_pass: bool,
    ) -> PyResult<Self> {
        let switches = HouseRules {
            clubs_per_card,
            club_jack_exempt,
            refuse_false_pass,
            ..Default::default()
        };
        let rules = arguments::rules(game, max_games, threshold, switches)?;
        Ok(Self(Sitting::new(stich_engine::Game::new(rules), arguments::seed(seed)?)))
    }

    /// The game after a step of a record or a transcript, by default the last.
    ///
    /// `source` is a path, a file's bytes, or a transcript's text. Later rounds are dealt by `seed`.
    #[staticmethod]
    #[pyo3(
        signature = (source, step=None, *, seed=None, match_index=None),
        text_signature = "(source, step=None, *, seed=None, match_index=0)"
    )]
    fn load(
        source: Given,
        step: Option<Given>,
        seed: Option<Given>,
        match_index: Option<Given>,
    ) -> PyResult<Self> {
        let (py, step, seed) =
            (source.py(), arguments::count(step, "step")?, arguments::seed(seed)?);
        let (index, file) = (arguments::count(match_index, "match_index")?, read(source)?);
        let loaded = py.detach(|| loading::at_step(file, index.unwrap_or(0), step, seed));
        loaded.map(Self).map_err(|why| refused(py, why))
    }

    /// A game that fits a seat's view on a server. The cards that it cannot see are drawn by `seed`.
    ///
    /// `record` is `client.export(view.match_id)`, which tells the play so far.
    #[staticmethod]
    #[pyo3(signature = (view, record, *, seed=None))]
    fn from_view(view: Given, record: Given, seed: Option<Given>) -> PyResult<Self> {
        let (py, seed) = (view.py(), arguments::seed(seed)?);
        let (view, record) = (v1::View::from_python(view, "view")?, read(record)?);
        let loaded = py.detach(|| loading::at_view(&view, record, seed));
        loaded.map(Self).map_err(|why| refused(py, why))
    }

    /// The seat that moves next; `None` at the end.
    #[getter]
    fn turn(&self) -> Option<i32> {
        self.0.table().turn().map(seat_number)
    }

    /// Counted from 1 through the whole match.
    #[getter]
    fn round(&self) -> u32 {
        self.0.table().round
    }

    /// The points of all finished rounds, by seat. Zeros in Bauernheinrich.
    #[getter]
    fn totals<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let totals = self.0.table().tournament.map(|it| it.totals()).unwrap_or_default();
        let by_seat = PyDict::new(py);
        totals.iter().try_for_each(|(seat, points)| by_seat.set_item(seat_number(seat), points))?;
        Ok(by_seat)
    }

    /// How the match ended, and the standings; `None` until then.
    #[getter]
    fn result<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.table().result.as_ref().map(|it| result_to_proto(it).to_python(py)).transpose()
    }

    /// The seed that was given, or drawn.
    #[getter]
    fn seed(&self) -> u64 {
        self.0.seed().0
    }

    /// The moves of the seat on turn, ascending; none at the end. A false pass is never among them.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let (mut numbers, mut count) = ([0; moves::COUNT as usize], 0);
        if let Some(seat) = self.0.table().turn() {
            self.0.game().legal_moves(seat).iter().for_each(|it| {
                numbers[count] = moves::number(it);
                count += 1;
            });
        }
        PyList::new(py, &numbers[..count])
    }

    /// Makes a move: its number, its text or a `SeatAction`. The last two may be side actions.
    ///
    /// An illegal one raises the `stich.errors.Refused` that a server would, and changes nothing.
    #[pyo3(signature = (it, /, seat=None), text_signature = "($self, move, /, seat=None)")]
    fn apply(&mut self, it: Given, seat: Option<Given>) -> PyResult<()> {
        let action = moves::action(it)?;
        let seat = match seat {
            Some(seat) => arguments::seat(seat)?,
            None => self.on_turn(it.py())?,
        };
        self.0.apply(seat, action).map_err(|why| illegal(it.py(), why))
    }

    /// A copy that plays on by itself, with the same deals to come.
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    /// The match so far, with all hands, as the text that `stich-replay` and `Game.load` read.
    fn transcript(&self, py: Python<'_>) -> PyResult<String> {
        self.0.transcript().map_err(|why| illegal(py, why))
    }

    /// What a server would show to a seat.
    #[pyo3(signature = (seat=None))]
    fn view<'py>(&self, py: Python<'py>, seat: Option<Given>) -> PyResult<Bound<'py, PyAny>> {
        self.0.view(self.observer(seat)?).to_python(py)
    }

    /// What a seat knows of this round, as `OBSERVATION_SIZE` float32 numbers from -1 to 1.
    ///
    /// `out` is an array to fill and return in place of a new one, such as a row of a batch.
    #[pyo3(signature = (seat=None, out=None))]
    fn observation<'py>(
        &self,
        py: Python<'py>,
        seat: Option<Given>,
        out: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let sight = self.sight(self.observer(seat)?)?;
        if let Some(out) = out {
            return observation::write_into(&sight, &out).map(|()| out);
        }
        let mut numbers = [0.0; observation::SIZE];
        observation::write(&sight, &mut numbers);
        Ok(PyArray1::from_slice(py, &numbers).into_any())
    }

    /// The move that the "random", "heuristic" or "search" bot would make, seeing only its own hand.
    ///
    /// One seed can serve a whole game: it gives other luck at each move.
    #[pyo3(
        signature = (level, *, seed=None, simulations=None),
        text_signature = "($self, level, *, seed=None, simulations=10000)"
    )]
    fn bot_move(
        this: &Bound<'_, Self>,
        level: &str,
        seed: Option<Given>,
        simulations: Option<Given>,
    ) -> PyResult<u8> {
        let (level, simulations) = (arguments::level(level)?, arguments::simulations(simulations)?);
        let (py, seed) = (this.py(), arguments::seed(seed)?);
        // Other threads may use the game while the bot thinks.
        let sight = this.try_borrow().map(|game| game.sight(game.on_turn(py)?))??;
        let chosen = BuiltIn { level, simulations }.choose(py, &sight, seed);
        chosen.map(moves::number).ok_or_else(|| PyValueError::new_err("the seat has no move"))
    }

    /// A game that looks the same to a seat, with the cards that it cannot see drawn anew.
    ///
    /// Each deal that fits what the seat has seen is equally likely. Later rounds are new too.
    #[pyo3(signature = (seat=None, *, seed=None))]
    fn redeal(&self, seat: Option<Given>, seed: Option<Given>) -> PyResult<Self> {
        self.redealt(self.observer(seat)?, arguments::seed(seed)?)
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: Given) -> Self {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String, u64))> {
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (self.transcript(py)?, self.seed())))
    }

    #[staticmethod]
    fn _unpickle(transcript: Given, seed: Given) -> PyResult<Self> {
        Self::load(transcript, None, Some(seed), None)
    }

    fn __repr__(&self) -> String {
        let table = self.0.table();
        let turn = table.turn().map_or("over".into(), |seat| format!("{seat} on turn"));
        format!(
            "<Game of {}, seed {}, round {}, {turn}>",
            table.rules.name(),
            self.seed(),
            table.round
        )
    }
}

impl Game {
    pub(crate) fn sight(&self, seat: Seat) -> PyResult<Sight> {
        let unknown = || PyValueError::new_err(format!("{seat}'s hand is not known"));
        self.0.game().sight(seat).ok_or_else(unknown)
    }

    pub(crate) fn redealt(&self, seat: Seat, seed: Seed) -> PyResult<Self> {
        let unfit = || PyValueError::new_err(format!("no deal fits what {seat} has seen"));
        self.0.redealt(&self.sight(seat)?, seed).map(Self).ok_or_else(unfit)
    }

    #[inline]
    fn on_turn(&self, py: Python<'_>) -> PyResult<Seat> {
        let over = || refused(py, Rejection::new(Reason::MatchOver, "the match is over"));
        self.0.table().turn().ok_or_else(over)
    }

    fn observer(&self, seat: Option<Given>) -> PyResult<Seat> {
        let nobody =
            || PyValueError::new_err("the match is over and nobody is on turn: name a seat");
        seat.map_or_else(|| self.0.table().turn().ok_or_else(nobody), arguments::seat)
    }
}

fn read(source: Given) -> PyResult<Vec<u8>> {
    let file = source.py().import("stich_engine._source")?.call_method1("read", (source,))?;
    Ok(file.cast::<PyBytes>()?.as_bytes().to_vec())
}
