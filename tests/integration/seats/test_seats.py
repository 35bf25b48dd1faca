"""A seat moves between the three clients, and two programs share one."""

import itertools
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

import stich
from stich import v1

HERE = Path(__file__).resolve().parent
PROGRAMS = ["stich", "python", "typescript"]
SETTINGS = v1.Settings(bauernheinrich={})
#: More than any match has.
ALL_MOVES = 8_000
Process = subprocess.Popen[str]


@pytest.fixture(scope="module")
def client() -> Iterator[stich.Client]:
    with stich.Client(os.environ["STICH_SERVER"]) as client:
        yield client


@contextmanager
def playing(program: str, match_id: str, seat: Path, name: str, moves: int) -> Iterator[Process]:
    """Enters once the program has the seat."""
    arguments = [match_id, seat, name, str(moves)]
    flags = ["--match", match_id, "--seat-file", seat, "--name", name, "--honorific", "ms"]
    command = {
        "stich": ["stich", "play", "--plain", *flags, "--state-dir", seat.with_name(name)],
        "python": [sys.executable, HERE / "player.py", *arguments],
        "typescript": ["node", HERE / "player.mjs", *arguments],
    }[program]
    typed = seat.with_name(f"{name}.typed")
    typed.write_text("1\n" * moves)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with typed.open() as stdin, subprocess.Popen(command, stdin=stdin, **pipes) as process:
        try:
            said = ""
            while "You are" not in said:
                line = process.stdout.readline()
                assert line, said
                said += line
            yield process
        finally:
            process.kill()


def check_it_ends_well(process: Process) -> None:
    said = process.stdout.read()
    assert process.wait() == 0, said[-2000:]


def check_the_end(client: stich.Client, match_id: str, seat: Path) -> None:
    """Anna alone has joined, and the audit finds her last receipt in the seat file."""
    record = seat.with_name("match.stich")
    record.write_bytes(client.export(match_id))
    command = ["stich-replay", "audit", "--json", record, "--receipt", seat]
    report = json.loads(subprocess.check_output(command))
    north, view = report["seats"][0], client.view(match_id)
    assert (report["verdict"], north["name"], north["cut"]) == ("valid", "Anna", True)
    assert [it.name for it in view.players if not it.bot] == ["Anna"]
    assert json.loads(seat.read_text())["receipt"]["sequence"] == view.sequence


@pytest.mark.parametrize(("first", "second"), list(itertools.permutations(PROGRAMS, 2)))
def test_a_seat_moves_in_the_lobby_and_back_in_the_game(
    client: stich.Client, tmp_path: Path, first: str, second: str
) -> None:
    match, seat = client.create(SETTINGS, bots=2, rules_version=2), tmp_path / "seat.json"
    with playing(first, match.match_id, seat, "Anna", 0) as process:
        process.kill()
    client.add_bot(match.match_id, v1.SEAT_EAST, token=match.host_token)
    with playing(second, match.match_id, seat, "Second", 2) as process:
        check_it_ends_well(process)
    assert client.replay(match.match_id).audit().seats[0].signed == 3, "the cut and two moves"
    with playing(first, match.match_id, seat, "Third", ALL_MOVES) as process:
        check_it_ends_well(process)
    check_the_end(client, match.match_id, seat)


@pytest.mark.parametrize("is_copied", [False, True], ids=["one file", "copies"])
@pytest.mark.parametrize(
    ("first", "second"), list(itertools.combinations_with_replacement(PROGRAMS, 2))
)
def test_two_programs_cut_and_play_on_one_seat_to_the_end(
    client: stich.Client, tmp_path: Path, first: str, second: str, is_copied: bool
) -> None:
    match, seat = client.create(SETTINGS, bots=2, rules_version=2), tmp_path / "seat.json"
    with playing(first, match.match_id, seat, "Anna", ALL_MOVES) as one:
        other_seat = Path(shutil.copy(seat, tmp_path / "copy.json")) if is_copied else seat
        with playing(second, match.match_id, other_seat, "Second", ALL_MOVES) as other:
            client.add_bot(match.match_id, v1.SEAT_EAST, token=match.host_token)
            # Both are read at once, or a full pipe would stop one.
            pool = ThreadPoolExecutor(2)
            list(pool.map(check_it_ends_well, (one, other)))
            pool.shutdown()
    for path in {seat, other_seat}:
        check_the_end(client, match.match_id, path)
