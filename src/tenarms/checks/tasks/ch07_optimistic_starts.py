"""Chapter 7: optimistic starts."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from tenarms.checks import ByHand, Choice, Loop, Mistake, common
from tenarms.checks.cases import (
    TINY_REWARDS,
    Cases,
    Rewards,
    barren_arms,
    gaussian_arms,
    integer,
    is_integer,
    number,
    numbers,
    patchy,
    sinking_arms,
)
from tenarms.checks.loop_mistakes import loop_mistakes
from tenarms.checks.rules import Model, ValueRule
from tenarms.checks.tasks.ch04_incremental_averages import Update
from tenarms.checks.tasks.ch05_step_sizes import CONSTANT, constant_step, constant_step_mistakes

START = "Starting high"
WEARING_OFF = "How optimism wears off"
SPIKE = "The spike at step 11"


def optimistic(
    kind: type[ValueRule] = ValueRule,
    step: Callable[[float], Update] = constant_step,
    **changes: Any,
) -> Model:
    """Greedy from `initial` with the update `step(alpha)`, and `changes` to its `ValueRule`."""

    def rule(arms: int, initial: float, alpha: float, **_: Any) -> ValueRule:
        update = step(alpha)
        settings: dict[str, Any] = dict(initial=initial, update=lambda q, r, n, t: update(q, r, n))
        return kind(arms, **settings | changes)

    return rule


def truncating(arms: int, initial: float, alpha: float, **_: Any) -> ValueRule:
    """Estimates in `np.full(arms, initial)`, which holds integers if `initial` is one."""
    kind = int if is_integer(initial) else float
    return ValueRule(arms, initial=initial, update=lambda q, r, n, t: kind(q + alpha * (r - q)))


def shrinking(arms: int, initial: float, alpha: float, **_: Any) -> ValueRule:
    return ValueRule(arms, initial=initial, update=lambda q, r, n, t: q + alpha * (r - q) / t)


def measuring_from_start(arms: int, initial: float, alpha: float, **_: Any) -> ValueRule:
    return ValueRule(arms, initial=initial, update=lambda q, r, n, t: q + alpha * (r - initial))


def optimistic_cases(rng: Generator) -> Cases:
    def case(pull: Rewards, arms: int, steps: int, initial: Any, alpha: Any = 0) -> dict[str, Any]:
        alpha = alpha or number(rng, 0.21, 0.39)
        return dict(pull=pull, arms=arms, steps=steps, initial=initial, alpha=alpha)

    yield case(gaussian_arms(numbers(rng, 3)), 3, 1, number(rng, 3, 4))
    yield case(gaussian_arms(numbers(rng, 2, -0.5, 0.5), 2), 2, 6, number(rng, 1.5, 2.5))
    yield case(gaussian_arms(numbers(rng, 3, 6, 8), 2), 3, 8, integer(rng, 8, 9))
    yield case(gaussian_arms(numbers(rng, 4)), 4, 10, number(rng, 12, 15), number(rng, 0.6, 0.8))
    yield case(sinking_arms(3, start=-2), 3, 12, -integer(rng, 3, 4))
    yield case(sinking_arms(2), 2, 12, 2, 1)
    yield case(gaussian_arms(numbers(rng, 1)), 1, 20, number(rng, 3, 4))
    yield case(
        sinking_arms(10, start=1), 10, 60, np.int64(integer(rng, 2, 3)), number(rng, 0.61, 0.69)
    )
    yield case(sinking_arms(13, start=-20), 13, 60, -number(rng, 17, 19), number(rng, 0.02, 0.07))
    yield case(TINY_REWARDS, 3, 60, 0.0)
    yield case(patchy(sinking_arms(3, start=1)), 3, 30, number(rng, 1, 2))
    yield case(barren_arms(3), 3, 600, 0)
    yield case(sinking_arms(4, start=9), 4, 400, number(rng, 9, 12))


def played_by_hand(model: Model) -> list[float]:
    """The estimates after five steps. Ties go to the first arm, which here changes nothing."""
    rule, pays = model(arms=3, initial=10, alpha=0.25), (2, 6, -2)
    assert isinstance(rule, ValueRule)
    for _ in range(5):
        arm = int(np.argmax(rule.chances()))
        rule.learn(arm, pays[arm])
    return rule.values


TASKS = [
    ByHand(
        "optimistic_by_hand",
        chapter=7,
        right=played_by_hand(optimistic()),
        mistakes=[
            *constant_step_mistakes(lambda step: played_by_hand(optimistic(step=step))),
            Mistake(
                "took the arms in turn after the first round",
                "Each step pulls the arm with the highest estimate, even if it was just pulled.",
                START,
                like=([6.5, 8.25, 7], [8, 8.25, 4.75]),
            ),
            Mistake(
                "took one step too few or too many",
                "The first round is three of the five steps.",
                START,
                like=([8, 8.25, 7], [6.5, 7.6875, 7]),
            ),
        ],
    ),
    ByHand(
        "pulls_to_wear_off",
        chapter=7,
        right=np.ceil(np.log(0.5 / (10 - 2)) / np.log(1 - 0.2)),
        places=None,
        mistakes=[
            Mistake(
                "rounded the number of pulls down",
                "After that many pulls the estimate is still just too high. Work it out and see.",
                WEARING_OFF,
                like=12,
            ),
            Mistake(
                "let the estimate fade towards 0, not towards the arm's value",
                "What shrinks by 1 - α at each pull is the gap between the two.",
                WEARING_OFF,
                like=(14, 7),
            ),
            common.EQUAL_STRIDES.seen(like=5),
        ],
    ),
    ByHand(
        "where_is_the_spike",
        chapter=7,
        right=[1 / 25, 25 + 1],
        mistakes=[
            Mistake(
                "put the spike inside the first round",
                "Steps count from 1, and the round takes one step for each arm.",
                SPIKE,
                like=[1 / 25, 25],
            ),
            Mistake(
                "assumed ten arms",
                "Ask where the 10% and the 11 of the chapter came from.",
                SPIKE,
                like=([0.1, 11], [0.1, 26], [1 / 25, 11]),
            ),
            Mistake(
                "gave a percentage in place of a fraction",
                "The first number lies between 0 and 1.",
                SPIKE,
                like=[100 / 25, 25 + 1],
            ),
        ],
    ),
    Loop(
        "run_optimistic",
        chapter=7,
        right=optimistic(),
        cases=optimistic_cases,
        draws=100,
        mistakes=[
            *loop_mistakes(optimistic),
            *constant_step_mistakes(lambda step: optimistic(step=step)),
            common.FIXED_STEP.seen(
                like=(
                    optimistic(step=lambda alpha: constant_step(0.1)),
                    optimistic(step=lambda alpha: constant_step(0.5)),
                )
            ),
            common.integer_array("estimates", "In code", 7, like=truncating),
            Mistake(
                "let the step size shrink during the run",
                "The step size is α on every step, however late.",
                CONSTANT,
                chapter=5,
                like=shrinking,
            ),
            Mistake(
                "measured the error from the starting estimate",
                "The error is the reward minus the arm's estimate as it stands now.",
                CONSTANT,
                chapter=5,
                like=measuring_from_start,
            ),
            common.IGNORED_START.seen(
                like=(optimistic(initial=0), optimistic(initial=5), optimistic(initial=1))
            ),
            common.WRONG_SIGN_OF_ERROR.seen(
                like=optimistic(step=lambda alpha: constant_step(-alpha))
            ),
            Mistake(
                "added random exploring",
                "This agent is greedy on every step. Its high start does all of the exploring.",
                START,
                like=(optimistic(epsilon=0.1), optimistic(epsilon=0.01)),
            ),
        ],
    ),
    Choice("optimism_with_averages", chapter=7),
    Choice("optimism_under_drift", chapter=7),
    ByHand(
        "start_for_two_sweeps",
        chapter=7,
        right=(1 - 0.8**2) / (0.8 - 0.8**2),
        mistakes=[
            Mistake(
                "made sure of the first round only",
                "The luckiest arm after two pulls must not lead the unluckiest after one.",
                WEARING_OFF,
                like=1,
            ),
            Mistake(
                "let the lucky arm's first reward keep its full weight",
                "The second update shrinks the first reward's weight as well as the start's.",
                "Recency weights",
                chapter=5,
                like=(0.2 + 0.2) / (0.8 - 0.8**2),
            ),
        ],
    ),
]
