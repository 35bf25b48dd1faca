from collections.abc import Callable
from typing import Any, Final, SupportsIndex, final

import numpy as np
from numpy.typing import NDArray

from stich import v1
from stich_engine._source import Source

__all__ = [
    "FILE_LIMIT",
    "MOVE_COUNT",
    "OBSERVATION_SIZE",
    "File",
    "Game",
    "move_text",
    "parse_move",
    "play_deal",
    "t_95",
]

MOVE_COUNT: Final[int]
OBSERVATION_SIZE: Final[int]
FILE_LIMIT: Final[int]

@final
class Game:
    """A match of "hardenberg" or "bauernheinrich", with all four hands. It deals by itself."""

    def __new__(
        cls,
        game: str,
        *,
        seed: SupportsIndex | None = None,
        max_games: int = 1,
        threshold: int = 0,
        clubs_per_card: bool = False,
        club_jack_exempt: bool = False,
        refuse_false_pass: bool = False,
    ) -> Game: ...
    @staticmethod
    def load(
        source: Source,
        step: int | None = None,
        *,
        seed: SupportsIndex | None = None,
        match_index: int = 0,
    ) -> Game:
        """The game after a step of a record or a transcript, by default the last."""

    @staticmethod
    def from_view(view: v1.View, record: Source, *, seed: SupportsIndex | None = None) -> Game:
        """A game that fits a seat's view on a server, given `client.export(view.match_id)`."""

    @property
    def turn(self) -> v1.Seat | None:
        """The seat that moves next; `None` at the end."""

    @property
    def round(self) -> int:
        """Counted from 1 through the whole match."""

    @property
    def totals(self) -> dict[v1.Seat, int]:
        """The points of all finished rounds, by seat. Zeros in Bauernheinrich."""

    @property
    def result(self) -> v1.MatchResult | None:
        """How the match ended, and the standings; `None` until then."""

    @property
    def seed(self) -> int:
        """The seed that was given, or drawn."""

    def legal_moves(self) -> list[int]:
        """The moves of the seat on turn, ascending; none at the end."""

    def apply(self, move: SupportsIndex | str | v1.SeatAction, /, seat: int | None = None) -> None:
        """Makes a move, or raises the `stich.errors.Refused` that a server would."""

    def clone(self) -> Game:
        """A copy that plays on by itself, with the same deals to come."""

    def transcript(self) -> str:
        """The match so far, with all hands, as the text that `stich-replay` reads."""

    def view(self, seat: int | None = None) -> v1.View:
        """What a server would show to a seat."""

    def observation(
        self, seat: int | None = None, out: NDArray[np.float32] | None = None
    ) -> NDArray[np.float32]:
        """What a seat knows of this round, as `OBSERVATION_SIZE` numbers from -1 to 1."""

    def bot_move(
        self, level: str, *, seed: SupportsIndex | None = None, simulations: int = 10000
    ) -> int:
        """The move that the "random", "heuristic" or "search" bot would make."""

    def redeal(self, seat: int | None = None, *, seed: SupportsIndex | None = None) -> Game:
        """A game that looks the same to a seat, with the cards that it cannot see drawn anew."""

    def __copy__(self) -> Game: ...
    def __deepcopy__(self, memo: object, /) -> Game: ...

def move_text(move: SupportsIndex, /) -> str:
    """The text of a move's number: `7H`, `pass` or `take`."""

def parse_move(move: str | v1.SeatAction, /) -> int:
    """The number of a move that is given as text, or as one of a view's `legal_moves`."""

@final
class File:
    def __new__(cls, file: bytes, match_index: int, language: str | None) -> File: ...
    def call(self, method: str, request: bytes) -> bytes: ...

def play_deal(
    setup: Game,
    index: int,
    bot: Callable[[Any], object] | str,
    against: Callable[[Any], object] | str,
    simulations: int,
    gives_games: bool,
) -> list[tuple[str, float]]: ...
def t_95(samples: int) -> float: ...
