import copy
import hashlib
import pickle
import struct

import numpy as np
import pytest
from support import GAMES, SEATS, at_round, audit, finished, hands, walk

import stich
from stich import errors, v1
from stich._deal import cards_of, shuffled_hands
from stich_engine import MOVE_COUNT, Game, move_text, parse_move


@pytest.mark.parametrize("name", GAMES)
def test_stich_replay_finds_a_played_game_valid_with_the_same_standings(name, tmp_path):
    game = finished(name)
    assert game.turn is None and game.legal_moves() == []
    report = audit(game.transcript(), tmp_path)
    assert report["verdict"] == "valid"
    assert [(it["place"], it["points"]) for it in report["standings"]] == [
        (it.place, it.points) for it in game.result.standings
    ]
    assert game.totals == {it.seat: it.points for it in game.result.standings}


def test_a_running_game_has_no_result_and_an_unfinished_transcript(tmp_path):
    game = at_round(3)
    assert game.result is None
    assert audit(game.transcript(), tmp_path)["verdict"] == "unfinished"


@pytest.mark.parametrize("name", GAMES)
def test_a_seed_decides_the_deals_whatever_is_played(name):
    def deals(seed, luck):
        game = Game(name, seed=seed)
        list(walk(game, luck))
        return [line for line in game.transcript().splitlines() if line.startswith("deal")]

    assert deals(1, luck=1) == deals(1, luck=2) != deals(2, luck=1)
    assert len(set(deals(1, luck=1))) == len(deals(1, luck=1))


@pytest.mark.parametrize("name", GAMES)
def test_a_seed_deals_by_the_formula_in_the_readme(name):
    shuffle = hashlib.sha256(b"deal" + struct.pack(">QQ", 2**64 - 1, 1)).digest()
    dealt = {it.seat: cards_of(it) for it in hands(Game(name, seed=2**64 - 1))}
    assert dealt == shuffled_hands(name, shuffle, v1.SEAT_NORTH)


def test_a_game_without_a_seed_draws_one_that_repeats_it():
    first, second = Game("hardenberg"), Game("hardenberg")
    assert hands(Game("hardenberg", seed=first.seed)) == hands(first) != hands(second)


def test_a_match_is_one_game_unless_more_are_asked_for():
    assert finished("hardenberg").round == 5
    assert finished("hardenberg", max_games=3).round == 15
    assert finished("hardenberg", max_games=0, threshold=100).result.ending == v1.ENDING_THRESHOLD
    game = Game("hardenberg", seed=1, max_games=0)
    game.apply("request-end", seat=v1.SEAT_WEST)
    list(walk(game))
    assert (game.round, game.result.ending) == (10, v1.ENDING_REQUESTED)


@pytest.mark.parametrize("rule", ["clubs_per_card", "club_jack_exempt", "refuse_false_pass"])
def test_a_house_rule_is_in_the_view_and_the_transcript(rule):
    game = Game("hardenberg", **{rule: True})
    assert game.view().settings.hardenberg == v1.HardenbergRules(max_games=1, **{rule: True})
    assert f"option {rule.replace('_', '-')}\n" in game.transcript()


def test_every_move_has_a_text_that_the_client_reads():
    texts = [move_text(move) for move in range(MOVE_COUNT)]
    assert texts[:2] + texts[12:14] + texts[-3:] == ["2C", "3C", "AC", "2S", "AD", "pass", "take"]
    for move, text in enumerate(texts):
        assert parse_move(text) == parse_move(stich.parse_action(text)) == move


@pytest.mark.parametrize("name", GAMES)
def test_the_legal_moves_are_the_views(name):
    for game in walk(Game(name, seed=3)):
        assert game.legal_moves() == [parse_move(it) for it in game.view().legal_moves]


def test_a_move_may_be_a_number_a_text_or_a_message():
    start = Game("hardenberg", seed=1)
    move = start.legal_moves()[0]
    text = move_text(move)
    views = []
    for form in (move, np.int64(move), text, text[::-1].lower(), stich.parse_action(text)):
        game = start.clone()
        game.apply(form)
        views.append(game.view())
    assert views == [views[0]] * 5 and len(views[0].hardenberg.trick) == 1


def test_an_illegal_move_raises_the_rules_words_and_changes_nothing():
    game = Game("hardenberg", seed=1)
    game.apply(game.legal_moves()[0])
    before = game.transcript()
    held = [parse_move(stich.format_card(it)) for it in hands(game)[game.turn - 1].cards]
    other_suit = next(it for it in held if it not in game.legal_moves())
    with pytest.raises(errors.MustFollowSuit, match=r"South must follow \w+ and holds"):
        game.apply(other_suit)
    with pytest.raises(errors.CardNotHeld, match="South does not hold"):
        game.apply(next(it for it in range(52) if it not in held))
    with pytest.raises(errors.NotYourTurn, match="It is South's turn, not North's"):
        game.apply(held[0], v1.SEAT_NORTH)
    with pytest.raises(errors.ActionNotAvailable, match="only Hardenberg's solitaire has passing"):
        game.apply("pass")
    assert game.transcript() == before


def test_nobody_moves_once_the_match_is_over():
    game = finished("bauernheinrich")
    with pytest.raises(errors.MatchOver):
        game.apply(0)
    with pytest.raises(errors.MatchOver):
        game.bot_move("random")
    with pytest.raises(ValueError, match="name a seat"):
        game.observation()
    assert game.view(v1.SEAT_EAST).result == game.result


def test_a_false_pass_is_accepted_and_can_be_challenged():
    game = next(it for it in walk(at_round(5)) if parse_move("pass") not in it.legal_moves())
    offender, before = game.turn, game.totals
    game.apply("pass")
    game.apply(v1.SeatAction(challenge={"seat": offender}), seat=offender % 4 + 1)
    assert game.result and game.totals[offender] == before[offender] - 200


@pytest.mark.parametrize(
    "duplicate", [Game.clone, copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_plays_on_by_itself_with_the_same_deals_to_come(duplicate):
    game = at_round(2, clubs_per_card=True)
    game.apply(game.legal_moves()[0])
    before, twin = game.transcript(), duplicate(game)
    list(walk(twin))
    assert game.transcript() == before
    list(walk(game))
    assert game.transcript() == twin.transcript() == duplicate(twin).transcript()


@pytest.mark.parametrize("level", ["random", "heuristic", "search"])
@pytest.mark.parametrize("name", GAMES)
def test_a_built_in_bot_plays_the_same_game_for_the_same_seed(name, level):
    def played(seed):
        game = Game(name, seed=1)
        while game.turn:
            game.apply(game.bot_move(level, seed=seed, simulations=300))
        return game.transcript()

    assert played(1) == played(1)
    assert level == "heuristic" or played(1) != played(2)


@pytest.mark.parametrize("name", GAMES)
def test_a_view_shows_one_hand_until_the_match_is_over(name):
    for game in walk(Game(name, seed=2)):
        for seat in SEATS:
            shown = {it.seat: len(it.cards) for it in game.view(seat).hands if it.cards}
            count = game.view(seat).hands[seat - 1].card_count
            assert shown == ({seat: count} if count else {})
    assert list(game.view(v1.SEAT_NORTH).hands) == hands(game)
