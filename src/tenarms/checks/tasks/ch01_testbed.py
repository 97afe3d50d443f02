"""Chapter 1: the ten-armed testbed."""

from typing import Any

import numpy as np
from numpy.random import Generator

from tenarms.checks import ByHand, Choice, Formula, Mistake, NormalSampler, common
from tenarms.checks.cases import (
    Cases,
    integer,
    integers,
    is_integer,
    number,
    numbers,
    wins_and_losses,
    with_ties,
)
from tenarms.checks.results import Floats

VALUES = "True values and rewards"
TESTBED = "The testbed"
SCORES = "Two scores"
RUNS = "One run tells you nothing"


def reward_cases(rng: Generator) -> Cases:
    yield dict(means=numbers(rng, 2, 1, 9), arm=1, noise_sd=number(rng, 2.5, 4))
    yield dict(means=numbers(rng, 3, -9, -3), arm=0, noise_sd=number(rng, 0.1, 0.4))
    # The decimals of these means never end, so a rounded reward shows.
    yield dict(means=numbers(rng, 4) + 1 / 300, arm=integer(rng, 1, 2), noise_sd=0.0)
    yield dict(
        means=integers(rng, 5, -9, 9), arm=integer(rng, 1, 3), noise_sd=number(rng, 0.2, 0.4)
    )
    yield dict(means=numbers(rng, 13, -50, 50), arm=np.int64(integer(rng, 10, 12)), noise_sd=2)


def is_rounded(reward: float, means: Floats, arm: int, noise_sd: float) -> bool:
    """A rounded reward differs plainly from a right one only where there is no noise."""
    return not noise_sd and any(reward == round(means[arm], places) for places in range(1, 7))


def received(payouts: Floats, actions: Any) -> Floats:
    return payouts[np.arange(len(actions)), actions]


def scores(means: Floats, payouts: Floats, actions: Any) -> tuple[float, float]:
    return received(payouts, actions).mean(), np.mean(means[actions] == means.max())


def run_cases(rng: Generator) -> Cases:
    for arms, steps, tied in ((2, 3, 1), (3, 4, 1), (3, 5, 2), (4, 9, 1), (5, 24, 3), (12, 60, 1)):
        values = integers(rng, arms, -9, -1) if arms == 4 else numbers(rng, arms, -1, 3)
        means = with_ties(rng, values, tied)
        # Every arm is pulled, and a worst one is the luckiest at every step.
        actions = rng.permutation(np.r_[np.arange(arms), np.full(steps - arms, means.argmax())])
        payouts = numbers(rng, steps * arms, -5, 5).reshape(steps, arms)
        payouts[:, means.argmin()] = numbers(rng, steps, 5, 9)
        yield dict(means=means, payouts=payouts, actions=actions)
    payouts = np.column_stack([wins_and_losses(rng, 4), np.zeros(4)])
    yield dict(means=np.array([0.5, 0.0]), payouts=payouts, actions=np.array([0, 0, 1, 0]))


def table_cases(rng: Generator) -> Cases:
    for runs, steps in ((3, 2), (2, 3), (5, 1), (4, 4), (30, 7)):
        yield dict(rewards=numbers(rng, runs * steps, -5, 5).reshape(runs, steps))
    yield dict(rewards=integers(rng, 18, -9, 20).reshape(6, 3))
    yield dict(rewards=np.column_stack([wins_and_losses(rng, 4), np.ones(4)]))


NO_ROOT = Mistake(
    "divided by the number of runs, not by its root",
    "It is the variance of an average that falls as 1/n.",
    RUNS,
)

