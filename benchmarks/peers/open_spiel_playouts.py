"""Measure OpenSpiel's random playout speed for Hearts and Skat on one thread.

    pip install -r requirements.txt
    python open_spiel_playouts.py [--seconds 3] [--seed 1]

Every playout starts at the opening lead, so dealing, bidding and discarding are
not timed. Prints one JSON line; rates are per CPU second.
"""

import argparse
import json
import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from itertools import cycle

import pyspiel  # type: ignore[import-not-found]

DEALS = 64
NATIVE_BATCH = 200
PYTHON_BATCH = 20


@dataclass(frozen=True)
class Workload:
    """A game, and how to get from its deal to its opening lead."""

    spec: str
    card_plays: int
    contract: str | None = None
    discards: int = 0


WORKLOADS = {
    "hearts": Workload("hearts(pass_cards=false)", card_plays=52),
    "skat": Workload("skat", card_plays=30, contract="grand", discards=2),
}


def opening_lead(game: pyspiel.Game, workload: Workload, rng: random.Random) -> pyspiel.State:
    """Deal at random and advance to just before the first card is played."""
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(rng.choice(state.legal_actions()))
    if workload.contract is not None:
        state.apply_action(state.string_to_action(workload.contract))
    for _ in range(workload.discards):
        state.apply_action(rng.choice(state.legal_actions()))
    return state


def rates(
    run_batch: Callable[[pyspiel.State], int],
    states: list[pyspiel.State],
    workload: Workload,
    seconds: float,
) -> dict[str, int]:
    """Time `run_batch`, which returns the number of playouts that it made."""
    starts = cycle(states)
    playouts = 0
    began = time.thread_time()
    while (elapsed := time.thread_time() - began) < seconds:
        playouts += run_batch(next(starts))
    return {
        "playouts_per_cpu_s": round(playouts / elapsed),
        "card_plays_per_cpu_s": round(playouts * workload.card_plays / elapsed),
    }


def measure(workload: Workload, seconds: float, seed: int) -> dict[str, dict[str, int]]:
    """Measure one game, with the loop first in C++ and then in Python."""
    rng = random.Random(seed)
    game = pyspiel.load_game(workload.spec)
    states = [opening_lead(game, workload, rng) for _ in range(DEALS)]

    # The C++ evaluator cannot be called directly from Python. A search of one
    # simulation evaluates only its root, which is exactly one batch of rollouts.
    bot = pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(NATIVE_BATCH, seed),
        uct_c=2.0,
        max_simulations=1,
        max_memory_mb=100,
        solve=False,
        seed=seed,
        verbose=False,
    )

    def native_batch(start: pyspiel.State) -> int:
        root = bot.mcts_search(start)
        assert root.explore_count == 1 and not root.children
        return NATIVE_BATCH

    def python_batch(start: pyspiel.State) -> int:
        for _ in range(PYTHON_BATCH):
            state = start.clone()
            while not state.is_terminal():
                state.apply_action(rng.choice(state.legal_actions()))
            state.returns()
            assert state.move_number() - start.move_number() == workload.card_plays
        return PYTHON_BATCH

    return {
        "cpp": rates(native_batch, states, workload, seconds),
        "python_loop": rates(python_batch, states, workload, seconds),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="OpenSpiel random playout speed")
    parser.add_argument("--seconds", type=float, default=3.0, help="per measurement")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.seconds <= 0:
        parser.error("--seconds must be positive")
    games = {name: measure(w, args.seconds, args.seed) for name, w in WORKLOADS.items()}
    print(json.dumps({"peer": "open_spiel", "version": version("open_spiel"), **games}))


if __name__ == "__main__":
    main()
