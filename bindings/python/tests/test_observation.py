"""The observation is what the README says, judged by the views."""

import numpy as np
import pytest
from support import GAMES, SEATS, at_round, hands, walk

from stich import v1
from stich_engine import OBSERVATION_SIZE, Game, parse_move


def numbers(cards):
    return {parse_move(v1.SeatAction(play_card=it)) for it in cards}


def parts(game, seat):
    observation = game.observation(seat)
    rows = [set(np.flatnonzero(row).tolist()) for row in observation[:1040].reshape(20, 52)]
    return rows, observation[1040:]


@pytest.mark.parametrize("name", GAMES)
def test_the_observation_agrees_with_the_view(name):
    marked = np.zeros(OBSERVATION_SIZE, bool)
    for game in walk(Game(name, seed=6)):
        held = {it.seat: numbers(it.cards) for it in hands(game)}
        deck = {it for it in range(52) if name == "hardenberg" or it % 13 >= 5}
        for seat in SEATS:
            observation, view, (rows, facts) = (
                game.observation(seat),
                game.view(seat),
                parts(game, seat),
            )
            assert (observation.shape, observation.dtype) == ((1087,), np.float32)
            assert np.abs(observation).max() <= 1
            marked |= observation != 0
            trick = getattr(view, name).trick
            assert rows[0] == held[seat]
            assert rows[1] == deck.difference(*held.values())
            assert rows[6] == numbers(it.card for it in trick[:1])
            assert rows[7] == numbers(it.card for it in view.bauernheinrich.trick[-1:])
            for steps, other in enumerate(SEATS[seat - 1 :] + SEATS[: seat - 1]):
                assert rows[2 + steps] == numbers(it.card for it in trick if it.seat == other)
                assert not rows[8 + steps] & held[other]
                assert rows[12 + steps] <= held[other]
                assert not rows[16 + steps] & held[other]
                assert facts[steps] == (view.turn == other)
                assert facts[4 + steps] * 32 == len(held[other])
                for it in view.hardenberg.round_scores[other - 1 : other]:
                    assert round(facts[8 + steps] * 300) == it.points
                out = list(view.bauernheinrich.out)
                assert facts[12 + steps] * 4 == (out.index(other) + 1 if other in out else 0)
                trumps = [it.suit for it in view.bauernheinrich.trumps if it.seat == other]
                assert list(np.flatnonzero(facts[20 + 4 * steps :][:4]) + 1) == trumps
            assert list(facts[36:41]) == [view.hardenberg.contract == it for it in range(1, 6)]
            assert facts[44] == view.hardenberg.bonus_turn
            assert facts[45] * 4 == view.bauernheinrich.cards_per_trick
    used = marked[:1040].reshape(20, 52).any(axis=1)
    assert used[[8, 16]].all() if name == "hardenberg" else used[12] and marked[1086]


def test_the_house_rules_have_a_place_each():
    for place, rule in enumerate(["clubs_per_card", "club_jack_exempt", "refuse_false_pass"]):
        _, facts = parts(Game("hardenberg", **{rule: True}), v1.SEAT_NORTH)
        assert list(np.flatnonzero(facts[41:44])) == [place]


def test_a_seat_that_lays_a_card_that_it_passed_on_is_marked():
    game = next(it for it in walk(at_round(5)) if parse_move("pass") not in it.legal_moves())
    offender, card = game.turn, game.legal_moves()[0]
    game.apply("pass")
    next(it for it in walk(game) if it.turn == offender)
    assert card in parts(game, offender)[0][16] and not parts(game, offender)[1][16]
    game.apply(card)
    assert parts(game, offender)[1][16]


def test_an_observation_fills_a_row_of_a_batch():
    game, batch = at_round(2), np.full((3, OBSERVATION_SIZE), 7, np.float32)
    row = batch[1]
    assert game.observation(out=row) is row
    assert np.array_equal(batch[1], game.observation()) and (batch[::2] == 7).all()
