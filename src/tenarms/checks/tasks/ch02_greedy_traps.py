"""Chapter 2: greedy and its traps."""

from typing import Any

import numpy as np
from numpy.random import Generator

from tenarms.checks import ByHand, Choice, Formula, Mistake, Sampler, common
from tenarms.checks.cases import (
    Cases,
    has_ties,
    integers,
    is_integer,
    number,
    numbers,
    wins_and_losses,
    with_ties,
)
from tenarms.checks.results import Floats
from tenarms.checks.rules import first_greedy_chances, last_greedy_chances

AVERAGES = "Sample averages"
GREEDY = "Greedy choice"

ACTIONS = np.array([1, 1, 0, 0, 1, 0])
REWARDS = np.array([-2, 3, 4, -6, 5, -1])
PAYING = np.array([0.1, 0.2, 0.5])
NEAR_TIE = 1e-7


def totals(actions: Any, rewards: Any, arms: int) -> Floats:
    return np.bincount(actions, rewards, arms).astype(float)


def averages(actions: Any, rewards: Any, arms: int) -> Floats:
    return totals(actions, rewards, arms) / np.bincount(actions, minlength=arms).clip(1)


def latest(actions: Any, rewards: Any, arms: int) -> Floats:
    values = np.zeros(arms)
    values[actions] = rewards
    return values


def averages_of_integer_totals(actions: Any, rewards: Any, arms: int) -> Floats:
    sums = np.zeros(arms, dtype=int)
    for arm, reward in zip(actions, rewards, strict=True):
        sums[arm] += reward
    return sums / np.bincount(actions, minlength=arms).clip(1)


def steps_off_the_lead(lag: int) -> list[int]:
    """The steps whose arm trails, going by the estimates from `lag` steps earlier."""
    return [
        t
        for t, arm in enumerate(ACTIONS, start=1)
        if (values := averages(ACTIONS[: t - lag], REWARDS[: t - lag], 3))[arm] < values.max()
    ]


def evenly(arms: Any) -> Floats:
    """Equal chances for the arms that are marked true."""
    return arms / max(np.sum(arms), 1)


def coin_for_each_tie(values: Floats) -> Floats:
    """A scan in which each later tied arm takes over with probability 1/2."""
    tied = np.flatnonzero(values == values.max())
    chances = np.zeros(len(values))
    chances[tied] = 0.5 ** np.minimum(np.arange(len(tied), 0, -1), len(tied) - 1)
    return chances


def all_but_the_last_tied(values: Floats) -> Floats:
    tied = np.flatnonzero(values == values.max())
    return evenly(np.isin(np.arange(len(values)), tied[: max(len(tied) - 1, 1)]))


def value_cases(rng: Generator) -> Cases:
    for arms, tied in ((2, 2), (3, 1), (3, 3), (10, 5), (14, 2)):
        yield dict(values=with_ties(rng, numbers(rng, arms, 0, 5), tied))
    yield dict(values=np.array([number(rng, -2, -1), 0, -0.5, 0]))
    yield dict(values=np.array([-2.4, -0.7, -0.7]) - rng.integers(5))
    yield dict(values=np.array([3, 3, 7, 1, 7]) + rng.integers(5))
    yield dict(values=rng.permutation([0.7, 0.7 + NEAR_TIE, 0.2]))


def log_cases(rng: Generator) -> Cases:
    for pulls in ([2, 1], [1, 3, 2], [2, 0, 3, 0], [4, 2, 0], [0, 0], rng.integers(1, 9, 12)):
        actions = rng.permutation(np.repeat(np.arange(len(pulls)), pulls))
        yield dict(actions=actions, rewards=numbers(rng, len(actions), -4, 6), arms=len(pulls))
    # Each arm's total is odd, so that no average is a whole number.
    rewards = 2 * integers(rng, 4, -4, 9) + [1, 1, 0, 0]
    yield dict(actions=np.array([0, 1, 1, 0]), rewards=rewards, arms=2)
    yield dict(actions=np.array([1, 1, 1, 0, 1, 1]), rewards=wins_and_losses(rng, 6), arms=2)


GAVE_TOTALS = Mistake(
    "gave each arm's total, not its average",
    "Divide by the number of times that the arm was pulled.",
    AVERAGES,
)
COUNTED_THE_START = Mistake(
    "counted the starting 0 as a reward",
    "The 0 only stands in until the first reward comes. It is not part of the average.",
    AVERAGES,
)


BEST_VALUE_MISTAKES = [
    common.BEST_FROM_0.seen(only_when=lambda values, **_: values.max() < 0),
    common.CLOSE_AS_TIED.seen(
        only_when=lambda values, **_: np.any(np.diff(np.unique(values)) < 2 * NEAR_TIE)
    ),
]

