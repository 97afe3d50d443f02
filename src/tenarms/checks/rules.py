"""Rules that say, step by step, which arms a loop may pull and with what chances."""

import math
from collections.abc import Callable, Sequence
from typing import Protocol

from tenarms.checks.display import show


class Rule(Protocol):
    """Follows one run of a student's loop. Its `str` describes what it has learned so far."""

    def chances(self) -> Sequence[float]:
        """Each arm's probability at this step; nan where the arm is allowed at any frequency."""

    def learn(self, arm: int, reward: float) -> None: ...


Model = Callable[..., Rule]
"""Makes a fresh rule from a case's arguments."""


def greedy_chances(scores: Sequence[float], epsilon: float = 0.0) -> list[float]:
    """ε-greedy on `scores`. Scores that rounding alone may separate count as tied or not."""
    best = max(scores)
    # As wide as np.isclose, with which many right answers find their ties.
    floor = best - 2e-8 - 2e-5 * abs(best) if math.isfinite(best) else best
    leaders = [score for score in scores if score >= floor] or [best]
    explore = epsilon / len(scores)
    lead = explore + (1 - epsilon) / len(leaders) if min(leaders) == best else math.nan
    return [lead if score >= floor else explore for score in scores]


def first_greedy_chances(scores: Sequence[float], epsilon: float = 0.0) -> list[float]:
    """The same with every tie going to the first arm, as `argmax` has it."""
    first = scores.index(max(scores))
    return [epsilon / len(scores) + (1 - epsilon) * (arm == first) for arm in range(len(scores))]


def last_greedy_chances(scores: Sequence[float], epsilon: float = 0.0) -> list[float]:
    return first_greedy_chances(scores[::-1], epsilon)[::-1]


class ValueRule:
    """An action-value method. By default it is greedy on sample averages, with random ties.

    In `update(q, r, n, t)` the arm's count n includes this pull. In `score(q, n, t)` it is the
    count before the choice. Time t starts at 1.
    """

    def __init__(
        self,
        arms: int,
        epsilon: float | Callable[[int], float] = 0.0,
        *,
        initial: float = 0.0,
        update: Callable[[float, float, int, int], float] = lambda q, r, n, t: q + (r - q) / n,
        score: Callable[[float, int, int], float] | None = None,
        choose: Callable[[Sequence[float], float], Sequence[float]] = greedy_chances,
    ) -> None:
        self.values = [float(initial)] * arms
        self.counts = [0] * arms
        self.t = 1
        self.epsilon, self.update, self.score, self.choose = epsilon, update, score, choose

    def scores(self) -> list[float]:
        if self.score is None:
            return self.values
        return [self.score(q, n, self.t) for q, n in zip(self.values, self.counts, strict=True)]

    def chances(self) -> Sequence[float]:
        epsilon = self.epsilon(self.t) if callable(self.epsilon) else self.epsilon
        return self.choose(self.scores(), epsilon)

    def learn(self, arm: int, reward: float) -> None:
        self.counts[arm] += 1
        self.values[arm] = self.update(self.values[arm], reward, self.counts[arm], self.t)
        self.t += 1

    def __str__(self) -> str:
        name = "estimates" if self.score is None else "scores"
        scores = self.scores()
        close = len({round(score, 3) for score in scores}) < len(set(scores))
        return f"the {name} should be {show(scores, 9 if close else 3)}"
