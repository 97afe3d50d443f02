"""Chapter 8: upper confidence bounds."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from tenarms.checks import ByHand, Choice, Formula, Loop, Mistake, common
from tenarms.checks.cases import (
    Case,
    Cases,
    barren_arms,
    gaussian_arms,
    integer,
    integers,
    is_integer,
    number,
    numbers,
    patchy,
)
from tenarms.checks.results import Floats
from tenarms.checks.rules import Model, ValueRule, greedy_chances

BONUS = "The bonus"
UNTRIED = "Untried arms"
DIRECTED = "Where the exploring goes"
SPIKE = "The spike"

Bonus = Callable[[Any, float, float], Any]
"""A function of the count n, the step t and c."""

EXAMPLE: Case = dict(values=np.array([0.8, 1.3, 0.2]), counts=np.array([9, 27, 3]), t=40, c=1.5)
BEST_OF_FIVE = 1.163


def right_bonus(n: Any, t: float, c: float) -> Any:
    return c * np.sqrt(np.log(t) / n)


def unguarded(values: Floats, counts: Any, t: float, c: float, bonus: Bonus = right_bonus) -> Any:
    return values + bonus(counts, t, c)


def scores(values: Floats, counts: Any, t: float, c: float, bonus: Bonus = right_bonus) -> Floats:
    return np.where(counts == 0, np.inf, unguarded(values, counts, t, c, bonus))


def plain_division(values: Floats, counts: Any, t: float, c: float) -> list[float]:
    """Python's own numbers raise an error where NumPy's give nan or inf."""
    return [q + c * math.sqrt(math.log(t) / int(n)) for q, n in zip(values, counts, strict=True)]


def huge_but_finite(result: Floats, values: Floats, counts: Any, t: float, c: float) -> bool:
    # At t = 1 a padded count gives no bonus at all, so a large score there was put in by hand.
    untried = result[(counts == 0) & np.isfinite(result)]
    return bool((untried > (100 if t == 1 else 1e100)).any())


def padded_count(result: Floats, values: Floats, counts: Any, t: float, c: float) -> bool:
    untried = (result - values)[(counts == 0) & np.isfinite(result)]
    return t > 1 and c > 0 and bool((untried > right_bonus(0.2, t, c)).any())


def any_leader(scores: Sequence[float], epsilon: float) -> list[float]:
    """Greedy choice that may break its ties in any way."""
    return [math.nan if chance else 0.0 for chance in greedy_chances(scores)]


class UCBRule(ValueRule):
    """UCB on sample averages, unless given another `bonus`, `untried` score or `update`."""

    def __init__(
        self, pull: Any, arms: int, steps: int, c: float, *, untried: float = math.inf, **how: Any
    ) -> None:
        bonus = how.pop("bonus", lambda n, t, c: c * math.sqrt(math.log(t) / n))
        super().__init__(
            arms,
            score=lambda q, n, t: q + float(bonus(n, t, c)) if n else untried,
            choose=any_leader,
            **how,
        )


class StaleRule(UCBRule):
    """Works out an arm's score when the arm is pulled, and keeps it until the next pull."""

    def __init__(self, ahead: int, **case: Any) -> None:
        super().__init__(**case, bonus=lambda n, t, c: right_bonus(n, t - 1 + ahead, c))
        self.kept = [math.inf] * len(self.values)

    def scores(self) -> list[float]:
        return self.kept

    def learn(self, arm: int, reward: float) -> None:
        super().learn(arm, reward)
        self.kept[arm] = super().scores()[arm]


class ZeroMeansUntried(UCBRule):
    def scores(self) -> list[float]:
        return [s if q else math.inf for q, s in zip(self.values, super().scores(), strict=True)]


