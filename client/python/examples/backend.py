"""A backend's part in a match: it invites four users, and books the result."""

import os
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import stich
from stich import v1

SERVER = os.environ.get("STICH_SERVER", "http://127.0.0.1:50051")


def user_device(match_id: str, name: str, invitation: str) -> None:
    """Stands in for a user's own program, which alone knows that user's cut and key."""
    with stich.Client(SERVER) as client:
        client.join(match_id, name, token=invitation).play(lambda view: view.legal_moves[0])


with stich.Client(SERVER) as client, ThreadPoolExecutor(4) as devices:
    request_id = str(uuid.uuid4())  # Store it first: after a crash, it finds the match again.
    settings = v1.Settings(
        hardenberg={"max_games": 1}, invite_only=True, turn_limit={"seconds": 30}
    )
    match = client.create(settings, request_id=request_id)

    users = {}
    for user, invitation in zip(["anna", "bert", "cleo", "dirk"], match.invitations, strict=True):
        users[invitation.seat] = user
        devices.submit(user_device, match.match_id, user, invitation.token)

    *_, last = client.watch(match.match_id)
    for standing in last.view.result.standings:
        print(f"{users[standing.seat]}: place {standing.place}, {standing.points} points")
    Path(f"{match.match_id}.stich").write_bytes(client.export(match.match_id))
