"""Thompson sampling: draw one value for each arm from its posterior, and pull the largest."""

import numpy as np

from tenarms import arguments
from tenarms.agents import Agent
from tenarms.batch import Floats, Ints, Rng, flat, greedy


class BetaThompson(Agent):
    """For rewards of 0 or 1. Each arm's prior is Beta(`a`, `b`); the default is uniform.

    `a` and `b` are numbers, or lists with one entry for each arm.
    """

    method = "Thompson"

    def __init__(self, a: float | list[float] = 1.0, b: float | list[float] = 1.0) -> None:
        self.a, self.b = _prior("a", a, positive=True), _prior("b", b, positive=True)

    def start(self, arms: int, runs: int, rng: Rng) -> None:
        super().start(arms, runs, rng)
        _check_lengths(arms, a=self.a, b=self.b)
        self.successes = np.zeros((arms, runs))
        self.failures = np.zeros((arms, runs))

    def choose(self, t: int) -> Ints:
        self.draws = self.rng.beta(self.a + self.successes, self.b + self.failures)
        return greedy(self.draws, self.rng)

    def learn(self, actions: Ints, rewards: Floats) -> None:
        if np.count_nonzero(rewards * (1 - rewards)):
            raise ValueError("BetaThompson needs rewards of 0 or 1: try GaussianThompson")
        A = self.cells(actions)
        flat(self.successes)[A] += rewards
        flat(self.failures)[A] += 1 - rewards


class GaussianThompson(Agent):
    """Believes that true values come from N(mean, spread²), and rewards add N(0, noise²).

    `mean` and `spread` are numbers, or lists with one entry for each arm.
    """

    method = "Thompson"

    def __init__(
        self, mean: float | list[float] = 0.0, spread: float | list[float] = 1.0, noise: float = 1.0
    ) -> None:
        self.mean, self.spread = _prior("mean", mean), _prior("spread", spread, positive=True)
        self.noise = arguments.positive("noise", noise)

    def start(self, arms: int, runs: int, rng: Rng) -> None:
        super().start(arms, runs, rng)
        _check_lengths(arms, mean=self.mean, spread=self.spread)
        self.means = np.full((arms, runs), self.mean, dtype=float)
        self.spreads = np.full((arms, runs), self.spread, dtype=float)

    def choose(self, t: int) -> Ints:
        self.draws = self.means + self.spreads * self.rng.standard_normal(self.means.shape)
        return greedy(self.draws, self.rng)

    def learn(self, actions: Ints, rewards: Floats) -> None:
        means, spreads, A = flat(self.means), flat(self.spreads), self.cells(actions)
        variance = spreads[A] ** 2
        alpha = variance / (variance + self.noise**2)
        means[A] += alpha * (rewards - means[A])
        spreads[A] = self.noise * np.sqrt(alpha)  # precisions add, so the variance is α σ²


def _prior(name: str, value: object, positive: bool = False) -> float | Floats:
    check = arguments.positive if positive else arguments.number
    if isinstance(value, list | tuple | np.ndarray):
        return np.array(
            [[check(name, entry)] for entry in arguments.array(name, value, 1).tolist()]
        )
    return check(name, value)


def _check_lengths(arms: int, **priors: float | Floats) -> None:
    for name, prior in priors.items():
        if np.shape(prior) not in ((), (arms, 1)):
            raise ValueError(f"{name} has {np.size(prior)} entries, but there are {arms} arms")
