"""Bandits that show a context at each step, and agents that look at it before they choose.

In the `einsum` strings, a is an arm, r a run, s a step, and f, i and j are features.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from tenarms import arguments
from tenarms.agents import Agent, EpsilonGreedy
from tenarms.bandits import Bandit, Stretch, given_or, normal
from tenarms.batch import Floats, Ints, Rng, flat, greedy


class ContextualBandit(Bandit):
    """At each step one of several cases arises, and the true values are `values[case]`.

    Without `values`, each run draws them from N(0, 1) for `cases` cases (2) and `arms` arms (10).
    Cases are equally likely unless `probabilities` are given. The context is a vector with a 1
    at the case and 0 elsewhere. Rewards add N(0, noise²).
    """

    def __init__(
        self,
        arms: int | None = None,
        cases: int | None = None,
        noise: float = 1.0,
        *,
        values: ArrayLike | None = None,
        probabilities: ArrayLike | None = None,
    ) -> None:
        self.values = None if values is None else arguments.array("values", values, 2)
        self.arms = arguments.size("arms", arms, self.values, default=10, axis=1)
        self.features = arguments.size("cases", cases, self.values, default=2)
        self.noise = arguments.number("noise", noise, 0)
        if probabilities is None:
            probabilities = np.full(self.features, 1 / self.features)
        self.probabilities = arguments.array("probabilities", probabilities, 1, 0, 1)
        if len(self.probabilities) != self.features or abs(self.probabilities.sum() - 1) > 1e-8:
            wanted = f"{self.features} numbers, one for each case, that sum to 1"
            raise arguments.refuse("probabilities", wanted, probabilities)

    def unfold(self, runs: int, lengths: Iterable[int], rng: Rng) -> Iterator[Stretch]:
        noise_rng, case_rng = rng.spawn(2)
        tables = given_or(self.values, rng.standard_normal((runs, self.features, self.arms)))
        rows, first_rows = tables.reshape(-1, self.arms), np.arange(runs) * self.features
        for length in lengths:
            cases = case_rng.choice(self.features, (length, runs), p=self.probabilities)
            values = rows.take(first_rows + cases.astype(np.intp), axis=0)
            contexts = (cases[:, None] == np.arange(self.features)[:, None]).astype(float)
            yield Stretch(values, normal(noise_rng, self.noise, cases.shape), contexts)


class LinearBandit(Bandit):
    """At each step a context x is drawn from N(0, I), and an arm's true value is `weights[arm]`·x.

    Without `weights`, each run draws them from N(0, 1 / features) for `arms` arms (10) and
    `features` features (3). With `intercept`, the first feature is always 1. Rewards add
    N(0, noise²).
    """

    def __init__(
        self,
        arms: int | None = None,
        features: int | None = None,
        noise: float = 1.0,
        *,
        weights: ArrayLike | None = None,
        intercept: bool = False,
    ) -> None:
        self.weights = None if weights is None else arguments.array("weights", weights, 2)
        self.arms = arguments.size("arms", arms, self.weights, default=10)
        self.features = arguments.size("features", features, self.weights, default=3, axis=1)
        self.noise = arguments.number("noise", noise, 0)
        self.intercept = arguments.flag("intercept", intercept)

    def unfold(self, runs: int, lengths: Iterable[int], rng: Rng) -> Iterator[Stretch]:
        noise_rng, context_rng = rng.spawn(2)
        drawn = normal(rng, self.features**-0.5, (runs, self.arms, self.features))
        weights = given_or(self.weights, drawn).transpose(1, 2, 0).copy()
        for length in lengths:
            contexts = context_rng.standard_normal((length, self.features, runs))
            if self.intercept:
                contexts[:, 0] = 1
            values = np.einsum("afr,sfr->sar", weights, contexts).transpose(0, 2, 1).copy()
            yield Stretch(values, normal(noise_rng, self.noise, (length, runs)), contexts)


class ContextualAgent(Agent):
    """An agent that is shown each step's context. Other agents play the same bandits blind."""

    features: int  #: The length of a context. The simulator sets it before `start`.
    contexts: Floats  #: Shape (features, runs). The simulator sets it before each `choose`.


class ContextTable(EpsilonGreedy, ContextualAgent):
    """ε-greedy with a table of estimates for each case of a `ContextualBandit`.

    It takes the arguments of `EpsilonGreedy`.
    """

    method = "table"

    def start(self, arms: int, runs: int, rng: Rng) -> None:
        super().start(arms, runs, rng)
        self.estimates = np.full((self.features, arms, runs), self.initial, dtype=float)
        self.counts = np.zeros((self.features, arms, runs), dtype=np.int32)
        self._first_table = np.arange(arms * runs, dtype=np.intp).reshape(arms, runs)

    def choose(self, t: int) -> Ints:
        # Where the 1 is in each context. argmax would be slower.
        self.cases = np.einsum("f,fr->r", np.arange(self.features), self.contexts).astype(np.intp)
        self._shift = self.cases * self._first_table.size  # from the first table to this case's
        estimates = self.estimates.take(self._first_table + self._shift)
        return self.explore(greedy(estimates, self.rng), t)

    def cells(self, actions: Ints) -> Ints:
        return super().cells(actions) + self._shift


class LinUCB(ContextualAgent):
    """A ridge regression for each arm. Pull an arm with the highest w·x + c √(xᵀ A⁻¹ x).

    For each arm, A = `ridge` I + Σ x xᵀ and w = A⁻¹ Σ R x, summed over that arm's pulls.
    """

    method = "LinUCB"

    def __init__(self, c: float = 1.0, ridge: float = 1.0) -> None:
        self.c = arguments.number("c", c, 0)
        self.ridge = arguments.number("ridge", ridge, 1e-8)  # below it, rounding ruins A⁻¹

    def start(self, arms: int, runs: int, rng: Rng) -> None:
        super().start(arms, runs, rng)
        self.weights = np.zeros((arms, self.features, runs))  # w
        identity = np.eye(self.features)[:, :, None]
        self.inverses = np.tile(identity / self.ridge, (arms, 1, 1, runs))  # A⁻¹

    def choose(self, t: int) -> Ints:
        x = self.contexts
        self.estimates = np.einsum("air,ir->ar", self.weights, x)
        self._inverse_x = np.einsum("aijr,jr->air", self.inverses, x)
        self.bonuses = self.c * np.sqrt(np.einsum("air,ir->ar", self._inverse_x, x))
        return greedy(self.estimates + self.bonuses, self.rng)

    def learn(self, actions: Ints, rewards: Floats) -> None:
        # Sherman and Morrison's formula updates A⁻¹ and w without inverting a matrix.
        inverse_x = self._inverse_x.take(pulled(self._inverse_x, actions))
        gain = inverse_x / (1 + (inverse_x * self.contexts).sum(axis=0))
        error = rewards - self.estimates.take(self.cells(actions))
        flat(self.weights)[pulled(self.weights, actions)] += gain * error
        flat(self.inverses)[pulled(self.inverses, actions)] -= gain[:, None] * inverse_x


def pulled(table: Floats, actions: Ints) -> Ints:
    """Like `Agent.cells`, for a table that holds a vector or a matrix for each arm and run."""
    first_arm = np.arange(table[0].size, dtype=np.intp).reshape(table.shape[1:])
    return first_arm + actions * first_arm.size
