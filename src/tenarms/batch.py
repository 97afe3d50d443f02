"""Choices for all runs at once. Tables have a row for each arm and a column for each run.

The tricks that make the agents fast are kept here, so that they can read like their equations.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Rng = np.random.Generator


def greedy(scores: Floats, rng: Rng) -> Ints:
    """The arm with the highest score in each run. Ties are broken uniformly at random."""
    arms, runs = _shape("scores", scores)
    highest = np.maximum.reduce(scores)
    is_best = scores == highest
    if np.count_nonzero(is_best) != runs:
        if np.isnan(highest).any():
            raise ValueError("scores must not hold NaN: is there a 0 / 0 for an untried arm?")
        return draw(is_best.astype(_numbers(arms).dtype), rng)
    if runs <= 200 and arms <= 20:
        return is_best.argmax(axis=0)
    # On larger tables argmax is slow. With one best arm, the sum of arm * is_best is that arm.
    return np.einsum("a,ar->r", _numbers(arms), is_best.view(np.uint8)).astype(np.intp)


def random_arms(arms: int, count: int, rng: Rng) -> Ints:
    """Like rng.integers(arms, size=count), at a third of its cost for each call."""
    return (rng.random(count) * arms).astype(np.intp)


def softmax(preferences: Floats) -> Floats:
    """Each arm's probability, to seven digits: exp is several times faster in single precision."""
    weights = (preferences - np.maximum.reduce(preferences)).astype(np.float32)
    np.exp(weights, out=weights)
    weights /= np.add.reduce(weights)
    return weights


def sample(weights: NDArray[Any], rng: Rng) -> Ints:
    """One arm for each run, drawn in proportion to the weights in that run's column."""
    _shape("weights", weights)
    weights = weights.astype(np.result_type(weights, np.float32), copy=False)
    totals = weights.sum(axis=0)
    if not (weights.min() >= 0 and totals.min() > 0 and totals.max() < np.inf):
        raise ValueError("weights must be finite, none below 0, and not all 0 in any run")
    return draw(weights, rng)


def draw(weights: NDArray[Any], rng: Rng) -> Ints:
    """`sample`, for weights that are known to be sound."""
    arms, runs = weights.shape
    totals = accumulate(weights.copy())
    point = (rng.random(runs, dtype=np.float32) * totals[-1]).astype(totals.dtype, copy=False)
    passed = (totals[:-1] <= point).view(np.uint8)
    return np.add.reduce(passed, dtype=_numbers(arms).dtype).astype(np.intp)


def flat(table: NDArray[Any]) -> Any:
    """The table as one long row. Writing to the row changes the table."""
    return table.ravel() if table.flags.c_contiguous else table.flat


def accumulate(rows: NDArray[Any]) -> NDArray[Any]:
    """Running totals down the rows, in place. On wide rows a Python loop beats cumsum."""
    if rows[0].size < 200:
        return np.add.accumulate(rows, out=rows)
    above = rows[0]
    for row in rows[1:]:
        row += above
        above = row
    return rows


def _shape(name: str, table: NDArray[Any]) -> tuple[int, ...]:
    if not isinstance(table, np.ndarray) or table.ndim != 2:
        raise ValueError(f"{name} must be an array with a row for each arm, a column for each run")
    return table.shape


@functools.cache
def _numbers(arms: int) -> Ints:
    """0 to arms - 1, in the smallest type that can count the arms."""
    return np.arange(arms, dtype=np.min_scalar_type(arms))
