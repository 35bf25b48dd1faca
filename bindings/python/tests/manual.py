"""Runs what docs/bots.md and the package's README show.

It installs from the checkout, which takes Rust, so pytest runs it only when it is named.
"""

import os
import re
import subprocess
import sys

from support import ROOT

BOTS = ROOT / "docs" / "bots.md"
README = ROOT / "bindings" / "python" / "README.md"


def blocks(text, address):
    return re.findall(
        r"^```(\w+)\n(.*?)^```", text.replace("127.0.0.1:50051", address), re.S | re.M
    )


def test_a_reader_gets_from_the_checkout_to_a_bot_on_a_server(address, tmp_path):
    commands, shown = [], ""
    for language, block in blocks(BOTS.read_text().partition("## A bot of your own")[2], address):
        first, _, rest = block.partition("\n")
        if language == "python":
            (tmp_path / first.removeprefix("# ")).write_text(block)
        elif language == "console":
            commands.append(first.removeprefix("$ "))
            shown += rest
        else:
            commands.append(block)
    command = ["bash", "-euo", "pipefail", "-c", "\n".join(commands)]
    environment = os.environ | {"STICH": str(ROOT)}
    output = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert "a game" in shown and shown in output
    assert "ending: ENDING_PLAYED_OUT" in output


def test_the_readmes_examples_run(address):
    outputs = [
        subprocess.check_output([sys.executable, "-W", "error", "-c", block], cwd=ROOT, text=True)
        for language, block in blocks(README.read_text(), address)
        if language == "python"
    ]
    expected = ["standings", r"\d ± \d", "mean place.*standings", "1087", "VALID.*play_card"]
    for words, output in zip(expected, outputs, strict=True):
        assert re.search(words, output, re.S), output


def test_every_link_leads_to_a_file_and_a_heading():
    for page in (BOTS, README):
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
            text = (page.parent / file if file else page).read_text()
            headings = [it.lower().replace(" ", "-") for it in re.findall(r"^#+ (.*)", text, re.M)]
            assert not anchor or anchor in headings, f"{page.name} links to {file}#{anchor}"
