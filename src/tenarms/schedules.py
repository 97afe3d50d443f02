"""Schedules: an ε that depends on the step t, or a step size that depends on an arm's count n."""

import math
from collections.abc import Callable

import numpy as np

from tenarms import arguments
from tenarms.batch import Floats, Ints

Schedule = Callable[[int], float]


def unbiased_step(alpha: float) -> Schedule:
    """The step size α / o(n), where o(n) = 1 - (1 - α)ⁿ.

    It starts at 1, so the initial estimate leaves no trace, and settles at `alpha`.
    """
    alpha = arguments.positive("alpha", alpha, 1)

    def step_size(n: int) -> float:
        # expm1 and log1p keep 1 - (1 - α)ⁿ accurate for a tiny α.
        return 1.0 if n == 1 or alpha == 1 else alpha / -math.expm1(n * math.log1p(-alpha))

    return step_size


def evaluate(name: str, schedule: Schedule, at: int) -> float:
    value = schedule(at)
    if isinstance(value, np.ndarray):
        value = value[()]  # np.where makes an array of a single number
    return arguments.number(f"{name}({at})", value, 0, 1)


class StepSizes:
    """A schedule's values so far, so that it is called with one plain integer at a time."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        self.table = np.zeros(1024)
        self.known = 0

    def __call__(self, counts: Ints) -> Floats:
        for n in range(self.known + 1, counts.max() + 1):
            if n == len(self.table):
                self.table = np.resize(self.table, 2 * n)
            self.table[n] = evaluate("step_size", self.schedule, n)
            self.known = n
        return self.table[counts]
