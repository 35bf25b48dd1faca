"""Both games as PettingZoo environments. This module needs the extra `stich-engine[pettingzoo]`."""

import operator
import random
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from stich import v1
from stich_engine._native import MOVE_COUNT, OBSERVATION_SIZE, Game, move_text

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}: `pip install pettingzoo`", name=error.name) from error

__all__ = ["env"]

_Observation = dict[str, NDArray[Any]]
_Env = AECEnv[str, _Observation, SupportsIndex | None]

_SEATS = {f"player_{index}": seat for index, seat in enumerate(v1.Seat.values()[1:])}
_AGENTS = {seat: agent for agent, seat in _SEATS.items()}
_MEAN_PLACE = 2.5


def env(game: str, *, render_mode: str | None = None, **house_rules: Any) -> _Env:
    """An environment for `"hardenberg"` or `"bauernheinrich"`, with `Game`'s house rules.

    The agents are `player_0`, who is North, to `player_3`. The rewards are each round's points as
    it ends or, in Bauernheinrich, 2.5 less the place. An action outside the mask raises.
    """
    return OrderEnforcingWrapper(_Environment(game, render_mode, house_rules))


class _Environment(_Env):
    def __init__(self, game: str, render_mode: str | None, house_rules: dict[str, Any]) -> None:
        if "seed" in house_rules:
            raise TypeError("an environment takes its seed in reset(seed=...)")
        self._game = Game(game, **house_rules)
        self._name, self._house_rules, self._seeds = game, house_rules, random.Random()
        self._has_points = self._game.view().HasField("hardenberg")
        modes = ["ansi", "human"]
        if render_mode not in [None, *modes]:
            raise ValueError(f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}")
        self.render_mode = render_mode
        name = f"{game.lower()}_v0"
        self.metadata = {"name": name, "render_modes": modes, "is_parallelizable": False}
        self.possible_agents = list(_SEATS)
        self.action_spaces = {agent: _action_space() for agent in _SEATS}
        self.observation_spaces = {agent: _observation_space() for agent in _SEATS}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed deals as it does in `Game`, and also decides the episodes that follow."""
        episode = self._seeds.getrandbits(64) if seed is None else seed
        self._game = Game(self._name, seed=episode, **self._house_rules)
        if seed is not None:
            self._seeds.seed(self._game.seed)
        self.agents = list(_SEATS)
        self.rewards = dict.fromkeys(_SEATS, 0.0)
        self._cumulative_rewards = dict.fromkeys(_SEATS, 0.0)
        self.terminations = dict.fromkeys(_SEATS, False)
        self.truncations = dict.fromkeys(_SEATS, False)
        self.infos = {agent: {} for agent in _SEATS}
        self._select()

    def observe(self, agent: str) -> _Observation:
        if agent not in _SEATS:
            raise ValueError(f"there is no agent {agent!r}: choose from {', '.join(_SEATS)}")
        mask = np.zeros(MOVE_COUNT, np.int8)
        if self._game.turn == _SEATS[agent]:
            mask[self._game.legal_moves()] = 1
        return {"observation": self._game.observation(_SEATS[agent]), "action_mask": mask}

    def step(self, action: SupportsIndex | None) -> None:
        agent, game = self.agent_selection, self._game
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError(f"{agent} is on turn, so its action must be an int, not None")
        if operator.index(action) not in game.legal_moves():
            # This raises with the rule's words, but not for a false pass, which no agent could
            # challenge here.
            game.clone().apply(action)
            raise ValueError(f"'{move_text(action)}' is not in {agent}'s action mask")
        before = game.totals
        game.apply(action)
        self._cumulative_rewards[agent] = 0.0
        self.rewards = {_AGENTS[seat]: float(it - before[seat]) for seat, it in game.totals.items()}
        if result := game.result:
            self.terminations = dict.fromkeys(_SEATS, True)
            if not self._has_points:
                self.rewards = {_AGENTS[it.seat]: _MEAN_PLACE - it.place for it in result.standings}
        self._accumulate_rewards()
        self._select()
        if self.render_mode == "human":
            print(agent, move_text(action))

    def render(self) -> str | None:
        """The transcript so far, with all hands."""
        if self.render_mode == "human":
            print(self._game.transcript())
        return self._game.transcript() if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this wherever there is a `render`."""

    def _select(self) -> None:
        self.agent_selection = _AGENTS[self._game.turn or v1.SEAT_NORTH]


def _action_space() -> spaces.Space[Any]:
    return spaces.Discrete(MOVE_COUNT)


def _observation_space() -> spaces.Space[Any]:
    numbers = spaces.Box(-1, 1, (OBSERVATION_SIZE,), np.float32)
    return spaces.Dict(observation=numbers, action_mask=spaces.Box(0, 1, (MOVE_COUNT,), np.int8))
