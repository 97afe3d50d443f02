"""The adapter that makes an agent of a plain function that plays one run."""

import copy
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from tenarms import arguments
from tenarms.agents import Agent
from tenarms.bandits import Bandit, Stretch
from tenarms.batch import Floats, Ints


class OneRun(Agent):
    """Calls `function(pull, arms, steps, *settings, rng)` once for each run.

    `pull(arm)` returns a reward, and must be called exactly `steps` times. The function meets
    the same problems and noise as the other agents. What it returns is ignored.
    """

    def __init__(self, function: Callable[..., object], *settings: object) -> None:
        if not callable(function):
            raise arguments.refuse("function", "a function, named without brackets", function)
        self.function, self.settings = function, settings
        self.name = getattr(function, "__name__", "the function")
        try:
            inspect.signature(function).bind("pull", "arms", "steps", *settings, "rng")
        except TypeError:
            call = ", ".join(["pull", "arms", "steps", *map(repr, settings), "rng"])
            raise ValueError(
                f"OneRun would call {self.name}({call}), "
                f"but it is defined as {self.name}{inspect.signature(function)}"
            ) from None

    def rehearse(self, bandit: Bandit, stretches: list[Stretch]) -> None:
        """Play each run to its end. `choose` then repeats the choices for the simulator."""
        luck = np.concatenate([stretch.luck for stretch in stretches])
        values = stretches[0].values
        if stretches[-1].values is not values:
            values = np.concatenate([stretch.values for stretch in stretches])
        self._actions = np.empty(luck.shape, dtype=np.intp)
        every_arm, rewards = np.arange(self.arms), np.empty((len(luck), self.arms))
        for run in range(self.runs):
            bandit.pay(every_arm, values[:, run], luck[:, run, None], out=rewards)
            self._actions[:, run] = self._play(rewards)

    def choose(self, t: int) -> Ints:
        return self._actions[t - 1, :]

    def _play(self, rewards: Floats) -> list[int]:
        steps, arms = rewards.shape
        name = self.name
        actions: list[Any] = []

        def pull(arm: int) -> float:
            if type(arm) is bool or not isinstance(arm, int | np.integer) or not 0 <= arm < arms:
                raise ValueError(f"{name} pulled {arm!r}: an arm is an integer, 0 to {arms - 1}")
            if len(actions) == steps:
                raise ValueError(f"{name} called pull more than {steps} times: call it once a step")
            actions.append(arm)
            return rewards.item(len(actions) - 1, arm)

        self.function(pull, arms, steps, *copy.deepcopy(self.settings), self.rng)
        if len(actions) < steps:
            raise ValueError(
                f"{name} called pull {len(actions)} times in {steps} steps: call it once a step"
            )
        return actions
