"""player.py MATCH FILE NAME MOVES: takes the seat, says so, and makes up to that many moves."""

import os
import sys

import stich

match_id, path, name, moves = sys.argv[1:]
left = int(moves)


def choose(view: stich.v1.View) -> stich.v1.SeatAction:
    global left
    if not left:
        sys.exit()
    left -= 1
    return view.legal_moves[-1 if view.sequence % 3 == 0 else 0]


with stich.Client(os.environ["STICH_SERVER"]) as client:
    player = client.join(match_id, name, honorific=stich.v1.HONORIFIC_MS, seat_file=path)
    print("You are", stich.v1.Seat.Name(player.seat), flush=True)
    player.play(choose)
