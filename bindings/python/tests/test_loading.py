import pytest
from support import CASES, GAMES, ROOT, SEATS, audit, finished, hands, of_play, walk

from stich import errors, v1
from stich_engine import Game, Replay

EXAMPLES = ROOT / "docs" / "examples"


@pytest.mark.parametrize("name", GAMES)
def test_a_views_sequence_is_the_step_that_loads_its_game(name):
    game = Game(name, seed=4)
    seen = [(it.view(), it.transcript()) for it in walk(game)]
    for view, transcript in seen[::5] + seen[51:54]:
        loaded = Game.load(game.transcript(), view.sequence)
        assert (loaded.view(), loaded.transcript()) == (view, transcript)


@pytest.mark.parametrize("file", ["hardenberg.stich", "bauernheinrich.stich"])
def test_a_game_starts_from_any_step_of_a_record(file):
    steps = [it for it in Replay(CASES / file).steps() if it.view.turn]
    for step in steps[::20] + [it for it in steps if it.HasField("round_end")]:
        game = Game.load(CASES / file, step.sequence)
        assert (game.turn, game.round) == (step.view.turn, step.view.round)
        assert hands(game) == list(step.view.hands)
    assert hands(Game.load(CASES / file, 1)) == list(steps[0].view.hands)


def test_every_valid_case_loads_with_its_standings_and_writes_a_valid_transcript(tmp_path):
    names = [it.name for it in CASES.iterdir() if it.suffix in (".txt", ".stich")]
    reports = {name: Replay(CASES / name).audit() for name in names}
    scored = {name: it for name, it in reports.items() if it.verdict == v1.VERDICT_VALID}
    scored = {name: it for name, it in scored.items() if it.standings}
    assert len(scored) > 5
    for name, report in scored.items():
        game = Game.load(CASES / name)
        assert list(game.result.standings) == list(report.standings), name
        assert audit(game.transcript(), tmp_path)["verdict"] == "valid", name


def test_a_source_is_a_path_bytes_or_text(tmp_path):
    text, path = finished("bauernheinrich").transcript(), tmp_path / "game.txt"
    path.write_text(text)
    for source in (path, str(path), text, text.encode(), text.encode("utf-16")):
        assert Game.load(source).transcript() == text


def test_match_index_picks_one_of_several():
    first, second = (finished("bauernheinrich", seed).transcript() for seed in (1, 2))
    assert Game.load(first + second, match_index=1).transcript() == second
    with pytest.raises(errors.Malformed, match="is 2, but the last is 1"):
        Game.load(first + second, match_index=2)


def test_the_rounds_after_the_step_are_dealt_by_the_seed(tmp_path):
    def played(seed):
        game = Game.load(EXAMPLES / "kitchen.txt", 8, seed=seed)
        assert (game.round, game.turn) == (2, v1.SEAT_WEST)
        return next(it for it in walk(game) if it.round == 3)

    assert hands(played(1)) == hands(played(1)) != hands(played(2))
    assert audit(played(1).transcript(), tmp_path)["verdict"] == "unfinished"


def test_a_redeal_keeps_a_dealer_who_is_out_of_turn():
    game = Game.load(EXAMPLES / "kitchen.txt", 5)
    for seat in SEATS:
        assert of_play(game.redeal(seat).view(seat)) == of_play(game.view(seat))


def test_an_aborted_match_can_be_played_on():
    game = Game.load(CASES / "hardenberg-aborted.stich")
    assert game.result is None and game.legal_moves()


def test_what_cannot_be_loaded_is_refused_with_the_cause():
    with pytest.raises(errors.Malformed, match="West must follow clubs"):
        Game.load(EXAMPLES / "kitchen.txt")
    with pytest.raises(errors.Malformed, match="there is no event 9999"):
        Game.load(CASES / "hardenberg.stich", 9999)
    with pytest.raises(errors.ActionNotAvailable, match=r"round \d+ are still secret"):
        Game.load(CASES / "hardenberg-running.stich")
    with pytest.raises(errors.ActionNotAvailable, match="does not tell all the hands of round 1"):
        Game.load("game hardenberg\nE 5D S 8D\n")
    with pytest.raises(errors.Malformed, match="not a record or a transcript"):
        Game.load(b"a shopping list")
    with pytest.raises(FileNotFoundError, match="absent"):
        Game.load("absent.stich")