def score_cases(rng: Generator) -> Cases:
    def case(counts: Any, **changes: Any) -> Case:
        counts = np.array(counts)
        values, c = numbers(rng, len(counts)), number(rng, 1.2, 1.8)
        return dict(values=values, counts=counts, t=int(counts.sum()) + 1, c=c) | changes

    yield case(integers(rng, 2, 2, 9))
    yield case([1, *integers(rng, 2, 2, 30)], c=number(rng, 0.2, 0.8))
    yield case([integer(rng, 2, 9), 0])
    yield case([0, 0, 0])
    yield case([0, 3.0, 0, integer(rng, 4, 9)], values=numbers(rng, 4, -9, -1))
    yield case([integer(rng, 2, 9), 0, 1], c=0)
    yield case([2, 0, 5], t=1)
    yield case(integers(rng, 3, 2, 9), values=integers(rng, 3, -4, 4), c=3)
    yield case([4, 0, 7], values=np.array([0, 0, integer(rng, 1, 5)]), c=1)
    yield case(integers(rng, 1, 2, 9))
    yield case([0, 0], t=integer(rng, 2, 9))
    yield case([1, *integers(rng, 3, 2, 20)], t=integer(rng, 200, 900), c=number(rng, 20, 90))
    yield case(integers(rng, 10, 1, 200))
    yield case(rng.permutation(17))
    yield case([integer(rng, 10**6, 10**7), 2, 0], values=numbers(rng, 3) * 1000)


def falling_rewards(steps: int, rng: Generator) -> Floats:
    """They drive any agent off its favourite arm, at a moment that shows which bonus it uses."""
    return rng.normal(-0.5 * np.arange(steps)[:, None], 0.2, (steps, 3))


def run_cases(rng: Generator) -> Cases:
    # Step 4 of these two runs is so close a call that a clock one step out loses it.
    for clock in (3.5, 4.5):
        c = number(rng, 2.5, 3.5)
        gap = c * math.sqrt(math.log(clock)) * (1 - math.sqrt(1 / 2))
        means = number(rng) + rng.permutation([0, gap])
        yield dict(pull=gaussian_arms(means, noise=0.001), arms=2, steps=4, c=c)
    for arms, steps, c, low, high in (
        (3, 12, 0, 3, 5),
        (2, 30, number(rng, 2.5, 3.5), -1, 1),
        (3, 30, 3, -9, -6),
        (4, 30, number(rng, 0.3, 0.45), 0.05, 0.35),
        (5, 3, number(rng, 1.2, 1.8), -2, 2),
        (1, 1, number(rng, 1.2, 1.8), -2, 2),
        (12, 30, number(rng, 1.2, 1.8), 4, 6),
    ):
        pull = gaussian_arms(numbers(rng, arms, low, high), noise=0.7)
        yield dict(pull=pull, arms=arms, steps=steps, c=c)
    for pull in barren_arms(4), patchy(gaussian_arms(numbers(rng, 4, 1, 2))):
        yield dict(pull=pull, arms=4, steps=30, c=number(rng, 1.2, 1.8))
    # A start of 100 or 1000 cannot stand in for infinity here.
    yield dict(pull=gaussian_arms(5000 + numbers(rng, 3)), arms=3, steps=6, c=number(rng, 1.2, 1.8))
    yield dict(pull=falling_rewards, arms=3, steps=30, c=number(rng, 1.2, 1.8))


def wrong_bonus(did: str, advice: str, *bonuses: Bonus) -> Mistake:
    return Mistake(did, advice, BONUS, like=bonuses)


