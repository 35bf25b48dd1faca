"""Stich's rules, bots and audit, without a server.

game = stich_engine.Game("hardenberg", seed=1)
while moves := game.legal_moves():
    game.apply(random.choice(moves))
print(game.result)
"""

from stich_engine._arena import arena
from stich_engine._native import MOVE_COUNT, OBSERVATION_SIZE, Game, move_text, parse_move
from stich_engine._replay import Replay
from stich_engine._results import ArenaResult, Estimate

__all__ = [
    "MOVE_COUNT",
    "OBSERVATION_SIZE",
    "ArenaResult",
    "Estimate",
    "Game",
    "Replay",
    "arena",
    "move_text",
    "parse_move",
]
