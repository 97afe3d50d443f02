"""Ingredients for cases: short enough to read in a message, and unkind to wrong formulas."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from tenarms.checks.results import Floats

Case = dict[str, Any]
"""One call's arguments by name, in the order of the signature and without `rng`."""
Cases = Iterator[Case]
Rewards = Callable[[int, Generator], Floats]
"""A loop's `pull`, as a case holds it. It gives each step's reward for each arm."""


def numbers(rng: Generator, count: int, low: float = -2.0, high: float = 2.0) -> Floats:
    """Distinct numbers with two decimals. None is a multiple of 0.1, so none is 0, 0.5 or 1."""
    hundredths = np.arange(round(100 * low), round(100 * high) + 1)
    return rng.choice(hundredths[hundredths % 10 != 0], count, replace=False) / 100


def number(rng: Generator, low: float = -2.0, high: float = 2.0) -> float:
    return float(numbers(rng, 1, low, high)[0])


def integers(rng: Generator, count: int, low: int, high: int) -> NDArray[np.int64]:
    """Distinct integers from `low` to `high`, both included."""
    return rng.choice(np.arange(low, high + 1, dtype=np.int64), count, replace=False)


def integer(rng: Generator, low: int, high: int) -> int:
    return int(rng.integers(low, high + 1))


def wins_and_losses(rng: Generator, count: int) -> Floats:
    """1s and 0s, half of each, for answers that take 0 for no reward or trip over a repeat."""
    return rng.permutation(np.arange(count) % 2.0)


def with_ties(rng: Generator, values: NDArray[Any], tied: int) -> NDArray[Any]:
    """`values` in a new order, with the largest `tied` of them made equal."""
    ordered = np.sort(values)
    ordered[-tied:] = ordered[-1]
    return rng.permutation(ordered)


def has_ties(values: NDArray[Any]) -> bool:
    return bool((values == values.max()).sum() > 1)


def is_integer(value: ArrayLike) -> bool:
    return np.asarray(value).dtype.kind == "i"


def gaussian_arms(means: Floats, noise: float = 1.0) -> Rewards:
    """Rewards that never repeat, so only untried arms tie."""
    return lambda steps, rng: rng.normal(means, noise, (steps, np.size(means)))


def sinking_arms(arms: int, start: float = 0.0, scale: float = 1.0) -> Rewards:
    """Rewards that keep falling, so the lead changes hands often and any wrong estimate shows."""

    def rewards(steps: int, rng: Generator) -> Floats:
        falling = start - 0.3 * np.arange(steps)[:, None]
        return scale * rng.normal(falling, 1, (steps, arms))

    return rewards


def barren_arms(arms: int) -> Rewards:
    """Arms that always pay 0. Estimates of 0 then stay tied, however an answer rounds."""
    return lambda steps, rng: np.zeros((steps, arms))


def patchy(pull: Rewards) -> Rewards:
    """`pull`, but a third of its rewards are exactly 0, which some answers take for no reward."""

    def rewards(steps: int, rng: Generator) -> Floats:
        table = pull(steps, rng)
        return np.where(rng.random(table.shape) < 1 / 3, 0, table)

    return rewards


TINY_REWARDS = sinking_arms(3, scale=1e-6)
