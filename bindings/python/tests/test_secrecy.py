"""Nothing that a seat is given depends on cards that it cannot see."""

import random
from collections import Counter

import numpy as np
import pytest
from support import GAMES, SEATS, at_round, hands, walk

import stich
from stich import errors, v1
from stich_engine import Game


def swapped(game, seats, rng):
    """The same play after a deal in which two seats have swapped a card that nobody has played.

    It edits the transcript, and so owes nothing to `redeal`.
    """
    before, _, latest = game.transcript().rpartition("\n\n")
    held = [[stich.format_card(it) for it in hands(game)[seat - 1].cards] for seat in seats]
    # Who has the ace of clubs shows in Bauernheinrich's trumps.
    unplayed = [[it for it in hand if latest.count(it) == 1 and it != "AC"] for hand in held]
    if not all(unplayed):
        return None
    first, second = map(rng.choice, unplayed)
    latest = latest.replace(first, "?").replace(second, first).replace("?", second)
    try:
        return Game.load(f"{before}\n\n{latest}")
    except errors.Malformed:
        return None


def given_to(seat, game):
    moves = [
        game.bot_move(level, seed=1, simulations=200)
        for level in ("random", "heuristic", "search")
        if game.turn == seat
    ]
    redealt = game.redeal(seat, seed=1)
    return game.view(seat), game.observation(seat).tolist(), moves, redealt.transcript()


@pytest.mark.parametrize("name", GAMES)
def test_swapping_cards_that_a_seat_cannot_see_changes_nothing_that_it_is_given(name):
    rng, twins = random.Random(1), Counter()
    for seed in range({"hardenberg": 2, "bauernheinrich": 20}[name]):
        for game in walk(Game(name, seed=seed), seed):
            reader, *pair = rng.sample(SEATS, 3)
            if twin := swapped(game, pair, rng):
                twins[game.round] += 1
                assert given_to(reader, twin) == given_to(reader, game)
                assert not np.array_equal(twin.observation(pair[0]), game.observation(pair[0]))
    assert len(twins) == game.round and min(twins.values()) > 20


@pytest.mark.parametrize("name", GAMES)
def test_a_redealt_game_looks_the_same_to_its_seat_and_has_a_sound_history(name):
    rng, differs = random.Random(1), []
    for game in walk(Game(name, seed=5)):
        seat = rng.choice(SEATS)
        twin = game.redeal(seat, seed=rng.getrandbits(64))
        assert twin.view(seat) == game.view(seat)
        assert np.array_equal(twin.observation(seat), game.observation(seat))
        assert hands(Game.load(twin.transcript())) == hands(twin)
        differs.append(hands(twin) != hands(game))
    assert sum(differs) > 10


def test_a_redeal_gives_an_unseen_card_to_each_other_seat_equally_often():
    game = Game("hardenberg", seed=1)
    card = hands(game)[0].cards[0]
    twins = (game.redeal(v1.SEAT_EAST, seed=seed) for seed in range(900))
    holders = Counter(it.seat for twin in twins for it in hands(twin) if card in it.cards)
    assert holders.keys() == {v1.SEAT_NORTH, v1.SEAT_SOUTH, v1.SEAT_WEST}
    assert all(250 < count < 350 for count in holders.values())


def test_a_redealt_game_does_not_know_the_deals_to_come():
    twin = Game("hardenberg", seed=1).redeal(seed=2)
    assert hands(next(it for it in walk(twin) if it.round == 2)) != hands(at_round(2, seed=1))


def test_redeals_without_a_seed_differ():
    game = Game("hardenberg", seed=1)
    assert hands(game.redeal()) != hands(game.redeal())
