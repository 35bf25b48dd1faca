"""Measure stich_engine and OpenSpiel's Hearts as a Python program drives them, on one thread.

    pip install -r requirements.txt ../../client/python ../../bindings/python
    python python_loops.py [--seconds 1] [--seed 1]

Both run the same loop: the legal moves, a random choice, apply. Each playout starts from a clone
of a dealt game, so OpenSpiel's dealing is not timed; Hardenberg's four later deals are. Each
observation is written into a NumPy array that is used again, which is the fastest way for both.

Prints one JSON line; rates are per CPU second.
"""

import argparse
import json
import random
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import pyspiel  # type: ignore[import-not-found]
from open_spiel.python import observation  # type: ignore[import-not-found]
from open_spiel_playouts import DEALS, WORKLOADS, opening_lead

import stich_engine  # type: ignore[import-not-found]

ARENA_DEALS = 20


def stich_moves(starts: list[Any], choose: Callable[[list[int]], int]) -> int:
    made = 0
    for start in starts:
        game = start.clone()
        while moves := game.legal_moves():
            game.apply(choose(moves))
            made += 1
    return made


def hearts_moves(starts: list[Any], choose: Callable[[list[int]], int]) -> int:
    made = 0
    for start in starts:
        state = start.clone()
        while moves := state.legal_actions():
            state.apply_action(choose(moves))
            made += 1
    return made


def stich_observed(starts: list[Any], choose: Callable[[list[int]], int], out: Any) -> int:
    made = 0
    for start in starts:
        game = start.clone()
        while moves := game.legal_moves():
            game.observation(game.turn, out)
            game.apply(choose(moves))
            made += 1
    return made


def hearts_observed(starts: list[Any], choose: Callable[[list[int]], int], observer: Any) -> int:
    made = 0
    for start in starts:
        state = start.clone()
        while moves := state.legal_actions():
            observer.set_from(state, state.current_player())
            state.apply_action(choose(moves))
            made += 1
    return made


def arena_games(seed: int) -> int:
    stich_engine.arena(
        lambda view: view.legal_moves[0], "heuristic", deals=ARENA_DEALS, seed=seed, progress=False
    )
    return 4 * ARENA_DEALS


def rates(batches: dict[str, Callable[[], int]], seconds: float) -> dict[str, int]:
    """Always runs the batch that has had the least time, so that all share the machine's moods."""
    spent, done = dict.fromkeys(batches, 0.0), dict.fromkeys(batches, 0)
    for batch in batches.values():
        batch()
    while spent[name := min(spent, key=spent.__getitem__)] < seconds:
        began = time.process_time()
        done[name] += batches[name]()
        spent[name] += time.process_time() - began
    return {name: round(done[name] / spent[name]) for name in batches}


def main() -> None:
    parser = argparse.ArgumentParser(description="stich_engine beside OpenSpiel, from Python")
    parser.add_argument("--seconds", type=float, default=1.0, help="per measurement")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.seconds <= 0:
        parser.error("--seconds must be positive")
    rng, seeds = random.Random(args.seed), count(args.seed)

    hearts = pyspiel.load_game(WORKLOADS["hearts"].spec)
    states = [opening_lead(hearts, WORKLOADS["hearts"], rng) for _ in range(DEALS)]
    observer = observation.make_observation(hearts, observation.INFO_STATE_OBS_TYPE)
    batches: dict[str, Callable[[], int]] = {
        "hearts": partial(hearts_moves, states, rng.choice),
        "hearts_observed": partial(hearts_observed, states, rng.choice, observer),
        "arena_games": lambda: arena_games(next(seeds)),
    }
    for name in ("hardenberg", "bauernheinrich"):
        starts = [stich_engine.Game(name, seed=next(seeds)) for _ in range(DEALS)]
        batches[name] = partial(stich_moves, starts, rng.choice)
        batches[f"{name}_observed"] = partial(
            stich_observed, starts, rng.choice, starts[0].observation()
        )
    print(json.dumps(rates(batches, args.seconds)))


if __name__ == "__main__":
    main()
