"""Games to test with, and the real programs."""

import json
import os
import random
import subprocess
from pathlib import Path

from stich import v1
from stich_engine import Game

ROOT = Path(__file__).resolve().parents[3]
BIN = Path(os.environ.get("STICH_BIN", ROOT / "target" / "debug"))
CASES = ROOT / "tests" / "cases"
GAMES = ["hardenberg", "bauernheinrich"]
SEATS = [v1.SEAT_NORTH, v1.SEAT_EAST, v1.SEAT_SOUTH, v1.SEAT_WEST]


def walk(game, seed=0):
    """Yields the game before each of the random moves that finish it."""
    rng = random.Random(seed)
    while moves := game.legal_moves():
        yield game
        game.apply(rng.choice(moves))


def finished(name, seed=1, **house_rules):
    game = Game(name, seed=seed, **house_rules)
    for _ in walk(game, seed):
        pass
    return game


def at_round(number, seed=1, **house_rules):
    games = walk(Game("hardenberg", seed=seed, **house_rules))
    return next(game for game in games if game.round == number)


def hands(game):
    return [game.view(seat).hands[seat - 1] for seat in SEATS]


def of_play(view):
    """Without what only a server has: the log, the people and their clocks."""
    kept = v1.View()
    kept.CopyFrom(view)
    for field in ("match_id", "sequence", "hash", "players", "seats", "open_deal_count"):
        kept.ClearField(field)
    return kept


def audit(transcript, folder):
    path = folder / "game.txt"
    path.write_text(transcript)
    command = [BIN / "stich-replay", "audit", "--json", path]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
