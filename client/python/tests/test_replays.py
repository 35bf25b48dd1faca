"""Replays and words, from the real server."""

import pytest
from support import BAUERNHEINRICH, ROOT, Server

import stich
from stich import errors, v1

CASES = ROOT / "tests" / "cases"


def test_a_player_gets_each_sentence_once_and_the_same_in_the_steps_of_all_pages(
    server: Server,
) -> None:
    with stich.Client(server.url, language="de") as client:
        match = client.create(v1.Settings(hardenberg={"max_games": 2, "threshold": 10_000}), bots=3)
        player, sentences = client.join(match.match_id, "Anna"), []
        for update in player.watch():
            sentences += update.sentences
            assert len(update.view.guide.move_labels) == len(update.view.legal_moves)
            if update.view.legal_moves:
                player.act(update.view.legal_moves[0])
        assert any(it.text.startswith("Die Partie ist aus") for it in sentences)

        replay = client.replay(match.match_id)
        steps = list(replay.steps(viewer=player.seat))
        assert len(steps) == steps[-1].sequence == player.view.sequence > 500
        assert [it for step in steps for it in step.sentences] == sentences
        audit = replay.audit(receipts=[player.receipt])
        assert (audit.verdict, audit.trusted) == (v1.VERDICT_VALID, True)


@pytest.mark.parametrize("language", ["de", None])
def test_words_come_only_with_a_language(server: Server, language: str | None) -> None:
    with stich.Client(server.url, language=language) as client:
        player = client.join(client.create(BAUERNHEINRICH, bots=3).match_id, "Anna")
        update = next(it for it in player.watch() if it.view.legal_moves)
        assert update.view.HasField("guide") == bool(update.sentences) == bool(language)
        with pytest.raises(errors.Refused) as raised:
            player.act("2C")
        words = raised.value.localized_message
        assert words and "nicht" in words if language else words is None


def test_a_language_that_cannot_be_sent_is_refused_at_once() -> None:
    with pytest.raises(ValueError, match="a language is"):
        stich.Client(language="français")


def test_a_file_is_audited_explained_reviewed_and_advised_on(client: stich.Client) -> None:
    replay = client.replay(CASES / "hardenberg.stich")
    assert replay.audit(trusted_keys=[replay.audit().server_key.hex()]).trusted
    explained = replay.explain(9, action="AS")
    assert explained.seat == v1.SEAT_SOUTH
    assert explained.attempt.legality == v1.Attempt.LEGALITY_ILLEGAL
    suggested = replay.suggest(7)
    assert (suggested.seat, len(suggested.moves)) == (v1.SEAT_EAST, 13)
    review = replay.review(seat=v1.SEAT_WEST, round=2)
    assert {(it.seat, it.round) for it in review.decisions} == {(v1.SEAT_WEST, 2)}


def test_a_review_runs_through_its_pages(client: stich.Client) -> None:
    review = client.replay(CASES / "hardenberg.stich").review()
    sequences = [it.sequence for it in review.decisions]
    assert len(sequences) > 200 and sequences == sorted(set(sequences))
    assert review.unit == v1.RESULT_UNIT_POINTS


def test_a_file_may_hold_several_matches_and_pass_4_mib_but_not_the_servers_limit(
    client: stich.Client,
) -> None:
    first, second = ((CASES / f"{it}.txt").read_bytes() for it in ("bauernheinrich", "hardenberg"))
    mebibyte = (b"#" * 1023 + b"\n") * 1024
    audit = client.replay(first + 7 * mebibyte + second, match_index=1).audit()
    assert (audit.verdict, audit.game, audit.match_count) == (v1.VERDICT_VALID, "hardenberg", 2)
    with pytest.raises(errors.LimitReached):
        client.replay(first + 9 * mebibyte).audit()