WRONG_BONUSES = [
    wrong_bonus(
        "took the logarithm of t / N",
        "The logarithm covers t alone.",
        lambda n, t, c: c * np.sqrt(np.log(t / n)),
    ),
    wrong_bonus(
        "put c inside the root",
        "c multiplies the whole root, so doubling c doubles the bonus.",
        lambda n, t, c: np.sqrt(c * np.log(t) / n),
    ),
    wrong_bonus(
        "swapped t and N",
        "The bonus should shrink as an arm's count grows, and grow slowly with time.",
        lambda n, t, c: c * np.sqrt(np.log(n) / t),
        lambda n, t, c: c * np.sqrt(n / np.log(t)),
    ),
    wrong_bonus(
        "counted steps from 0",
        "The first step is t = 1, so t is one more than the number of pulls made so far.",
        lambda n, t, c: right_bonus(n, t - 1, c),
        lambda n, t, c: right_bonus(n, max(t - 1, 1), c),
    ),
    wrong_bonus(
        "added 1 to t",
        "Steps already count from 1, so ln t is always defined.",
        lambda n, t, c: right_bonus(n, t + 1, c),
    ),
    wrong_bonus(
        "left out the root, or part of it",
        "The root covers both the logarithm and the count.",
        lambda n, t, c: c * np.log(t) / n,
        lambda n, t, c: c * np.log(t) / np.sqrt(n),
        lambda n, t, c: c * np.sqrt(np.log(t)) / n,
        lambda n, t, c: c * (np.log(t) / n) ** 1 / 2,
    ),
    wrong_bonus(
        "left out the logarithm",
        "The bonus grows with ln t, far more slowly than with t.",
        lambda n, t, c: c * np.sqrt(t / n),
    ),
    common.OTHER_LOGARITHM.seen(
        like=(
            lambda n, t, c: c * np.sqrt(np.log10(t) / n),
            lambda n, t, c: c * np.sqrt(np.log2(t) / n),
        )
    ),
    wrong_bonus(
        "ignored the c that was given",
        "The root is multiplied by c, which is not always 1 or 2.",
        lambda n, t, c: right_bonus(n, t, 1),
        lambda n, t, c: right_bonus(n, t, 2),
        lambda n, t, c: right_bonus(n, t, math.sqrt(2)),
    ),
    wrong_bonus(
        "put an extra 2 inside the root",
        "Some texts have one there. In this course c is the only constant.",
        lambda n, t, c: right_bonus(n / 2, t, c),
    ),
    wrong_bonus(
        "added 1 to each count",
        "N is the number of pulls so far. An untried arm needs a rule of its own.",
        lambda n, t, c: right_bonus(n + 1, t, c),
    ),
    wrong_bonus(
        "subtracted the bonus",
        "The score is the highest that the arm's value could plausibly be.",
        lambda n, t, c: -right_bonus(n, t, c),
    ),
]


def bonus_mistakes(*models: Callable[[Bonus], Any]) -> list[Mistake]:
    """Each wrong bonus, as each of `models` turns it into a wrong answer to one task."""
    return [m.seen(like=tuple(f(b) for b in m.variants for f in models)) for m in WRONG_BONUSES]


GAVE_BONUSES = Mistake(
    "gave the bonuses without the estimates",
    "An arm's score is its estimate plus its bonus.",
    BONUS,
)
UNTRIED_NOT_FIRST = Mistake(
    "did not put untried arms first",
    "An arm with a count of 0 scores infinity, whatever t and c are.",
    UNTRIED,
)
ZERO_AS_UNTRIED = Mistake(
    "took an estimate of 0 to mean an untried arm",
    "A tried arm can average 0 too. Only its count says whether an arm is untried.",
    UNTRIED,
)
DIVIDED_BY_ZERO = Mistake(
    "divided by a count of 0",
    "That cannot be relied on to give infinity. Give untried arms a rule of their own.",
    UNTRIED,
)


def is_log_of_zero(error: BaseException) -> bool:
    """NumPy's words for it, and the math module's before and since Python 3.14."""
    return any(words in str(error) for words in ("in log", "math domain", "positive input"))


def fewest_pulls(c_factor: float, log_t: float, gap_factor: float) -> int:
    return math.ceil(c_factor * log_t / gap_factor)


def rule_with(**how: Any) -> Model:
    return partial(UCBRule, **how)


def padded_rule(untried: float, **case: Any) -> UCBRule:
    """A tiny number added to the counts gives an untried arm a large bonus, unless c is 0."""
    return UCBRule(**case, untried=untried if case["c"] else 0.0)


