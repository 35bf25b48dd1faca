"""The released package, taken from git, on this server."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import BAUERNHEINRICH, ROOT, Server

import stich
from stich import v1

RELEASE = "0fd58a6"


@pytest.fixture(scope="module")
def package(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("released")
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "client/python"])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder / "client" / "python"


def run(package: Path, server: Server, match_id: str, *arguments: str | Path) -> tuple[int, str]:
    settings = {"PYTHONPATH": str(package / "src"), "STICH_SERVER": server.url}
    environment = os.environ | settings | {"STICH_MATCH": match_id}
    command = [sys.executable, *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_it_plays_version_1(package: Path, server: Server, client: stich.Client) -> None:
    assert str(package) in run(package, server, "", "-c", "import stich; print(stich.__file__)")[1]
    match_id = client.create(v1.Settings(hardenberg={"max_games": 1}), bots=3).match_id
    status, output = run(package, server, match_id, package / "examples" / "bot.py")
    assert status == 0 and "ENDING_PLAYED_OUT" in output, output
    assert client.replay(match_id).audit().verdict == v1.VERDICT_VALID


def test_it_is_refused_at_version_2_and_accuses_nobody(
    package: Path, server: Server, client: stich.Client
) -> None:
    match_id = client.create(BAUERNHEINRICH, bots=3, rules_version=2).match_id
    watch = f"import stich; next(stich.Client({server.url!r}).watch({match_id!r}))"
    for program in ([package / "examples" / "bot.py"], ["-c", watch]):
        status, output = run(package, server, match_id, *program)
        error = output.splitlines()[-1]
        assert status == 1 and error.startswith("stich.errors.VersionUnknown: "), output
        assert "rules version 2" in error
    assert len(client.view(match_id).players) == 3