TASKS = [
    ByHand(
        "estimates_by_hand",
        chapter=2,
        right=averages(ACTIONS, REWARDS, 3),
        mistakes=[
            common.BY_TOTAL_STEPS.seen(like=totals(ACTIONS, REWARDS, 3) / 6),
            common.LATEST_ONLY.seen(like=latest(ACTIONS, REWARDS, 3)),
            GAVE_TOTALS.seen(like=totals(ACTIONS, REWARDS, 3)),
            COUNTED_THE_START.seen(like=totals(ACTIONS, REWARDS, 3) / 4),
        ],
    ),
    ByHand(
        "non_greedy_steps",
        chapter=2,
        right=steps_off_the_lead(lag=1),
        places=None,
        any_length=True,
        mistakes=[
            Mistake(
                "judged a choice by the estimates that came after it",
                "The agent chooses before it sees that step's reward.",
                GREEDY,
                like=steps_off_the_lead(lag=0),
            ),
            Mistake(
                "left the untried arms out of the comparison",
                "An untried arm has an estimate too, and 0 beats a negative average.",
                GREEDY,
                like=[3, 6],
            ),
            Mistake(
                "counted a tied arm as not greedy",
                "Every arm that shares the highest estimate is greedy.",
                "Ties",
                like=[1, *steps_off_the_lead(lag=1)],
            ),
            Mistake(
                "counted steps from 0",
                "Use the step numbers in the table.",
                GREEDY,
                like=[t - 1 for t in steps_off_the_lead(lag=1)],
            ),
        ],
    ),
    Choice("why_greedy_sticks", chapter=2),
    ByHand(
        "lock_in_chance",
        chapter=2,
        right=PAYING[:2].sum() / PAYING.sum(),
        mistakes=[
            Mistake(
                "took the first pull to settle the matter",
                "A pull that pays 0 leaves all the estimates tied, so the agent chooses afresh.",
                "Two traps",
                like=(2 / 3, PAYING[:2].sum() / 3),
            ),
            Mistake(
                "gave the chance of ending on the best arm",
                "The question asks about the two worse arms.",
                "Two traps",
                like=PAYING[2] / PAYING.sum(),
            ),
            Mistake(
                "added the worse arms' chances of paying and stopped there",
                "Some arm pays first in the end, so the three arms' chances of that sum to 1.",
                "Two traps",
                like=PAYING[:2].sum(),
            ),
        ],
    ),
    Sampler(
        "greedy_action",
        chapter=2,
        right=lambda values: evenly(values == values.max()),
        cases=value_cases,
        mistakes=[
            common.SAME_ARM_ON_TIES.seen(
                like=(
                    lambda values: first_greedy_chances(values.tolist()),
                    lambda values: last_greedy_chances(values.tolist()),
                )
            ),
            Mistake(
                "tossed a coin at each tie on the way along",
                "That favours the later arms when three or more tie. Collect them, then draw once.",
                "Ties",
                like=coin_for_each_tie,
            ),
            Mistake(
                "returned a position among the tied arms, not an arm",
                "Use the random position to look the arm up in your list of best arms.",
                "Ties",
                like=lambda values: evenly(np.arange(len(values)) < sum(values == values.max())),
            ),
            Mistake(
                "left the last of the tied arms out of the draw",
                "rng.integers(k) already stops at k - 1.",
                "Ties",
                like=all_but_the_last_tied,
            ),
            Mistake(
                "broke a tie by drawing from all the arms",
                "Only the arms that share the highest value go into the draw.",
                "Ties",
                like=lambda values: evenly((values == values.max()) | has_ties(values)),
            ),
            Mistake(
                "kept arms that led only for a while",
                "Empty the list of tied arms each time that you find a higher value.",
                "Ties",
                like=lambda values: evenly(values == np.maximum.accumulate(values)),
            ),
            *BEST_VALUE_MISTAKES,
        ],
    ),
    Formula(
        "sample_averages",
        chapter=2,
        right=averages,
        cases=log_cases,
        mistakes=[
            common.BY_TOTAL_STEPS.seen(
                like=lambda **log: totals(**log) / max(len(log["actions"]), 1)
            ),
            common.LATEST_ONLY.seen(like=latest),
            GAVE_TOTALS.seen(like=totals),
            COUNTED_THE_START.seen(
                like=lambda **log: (
                    totals(**log) / (1 + np.bincount(log["actions"], None, log["arms"]))
                )
            ),
            common.ZERO_BY_ZERO.seen(
                like=lambda **log: totals(**log) / np.bincount(log["actions"], None, log["arms"])
            ),
            Mistake(
                "left out arms that were never pulled",
                "Give one estimate for each of the `arms` arms, whether or not it is in the log.",
                AVERAGES,
                like=(
                    lambda **log: averages(**log)[np.unique(log["actions"])],
                    lambda **log: averages(**log)[: log["actions"].max() + 1],
                ),
            ),
            Mistake(
                "turned negative averages into 0",
                "It is an arm's count that says whether it was pulled. Its sum can be below 0.",
                AVERAGES,
                like=lambda **log: averages(**log).clip(0),
            ),
            common.integer_array("sums", like=averages_of_integer_totals),
            Mistake(
                "kept the estimates in an integer array",
                "An integer array drops fractions, and so does statistics.mean of NumPy integers. "
                "Work in floats: np.zeros(arms) holds them.",
                GREEDY,
                like=lambda **log: np.trunc(averages(**log)),
                only_when=lambda actions, rewards, arms: is_integer(rewards),
            ),
        ],
    ),
]
