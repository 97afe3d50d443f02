"""Chapter 5: step sizes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from tenarms.checks import ByHand, Choice, Formula, Mistake, common
from tenarms.checks.cases import Cases, integer, number, numbers
from tenarms.checks.results import Floats
from tenarms.checks.tasks.ch04_incremental_averages import Update, average, estimates_under

CONSTANT = "A constant step"
RECENCY = "Recency weights"
SCHEDULES = "Any step sizes"


def constant_step(alpha: float) -> Update:
    return lambda q, r, n: q + alpha * (r - q)


def constant_step_mistakes(seen_as: Callable[[Callable[[float], Update]], Any]) -> list[Mistake]:
    """The wrong updates for a constant α. `seen_as` gets each as a function of α."""

    def mistake(did: str, advice: str, *updates: Callable[[float], Update]) -> Mistake:
        return Mistake(did, advice, CONSTANT, chapter=5, like=tuple(map(seen_as, updates)))

    return [
        mistake(
            "used sample averages in place of a constant step",
            "The step size is α for every reward, the first included. No count is needed.",
            lambda alpha: average,
            lambda alpha: lambda q, r, n: average(q, r, n + 1),
            lambda alpha: lambda q, r, n: q + alpha * (r - q) / n,
        ),
        mistake(
            "swapped α and 1 - α",
            "α is the new reward's share, so a small α changes the estimate only a little.",
            lambda alpha: constant_step(1 - alpha),
        ),
        mistake(
            "added a share of the reward, not of the error",
            "The estimate moves by a share of the gap between the reward and itself.",
            lambda alpha: lambda q, r, n: q + alpha * r,
        ),
        mistake(
            "let the first reward replace the starting estimate",
            "With a constant step the first reward moves it by α of the way, like any other.",
            lambda alpha: lambda q, r, n: r if n == 1 else q + alpha * (r - q),
        ),
    ]


def weights_under(step_sizes: Any) -> Floats:
    """The weights of Q1 and of each reward: what it got, times what the later steps left of it."""
    left = np.append(np.cumprod(1 - np.asarray(step_sizes)[::-1])[::-1], 1)
    return np.append(1, step_sizes) * left


def recency(alpha: float, n: int) -> Floats:
    return weights_under(np.full(n, alpha))


def rescaled(weights: Floats, start: Any = 1, rewards: Any = 1) -> Floats:
    return np.append(weights[0] * start, weights[1:] * rewards)


def layout_mistakes(right: Callable[..., Floats], section: str) -> list[Mistake]:
    """The right weights, wrongly listed."""
    return [
        Mistake(
            "left out the weight of the starting estimate",
            "Q1 has a weight too. It comes first, and with it the weights sum to 1.",
            section,
            like=(
                lambda **case: right(**case)[1:],
                lambda **case: rescaled(right(**case), start=0),
            ),
        ),
        Mistake(
            "listed the weights in another order",
            "The order is Q1, then the rewards from the oldest to the newest.",
            section,
            like=(
                lambda **case: right(**case)[::-1],
                lambda **case: np.roll(right(**case), -1),
                lambda **case: np.roll(right(**case)[::-1], 1),
            ),
        ),
        Mistake(
            "joined a list to an array with +",
            "With an array, + adds the numbers. np.append puts them end to end.",
            section,
            like=lambda **case: right(**case)[0] + right(**case)[1:],
        ),
    ]


SWAPPED_ALPHA = Mistake(
    "swapped α and 1 - α",
    "α is a new reward's share, and 1 - α is what each later update leaves of it.",
    RECENCY,
)
POWER_OFF_BY_ONE = Mistake(
    "were off by one in the power of 1 - α",
    "A term fades once for each update that comes after it, so the newest has not faded.",
    RECENCY,
)
NO_ALPHA = Mistake(
    "left the factor α out of a reward's weight",
    "A reward comes in with weight α, and fades from there. Only Q1 starts with weight 1.",
    RECENCY,
)


def faded_by_its_own_step(step_sizes: Floats) -> Floats:
    later = np.arange(len(step_sizes))[::-1]
    return np.append(np.prod(1 - step_sizes), step_sizes * (1 - step_sizes) ** later)


def faded_by_earlier_steps(step_sizes: Floats) -> Floats:
    return np.roll(weights_under(step_sizes[::-1])[::-1], 1)


def faded_once_too_often(step_sizes: Floats) -> Floats:
    return rescaled(weights_under(step_sizes), rewards=1 - step_sizes)


def schedule_mistakes(seen_as: Callable[[Callable[..., Floats]], Any]) -> list[Mistake]:
    return [
        Mistake(
            "faded a reward by the wrong steps",
            "A reward fades by 1 - α for each later update, with that later update's own α.",
            SCHEDULES,
            like=tuple(
                map(seen_as, (faded_by_its_own_step, faded_by_earlier_steps, faded_once_too_often))
            ),
        ),
        Mistake(
            "took the step sizes for the weights",
            "A step size is a reward's weight only until the next update shrinks it.",
            SCHEDULES,
            like=seen_as(lambda step_sizes: np.append(np.prod(1 - step_sizes), step_sizes)),
        ),
    ]


def alpha_cases(rng: Generator, lengths: list[int]) -> Cases:
    for n in lengths:
        yield dict(alpha=number(rng, 0.11, 0.45), n=n)
    yield dict(alpha=number(rng, 0.55, 0.95), n=integer(rng, 4, 7))
    yield dict(alpha=integer(rng, 1, 9) / 1000, n=integer(rng, 8, 12))
    yield dict(alpha=1, n=3)
    yield dict(alpha=1.0, n=1)


def schedule_cases(rng: Generator) -> Cases:
    for n in (2, 3, 1, 0, 5, 14):
        yield dict(step_sizes=numbers(rng, n, 0.05, 0.65))
    yield dict(step_sizes=1 / np.arange(1, integer(rng, 5, 9)))
    yield dict(step_sizes=np.insert(numbers(rng, 3, 0.05, 0.95), 2, 1))
    yield dict(step_sizes=np.tile(numbers(rng, 2, 0.05, 0.65), 2))
    yield dict(step_sizes=np.ones(3, dtype=np.int64))


REWARDS = [10, 0, 5]
STEP_SIZES = np.array([0.6, 0.5, 0.2])

TASKS = [
    ByHand(
        "constant_step_by_hand",
        chapter=5,
        right=estimates_under(constant_step(0.2), 5, REWARDS),
        mistakes=[
            *constant_step_mistakes(lambda update: estimates_under(update(0.2), 5, REWARDS)),
            common.BEFORE_EACH_REWARD.seen(
                like=[5, *estimates_under(constant_step(0.2), 5, REWARDS[:-1])]
            ),
            common.IGNORED_START.seen(like=estimates_under(constant_step(0.2), 0, REWARDS)),
        ],
    ),
    ByHand(
        "first_reward_weight",
        chapter=5,
        right=recency(0.3, 4)[1],
        places=4,
        mistakes=[
            POWER_OFF_BY_ONE.seen(like=(0.3 * 0.7**4, 0.3 * 0.7**2)),
            NO_ALPHA.seen(like=0.7**3),
            Mistake(
                "gave the weight of the starting estimate",
                "Q1 and R1 have the same weight only when α = 0.5.",
                RECENCY,
                like=recency(0.3, 4)[0],
            ),
            SWAPPED_ALPHA.seen(like=recency(0.7, 4)[1]),
        ],
    ),
    Choice("which_schedule_converges", chapter=5),
    Choice("when_to_keep_moving", chapter=5),
    Formula(
        "recency_weights",
        chapter=5,
        right=recency,
        cases=lambda rng: alpha_cases(rng, [2, 3, 1, 0, 60]),
        mistakes=[
            *layout_mistakes(recency, RECENCY),
            POWER_OFF_BY_ONE.seen(
                like=(
                    lambda alpha, n: rescaled(recency(alpha, n), rewards=1 - alpha),
                    lambda alpha, n: rescaled(recency(alpha, n), start=1 - alpha),
                    lambda alpha, n: recency(alpha, n) * (1 - alpha),
                    lambda alpha, n: rescaled(recency(alpha, n), start=1 / (1 - alpha)),
                    lambda alpha, n: rescaled(recency(alpha, n), rewards=1 / (1 - alpha)),
                )
            ),
            NO_ALPHA.seen(like=lambda alpha, n: rescaled(recency(alpha, n), rewards=1 / alpha)),
            Mistake(
                "weighted the starting estimate like a reward",
                "Q1 starts with the whole weight, not with α. The weights must sum to 1.",
                RECENCY,
                like=lambda alpha, n: rescaled(recency(alpha, n), start=alpha),
            ),
            SWAPPED_ALPHA.seen(like=lambda alpha, n: recency(1 - alpha, n)),
            common.FIXED_STEP.seen(
                like=(lambda alpha, n: recency(0.1, n), lambda alpha, n: recency(0.5, n))
            ),
        ],
    ),
    ByHand(
        "schedule_by_hand",
        chapter=5,
        right=weights_under(STEP_SIZES),
        mistakes=schedule_mistakes(lambda weights: weights(STEP_SIZES)),
    ),
    Formula(
        "schedule_weights",
        chapter=5,
        right=weights_under,
        cases=schedule_cases,
        mistakes=[
            *layout_mistakes(weights_under, SCHEDULES),
            *schedule_mistakes(lambda weights: weights),
            Mistake(
                "divided by 1 - α, which can be 0",
                "A step size may be 1. Build the products by multiplying alone.",
                SCHEDULES,
                only_when=lambda step_sizes: 1 in step_sizes,
            ),
        ],
    ),
    ByHand(
        "steps_for_weights",
        chapter=5,
        right=np.arange(1, 5) / np.arange(1, 5).cumsum(),
        mistakes=[
            Mistake(
                "took the final weights for the step sizes",
                "Later updates shrink a reward's weight, so it must come in with more than that.",
                SCHEDULES,
                like=np.arange(1, 5) / 10,
            ),
            Mistake(
                "gave the step sizes of the sample average",
                "Those weight all rewards equally. Here each new reward should count for more.",
                SCHEDULES,
                like=1 / np.arange(1, 5),
            ),
        ],
    ),
]
