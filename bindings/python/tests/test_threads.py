"""Long calls let other threads run, and end on Ctrl-C."""

import os
import signal
import sys
import threading

import pytest
from support import CASES, finished

from stich_engine import Game, Replay, arena

RECORD = (CASES / "hardenberg.stich").read_bytes()


@pytest.fixture
def no_preemption():
    """A waiting thread then runs only where the GIL is given up."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    yield
    sys.setswitchinterval(usual)


def lets_a_thread_run(call):
    gate, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: gate.wait() and ran.append(True))
    thread.start()
    gate.set()
    # On a busy machine, one call may be over before the thread wakes.
    for _ in range(50):
        call()
        if ran:
            break
    has_run = bool(ran)
    thread.join()
    return has_run


def test_long_calls_release_the_gil(no_preemption):
    game, replay = Game("hardenberg", seed=1), Replay(RECORD)
    assert not lets_a_thread_run(lambda: game.bot_move("heuristic", seed=1))
    assert lets_a_thread_run(lambda: game.bot_move("search", seed=1))
    assert lets_a_thread_run(lambda: Game.load(RECORD, seed=1))
    assert lets_a_thread_run(replay.audit)
    assert lets_a_thread_run(lambda: replay.suggest(20))


@pytest.mark.parametrize("call", ["arena", "review"])
def test_ctrl_c_ends_a_call_that_would_take_minutes(call):
    replay = Replay(finished("hardenberg", max_games=100).transcript())
    timer = threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT])
    # A shell that runs the tests in the background has them ignore the signal.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        arena("search", deals=1000) if call == "arena" else replay.review()
    signal.signal(signal.SIGINT, usual)
