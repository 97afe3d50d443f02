"""Chapter 4: incremental averages. Its loop task has a module of its own."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from tenarms.checks import ByHand, Choice, Formula, Mistake, common
from tenarms.checks.cases import Cases, integer, integers, number, numbers, wins_and_losses
from tenarms.checks.results import Floats

UPDATE = "The incremental update"

Update = Callable[[Any, Any, Any], Any]
"""The new estimate, from the old one, the reward and the count that includes that reward."""


def average(estimate: float, reward: float, n: int) -> float:
    return estimate + (reward - estimate) / n


def estimates_under(update: Update, initial: float, rewards: Any) -> list[float]:
    """The estimate after each reward."""
    estimates = [initial]
    for n, reward in enumerate(rewards, start=1):
        estimates.append(update(estimates[-1], reward, n))
    return estimates[1:]


def update_mistakes(seen_as: Callable[[Update], Any]) -> list[Mistake]:
    """The wrong updates of a sample average. `seen_as` turns one into a task's kind of model."""

    def mistake(did: str, advice: str, *updates: Update) -> Mistake:
        return Mistake(did, advice, UPDATE, like=tuple(map(seen_as, updates)))

    return [
        mistake(
            "divided by one more than the arm's count",
            "The first reward must replace the starting estimate, so its step size is 1.",
            lambda q, r, n: q + (r - q) / (n + 1),
        ),
        mistake(
            "used a constant step size in place of the sample average",
            "For all of an arm's rewards to count equally, the step shrinks as its count grows.",
            lambda q, r, n: q + (r - q) / 2,
            lambda q, r, n: q + (r - q) / min(n, 2),
            lambda q, r, n: q + (r - q) / 10,
            lambda q, r, n: r,
        ),
        mistake(
            "added a share of the reward, not of the error",
            "The estimate moves by a share of the gap between the reward and itself. "
            "If you rebuild the sum, the old estimate stands for n - 1 rewards.",
            lambda q, r, n: q + r / n,
            lambda q, r, n: q + r - q / n,
        ),
        common.WRONG_SIGN_OF_ERROR.seen(like=seen_as(lambda q, r, n: q - (r - q) / n)),
        mistake(
            "lost the old estimate",
            "The old estimate stands for all the earlier rewards, and the step is added to it.",
            lambda q, r, n: (r - q) / n,
            lambda q, r, n: (q + r) / n,
        ),
    ]


COUNT_BEFORE = Mistake(
    "divided by the count from before this reward",
    "The count includes the reward that has just come in, so it is never 0.",
    UPDATE,
)


def update_cases(rng: Generator) -> Cases:
    for n in (3, 2, 1, integer(rng, 4, 9), integer(rng, 101, 999)):
        estimate, reward = numbers(rng, 2, -9, 9).tolist()
        yield dict(estimate=estimate, reward=reward, n=n)
    yield dict(estimate=0, reward=number(rng, -9, -1), n=1)
    yield dict(estimate=number(rng, 1, 9), reward=0, n=integer(rng, 3, 9))
    yield dict(estimate=0.0, reward=number(rng, 1, 9), n=integer(rng, 3, 9))
    for whole in (int, np.int64):
        estimate = integer(rng, -9, 9)
        yield dict(estimate=whole(estimate), reward=whole(estimate + integer(rng, 1, 6)), n=7)
    yield dict(estimate=number(rng), reward=1000 * number(rng, 1, 9), n=integer(rng, 10**5, 10**6))


def after_batch(estimate: float, count: int, rewards: Floats) -> float:
    return float(estimate + (rewards - estimate).sum() / max(count + len(rewards), 1))


def batch_cases(rng: Generator) -> Cases:
    for count, size in ((3, 2), (5, 1), (0, 3), (1, 4), (4, 0), (0, 0), (integer(rng, 50, 99), 30)):
        yield dict(estimate=number(rng, 3, 9), count=count, rewards=numbers(rng, size))
    yield dict(estimate=integer(rng, 1, 9), count=4, rewards=integers(rng, 3, -9, 0))
    yield dict(estimate=0.0, count=integer(rng, 2, 9), rewards=numbers(rng, 2, 1, 9))
    yield dict(estimate=number(rng, 3, 9), count=integer(rng, 2, 9), rewards=np.zeros(2))
    yield dict(estimate=number(rng, 3, 9), count=3, rewards=wins_and_losses(rng, 4))


TASKS = [
    ByHand(
        "averages_by_hand",
        chapter=4,
        right=estimates_under(average, 7, [5, -1, 8, 2]),
        mistakes=[
            *update_mistakes(lambda update: estimates_under(update, 7, [5, -1, 8, 2])),
            common.BEFORE_EACH_REWARD.seen(like=[7, *estimates_under(average, 7, [5, -1, 8])]),
        ],
    ),
    ByHand(
        "one_more_reward",
        chapter=4,
        right=average(2.5, -5, 25),
        mistakes=[
            *update_mistakes(lambda update: update(2.5, -5, 25)),
            COUNT_BEFORE.seen(like=average(2.5, -5, 24)),
        ],
    ),
    Choice("spot_the_bug", chapter=4),
    Formula(
        "update_average",
        chapter=4,
        right=average,
        cases=update_cases,
        mistakes=[
            *update_mistakes(
                lambda update: lambda estimate, reward, n: update(estimate, reward, n)
            ),
            COUNT_BEFORE.seen(
                like=(
                    lambda estimate, reward, n: average(estimate, reward, n - 1),
                    lambda estimate, reward, n: average(estimate, reward, max(n - 1, 1)),
                )
            ),
            Mistake(
                "divided with //, which drops the fraction",
                "An average of whole numbers need not be whole. Divide with /.",
                UPDATE,
                like=(
                    lambda estimate, reward, n: estimate + (reward - estimate) // n,
                    lambda estimate, reward, n: (estimate * (n - 1) + reward) // n,
                    lambda estimate, reward, n: estimate + 1 // n * (reward - estimate),
                ),
            ),
        ],
    ),
    Formula(
        "update_with_batch",
        chapter=4,
        right=after_batch,
        cases=batch_cases,
        mistakes=[
            Mistake(
                "counted the whole batch as one reward",
                "Each reward in the batch counts as much as each earlier one.",
                UPDATE,
                like=lambda estimate, count, rewards: (
                    average(estimate, rewards.mean(), count + 1) if len(rewards) else estimate
                ),
            ),
            Mistake(
                "averaged two averages of different sizes",
                "Weight the old estimate and the batch by how many rewards each stands for.",
                UPDATE,
                like=lambda estimate, count, rewards: (
                    (estimate + rewards.mean()) / 2 if len(rewards) else estimate
                ),
            ),
            Mistake(
                "kept the count fixed through the batch",
                "Every reward in the batch raises the count by one.",
                UPDATE,
                like=lambda estimate, count, rewards: [
                    estimate,
                    *estimates_under(lambda q, r, n: average(q, r, count + 1), estimate, rewards),
                ][-1],
            ),
            Mistake(
                "divided by zero when there was nothing to average",
                "An empty batch leaves the estimate as it was, even if the count is 0.",
                UPDATE,
                only_when=lambda estimate, count, rewards: len(rewards) == 0,
            ),
            Mistake(
                "tested for an empty batch by its values, not by its length",
                "A batch of zeros is not empty. Ask whether len(rewards) is 0.",
                UPDATE,
                like=lambda estimate, count, rewards: (
                    after_batch(estimate, count, rewards) if rewards.any() else estimate
                ),
                raised=lambda error, **_: "truth value" in str(error),
            ),
        ],
    ),
]
