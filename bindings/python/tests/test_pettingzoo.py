import copy
from collections import Counter

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test
from support import GAMES

from stich import errors
from stich_engine import Game, parse_move
from stich_engine.pettingzoo import env


def play(environment):
    """Makes the first legal move to the end, and returns each agent's rewards."""
    rewards = Counter()
    for agent in environment.agent_iter():
        observation, reward, terminated, _, _ = environment.last()
        rewards[agent] += reward
        environment.step(None if terminated else observation["action_mask"].argmax())
    return rewards


# Any other warning fails. Before 1.28, PettingZoo gives these for each observation with a mask.
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably should be")
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.parametrize("name", GAMES)
def test_pettingzoos_own_tests_pass(name):
    api_test(env(name), num_cycles=1000)
    seed_test(lambda: env(name))
    render_test(lambda render_mode: env(name, render_mode=render_mode))


@pytest.mark.parametrize("name", GAMES)
def test_an_episode_is_the_game_of_its_seed_and_the_rewards_are_its_result(name):
    environment = env(name, render_mode="ansi")
    environment.reset(seed=3)
    game = Game(name, seed=3)
    for index, agent in enumerate(environment.agents):
        seen = environment.observe(agent)
        assert np.array_equal(seen["observation"], game.observation(index + 1))
        legal = game.legal_moves() if game.turn == index + 1 else []
        assert list(np.flatnonzero(seen["action_mask"])) == legal
    rewards = play(environment)
    while moves := game.legal_moves():
        game.apply(moves[0])
    assert environment.render() == game.transcript()
    assert rewards == {
        f"player_{it.seat - 1}": it.points if name == "hardenberg" else 2.5 - it.place
        for it in game.result.standings
    }


def test_a_seed_decides_the_episodes_that_follow():
    def episodes():
        environment = env("bauernheinrich", render_mode="ansi")
        return [environment.reset(seed=seed) or environment.render() for seed in (1, None, None)]

    assert episodes() == episodes() and len(set(episodes())) == 3


def test_house_rules_reach_the_game_and_a_copy_plays_alike():
    environment = env("hardenberg", render_mode="ansi", max_games=2)
    environment.reset(seed=1)
    assert play(copy.deepcopy(environment)) == play(environment)
    assert environment.render().count("score") == 10


def test_an_action_outside_the_mask_raises():
    environment = env("hardenberg")
    environment.reset(seed=1)
    with pytest.raises(errors.ActionNotAvailable, match="cannot take"):
        environment.step(parse_move("take"))
    for _ in range(4 * 52):
        environment.step(environment.last()[0]["action_mask"].argmax())
    while environment.last()[0]["action_mask"][parse_move("pass")]:
        environment.step(parse_move("pass"))
    with pytest.raises(ValueError, match=r"'pass' is not in player_\d's action mask"):
        environment.step(parse_move("pass"))
