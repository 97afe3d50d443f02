"""Chapter 3: ε-greedy."""

from statistics import NormalDist

import numpy as np
from numpy.random import Generator

from tenarms.checks import ByHand, Choice, Formula, Mistake, Sampler, common
from tenarms.checks.cases import Cases, integers, is_integer, number, numbers, with_ties
from tenarms.checks.results import Floats
from tenarms.checks.rules import first_greedy_chances, last_greedy_chances
from tenarms.checks.tasks.ch02_greedy_traps import BEST_VALUE_MISTAKES, NEAR_TIE, evenly

RULE = "The ε-greedy rule"
CEILING = "The ceiling"


def chances(values: Floats, epsilon: float) -> Floats:
    return epsilon / len(values) + (1 - epsilon) * evenly(values == values.max())


def exploring_only_others(values: Floats, epsilon: float) -> Floats:
    greedy = values == values.max()
    return (
        evenly(greedy)
        if greedy.all()
        else np.where(greedy, (1 - epsilon) * evenly(greedy), epsilon * evenly(~greedy))
    )


def never_exploring_the_last(values: Floats, epsilon: float) -> Floats:
    others = np.arange(len(values)) < len(values) - 1
    return epsilon * evenly(others) + chances(values, 0) * (1 - epsilon)


def probability_cases(rng: Generator) -> Cases:
    for arms in (2, 3, 10, 17):
        yield dict(values=numbers(rng, arms), epsilon=number(rng, 0.05, 0.45))
    for arms, tied in ((3, 2), (4, 4), (7, 3), (10, 2)):
        values = with_ties(rng, numbers(rng, arms), tied)
        yield dict(values=values, epsilon=number(rng, 0.05, 0.95))
    yield dict(values=numbers(rng, 4, -9, -1), epsilon=number(rng, 0.55, 0.95))
    yield dict(values=with_ties(rng, integers(rng, 5, -3, 9), 2), epsilon=number(rng, 0.05, 0.45))
    yield dict(values=np.array([0.7, 0.7 + NEAR_TIE, 0.2]), epsilon=number(rng, 0.05, 0.45))
    yield dict(values=np.array([0, number(rng, -2, -1), 0]), epsilon=number(rng, 0.05, 0.45))
    yield dict(values=numbers(rng, 1), epsilon=number(rng, 0.05, 0.45))
    for epsilon in (0, 1):
        yield dict(values=with_ties(rng, numbers(rng, 5), 2), epsilon=epsilon)


def action_cases(rng: Generator) -> Cases:
    yield dict(values=numbers(rng, 2), epsilon=number(rng, 0.6, 0.8))
    yield dict(values=numbers(rng, 3, -9, -1), epsilon=number(rng, 0.15, 0.3))
    yield dict(values=rng.permutation([0, 0, number(rng, -2, -1)]), epsilon=0)
    yield dict(values=numbers(rng, 4), epsilon=1)
    yield dict(values=np.array([0.7 - NEAR_TIE, 0.7, -1.3]), epsilon=number(rng, 0.01, 0.05))
    yield dict(values=with_ties(rng, integers(rng, 5, -3, 9), 3), epsilon=number(rng, 0.3, 0.4))
    yield dict(values=with_ties(rng, numbers(rng, 10), 2), epsilon=number(rng, 0.3, 0.4))
    yield dict(values=numbers(rng, 14), epsilon=number(rng, 0.6, 0.8))


SHARED_MISTAKES = [
    common.GREEDY_CHANCE.seen(like=exploring_only_others),
    common.SAME_ARM_ON_TIES.seen(
        like=(
            lambda values, epsilon: first_greedy_chances(values.tolist(), epsilon),
            lambda values, epsilon: last_greedy_chances(values.tolist(), epsilon),
        )
    ),
    common.SWAPPED_EPSILON.seen(like=lambda values, epsilon: chances(values, 1 - epsilon)),
    *BEST_VALUE_MISTAKES,
    common.ten_arms("values", RULE),
    common.FIXED_EPSILON.seen(like=lambda values, epsilon: chances(values, 0.1)),
]

TASKS = [
    ByHand(
        "greedy_arm_chance",
        chapter=3,
        right=chances(np.arange(5.0), 0.3)[-1],
        mistakes=[
            common.GREEDY_CHANCE.seen(like=1 - 0.3),
            Mistake(
                "divided ε by one less than the number of arms",
                "An exploring step picks among all five arms.",
                RULE,
                like=1 - 0.3 + 0.3 / 4,
            ),
            common.SWAPPED_EPSILON.seen(like=(0.3, 0.3 + 0.7 / 5)),
            Mistake(
                "counted only the exploring steps",
                "The greedy arm is also pulled on every step that does not explore.",
                RULE,
                like=0.3 / 5,
            ),
        ],
    ),
    ByHand(
        "long_run_reward",
        chapter=3,
        right=chances(np.array([3.0, 1, 0, -2]), 0.2) @ [3, 1, 0, -2],
        mistakes=[
            Mistake(
                "left out the cost of exploring",
                "The agent goes on exploring after it has found the best arm.",
                CEILING,
                like=3,
            ),
            Mistake(
                "counted nothing for the exploring steps",
                "An exploring step earns a reward too: that of a random arm.",
                CEILING,
                like=0.8 * 3,
            ),
            common.GREEDY_CHANCE.seen(like=0.8 * 3 + 0.2 * (1 - 2) / 3),
            Mistake(
                "added up the arms' values without averaging them",
                "An exploring step pulls one arm, each with the same chance.",
                CEILING,
                like=0.8 * 3 + 0.2 * (3 + 1 - 2),
            ),
        ],
    ),
    Choice("noise_and_exploring", chapter=3),
    Formula(
        "epsilon_greedy_probabilities",
        chapter=3,
        right=chances,
        cases=probability_cases,
        mistakes=[
            *SHARED_MISTAKES,
            Mistake(
                "gave the greedy arms no share of the exploring",
                "Every arm gets a share of ε, the greedy ones too. The entries must sum to 1.",
                RULE,
                like=lambda values, epsilon: np.where(
                    values == values.max(),
                    (1 - epsilon) * chances(values, 0),
                    epsilon / len(values),
                ),
            ),
            Mistake(
                "gave the whole of 1 - ε to each tied arm",
                "Tied arms share it. The entries must sum to 1.",
                RULE,
                like=lambda values, epsilon: (
                    epsilon / len(values) + (1 - epsilon) * (values == values.max())
                ),
            ),
            Mistake(
                "made the tied arms split one arm's share of the exploring",
                "Tied arms share only 1 - ε. Each keeps its own share of ε.",
                RULE,
                like=lambda values, epsilon: np.where(
                    values == values.max(),
                    (1 - epsilon + epsilon / len(values)) * chances(values, 0),
                    epsilon / len(values),
                ),
            ),
            common.integer_array(
                "probabilities", only_when=lambda values, epsilon: is_integer(values)
            ),
        ],
    ),
    Sampler(
        "epsilon_greedy_action",
        chapter=3,
        right=chances,
        cases=action_cases,
        mistakes=[
            *SHARED_MISTAKES,
            common.LAST_ARM_UNEXPLORED.seen(like=never_exploring_the_last),
            common.NORMAL_COIN.seen(
                like=lambda values, epsilon: chances(values, NormalDist().cdf(epsilon))
            ),
        ],
    ),
    Choice("long_run_winner", chapter=3),
]
