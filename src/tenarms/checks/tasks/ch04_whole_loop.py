"""Chapter 4's `run_epsilon_greedy`, the first whole loop."""

from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.random import Generator

from tenarms.checks import Loop, Mistake, common
from tenarms.checks.cases import (
    TINY_REWARDS,
    Cases,
    Rewards,
    barren_arms,
    gaussian_arms,
    number,
    numbers,
    patchy,
    sinking_arms,
)
from tenarms.checks.loop_mistakes import LOOP, loop_mistakes
from tenarms.checks.results import Floats
from tenarms.checks.rules import Model, ValueRule, greedy_chances
from tenarms.checks.tasks.ch03_epsilon_greedy import (
    RULE,
    exploring_only_others,
    never_exploring_the_last,
)
from tenarms.checks.tasks.ch04_incremental_averages import COUNT_BEFORE, Update, update_mistakes


def one_good_arm(rng: Generator, arms: int) -> Rewards:
    """Greedy choice alone finds the good arm, so these cases test exploring and nothing else."""
    return gaussian_arms(rng.permutation([number(rng, 3, 5), *numbers(rng, arms - 1, -5, -3)]), 0.3)


def epsilon_greedy_cases(rng: Generator) -> Cases:
    def case(pull: Rewards, arms: int, steps: int, epsilon: float) -> dict[str, Any]:
        return dict(pull=pull, arms=arms, steps=steps, epsilon=epsilon)

    yield case(gaussian_arms(numbers(rng, 3)), 3, 1, 0)
    yield case(gaussian_arms(numbers(rng, 2, 0.5, 2), 2), 2, 6, 0.0)
    yield case(sinking_arms(2, start=2), 2, 12, 0)
    yield case(gaussian_arms(numbers(rng, 4, -9, -5), 2), 4, 10, 0)
    yield case(gaussian_arms(numbers(rng, 1)), 1, 20, number(rng, 0.2, 0.8))
    yield case(sinking_arms(10, start=1), 10, 60, 0)
    yield case(sinking_arms(13, start=-3, scale=10), 13, 60, 0)
    yield case(TINY_REWARDS, 3, 60, 0)
    yield case(patchy(sinking_arms(3, start=1)), 3, 30, 0)
    yield case(barren_arms(3), 3, 600, 0)
    yield case(sinking_arms(2), 2, 300, 0)
    yield case(one_good_arm(rng, 2), 2, 300, 1)
    yield case(one_good_arm(rng, 3), 3, 300, number(rng, 0.4, 0.5))
    yield case(one_good_arm(rng, 4), 4, 700, number(rng, 0.7, 0.8))
    # In these, exploring steps change which arm leads.
    yield case(gaussian_arms(rng.permutation([1.0, 9.0]), 0.3), 2, 20, number(rng, 0.3, 0.4))
    yield case(sinking_arms(3, start=3), 3, 50, number(rng, 0.3, 0.4))
    yield case(gaussian_arms(numbers(rng, 10, 1, 9)), 10, 75, number(rng, 0.11, 0.2))


def averaging(kind: type[ValueRule] = ValueRule, **changes: Any) -> Model:
    """ε-greedy on sample averages, with `changes` to its `ValueRule`."""
    return lambda arms, epsilon, **_: kind(arms, epsilon, **changes)


def updating(update: Update) -> Model:
    return averaging(update=lambda q, r, n, t: update(q, r, n))


def exploring_at(rate: Callable[[float, int, int], float]) -> Model:
    """`rate` gives the chance of exploring from ε, the step and the number of steps."""
    return lambda arms, steps, epsilon, **_: ValueRule(arms, lambda t: rate(epsilon, t, steps))


def choosing(chances: Callable[[Floats, float], Floats]) -> Model:
    def choose(scores: Sequence[float], epsilon: float) -> Sequence[float]:
        if not epsilon or len(scores) == 1:
            return greedy_chances(scores)
        return chances(np.array(scores), epsilon).tolist()

    return averaging(choose=choose)


EXPLORING_MISTAKES = [
    common.GREEDY_CHANCE.seen(like=choosing(exploring_only_others)),
    common.LAST_ARM_UNEXPLORED.seen(like=choosing(never_exploring_the_last)),
    common.SWAPPED_EPSILON.seen(like=exploring_at(lambda epsilon, t, steps: 1 - epsilon)),
    common.NORMAL_COIN.seen(like=exploring_at(lambda epsilon, t, steps: NormalDist().cdf(epsilon))),
    common.FIXED_EPSILON.seen(like=exploring_at(lambda epsilon, t, steps: 0.1)),
    Mistake(
        "explored less often than ε asks",
        "Toss one coin on each step. It says to explore with probability ε.",
        RULE,
        chapter=3,
        like=(
            exploring_at(lambda epsilon, t, steps: 0),
            exploring_at(lambda epsilon, t, steps: epsilon / 2),
            exploring_at(lambda epsilon, t, steps: epsilon**2),
        ),
    ),
    Mistake(
        "let ε shrink during the run",
        "In this agent the chance of exploring is the same on every step.",
        RULE,
        chapter=3,
        like=(
            exploring_at(lambda epsilon, t, steps: epsilon / t),
            exploring_at(lambda epsilon, t, steps: epsilon / t**0.5),
            exploring_at(lambda epsilon, t, steps: epsilon * 0.99 ** (t - 1)),
            exploring_at(lambda epsilon, t, steps: epsilon * 0.999 ** (t - 1)),
            exploring_at(lambda epsilon, t, steps: epsilon * (1 - (t - 1) / steps)),
        ),
    ),
    Mistake(
        "did not learn from the exploring steps",
        "Every reward updates the count and the estimate of the arm that paid it, greedy or not.",
        LOOP,
        only_when=lambda arms, steps, epsilon, **_: epsilon > 0 and arms > 1 and steps < 100,
    ),
]

TASKS = [
    Loop(
        "run_epsilon_greedy",
        chapter=4,
        right=averaging(),
        cases=epsilon_greedy_cases,
        draws=120,
        mistakes=[
            *loop_mistakes(averaging),
            *EXPLORING_MISTAKES,
            *update_mistakes(updating),
            common.ZERO_BY_ZERO.seen(
                raised=lambda error, pulls, **_: isinstance(error, ArithmeticError) and pulls == 0
            ),
            COUNT_BEFORE.seen(
                like=updating(lambda q, r, n: q + (r - q) / max(n - 1, 1)),
                raised=lambda error, **_: isinstance(error, ArithmeticError),
            ),
            common.BY_TOTAL_STEPS.seen(
                like=(
                    averaging(update=lambda q, r, n, t: q + (r - q) / t),
                    averaging(update=lambda q, r, n, t: q + (r - q) / (t + 1)),
                    averaging(score=lambda q, n, t: q * n),
                )
            ),
            common.integer_array(
                "estimates", LOOP, 4, like=updating(lambda q, r, n: int(q + (r - q) / n))
            ),
        ],
    )
]
