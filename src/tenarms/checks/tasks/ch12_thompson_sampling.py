"""Chapter 12: Thompson sampling."""

from typing import Any

import numpy as np
from numpy.random import Generator

from tenarms.checks import ByHand, Choice, Formula, Mistake, Sampler, common
from tenarms.checks.cases import (
    Case,
    Cases,
    integer,
    integers,
    is_integer,
    number,
    numbers,
    wins_and_losses,
)
from tenarms.checks.posteriors import (
    beta_chances,
    normal_chances,
    shared_draw_chances,
    simulated_chances,
    thompson_chances,
)
from tenarms.checks.results import Floats
from tenarms.checks.rules import first_greedy_chances
from tenarms.checks.tasks.ch02_greedy_traps import evenly

BELIEF = "From counts to a belief"
RULE = "Draw, then choose"
MATCHING = "Probability matching"
NORMAL = "Normal rewards"
BIAS = "Against an A/B test"
BREAKS = "Where it breaks"


def posterior_means(successes: Floats, failures: Floats) -> Floats:
    return (successes + 1) / (successes + failures + 2)


def success_rates(successes: Floats, failures: Floats) -> Floats:
    return successes / np.maximum(successes + failures, 1)


def greedy_on(scores: Any) -> tuple[Any, ...]:
    """Greedy choice by `scores`, with ties to the first arm or at random."""
    return (
        lambda **counts: first_greedy_chances(scores(**counts).tolist()),
        lambda **counts: evenly(scores(**counts) == scores(**counts).max()),
    )


def with_prior(a: float, b: float) -> Any:
    return lambda successes, failures: beta_chances(successes + a, failures + b)


def normal_with(extra_pulls: int) -> Any:
    """The posterior's mean p, and variance p(1 - p) / (pulls + `extra_pulls`)."""

    def chances(successes: Floats, failures: Floats) -> Floats:
        p = posterior_means(successes, failures)
        return normal_chances(p, p * (1 - p) / (successes + failures + extra_pulls))

    return chances


def in_proportion(weights: Floats) -> Floats:
    return weights / weights.sum()


def truncated_draws(successes: Floats, failures: Floats) -> Floats:
    if is_integer(successes):
        return evenly(np.arange(len(successes)) == 0)
    return thompson_chances(successes, failures)


def untried_first(successes: Floats, failures: Floats) -> Floats:
    untried = successes + failures == 0
    return evenly(untried) if untried.any() else thompson_chances(successes, failures)


def count_cases(rng: Generator) -> Cases:
    def shuffled(*arms: tuple[int, int], dtype: type = int) -> Case:
        table: Any = rng.permutation(np.array(arms, dtype=dtype))
        return dict(successes=table[:, 0].copy(), failures=table[:, 1].copy())

    yield shuffled((integer(rng, 7, 9), 2), (1, 0), (3, integer(rng, 2, 3)))
    yield shuffled((1, 0), (0, 1))
    yield shuffled(*[(0, 0)] * 3, dtype=float)
    # The best of many untried arms is in the prior's far tail, which magnifies a wrong prior ...
    yield shuffled((integer(rng, 42, 48), 4), *[(0, 0)] * 7, dtype=float)
    # ... and a normal tail, unlike a Beta's, reaches past 1.
    yield shuffled((integer(rng, 110, 130), 0), *[(0, 0)] * 11)
    yield shuffled((integer(rng, 7, 8), 90), *[(0, 24)] * 4)
    # Narrow posteriors, and one arm that has no chance.
    yield shuffled((integer(rng, 280, 283), 3), (integer(rng, 270, 275), 1), (9, 40))
    yield shuffled((integer(rng, 0, 3), 2))


def posterior(mean: float, spread: float, noise: float, rewards: Floats) -> tuple[float, float]:
    variance = 1 / (1 / spread**2 + len(rewards) / noise**2)
    return variance * (mean / spread**2 + rewards.sum() / noise**2), variance**0.5