TASKS = [
    Choice("which_is_a_bandit", chapter=1),
    ByHand(
        "arm_values",
        chapter=1,
        right=[np.dot([20, 0], [0.1, 0.9]), np.dot([4, 1, -2], [0.6, 0.3, 0.1])],
        mistakes=[
            Mistake(
                "counted a cost as a gain, or left it out",
                "A cost is a negative reward, and it has the probability that is left over.",
                VALUES,
                like=([2, 2.4 + 0.3 + 0.2], [2, 2.4 + 0.3]),
            ),
            Mistake(
                "averaged the payouts without their probabilities",
                "Weight each payout by how often it comes.",
                VALUES,
                like=[20 / 2, (4 + 1 - 2) / 3],
            ),
            Mistake(
                "gave the likeliest or the largest reward, not the mean",
                "A true value is the average over very many pulls.",
                VALUES,
                like=([0, 4], [20, 4]),
            ),
        ],
    ),
    ByHand(
        "runs_needed",
        chapter=1,
        right=(1.5 / 0.05) ** 2,
        places=None,
        mistakes=[
            NO_ROOT.seen(like=1.5 / 0.05),
            Mistake(
                "mixed up the variance and the standard deviation",
                "The 1.5 and the 0.05 are both standard deviations. Square both or neither.",
                RUNS,
                like=(1.5 / 0.05**2, 1.5**2 / 0.05),
            ),
            Mistake(
                "sized the 95% band in place of the standard error",
                "The band is 1.96 standard errors each way, but the question asks about one.",
                RUNS,
                like=(3457, 3458, 3600),
            ),
        ],
    ),
    NormalSampler(
        "sample_reward",
        chapter=1,
        right=lambda means, arm, noise_sd: (means[arm], noise_sd),
        cases=reward_cases,
        draws=3000,
        mistakes=[
            Mistake(
                "passed a variance as the standard deviation",
                "N(μ, σ²) is written with the variance, but rng.normal takes σ itself.",
                TESTBED,
                like=lambda means, arm, noise_sd: (means[arm], noise_sd**2),
            ),
            Mistake(
                "took noise_sd for a variance",
                "It is a standard deviation already, so it needs no root.",
                TESTBED,
                like=lambda means, arm, noise_sd: (means[arm], noise_sd**0.5),
            ),
            Mistake(
                "fixed the noise at 1",
                "Use the noise_sd that the function is given.",
                TESTBED,
                like=lambda means, arm, noise_sd: (means[arm], 1),
            ),
            Mistake(
                "returned the true value, with no noise",
                "A reward is a random draw, and the true value is only its mean.",
                VALUES,
                like=lambda means, arm, noise_sd: (means[arm], 0),
            ),
            Mistake(
                "rounded the reward",
                "Return the draw as it is, and round only what you print.",
                TESTBED,
                returned=is_rounded,
            ),
            common.ARMS_FROM_1.seen(like=lambda means, arm, noise_sd: (means[arm - 1], noise_sd)),
            Mistake(
                "left the arm's true value out of the reward",
                "The noise is centred on means[arm].",
                VALUES,
                like=(
                    lambda means, arm, noise_sd: (0, noise_sd),
                    lambda means, arm, noise_sd: (arm, noise_sd),
                ),
            ),
        ],
    ),
    Formula(
        "score_run",
        chapter=1,
        right=scores,
        cases=run_cases,
        mistakes=[
            Mistake(
                "judged the best arm by the luckiest draw",
                "A best arm has the highest true value, whatever the arms happened to pay.",
                SCORES,
                like=(
                    lambda means, payouts, actions: (
                        received(payouts, actions).mean(),
                        np.mean(actions == payouts.argmax(axis=1)),
                    ),
                    lambda means, payouts, actions: (
                        received(payouts, actions).mean(),
                        np.mean(actions == payouts.mean(axis=0).argmax()),
                    ),
                ),
            ),
            Mistake(
                "counted only the first of several best arms",
                "np.argmax finds one arm. Compare true values instead.",
                SCORES,
                like=lambda means, payouts, actions: (
                    received(payouts, actions).mean(),
                    np.mean(actions == means.argmax()),
                ),
            ),
            Mistake(
                "averaged something other than the rewards received",
                "At each step the agent receives one entry of that step's row: its own arm's.",
                SCORES,
                like=(
                    lambda **run: (run["means"][run["actions"]].mean(), scores(**run)[1]),
                    lambda **run: (run["payouts"].mean(), scores(**run)[1]),
                    lambda **run: (run["payouts"][:, run["actions"]].mean(), scores(**run)[1]),
                ),
            ),
            Mistake(
                "gave a percentage in place of a fraction",
                "The second number lies between 0 and 1.",
                SCORES,
                like=lambda **run: np.multiply(scores(**run), [1, 100]),
            ),
            Mistake(
                "gave a total in place of an average",
                "Both scores are averages over the steps of the run.",
                SCORES,
                like=(
                    lambda **run: np.multiply(scores(**run), [len(run["actions"]), 1]),
                    lambda **run: np.multiply(scores(**run), [1, len(run["actions"])]),
                    lambda **run: np.multiply(scores(**run), len(run["actions"])),
                ),
            ),
            Mistake(
                "returned the two scores in the other order",
                "The average reward comes first.",
                SCORES,
                like=lambda **run: scores(**run)[::-1],
            ),
            Mistake(
                "compared an arm's number with a true value",
                "`actions` holds arms. Look up their true values in `means` before you compare.",
                SCORES,
                like=lambda means, payouts, actions: (
                    received(payouts, actions).mean(),
                    np.mean(actions == means.max()),
                ),
            ),
        ],
    ),
    Formula(
        "standard_errors",
        chapter=1,
        right=lambda rewards: rewards.std(axis=0, ddof=1) / np.sqrt(len(rewards)),
        cases=table_cases,
        mistakes=[
            NO_ROOT.seen(like=lambda rewards: rewards.std(axis=0, ddof=1) / len(rewards)),
            Mistake(
                "gave the spread of single runs, not of their average",
                "An average of many runs varies less than one run does.",
                RUNS,
                like=lambda rewards: rewards.std(axis=0, ddof=1),
            ),
            Mistake(
                "divided the squared deviations by n, not by n - 1",
                "np.std does that unless it is given ddof=1.",
                RUNS,
                like=lambda rewards: rewards.std(axis=0) / np.sqrt(len(rewards)),
            ),
            Mistake(
                "used n - 1 twice",
                "It belongs in the standard deviation only. The average is over all n runs.",
                RUNS,
                like=lambda rewards: rewards.std(axis=0, ddof=1) / np.sqrt(len(rewards) - 1),
            ),
            Mistake(
                "gave the 95% band in place of the standard error",
                "The band is 1.96 standard errors each way, but the task asks for one.",
                RUNS,
                like=lambda rewards: 1.96 * rewards.std(axis=0, ddof=1) / np.sqrt(len(rewards)),
            ),
            Mistake(
                "left a variance without its root",
                "A standard error is a standard deviation, in the same units as the rewards.",
                RUNS,
                like=(
                    lambda rewards: rewards.var(axis=0, ddof=1) / len(rewards),
                    lambda rewards: rewards.var(axis=0, ddof=1) / np.sqrt(len(rewards)),
                ),
            ),
            Mistake(
                "mixed up the runs and the steps",
                "Each row is a run, and each step's error bar comes from one column.",
                RUNS,
                like=(
                    lambda rewards: rewards.std(axis=1, ddof=1) / np.sqrt(rewards.shape[1]),
                    lambda rewards: rewards.std(axis=1, ddof=1) / np.sqrt(rewards.shape[0]),
                    lambda rewards: rewards.std(axis=0, ddof=1) / np.sqrt(rewards.shape[1]),
                ),
            ),
            common.integer_array("results", RUNS, 1, only_when=lambda rewards: is_integer(rewards)),
        ],
    ),
]
