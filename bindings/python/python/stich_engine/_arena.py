"""Measures a bot against three of another kind."""

import operator
from collections.abc import Callable
from typing import Any, Literal, SupportsIndex, TypedDict, overload

from tqdm.auto import tqdm
from typing_extensions import Unpack

from stich import v1
from stich_engine._native import Game, play_deal
from stich_engine._results import ArenaResult, Estimate

Choice = v1.SeatAction | str | SupportsIndex


class Options(TypedDict, total=False):
    game: str
    deals: int
    seed: int
    simulations: int
    progress: bool | None
    clubs_per_card: bool
    club_jack_exempt: bool
    refuse_false_pass: bool


@overload
def arena(
    bot: Callable[[v1.View], Choice] | str,
    against: Callable[[v1.View], Choice] | str = ...,
    *,
    gives: Literal["view"] = ...,
    **options: Unpack[Options],
) -> ArenaResult: ...


@overload
def arena(
    bot: Callable[[Game], Choice] | str,
    against: Callable[[Game], Choice] | str = ...,
    *,
    gives: Literal["game"],
    **options: Unpack[Options],
) -> ArenaResult: ...


def arena(
    bot: Callable[[Any], Choice] | str,
    against: Callable[[Any], Choice] | str = "search",
    *,
    gives: str = "view",
    game: str = "hardenberg",
    deals: int = 100,
    seed: int = 0,
    simulations: int = 10_000,
    progress: bool | None = None,
    clubs_per_card: bool = False,
    club_jack_exempt: bool = False,
    refuse_false_pass: bool = False,
) -> ArenaResult:
    """Plays each deal four times, with `bot` in each seat once, and `against` in the other three.

    The same seed gives the same deals, and the built-in bots the same luck.

    Args:
        bot: A function as for `Player.play`, or `"random"`, `"heuristic"` or `"search"`.
        against: Likewise.
        gives: What a function is called with: its seat's `"view"`, or a `"game"` in which the
            cards that it cannot see have been drawn anew.
        game: `"hardenberg"`, where a deal is a game of five rounds, or `"bauernheinrich"`.
        deals: At least 2.
        simulations: The most that the search bot has for a move.
        progress: Whether to show a bar. By default it is shown on a terminal.
    """
    if gives not in ("view", "game"):
        raise ValueError(f"gives must be 'view' or 'game', not {gives!r}")
    if not isinstance(deals, SupportsIndex):
        raise TypeError(f"deals must be an int, not {type(deals).__name__}")
    if operator.index(deals) < 2:
        raise ValueError(f"an interval takes at least 2 deals, not {deals}")
    house = clubs_per_card, club_jack_exempt, refuse_false_pass
    setup = Game(
        game,
        seed=seed,
        clubs_per_card=clubs_per_card,
        club_jack_exempt=club_jack_exempt,
        refuse_false_pass=refuse_false_pass,
    )
    rounds: dict[str, list[float]] = {}
    is_hidden = None if progress is None else not progress
    with tqdm(range(deals), unit="deal", leave=False, disable=is_hidden) as indexes:
        for index in indexes:
            for name, mean in play_deal(setup, index, bot, against, simulations, gives == "game"):
                rounds.setdefault(name, []).append(mean)
    total = Estimate(tuple(map(sum, zip(*rounds.values(), strict=True))))
    contracts = {name: Estimate(tuple(it)) for name, it in rounds.items() if len(rounds) > 1}
    return ArenaResult(total, contracts, _deals=(game.lower(), house, deals, setup.seed))
