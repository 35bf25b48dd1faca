"""The lying logs that every checker must refuse."""

import json
from pathlib import Path

import pytest
from test_verify import run

LIES = Path(__file__).resolve().parents[1] / "tests" / "lies"
EXPECTED = json.loads((LIES / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_lie_is_refused_for_its_reason_and_an_honest_log_is_not(name: str) -> None:
    status, output = run(LIES / name)
    check, phrases = EXPECTED[name]["check"], EXPECTED[name]["says"] or ["sound"]
    assert status == {None: 0, "version": 2}.get(check, 1), output
    assert any(it in output.partition(".stich: ")[2] for it in phrases), output
