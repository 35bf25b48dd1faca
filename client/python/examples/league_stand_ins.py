"""What a real league does not write: its members' own programs, and whoever runs the server."""

import subprocess
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import stich
from stich import v1


class Server:
    """Only the operator opens matches there, so every result is the league's."""

    def __init__(self, folder: Path) -> None:
        self.data, self.log, self.address = folder / "data", folder / "server.log", "127.0.0.1:0"

    def start(self) -> "Server":
        flags = ["--operator-only", "--listen", self.address, "--data", str(self.data)]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                ["stich-server", *flags], stdout=subprocess.PIPE, stderr=log, text=True
            )
        if not (ready := self.process.stdout and self.process.stdout.readline()):
            raise SystemExit(f"The server did not start: see {self.log}")
        self.address = ready.split()[-1]
        self.url = f"http://{self.address}"
        return self

    def stop(self, *_: object) -> None:
        if self.process.returncode is None:
            self.process.terminate()
            self.process.communicate()

    def command(self, name: str) -> str:
        return subprocess.check_output(
            ["stich-server", name, "--data", self.data], text=True
        ).strip()

    __enter__, __exit__ = start, stop


class Member:
    """A person's own device, which alone holds the signing key and the seat."""

    player: stich.Player

    def __init__(self, client: stich.Client, folder: Path) -> None:
        folder.mkdir(parents=True)
        self._client, self._folder, self._key = client, folder, stich.new_signing_key()
        self.public_key = stich.public_key_of(self._key)

    def join(self, match_id: str, invitation: str | None = None) -> None:
        """Without an invitation, it returns to the seat in its file."""
        path = self._folder / f"{match_id}.json"
        self.player = self._client.join(
            match_id, token=invitation, signing_key=self._key, seat_file=path
        )

    def follow_into(self, rematch_id: str) -> None:
        self.player = self.player.rematch(seat_file=self._folder / f"{rematch_id}.json")

    def play(self) -> Future[v1.MatchResult]:
        """Plays on in the background."""
        return ThreadPoolExecutor(1).submit(self.player.play, lambda view: view.legal_moves[0])

    def wait_for(self, holds: Callable[[v1.View], bool]) -> v1.View:
        return next(update.view for update in self.player.watch() if holds(update.view))