def belief_cases(rng: Generator) -> Cases:
    for count in (1, 2, 3, 0, 5, 30):
        yield dict(
            mean=number(rng, 1, 3) * (-1) ** count,
            spread=number(rng, 0.2, 0.8) if count % 2 else number(rng, 1.5, 3),
            noise=number(rng, 1.2, 2.5) if count < 5 else number(rng, 0.2, 0.8),
            rewards=numbers(rng, count, -3, 6),
        )
    yield dict(mean=integer(rng, 1, 5), spread=3, noise=2, rewards=integers(rng, 4, -5, 9))
    yield dict(mean=0, spread=number(rng, 1.5, 3), noise=0.4, rewards=wins_and_losses(rng, 4))


def with_variances(mean: float, spread: float, noise: float, rewards: Floats) -> Any:
    return posterior(mean, spread**0.5, noise**0.5, rewards)


def with_new_variance_twice(mean: float, spread: float, noise: float, rewards: Floats) -> Any:
    variance = spread**2
    for reward in rewards:
        variance = 1 / (1 / variance + 1 / noise**2)
        mean += variance * reward / noise**2
    return mean, variance**0.5


def faded(successes: Floats, failures: Floats, arm: int, reward: int, keep: float) -> Floats:
    counts = keep * np.array([successes, failures], dtype=float)
    counts[1 - int(reward), arm] += 1
    return counts


def fading_one_arm(keep: float, **step: Any) -> Floats:
    pulled = np.arange(len(step["successes"])) == step["arm"]
    return np.where(pulled, faded(keep=keep, **step), faded(keep=1, **step))


def fade_cases(rng: Generator) -> Cases:
    for arms, reward in ((2, 1), (3, 0), (3, 1), (1, 0), (12, 0)):
        successes, failures = numbers(rng, 2 * arms, 0, 9).reshape(2, arms)
        step = dict(arm=integer(rng, 0, arms - 1), reward=reward, keep=number(rng, 0.6, 0.9))
        yield dict(successes=successes, failures=failures, **step)
    for keep in (number(rng, 0.6, 0.9), 1):
        counts = integers(rng, 8, 0, 20)
        yield dict(successes=counts[:4], failures=counts[4:], arm=2, reward=1, keep=keep)
    yield dict(successes=rng.random(2), failures=rng.random(2), arm=0, reward=0, keep=0.999)


LEFT_OUT_THE_PRIOR = Mistake(
    "left out the prior's +1", "The uniform prior adds 1 to each of the two counts, always.", BELIEF
)
SWAPPED_COUNTS = Mistake(
    "swapped successes and failures",
    "A Beta's first number goes with the successes, and pulls it towards 1.",
    BELIEF,
)
PULLS_FOR_FAILURES = Mistake(
    "used the number of pulls in place of the failures",
    "A Beta's second number counts only the pulls that paid 0.",
    BELIEF,
)
USED_THE_MEAN = Mistake(
    "used the posterior mean in place of a draw",
    "That is greedy choice again. It is the randomness of the draws that explores.",
    RULE,
)
MATCHED_THE_MEANS = Mistake(
    "chose arms in proportion to their means",
    "Neither means nor draws are shares. The arm with the largest draw is always pulled.",
    MATCHING,
)


