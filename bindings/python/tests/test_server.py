"""A game here and a match on the real server are the same, move for move."""

import random
from contextlib import ExitStack, closing

import numpy as np
import pytest
from support import SEATS, hands, of_play, walk

from stich import errors, v1
from stich_engine import MOVE_COUNT, Game, move_text, parse_move

TABLES = [
    ("hardenberg", {"max_games": 1}),
    ("hardenberg", {"max_games": 1, "clubs_per_card": True, "refuse_false_pass": True}),
    ("bauernheinrich", {}),
]


def refusal(act, *arguments):
    with pytest.raises(errors.Refused) as caught:
        act(*arguments)
    return type(caught.value), str(caught.value)


def seat_everyone(client, match_id, stack):
    """Each seat's player, and its stream of views from the first deal on."""
    players = {seat: client.join(match_id, f"Player {seat}", seat=seat) for seat in SEATS}
    streams = {seat: stack.enter_context(closing(it.watch())) for seat, it in players.items()}
    # A player cuts as it reads.
    for seat in SEATS:
        while not players[seat].view.round and seat in client.view(match_id).cuts_due:
            next(streams[seat])
    return players, streams


@pytest.mark.parametrize(("name", "house_rules"), TABLES)
def test_a_seeded_game_agrees_with_the_server_in_every_view_and_refusal(client, name, house_rules):
    game, rng = Game(name, seed=7, **house_rules), random.Random(7)
    deals = {}
    for it in walk(game.clone()):
        if it.round not in deals:
            deals[it.round] = v1.Deal(hands=hands(it))
    match = client.create(v1.Settings(**{name: house_rules}, open_deals=deals.values()))
    with ExitStack() as stack:
        players, streams = seat_everyone(client, match.match_id, stack)
        sequence = client.view(match.match_id).sequence
        while True:
            for seat, player in players.items():
                while player.view.sequence < sequence:
                    next(streams[seat])
                # Deals that the host chose are open to every seat.
                ours = of_play(game.view(seat))
                for hand, own in zip(ours.hands, hands(game), strict=True):
                    hand.CopyFrom(own)
                assert of_play(player.view) == ours
            if game.turn is None:
                break
            player, legal = players[game.turn], game.legal_moves()
            if rng.random() < 0.3:
                wrong = set(range(MOVE_COUNT)) - {*legal, parse_move("pass")}
                text = move_text(rng.choice(sorted(wrong)))
                assert refusal(game.apply, text) == refusal(player.act, text)
            move = rng.choice(legal)
            sequence = player.act(move_text(move)).sequence
            game.apply(move)
    assert game.result == client.view(match.match_id).result


@pytest.mark.parametrize(("name", "house_rules"), TABLES[::2])
def test_a_seat_on_a_server_gets_the_views_and_observations_that_it_trained_on(
    client, name, house_rules
):
    match = client.create(v1.Settings(**{name: house_rules}), bots=3)
    player, turns = client.join(match.match_id, "Anna"), []

    def choose(view):
        game = Game.from_view(view, client.export(view.match_id))
        turns.append((view, game.view(), game.observation()))
        return move_text(game.bot_move("heuristic"))

    result = player.play(choose)
    record = client.export(match.match_id)
    assert Game.load(record).result == result and turns
    for view, drawn_view, observation in turns[::3]:
        real = Game.load(record, view.sequence)
        assert of_play(view) == of_play(real.view()) == of_play(drawn_view)
        assert np.array_equal(observation, real.observation())


def test_a_view_must_fit_its_record(client):
    settings = v1.Settings(hardenberg={})
    first, second = (client.create(settings, bots=3).match_id for _ in range(2))
    with closing(client.join(first, "Anna").watch()) as updates:
        view = next(it.view for it in updates if it.view.legal_moves)
    with pytest.raises(errors.Malformed, match="not of this record's match"):
        Game.from_view(view, client.export(second))
    with pytest.raises(errors.Malformed, match=r"view\.viewer: is required"):
        Game.from_view(client.view(first), client.export(first))
    del view.hands[view.viewer - 1].cards[0]
    with pytest.raises(errors.Malformed, match="not of this record's match"):
        Game.from_view(view, client.export(first))
