"""A client for the Stich card game server that retries, resumes, cuts, signs and checks.

with stich.Client("http://127.0.0.1:50051") as client:
    player = client.join(match_id, "Anna")
    result = player.play(lambda view: view.legal_moves[0])
"""

from stich import errors, v1
from stich._client import Client
from stich._crypto import new_signing_key, public_key_of
from stich._follow import Update
from stich._player import Player
from stich._replay import Replay
from stich._text import format_action, format_card, parse_action, parse_card

__all__ = [
    "Client",
    "Player",
    "Replay",
    "Update",
    "errors",
    "format_action",
    "format_card",
    "new_signing_key",
    "parse_action",
    "parse_card",
    "public_key_of",
    "v1",
]