TASKS = [
    ByHand(
        "beta_by_hand",
        chapter=12,
        right=[3 + 5, 4 + 2, 8 / 14],
        mistakes=[
            Mistake(
                "started from another prior than the one given",
                "Add the successes and the failures to the prior's own two numbers.",
                "A wrong prior",
                like=([6, 3, 6 / 9], [5, 2, 5 / 7], [9, 7, 9 / 16]),
            ),
            SWAPPED_COUNTS.seen(like=([5, 9, 5 / 14], [6, 8, 6 / 14])),
            PULLS_FOR_FAILURES.seen(like=[8, 11, 8 / 19]),
            Mistake(
                "gave the sample average or the peak, not the posterior mean",
                "The mean is the first of the Beta's two numbers over their sum.",
                BELIEF,
                like=([8, 6, 5 / 7], [8, 6, 7 / 12]),
            ),
        ],
    ),
    ByHand(
        "matching_chance",
        chapter=12,
        right=thompson_chances(np.array([4.0, 1.0]), np.zeros(2))[0],
        mistakes=[
            USED_THE_MEAN.seen(like=(1, 5 / 6)),
            MATCHED_THE_MEANS.seen(like=(5 / 6) / (5 / 6 + 2 / 3)),
            LEFT_OUT_THE_PRIOR.seen(like=4 / 5),
            Mistake(
                "gave the other arm's probability",
                "Arm 0 is pulled when arm 1's draw falls below its own.",
                MATCHING,
                like=2 / 7,
            ),
            Mistake(
                "left out the constant that makes a density's area 1",
                "Find each density's constant before you multiply.",
                BELIEF,
                like=(1 / 7, 1 / 14, 5 / 14),
            ),
        ],
    ),
    Sampler(
        "thompson_action",
        chapter=12,
        right=thompson_chances,
        cases=count_cases,
        draws=600,
        mistakes=[
            USED_THE_MEAN.seen(like=greedy_on(posterior_means)),
            Mistake(
                "chose greedily by the success rates",
                "Thompson sampling compares random draws, one from each arm's posterior.",
                RULE,
                like=greedy_on(success_rates),
            ),
            LEFT_OUT_THE_PRIOR.seen(
                like=(
                    with_prior(0, 0),
                    with_prior(1, 0),
                    with_prior(0, 1),
                    lambda successes, failures: simulated_chances(
                        successes + 1e-6, failures + 1e-6
                    ),
                    lambda successes, failures: beta_chances(successes.clip(1), failures.clip(1)),
                )
            ),
            Mistake(
                "added the prior's +1 twice",
                "The arguments are plain counts. Add 1 to each, once.",
                BELIEF,
                like=(with_prior(2, 2), with_prior(2, 1), with_prior(1, 2)),
            ),
            Mistake(
                "used the prior Beta(1/2, 1/2)",
                "That prior favours values near 0 and 1. The task asks for the uniform one.",
                BELIEF,
                like=with_prior(0.5, 0.5),
            ),
            SWAPPED_COUNTS.seen(
                like=lambda successes, failures: thompson_chances(failures, successes)
            ),
            PULLS_FOR_FAILURES.seen(
                like=(
                    lambda successes, failures: with_prior(1, 1)(successes, successes + failures),
                    lambda successes, failures: with_prior(1, 2)(successes, successes + failures),
                )
            ),
            Mistake(
                "drew from a normal distribution in place of the Beta",
                "With few pulls, or near 0 or 1, the two have very different shapes. Use rng.beta.",
                BELIEF,
                like=(normal_with(3), normal_with(2), normal_with(1)),
            ),
            Mistake(
                "shared one random number among all the arms",
                "Each arm needs a draw of its own, independent of the others.",
                RULE,
                like=lambda successes, failures: shared_draw_chances(successes + 1, failures + 1),
            ),
            MATCHED_THE_MEANS.seen(like=lambda **counts: in_proportion(posterior_means(**counts))),
            Mistake(
                "pulled the untried arms first",
                "Unlike UCB, this needs no such rule. An untried arm draws from the prior.",
                RULE,
                like=untried_first,
            ),
            common.integer_array("draws", like=truncated_draws),
        ],
    ),
    Formula(
        "gaussian_posterior",
        chapter=12,
        right=posterior,
        cases=belief_cases,
        mistakes=[
            Mistake(
                "returned a variance as the standard deviation",
                "The formulas work in variances. Take the root at the end.",
                NORMAL,
                like=lambda **belief: np.power(posterior(**belief), [1, 2]),
            ),
            Mistake(
                "used the standard deviations without squaring them",
                "`spread` and `noise` are standard deviations, and the formulas need variances.",
                NORMAL,
                like=(with_variances, lambda **belief: np.power(with_variances(**belief), [1, 2])),
            ),
            Mistake(
                "left the prior's mean out",
                "The new mean is a weighted average of the prior's mean and the rewards.",
                NORMAL,
                like=(
                    lambda **belief: posterior(**belief | {"mean": 0}),
                    lambda **belief: (belief["rewards"].mean(), posterior(**belief)[1]),
                ),
            ),
            Mistake(
                "fixed the noise at 1",
                "Use the noise that the function is given.",
                NORMAL,
                like=lambda **belief: posterior(**belief | {"noise": 1}),
            ),
            Mistake(
                "overwrote the variance before the mean's update",
                "The old mean is weighted by the old precision, so keep both variances.",
                NORMAL,
                like=with_new_variance_twice,
            ),
            Mistake(
                "went back to the prior for each reward",
                "The posterior after one reward is the prior for the next.",
                NORMAL,
                like=lambda rewards, **prior: posterior(rewards=rewards[-1:], **prior),
            ),
            Mistake(
                "counted all the rewards as one",
                "Each reward narrows the belief further.",
                NORMAL,
                like=lambda rewards, **prior: posterior(
                    rewards=rewards.mean(keepdims=True), **prior
                ),
            ),
            Mistake(
                "assumed that there is at least one reward",
                "The average of no rewards is 0/0. Their sum is 0, and leaves the prior as it is.",
                NORMAL,
                only_when=lambda rewards, **_: not len(rewards),
            ),
        ],
    ),
    Choice("costly_prior", chapter=12),
    ByHand(
        "biased_average",
        chapter=12,
        right=0.6 * 0.6 * 1 + 0.6 * 0.4 * 0.5,
        mistakes=[
            Mistake(
                "took the sample average to be unbiased",
                "That needs a number of pulls fixed in advance. Here the first reward decides it.",
                BIAS,
                like=0.6,
            ),
            Mistake(
                "found the expected total, not the expected average",
                "Divide each history's total by its own number of pulls, before weighting it.",
                BIAS,
                like=0.6 + 0.6 * 0.6,
            ),
            Mistake(
                "gave the three histories equal weight",
                "Weight each history by its probability.",
                BIAS,
                like=(0 + 0.5 + 1) / 3,
            ),
            Mistake(
                "left out the history with one success and one failure",
                "Its sample average is not 0, so it has a term too.",
                BIAS,
                like=0.6 * 0.6,
            ),
            Mistake(
                "gave the bias, not the expected average",
                "The bias is the expected average less the true value.",
                BIAS,
                like=(0.12, -0.12),
            ),
        ],
    ),
    Formula(
        "fade_counts",
        chapter=12,
        right=faded,
        cases=fade_cases,
        mistakes=[
            Mistake(
                "faded only the pulled arm",
                "Old evidence goes stale for every arm, and that is what gets an idle arm retried.",
                BREAKS,
                like=fading_one_arm,
            ),
            Mistake(
                "faded the new reward too",
                "Fade the old counts first. The new reward then counts in full.",
                BREAKS,
                like=lambda keep, **step: keep * faded(keep=1, **step),
            ),
            Mistake(
                "counted the new reward for every arm",
                "Every arm fades, but only the pulled arm gains a count.",
                BREAKS,
                like=lambda successes, failures, arm, reward, keep: (
                    keep * successes + reward,
                    keep * failures + 1 - reward,
                ),
            ),
            Mistake(
                "swapped keep and 1 - keep",
                "keep is the share that remains, so keep = 1 forgets nothing.",
                BREAKS,
                like=lambda keep, **step: faded(keep=1 - keep, **step),
            ),
            SWAPPED_COUNTS.seen(like=lambda reward, **step: faded(reward=1 - reward, **step)),
            common.integer_array("counts", only_when=lambda successes, **_: is_integer(successes)),
        ],
    ),
]
