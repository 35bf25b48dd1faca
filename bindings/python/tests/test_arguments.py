"""Wrong types and values raise, with their cause. A Rust panic would fail these tests."""

import contextlib
import random

import numpy as np
import pytest
from support import CASES, at_round, finished

from stich import errors, v1
from stich_engine import OBSERVATION_SIZE, Game, Replay, arena, move_text, parse_move

GAME = Game("hardenberg", seed=1)
TEXT = finished("bauernheinrich").transcript()
ARRAY = np.zeros(2 * OBSERVATION_SIZE, np.float32)
UNALIGNED = ARRAY.view(np.uint8)[1:][: 4 * OBSERVATION_SIZE].view(np.float32)
READ_ONLY = np.frombuffer(bytes(4 * OBSERVATION_SIZE), np.float32)
ODDITIES = [
    *(None, True, -1, 0, 2, 54, 256, 2**32, 2**64, -(10**30), 1.5, float("nan"), np.int8(-3)),
    *("", "\0", "\ud800", "7X", "leave", "\n", b"", b"\xff", [], {}, object(), print),
    *(ARRAY, v1.View(), v1.SeatAction(), v1.SeatAction(play_card={"suit": 9, "rank": 99})),
]
CALLS = [
    (
        Game,
        {"game": "hardenberg", "seed": 1, "max_games": 1, "threshold": 0, "clubs_per_card": True},
    ),
    (Game.load, {"source": TEXT, "step": 2, "seed": 1, "match_index": 0}),
    (Game.from_view, {"view": Game.load(TEXT, 9).view(), "record": TEXT, "seed": 1}),
    (lambda move, seat: GAME.clone().apply(move, seat), {"move": GAME.legal_moves()[0], "seat": 2}),
    (GAME.view, {"seat": 1}),
    (GAME.observation, {"seat": 1, "out": None}),
    (GAME.redeal, {"seat": 1, "seed": 1}),
    (GAME.bot_move, {"level": "random", "seed": 1, "simulations": 1}),
    (lambda move: move_text(move), {"move": 1}),
    (lambda move: parse_move(move), {"move": "7H"}),
    (Replay, {"source": TEXT, "match_index": 0, "language": "de"}),
    (
        lambda **it: arena(deals=2, **it),
        {"bot": "random", "against": "random", "game": "bauernheinrich", "seed": 1},
    ),
]


@pytest.mark.parametrize(("call", "sound"), CALLS, ids=lambda it: it.__class__.__name__)
def test_any_odd_argument_is_taken_or_raises_an_ordinary_error(call, sound):
    call(**sound)
    for name in sound:
        refused = 0
        for oddity in ODDITIES:
            try:
                call(**sound | {name: oddity})
            except (TypeError, ValueError, OSError, errors.Refused):
                refused += 1
        assert refused > len(ODDITIES) // 2, name


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Game("skat"), ValueError, "choose from hardenberg, bauernheinrich"),
        (lambda: Game("hardenberg", seed=-1), ValueError, "seed must be from 0 to"),
        (lambda: Game("hardenberg", seed="1"), TypeError, "seed must be an int, not str"),
        (lambda: Game("hardenberg", max_games=101), ValueError, "from 0 to 100, not 101"),
        (lambda: Game("hardenberg", jokers=True), TypeError, "jokers"),
        (lambda: Game("bauernheinrich", threshold=9), ValueError, "has no house rules"),
        (lambda: Game.load(7), TypeError, "a source is a path"),
        (lambda: Game.from_view(GAME, TEXT), TypeError, "view must be a View, not Game"),
        (lambda: GAME.apply(54), ValueError, "move must be from 0 to 53, not 54"),
        (lambda: GAME.apply(True), TypeError, "an int, a str or a SeatAction, not bool"),
        (lambda: GAME.apply("7X"), ValueError, "'7X' is not a card"),
        (lambda: GAME.apply("leave"), ValueError, "'leave' is an action only on a server"),
        (lambda: GAME.view(0), ValueError, r"from 1 \(SEAT_NORTH\) to 4"),
        (lambda: GAME.bot_move("best"), ValueError, "choose from random, heuristic, search"),
        (lambda: GAME.observation(out=ARRAY), ValueError, "1087 long, not 2174"),
        (lambda: GAME.observation(out=ARRAY[::2]), ValueError, "contiguous"),
        (lambda: GAME.observation(out=UNALIGNED), ValueError, "aligned"),
        (lambda: GAME.observation(out=READ_ONLY), ValueError, "writable"),
        (lambda: GAME.observation(out=np.zeros(1087)), TypeError, "float32"),
        (lambda: parse_move("request-end"), ValueError, "is no move"),
        (lambda: arena(7), TypeError, "bot must be a function"),
        (lambda: arena("random", deals=1), ValueError, "at least 2 deals"),
        (lambda: arena("random", deals=2.0), TypeError, "deals must be an int"),
        (lambda: arena("random", gives="hands"), ValueError, "'view' or 'game'"),
        (lambda: arena("random", simulations=0), ValueError, "simulations must be from 1"),
    ],
)
def test_an_error_names_its_cause(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_damaged_file_loads_or_is_refused():
    rng, loaded = random.Random(1), 0
    for file in (at_round(5).transcript().encode(), (CASES / "bauernheinrich.stich").read_bytes()):
        for _ in range(150):
            damaged = bytearray(file)
            damaged[rng.randrange(len(file))] = rng.choice(file)
            with contextlib.suppress(errors.Refused):
                game = Game.load(damaged, rng.choice([None, rng.randrange(60)]))
                assert Game.load(game.redeal(1).transcript()).view(1) == game.view(1)
                loaded += 1
    assert 0 < loaded < 300


def test_a_forged_hand_is_refused():
    game, rng = at_round(2), random.Random(1)
    for _ in range(9):
        game.apply(game.legal_moves()[0])
    for _ in range(200):
        view = game.view()
        own = view.hands[view.viewer - 1].cards
        del own[:]
        for _ in range(rng.choice([0, 5, 30, 99])):
            own.add(suit=rng.randint(1, 4), rank=rng.randint(2, 14))
        with pytest.raises(errors.Malformed, match="not of this record's match"):
            Game.from_view(view, game.transcript())
