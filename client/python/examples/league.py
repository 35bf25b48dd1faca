"""A league's backend: it reserves seats, books results, audits the season and erases a match."""

import json
import os
import subprocess
from collections.abc import Generator
from pathlib import Path

import stich
from stich import v1

SEATS = [v1.SEAT_NORTH, v1.SEAT_EAST, v1.SEAT_SOUTH, v1.SEAT_WEST]


class League:
    def __init__(self, client: stich.Client, url: str, token: str, folder: Path) -> None:
        """`token` is the operator's. `folder` holds the books and the backup."""
        self.client, self.url, self.token, self.folder = client, url, token, folder
        #: Each member's public key. Your own accounts know these.
        self.members: dict[str, bytes] = {}
        #: Each match's points, by name, for all results up to the cursor.
        self.points: dict[str, dict[str, int]] = {}
        self.cursor, self.books = "", folder / "books.json"
        if self.books.exists():
            self.cursor, self.points = json.loads(self.books.read_text())

    def open_table(self, names: list[str], call_seconds: int = 60) -> tuple[str, dict[str, str]]:
        """The match, and an invitation to send to each. A guest's seat takes any key."""
        reservations = [
            v1.Reservation(seat=seat, name=name, public_key=self.members.get(name))
            for seat, name in zip(SEATS, names, strict=False)
        ]
        settings = v1.Settings(
            hardenberg={"max_games": 1},
            reservations=reservations,
            # Or a stranger could take a seat that a member has left, in the rematch.
            invite_only=True,
            call_limit={"seconds": call_seconds},
        )
        match = self.client.create(settings, bots=4 - len(names), token=self.token)
        return match.match_id, {
            name: it.token for name, it in zip(names, match.invitations, strict=False)
        }

    def open_rematch(self, match_id: str) -> v1.View:
        """Its players get their invitations from the server, with their old seats' tokens."""
        return self.client.open_rematch(match_id, token=self.token).view

    def follow(self) -> Generator[v1.WatchResultsResponse, None, None]:
        """Books each result, by match id, so that a repeat does no harm.

        It raises `Unreachable` once an outage outlasts the client's `patience`. Then call it again.
        """
        for result in self.client.results(self.cursor, token=self.token):
            match = result.match
            if result.deleted:
                self.points.pop(match.match_id, None)
            elif match.result.standings:
                # Nobody gets what a bot has won for them, or what someone else has in their name.
                self.points[match.match_id] = {
                    it.name: match.result.standings[it.seat - 1].points
                    for it in match.settings.reservations
                    if not match.seats[it.seat - 1].left and not match.players[it.seat - 1].bot
                }
            # The cursor and the results are saved in one step, so neither gets ahead of the other.
            self.cursor, draft = result.cursor, self.books.with_suffix(".draft")
            draft.write_text(json.dumps([self.cursor, self.points]))
            draft.replace(self.books)
            yield result

    def audit(self) -> None:
        """Fails where a match is invalid, or a booked seat has not signed with its member's key."""
        self.back_up()
        players = self.folder / "players.txt"
        players.write_text("".join(f"{name} {key.hex()}\n" for name, key in self.members.items()))
        backup, key = self.folder / "backup", self.client.server_info().server_key.hex()
        self.run("stich-replay", "audit", backup, "--trust", key)
        # In a match that was called off before its deal, nobody need have signed anything.
        if booked := [backup / f"{match_id}.stich" for match_id in self.points]:
            self.run("stich-replay", "audit", *booked, "--players", players)

    def delete(self, match_id: str) -> None:
        """`follow` then takes it off the books, and `stich-server erase` out of the data folder."""
        self.client.delete(match_id, token=self.token)
        self.back_up("--erase")

    def back_up(self, *flags: str) -> None:
        self.run("stich", "backup", self.folder / "backup", "--server", self.url, *flags)

    def run(self, *command: str | Path) -> None:
        subprocess.run(command, env=os.environ | {"STICH_TOKEN": self.token}, check=True)
