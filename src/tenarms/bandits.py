"""Bandits: how each run's problem is drawn, and what a pull pays.

What a bandit does never depends on the agent. So it is drawn ahead, a stretch of steps at a time,
and every agent plays the same stretch.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tenarms import arguments
from tenarms.batch import Floats, Ints, Rng, accumulate


class Stretch(NamedTuple):
    """Some steps in the life of many runs. Values that do not change are held for one step only.

    Unlike an agent's tables, the values have runs before arms. Luck is whatever `pay` needs to make
    a reward: normal noise, a uniform draw, or the row of a table.
    """

    values: Floats  # (steps or 1, runs, arms): the true values
    luck: Floats  # (steps, runs): the randomness in each reward, whichever arm is pulled
    contexts: Floats | None = None  # (steps, features, runs)


class Bandit:
    """What `simulate` asks of a bandit."""

    arms: int
    features = 0  # the length of a context

    def unfold(self, runs: int, lengths: Iterable[int], rng: Rng) -> Iterator[Stretch]:
        """Draw `runs` problems, then a stretch of each of the given lengths."""
        raise NotImplementedError

    def pay(self, actions: Ints, values: Floats, luck: Floats, out: Floats) -> Floats:
        """Put into `out` the rewards for pulling arms that have these true values."""
        return np.add(values, luck, out=out)


class GaussianBandit(Bandit):
    """Each run draws its true values from N(mean, spread²), or has the given `values`.

    Rewards add N(0, noise²). After each step every true value adds N(0, drift²).
    The defaults are the ten-armed testbed: 10 arms, mean 0, spread 1.
    """

    def __init__(
        self,
        arms: int | None = None,
        mean: float | None = None,
        spread: float | None = None,
        noise: float = 1.0,
        drift: float = 0.0,
        *,
        values: ArrayLike | None = None,
    ) -> None:
        if values is not None and (mean is not None or spread is not None):
            raise ValueError("give either values, or the mean and spread to draw them from")
        self.values = None if values is None else arguments.array("values", values, 1)
        self.arms = arguments.size("arms", arms, self.values, default=10)
        self.mean = 0.0 if mean is None else arguments.number("mean", mean)
        self.spread = 1.0 if spread is None else arguments.number("spread", spread, 0)
        self.noise = arguments.number("noise", noise, 0)
        self.drift = arguments.number("drift", drift, 0)

    def unfold(self, runs: int, lengths: Iterable[int], rng: Rng) -> Iterator[Stretch]:
        noise_rng, drift_rng = rng.spawn(2)
        values = given_or(self.values, rng.normal(self.mean, self.spread, (1, runs, self.arms)))
        upcoming = values[0]
        for length in lengths:
            if self.drift:
                walk = np.empty((length + 1, runs, self.arms))
                walk[0], walk[1:] = upcoming, normal(drift_rng, self.drift, walk[1:].shape)
                accumulate(walk)  # in place: each row becomes the sum of the moves so far
                values, upcoming = walk[:-1], walk[-1]
            yield Stretch(values, normal(noise_rng, self.noise, (length, runs)))


class BernoulliBandit(Bandit):
    """An arm pays 1 with probability equal to its true value, and otherwise 0.

    Each run draws its true values uniformly between 0 and 1, or has the given `values`.
    """

    def __init__(self, arms: int | None = None, *, values: ArrayLike | None = None) -> None:
        self.values = None if values is None else arguments.array("values", values, 1, 0, 1)
        self.arms = arguments.size("arms", arms, self.values, default=10)

    def unfold(self, runs: int, lengths: Iterable[int], rng: Rng) -> Iterator[Stretch]:
        values = given_or(self.values, rng.random((1, runs, self.arms)))
        for length in lengths:
            yield Stretch(values, rng.random((length, runs)))

    def pay(self, actions: Ints, values: Floats, luck: Floats, out: Floats) -> Floats:
        return np.less(luck, values, out=out)


class TableBandit(Bandit):
    """Rewards fixed in advance: at step t an arm pays `rewards[t - 1][arm]`, in every run.

    `values` are the true values that define regret and the best arm; by default, the column means.
    """

    def __init__(self, rewards: ArrayLike, *, values: ArrayLike | None = None) -> None:
        self.rewards = arguments.array("rewards", rewards, 2)
        self.arms = self.rewards.shape[1]
        means = self.rewards.mean(axis=0)
        self.values = means if values is None else arguments.array("values", values, 1)
        if len(self.values) != self.arms:
            raise arguments.refuse("values", f"one number for each of {self.arms} arms", values)

    def unfold(self, runs: int, lengths: Iterable[int], rng: Rng) -> Iterator[Stretch]:
        values, done = np.tile(self.values, (1, runs, 1)), 0
        for length in lengths:
            if (done := done + length) > len(self.rewards):
                raise ValueError(f"steps must be at most {len(self.rewards)}, the rows in rewards")
            rows = np.arange(done - length, done, dtype=float)
            yield Stretch(values, rows[:, None].repeat(runs, axis=1))

    def pay(self, actions: Ints, values: Floats, luck: Floats, out: Floats) -> Floats:
        out[:] = self.rewards[luck.astype(np.intp), actions]
        return out


def given_or(given: Floats | None, drawn: Floats) -> Floats:
    """The values that the caller gave, once for each run, or else the ones drawn."""
    return drawn if given is None else np.full(drawn.shape, given)


def normal(rng: Rng, sd: float, shape: tuple[int, ...]) -> Floats:
    """Like rng.normal(0, sd, shape), and faster."""
    draws = rng.standard_normal(shape)
    draws *= sd
    return draws
