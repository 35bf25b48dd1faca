"""Holds docs/integrating.md, docs/league.md and the Python client's README to what they say.

With --update, copies the examples' files into the pages instead.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs" / "integrating.md"
LEAGUE = ROOT / "docs" / "league.md"
README = ROOT / "client" / "python" / "README.md"


def with_current_examples(page):
    """A block under a comment that names a file is that file."""
    return re.sub(
        r"(<!-- (\S+) -->\n```\w+\n).*?^```",
        lambda found: f"{found[1]}{(ROOT / found[2]).read_text()}```",
        page,
        flags=re.S | re.M,
    )


def blocks(path, language):
    address = os.environ["STICH_SERVER"].removeprefix("http://")
    text = path.read_text().replace("127.0.0.1:50051", address)
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)


@pytest.mark.parametrize("path", [PAGE, LEAGUE], ids=lambda path: path.name)
def test_the_examples_are_their_files(path):
    page = path.read_text()
    assert page == with_current_examples(page), "run tests/integration/docs.py --update"


def test_every_reason_is_listed_with_its_status():
    expected, status = [], None
    for line in (ROOT / "proto/stich/v1/reason.proto").read_text().splitlines():
        if group := re.match(r"  // ([A-Z_]{4,})[.,:]", line):
            status = group[1]
        elif reason := re.match(r"  REASON_(\w+) = [1-9]", line):
            expected.append((reason[1], status))
    assert re.findall(r"^\| `(\w+)` \| `(\w+)` \| \w", PAGE.read_text(), re.M) == expected != []


def test_every_call_is_in_the_table_of_retries():
    table = PAGE.read_text().partition("| Call |")[2].partition("\n\n")[0]
    listed = re.findall(r"`(\w+)`", " ".join(row.split("|")[1] for row in table.splitlines()))
    calls = re.findall(r"rpc (\w+)\(", (ROOT / "proto/stich/v1/service.proto").read_text())
    assert sorted(listed) == sorted(calls)


def test_every_link_leads_to_a_file():
    for path in (PAGE, LEAGUE, README):
        for target in re.findall(r"\]\((?!https:|#)([^)#]+)", path.read_text()):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"


def test_the_commands_play_their_matches(tmp_path):
    command = ["bash", "-euo", "pipefail", "-c", "\n".join(blocks(PAGE, "sh"))]
    environment = os.environ | {"STICH": str(ROOT)}
    output = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert '{"verdict":"VERDICT_VALID","findings":null' in output and "You sit North." in output
    assert re.search(r"^step \d+: .*The match (is over|ends in stalemate)", output, re.M)
    assert '"legality": "LEGALITY_' in output and '"expected":' in output
    assert '"reason": "MUST_FOLLOW_SUIT"' in output and "curled.stich: valid" in output
    # By curl, grpcurl, the four bots and the backend.
    listed = [line for line in output.splitlines() if line.startswith('{"matchId"')]
    assert len(listed) == 7 and all('"standings"' in line for line in listed)
    assert "match.stich: sound:" in output and "dirk: place" in output


@pytest.mark.parametrize("game", ["hardenberg", "bauernheinrich"])
def test_a_person_plays_in_german_through_a_program_that_holds_no_word_of_the_game(game):
    program = ROOT / "client/http/play.py"
    command = [sys.executable, "-I", "-S", program, game, "Jörg"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as person:
        shown = screen = ""
        while character := person.stdout.read(1):
            screen += character
            if screen.endswith("> "):
                end = re.search(r"(\d+)  Ende nach dem nächsten Spiel ansagen", screen)
                print("Herz" if not shown else end[1] if end else 1, file=person.stdin, flush=True)
                shown, screen = shown + screen, ""
    assert person.returncode == 0
    assert re.search(r"^! Die Partie (ist aus|endet im Patt|endet wie angesagt)", screen, re.M)
    expected = {
        "hardenberg": ["Runde 10: Patience", "Jede Dame kostet 50", "Auf dem Tisch: "],
        "bauernheinrich": ["Stich aufnehmen", "Trumpf Kreuz", " sticht "],
    }
    assert [words for words in expected[game] if words not in shown + screen] == []
    assert len(program.read_text().splitlines()) < 55


def test_the_league_plays_its_season(tmp_path):
    command = ["bash", "-euo", "pipefail", "-c", "\n".join(blocks(LEAGUE, "sh"))]
    environment = os.environ | {"STICH": str(ROOT)}
    output = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    story = [
        r"Dirk is away\.\nDirk is back\.\nBooked: \{'Anna'",
        r"The clock moved ([2-9]|\d\d) times",
        r"title goes to (?P<who>\['.+?)\nThe rematch starts with the title at (?P=who)\n",
        r"restarted\.\nBooked: \{'Anna'",
        r"title confirmed",
        r"4 matches: 4 valid",
        r"3 matches: 3 valid",
        r"name is in \['backup/\w+\.stich', 'books\.json', 'data/",
        r"name is in \[\]",
    ]
    assert re.search(".*".join(story), output, re.S), output
    office = tmp_path / "season" / "league"
    kept = b"".join(it.read_bytes() for it in office.rglob("*") if it.is_file())
    assert b"Quirin" not in kept and b"Anna" in (office / "data/sled/db").read_bytes()
    suffixes = sorted(it.suffix for it in (office / "backup").glob("*.st*"))
    assert suffixes == [".stich", ".stich", ".stich", ".stub"]


def test_the_readmes_examples_play_their_matches(tmp_path):
    outputs = [
        subprocess.check_output([sys.executable, "-c", example], cwd=tmp_path, text=True)
        for example in blocks(README, "python")
    ]
    assert "standings" in outputs[0] and outputs[1].count("SEAT_NORTH") > 52
    assert outputs[2].startswith("VERDICT_VALID") and "Die Partie" in outputs[2]


if __name__ == "__main__":
    if sys.argv[1:] != ["--update"]:
        sys.exit("Run this by `scripts/integration docs`, or with --update.")
    for path in (PAGE, LEAGUE):
        path.write_text(with_current_examples(path.read_text()))