TASKS = [
    ByHand(
        "ucb_by_hand",
        chapter=8,
        right=scores(**EXAMPLE),
        mistakes=[
            *bonus_mistakes(lambda bonus: scores(**EXAMPLE, bonus=bonus)),
            GAVE_BONUSES.seen(like=scores(**EXAMPLE) - EXAMPLE["values"]),
        ],
    ),
    ByHand(
        "pulls_to_set_aside",
        chapter=8,
        right=fewest_pulls(3**2, math.log(5000), 0.7**2),
        places=None,
        mistakes=[
            Mistake(
                "did not round up to a whole pull",
                "A count is a whole number. Put yours back into the score: is it below 1.5?",
                DIRECTED,
                like=(156, 156.4, 156.44, 156.438, 3**2 * math.log(5000) / 0.7**2),
            ),
            Mistake(
                "squared only part of the inequality",
                "To remove the root, square both sides whole: c and the difference too.",
                DIRECTED,
                like=tuple(
                    fewest_pulls(c, math.log(5000), gap)
                    for c, gap in ((3, 0.7**2), (3**2, 0.7), (3, 0.7))
                ),
            ),
            common.OTHER_LOGARITHM.seen(
                like=tuple(fewest_pulls(3**2, math.log(5000, base), 0.7**2) for base in (10, 2))
            ),
            Mistake(
                "compared the bonus alone with the leader's score",
                "An arm's score is its estimate plus its bonus.",
                BONUS,
                like=fewest_pulls(3**2, math.log(5000), 1.5**2),
            ),
        ],
    ),
    ByHand(
        "ucb_spike",
        chapter=8,
        right=[6, 3 * BEST_OF_FIVE / math.sqrt(2)],
        places=2,
        mistakes=[
            Mistake(
                "put the spike on the wrong step",
                "Steps count from 1, and each of the five arms takes one step to try.",
                SPIKE,
                like=tuple([step, 3 * BEST_OF_FIVE / math.sqrt(2)] for step in (5, 7, 11)),
            ),
            Mistake(
                "expected the winner's first reward to be repeated",
                "That reward was part true value and part luck, and the luck does not come again.",
                SPIKE,
                like=[6, 3 * BEST_OF_FIVE * math.sqrt(2)],
            ),
            Mistake(
                "took the winner to be the best arm",
                "The agent picks the highest first reward, whose spread is that of a sum of two.",
                SPIKE,
                like=[6, 3 * BEST_OF_FIVE],
            ),
            Mistake(
                "left the noise out of a first reward's spread",
                "A first reward is a true value plus noise, and their variances add.",
                SPIKE,
                like=[6, 3 * BEST_OF_FIVE / 2],
            ),
            Mistake(
                "left out the spread of 3",
                "The 1.163 is for a standard deviation of 1.",
                SPIKE,
                like=[6, BEST_OF_FIVE / math.sqrt(2)],
            ),
        ],
    ),
    Choice("what_the_bonus_sees", chapter=8),
    Formula(
        "ucb_scores",
        chapter=8,
        right=scores,
        cases=score_cases,
        mistakes=[
            *bonus_mistakes(
                lambda b: partial(scores, bonus=b), lambda b: partial(unguarded, bonus=b)
            ),
            GAVE_BONUSES.seen(like=lambda values, **rest: scores(0 * values, **rest)),
            DIVIDED_BY_ZERO.seen(like=(unguarded, plain_division)),
            Mistake(
                "multiplied infinity by 0",
                "That gives nan. Set an untried arm's score last, after any multiplying.",
                UNTRIED,
                like=(
                    lambda values, counts, t, c: values + c * scores(0 * values, counts, t, 1),
                    lambda values, counts, t, c: (
                        values + np.sqrt(np.log(t)) * scores(0 * values, counts, math.e, c)
                    ),
                ),
            ),
            Mistake(
                "used a large number in place of infinity",
                "A large enough estimate would beat it. NumPy has np.inf.",
                UNTRIED,
                returned=huge_but_finite,
            ),
            Mistake(
                "added a tiny number to the counts",
                "That moves every score a little, and cannot make an untried arm's infinite.",
                UNTRIED,
                like=partial(scores, bonus=lambda n, t, c: right_bonus(n + 1e-5, t, c)),
                returned=padded_count,
            ),
            UNTRIED_NOT_FIRST.seen(
                like=(
                    lambda values, counts, t, c: scores(values, counts.clip(1), t, c),
                    lambda **case: np.where(case["counts"], scores(**case), case["values"]),
                    lambda **case: np.where(case["counts"], scores(**case), 0),
                    lambda **case: np.where(case["counts"], scores(**case), -np.inf),
                )
            ),
            ZERO_AS_UNTRIED.seen(
                like=lambda **case: np.where(case["values"] == 0, np.inf, scores(**case))
            ),
            Mistake(
                "used the total of the counts in place of t",
                "Use the t that the function is given.",
                BONUS,
                like=tuple(
                    lambda values, counts, t, c, more=more: scores(
                        values, counts, counts.sum() + more, c
                    )
                    for more in (0, 1)
                ),
            ),
            Mistake(
                "returned the chosen arm, not the scores",
                "This function gives one score for each arm, and leaves the choice to its caller.",
                BONUS,
                like=lambda **case: scores(**case).argmax(),
            ),
            common.integer_array("scores", only_when=lambda values, **_: is_integer(values)),
            common.ten_arms("values", BONUS),
        ],
    ),
    Loop(
        "run_ucb",
        chapter=8,
        right=UCBRule,
        cases=run_cases,
        draws=12,
        mistakes=[
            *bonus_mistakes(lambda bonus: rule_with(bonus=bonus)),
            Mistake(
                "counted steps from 0",
                "Then the first step asks for ln 0. The first step is t = 1.",
                UNTRIED,
                raised=lambda error, pulls, **_: pulls == 0 and is_log_of_zero(error),
            ),
            DIVIDED_BY_ZERO.seen(
                raised=lambda error, **_: (
                    (isinstance(error, ArithmeticError) and "divi" in str(error))
                    and not is_log_of_zero(error)
                )
            ),
            Mistake(
                "refreshed only the pulled arm's bonus",
                "t grows on every step, so every arm's bonus changes. Work them all out afresh.",
                BONUS,
                like=(partial(StaleRule, 0), partial(StaleRule, 1)),
            ),
            Mistake(
                "used the length of the run in place of t",
                "t is the current step, and goes up by one each time round the loop.",
                BONUS,
                like=lambda **case: UCBRule(
                    **case, bonus=lambda n, t, c: right_bonus(n, case["steps"], c)
                ),
            ),
            UNTRIED_NOT_FIRST.seen(
                like=(
                    *(rule_with(untried=score) for score in (0.0, 100.0, 1000.0)),
                    partial(padded_rule, 1000.0),
                    partial(padded_rule, math.inf),
                )
            ),
            ZERO_AS_UNTRIED.seen(like=ZeroMeansUntried),
            Mistake(
                "started t again after trying each arm",
                "Those first pulls are steps too, so t carries on from them.",
                UNTRIED,
                like=lambda **case: UCBRule(
                    **case, bonus=lambda n, t, c: right_bonus(n, max(t - case["arms"], 1), c)
                ),
            ),
            Mistake(
                "tried every arm even when the run was too short for that",
                "With fewer steps than arms, the run ends while some arms are still untried.",
                UNTRIED,
                only_when=lambda arms, steps, **_: steps < arms,
            ),
            Mistake(
                "kept estimates that are not sample averages",
                "Print them: each should be the mean of the rewards that its arm has paid.",
                "The incremental update",
                chapter=4,
                like=(
                    rule_with(update=lambda q, r, n, t: q + (r - q) / (n + 1)),
                    rule_with(update=lambda q, r, n, t: q + (r - q) * 0.1),
                    rule_with(update=lambda q, r, n, t: (r - q) / n),
                    rule_with(update=lambda q, r, n, t: q + r),
                    rule_with(update=lambda q, r, n, t: r),
                ),
            ),
            common.BY_TOTAL_STEPS.seen(like=rule_with(update=lambda q, r, n, t: q + (r - q) / t)),
            common.integer_array(
                "estimates", like=rule_with(update=lambda q, r, n, t: math.trunc(q + (r - q) / n))
            ),
        ],
    ),
]
