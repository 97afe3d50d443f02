"""Chapter 6: tracking."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from tenarms.checks import ByHand, Choice, Formula, Mistake, common
from tenarms.checks.cases import (
    Cases,
    integer,
    integers,
    is_integer,
    number,
    numbers,
    wins_and_losses,
)
from tenarms.checks.results import Floats
from tenarms.checks.tasks.ch04_incremental_averages import Update, estimates_under
from tenarms.checks.tasks.ch05_step_sizes import (
    CONSTANT,
    alpha_cases,
    constant_step,
    constant_step_mistakes,
)

JUMP = "After a change"
LAG = "Lag against noise"
UNBIASED = "The unbiased constant step"


def settled_error(alpha: float, noise_variance: float, drift_variance: float) -> float:
    return (alpha**2 * noise_variance + drift_variance) / (alpha * (2 - alpha))


def shares(alpha: float, n: int, first: int = 1) -> Floats:
    """o(i), for n values of i from `first` on."""
    return 1 - (1.0 - alpha) ** np.arange(first, first + n)


def unbiased(alpha: float, n: int) -> Floats:
    return alpha / shares(alpha, n)


def unbiased_mistakes(seen_as: Callable[[Callable[..., Any]], Any]) -> list[Mistake]:
    def mistake(did: str, advice: str, *schedules: Callable[..., Any]) -> Mistake:
        return Mistake(did, advice, UNBIASED, like=tuple(map(seen_as, schedules)))

    return [
        mistake(
            "gave o in place of the step size",
            "o is only the divisor. The step sizes start at 1 and fall towards α.",
            shares,
        ),
        mistake(
            "turned the step size upside down, or multiplied by o",
            "The step sizes start at 1 and fall towards α.",
            lambda alpha, n: shares(alpha, n) / alpha,
            lambda alpha, n: shares(alpha, n) * alpha,
        ),
        mistake(
            "were off by one in o",
            "Start o at 0, and update it once before each division. The first step size is then 1.",
            lambda alpha, n: alpha / shares(alpha, n, first=2),
            lambda alpha, n: np.append(1, unbiased(alpha, n - 1)),
        ),
        mistake(
            "left every step size at α",
            "o starts at 0, not at 1, so the early steps are larger than α.",
            lambda alpha, n: np.full(n, alpha),
        ),
        mistake(
            "gave the step sizes of the sample average",
            "o moves by α of what is left between it and 1, so it never passes 1.",
            lambda alpha, n: 1 / np.arange(1, n + 1),
        ),
        mistake(
            "swapped α and 1 - α",
            "o moves by α of what is left between it and 1.",
            lambda alpha, n: alpha / shares(1 - alpha, n),
            lambda alpha, n: unbiased(1 - alpha, n),
        ),
    ]


def tracked(rewards: Floats, alpha: float, initial: float) -> list[float]:
    return estimates_under(constant_step(alpha), initial, rewards)


def tracking_with(update: Callable[[float], Update]) -> Callable[..., list[float]]:
    return lambda rewards, alpha, initial: estimates_under(update(alpha), initial, rewards)


def track_cases(rng: Generator) -> Cases:
    for n in (2, 3, 1, 6, 40):
        alpha = number(rng, 0.11, 0.45)
        yield dict(rewards=numbers(rng, n), alpha=alpha, initial=number(rng, 3, 9))
    yield dict(rewards=numbers(rng, 4), alpha=number(rng, 0.55, 0.95), initial=-integer(rng, 3, 9))
    yield dict(rewards=integers(rng, 5, 1, 9), alpha=number(rng, 0.11, 0.45), initial=0)
    yield dict(rewards=numbers(rng, 3), alpha=1, initial=number(rng, 3, 9))
    yield dict(rewards=wins_and_losses(rng, 5), alpha=number(rng, 0.11, 0.45), initial=0.5)


def misses(rewards: Floats, alpha: float) -> Floats:
    """Each reward from the second on, less the estimate that was held when it came."""
    return rewards[1:] - tracked(rewards[:-1], alpha, rewards[0])


def forecast_cases(rng: Generator) -> Cases:
    for n in (3, 4, 2, 7, 40):
        yield dict(rewards=numbers(rng, n, 1, 9), alpha=number(rng, 0.11, 0.45))
    yield dict(rewards=numbers(rng, 5, -9, -1), alpha=number(rng, 0.55, 0.95))
    yield dict(rewards=integers(rng, 6, 1, 20), alpha=number(rng, 0.11, 0.45))
    yield dict(rewards=numbers(rng, 4, 1, 9), alpha=1)
    yield dict(rewards=wins_and_losses(rng, 6), alpha=number(rng, 0.11, 0.45))


TASKS = [
    ByHand(
        "halfway_after_a_jump",
        chapter=6,
        right=[300, np.ceil(np.log(0.5) / np.log(0.95))],
        places=None,
        mistakes=[
            Mistake(
                "rounded the number of rewards down",
                "After that many rewards the estimate is still just short. Work it out and see.",
                JUMP,
                like=[300, 13],
            ),
            common.EQUAL_STRIDES.seen(like=([300, 10], [150, 10], [150, 14])),
            Mistake(
                "counted the old rewards with the new",
                "Count only the rewards that come after the change.",
                JUMP,
                like=([600, 14], [600, 314]),
            ),
        ],
    ),
    ByHand(
        "tracking_error",
        chapter=6,
        right=settled_error(0.2, 2**2, 0.1**2),
        mistakes=[
            Mistake(
                "mixed up the variance and the standard deviation",
                "The 2 and the 0.1 are standard deviations, and it is variances that add.",
                LAG,
                like=tuple(settled_error(0.2, *pair) for pair in ((2, 0.1), (4, 0.1), (2, 0.01))),
            ),
            Mistake(
                "counted only one of noise and lag",
                "The error has two parts: one from the rewards' noise, and one from the drift.",
                LAG,
                like=(settled_error(0.2, 2**2, 0), settled_error(0.2, 0, 0.1**2)),
            ),
            Mistake(
                "used the approximation for small steps",
                "That one puts 2 in place of 2 - α. Go back to the formula that it came from.",
                LAG,
                like=0.2 * 2**2 / 2 + 0.1**2 / (2 * 0.2),
            ),
            Mistake(
                "took the root of the mean squared error",
                "The question asks for the squared error itself.",
                LAG,
                like=settled_error(0.2, 2**2, 0.1**2) ** 0.5,
            ),
        ],
    ),
    Choice("retune_the_step", chapter=6),
    Formula(
        "track",
        chapter=6,
        right=tracked,
        cases=track_cases,
        mistakes=[
            *constant_step_mistakes(tracking_with),
            common.FIXED_STEP.seen(
                like=lambda rewards, alpha, initial: tracked(rewards, 0.1, initial)
            ),
            Mistake(
                "listed the starting estimate too",
                "Each entry is the estimate after a reward has been taken in.",
                CONSTANT,
                chapter=5,
                like=(
                    lambda **case: [case["initial"], *tracked(**case)],
                    lambda **case: [case["initial"], *tracked(**case)[:-1]],
                ),
            ),
            common.IGNORED_START.seen(
                like=lambda rewards, alpha, initial: tracked(rewards, alpha, 0)
            ),
            common.integer_array(
                "estimates",
                only_when=lambda rewards, initial, **_: is_integer(rewards) or is_integer(initial),
            ),
        ],
    ),
    ByHand(
        "unbiased_by_hand",
        chapter=6,
        right=unbiased(0.4, 3),
        mistakes=unbiased_mistakes(lambda schedule: schedule(0.4, 3)),
    ),
    Formula(
        "unbiased_step_sizes",
        chapter=6,
        right=unbiased,
        # Short enough for an answer that follows the definition by double recursion.
        cases=lambda rng: alpha_cases(rng, [2, 3, 1, 15]),
        mistakes=[
            *unbiased_mistakes(lambda schedule: schedule),
            Mistake(
                "divided by o before updating it",
                "o starts at 0, and takes in the reward before it is used.",
                UNBIASED,
                like=lambda alpha, n: alpha / shares(alpha, n, first=0),
            ),
            common.FIXED_STEP.seen(like=lambda alpha, n: unbiased(0.1, n)),
        ],
    ),
    Formula(
        "forecast_error",
        chapter=6,
        right=lambda rewards, alpha: np.mean(misses(rewards, alpha) ** 2),
        cases=forecast_cases,
        mistakes=[
            Mistake(
                "scored an estimate on a reward that it had already seen",
                "Measure the error first, and update afterwards. Otherwise α = 1 looks perfect.",
                LAG,
                like=lambda rewards, alpha: np.mean(((1 - alpha) * misses(rewards, alpha)) ** 2),
            ),
            Mistake(
                "divided by something other than the number of forecasts",
                "The first reward only starts the estimate. Average over all the others.",
                LAG,
                like=(
                    lambda rewards, alpha: np.sum(misses(rewards, alpha) ** 2) / len(rewards),
                    lambda rewards, alpha: np.sum(misses(rewards, alpha) ** 2),
                ),
            ),
            Mistake(
                "averaged something other than the squared errors",
                "Square each error, take the mean, and stop there.",
                LAG,
                like=(
                    lambda rewards, alpha: np.mean(misses(rewards, alpha)),
                    lambda rewards, alpha: np.mean(misses(rewards, alpha)) ** 2,
                    lambda rewards, alpha: np.var(misses(rewards, alpha)),
                    lambda rewards, alpha: np.mean(np.abs(misses(rewards, alpha))),
                    lambda rewards, alpha: np.mean(misses(rewards, alpha) ** 2) ** 0.5,
                ),
            ),
            Mistake(
                "started the estimate at 0",
                "Start it at the first reward, so that no guess of ours is scored.",
                UNBIASED,
                like=(
                    lambda rewards, alpha: np.mean(misses(np.append(0, rewards), alpha)[1:] ** 2),
                    lambda rewards, alpha: np.mean(misses(np.append(0, rewards), alpha) ** 2),
                    lambda rewards, alpha: np.mean(misses(np.append(0, rewards[1:]), alpha) ** 2),
                ),
            ),
        ],
    ),
]
