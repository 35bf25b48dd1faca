"""`Replay` answers as the real server's `ReplayService` does."""

import pytest
from support import CASES, ROOT, finished

import stich
from stich import errors, v1
from stich_engine import Replay

FILES = [
    CASES / "hardenberg.stich",
    CASES / "hardenberg-running.stich",
    CASES / "bauernheinrich.txt",
    ROOT / "docs" / "examples" / "kitchen.txt",
]


def outcome(call):
    try:
        return call()
    except errors.Refused as error:
        return type(error), str(error), error.reason, error.field


@pytest.mark.parametrize("language", [None, "de"])
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_the_answers_and_refusals_are_the_servers(address, path, language):
    def answers(replay):
        calls = [
            replay.audit,
            lambda: replay.audit(trusted_keys=[bytes(32)]),
            lambda: list(replay.steps()),
            lambda: list(replay.steps(viewer=v1.SEAT_EAST)),
            lambda: replay.explain(8, action="7H"),
            lambda: replay.explain(9999),
            replay.suggest,
            lambda: replay.review(round=99),
        ]
        return [outcome(it) for it in calls]

    with stich.Client(address, language=language) as client:
        ours = answers(Replay(path, language=language))
        assert ours == answers(client.replay(path))
    assert ours[0].verdict and len(ours[2]) > 7


def test_the_review_is_the_servers(client):
    ours, theirs = (
        it.review(seat=v1.SEAT_NORTH, round=1) for it in (Replay(FILES[0]), client.replay(FILES[0]))
    )
    assert ours == theirs and ours.decisions


def test_the_steps_of_a_long_game_come_page_after_page():
    game = finished("hardenberg", max_games=3)
    sequences = [it.sequence for it in Replay(game.transcript()).steps()]
    assert sequences == list(range(1, game.view(v1.SEAT_NORTH).sequence + 1))
    assert len(sequences) > 500


def test_a_damaged_record_has_a_verdict_and_a_foreign_file_has_none():
    record = bytearray(FILES[0].read_bytes())
    record[len(record) // 2] ^= 1
    assert Replay(record).audit().verdict == v1.VERDICT_INVALID
    with pytest.raises(errors.Malformed, match="not a record or a transcript"):
        Replay(b"a shopping list")


def test_a_file_that_is_too_large_is_refused(tmp_path):
    with (tmp_path / "film").open("wb") as file:
        file.truncate(1 << 30)
    with pytest.raises(errors.Malformed, match="too large"):
        Replay(tmp_path / "film")
