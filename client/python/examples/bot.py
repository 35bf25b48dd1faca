"""Joins the match STICH_MATCH on STICH_SERVER, and plays random legal moves to its end."""

import os
import random

import stich

with stich.Client(os.environ.get("STICH_SERVER", "http://127.0.0.1:50051")) as client:
    name = os.environ.get("STICH_NAME", "Python bot")
    player = client.join(os.environ["STICH_MATCH"], name, seat_file=os.environ.get("STICH_STATE"))
    print(player.play(lambda view: random.choice(view.legal_moves)))
