"""Chapter 11: regret."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from tenarms.checks import ByHand, Choice, Formula, Loop, Mistake, common
from tenarms.checks.cases import (
    TINY_REWARDS,
    Case,
    Cases,
    gaussian_arms,
    integer,
    integers,
    number,
    numbers,
    patchy,
    with_ties,
)
from tenarms.checks.results import Floats
from tenarms.checks.rules import (
    Model,
    ValueRule,
    first_greedy_chances,
    greedy_chances,
    last_greedy_chances,
)
from tenarms.checks.tasks.ch02_greedy_traps import averages

REGRET = "Counting what is lost"
HOEFFDING = "How far can an average stray?"
COMMIT = "Explore, then commit"
UCB1 = "A guarantee for UCB"

MEANS = np.array([0.4, 0.9, 0.6, 0.75])
ACTIONS = np.array([0, 2, 2, 3, 0, 3, 3, 2])
REWARDS = np.array([1, 0, 1, 1, 1, 1, 0, 1])
UCB1_CONSTANT = 1 + math.pi**2 / 3


def gaps(means: Floats) -> Floats:
    return means.max() - means


def regret(means: Floats, actions: Any) -> Floats:
    return gaps(means)[actions].cumsum()


def regret_with_luck(means: Floats, actions: Any, rewards: Any) -> tuple[float, float]:
    return gaps(means)[actions].sum(), np.sum(rewards - means[actions])


def bound(means: Floats, steps: float, power: int = 1, constant: float = UCB1_CONSTANT) -> float:
    worse = gaps(means)[gaps(means) > 0]
    return float(np.sum(8 * math.log(steps) / worse**power + constant * worse))


def pulls_for(margin: float, chance: float, factor: float = 2) -> int:
    return math.ceil(math.log(1 / chance) / (factor * margin**2))


def truncated_as_it_goes(means: Floats, actions: Any) -> list[int]:
    totals = [0]
    for gap in gaps(means)[actions]:
        totals.append(int(totals[-1] + gap))
    return totals[1:]


def jitters(result: Floats, means: Floats, actions: Any) -> bool:
    """Whether pull after pull of one arm costs now more and now less, as only noise would."""
    changes = np.diff(result, 2)
    return len(set(actions)) == 1 and bool((changes > 1e-9).any() and (changes < -1e-9).any())


def history_cases(rng: Generator) -> Cases:
    def worst_first(means: NDArray[Any], steps: int) -> Case:
        """Every arm is pulled, and neither the first pull nor the last is free."""
        middle = rng.permutation(np.resize(np.arange(len(means)), steps - 2))
        return dict(means=means, actions=np.r_[means.argmin(), middle, means.argmin()])

    yield worst_first(numbers(rng, 2, 0, 1), 4)
    yield worst_first(numbers(rng, 3, 0, 5), 6)
    yield dict(means=np.sort(numbers(rng, 3, 0, 1))[[1, 2, 0]], actions=np.array([2]))
    yield dict(means=numbers(rng, 2, 0, 1), actions=np.array([], dtype=int))
    yield dict(means=np.sort(numbers(rng, 4, 0, 1))[[2, 3, 0, 1]], actions=np.array([3, 0, 2, 0]))
    yield worst_first(numbers(rng, 3, -9, -1), 6)
    yield worst_first(with_ties(rng, numbers(rng, 4, 1, 3), 2), 8)
    yield worst_first(2 * integers(rng, 4, -1, 9) + 1, 7)
    yield worst_first(integers(rng, 3, -900, -300), 5)
    yield dict(means=np.sort(numbers(rng, 3, 0, 1)), actions=np.full(12, 1))
    yield dict(means=numbers(rng, 1, 0, 1), actions=np.zeros(3, dtype=int))
    # Gaps so small that np.isclose takes them for ties.
    yield worst_first(number(rng, 1, 1.9) + 4e-6 * rng.permutation(3), 9)
    yield worst_first(rng.normal(size=10), 40)
    yield worst_first(rng.normal(size=300), 320)


def logged_cases(rng: Generator) -> Cases:
    for case in history_cases(rng):
        if steps := len(case["actions"]):
            rewards = rng.integers(2, size=steps) if steps == 8 else rng.normal(2, 1, steps)
            yield case | dict(rewards=rewards.round(2))


def bound_cases(rng: Generator) -> Cases:
    for arms, tied in ((2, 1), (3, 1), (3, 2), (4, 1), (5, 3), (10, 1), (17, 1), (3, 3), (1, 1)):
        means = with_ties(rng, numbers(rng, arms, 0, 1), tied)
        yield dict(means=means, steps=integer(rng, 20, 90_000))
    yield dict(means=numbers(rng, 3, 0, 1), steps=1)
    yield dict(means=numbers(rng, 2, 0, 0.2), steps=1)
    yield dict(means=rng.permutation([0, 0, 1]), steps=integer(rng, 20, 900))


class CommitRule(ValueRule):
    """Any order of exploring, and then one greedy choice for good."""

    def __init__(self, arms: int, pulls: int, then: str = "commit", **settings: Any) -> None:
        super().__init__(arms, **settings)
        self.pulls, self.then = pulls, then
        self.exploring = arms * pulls
        self.kept: int | None = None

    def chances(self) -> Sequence[float]:
        if self.t <= self.exploring:
            return [math.nan if count < self.pulls else 0 for count in self.counts]
        if self.kept is None:
            return super().chances()
        return [arm == self.kept for arm in range(len(self.counts))]

    def learn(self, arm: int, reward: float) -> None:
        if self.t <= self.exploring or self.then == "go on learning":
            super().learn(arm, reward)
        elif self.then == "commit":
            self.kept = arm

    def __str__(self) -> str:
        if self.t <= self.exploring:
            return f"exploring is not over: the counts are {self.counts}"
        return super().__str__() if self.kept is None else f"it has committed to arm {self.kept}"


def exploring_in_all(arms: int, pulls: int, **_: Any) -> CommitRule:
    rule = CommitRule(arms, pulls, choose=lambda scores, epsilon: [math.nan] * arms)
    rule.exploring = pulls
    return rule


def commit_rule(**settings: Any) -> Model:
    return lambda arms, pulls, **_: CommitRule(arms, pulls, **settings)


def commit_cases(rng: Generator) -> Cases:
    # Close means and plenty of noise, so that what comes after the commitment could overturn it.
    for arms, steps, pulls, low in ((2, 6, 1, 1), (3, 14, 2, -6), (4, 30, 5, 0), (12, 45, 3, 0)):
        pull = gaussian_arms(numbers(rng, arms, low, low + 0.4))
        yield dict(pull=pull, arms=arms, steps=steps, pulls=pulls)
    for means in ([0.75, 0.75], [0.25, 0.5, 0.5]):
        pull = gaussian_arms(np.array(means), noise=0)
        yield dict(pull=pull, arms=len(means), steps=len(means) + 2, pulls=1)
    yield dict(pull=patchy(gaussian_arms(numbers(rng, 3, 1, 1.4))), arms=3, steps=14, pulls=4)
    yield dict(pull=TINY_REWARDS, arms=3, steps=8, pulls=2)
    yield dict(pull=gaussian_arms(numbers(rng, 3)), arms=3, steps=12, pulls=4)
    yield dict(pull=gaussian_arms(numbers(rng, 1)), arms=1, steps=20, pulls=2)


FROM_REWARDS = Mistake(
    "computed regret from noisy rewards",
    "A pull costs its arm's gap, which depends on the true values alone, whatever it paid.",
    REGRET,
)
AMONG_PULLED_ARMS = Mistake(
    "took the best of the arms that were pulled",
    "Gaps are measured from the best of all the arms, even if it has not been pulled.",
    REGRET,
)
PER_STEP = Mistake(
    "divided the regret by the number of steps", "Regret is a total, not an average.", REGRET
)
COUNTED_PULLS = Mistake(
    "counted the pulls of worse arms without weighting them",
    "Each such pull costs that arm's gap, not 1.",
    REGRET,
)
WRONG_WAY_ROUND = Mistake(
    "subtracted the wrong way round",
    "Regret is what the best arm is worth beyond the pulled one, so it is never negative.",
    REGRET,
)


def with_luck(wrong_regret: Any) -> Any:
    return lambda **log: (wrong_regret(**log), regret_with_luck(**log)[1])


TASKS = [
    ByHand(
        "regret_by_hand",
        chapter=11,
        right=regret(MEANS, ACTIONS)[-1],
        mistakes=[
            FROM_REWARDS.seen(like=(np.sum(MEANS.max() - REWARDS), np.sum(1 - REWARDS))),
            AMONG_PULLED_ARMS.seen(like=np.sum(MEANS[ACTIONS].max() - MEANS[ACTIONS])),
            PER_STEP.seen(like=regret(MEANS, ACTIONS)[-1] / len(ACTIONS)),
            COUNTED_PULLS.seen(like=len(ACTIONS)),
            Mistake(
                "counted each arm's gap only once",
                "An arm costs its gap every time that it is pulled.",
                REGRET,
                like=gaps(MEANS).sum(),
            ),
        ],
    ),
    Formula(
        "cumulative_regret",
        chapter=11,
        right=regret,
        cases=history_cases,
        mistakes=[
            common.NO_RUNNING_TOTAL.seen(like=lambda means, actions: gaps(means)[actions]),
            common.FINAL_TOTAL_ONLY.seen(like=lambda means, actions: gaps(means)[actions].sum()),
            Mistake(
                "put the running total one step out",
                "The first entry already includes the first pull, and the last includes the last.",
                REGRET,
                like=(
                    lambda **run: np.r_[0, regret(**run)],
                    lambda **run: np.r_[0, regret(**run)][:-1],
                    lambda **run: regret(**run) - regret(**run)[:1],
                    lambda **run: regret(**run) - run["means"].max(),
                ),
            ),
            WRONG_WAY_ROUND.seen(like=lambda **run: -regret(**run)),
            PER_STEP.seen(
                like=(
                    lambda **run: regret(**run) / np.arange(1, len(run["actions"]) + 1),
                    lambda **run: regret(**run) / len(run["actions"]),
                )
            ),
            COUNTED_PULLS.seen(
                like=(
                    lambda means, actions: np.cumsum(means[actions] < means.max()),
                    lambda means, actions: np.cumsum(actions != means.argmax()),
                )
            ),
            AMONG_PULLED_ARMS.seen(
                like=(
                    lambda means, actions: gaps(means[actions]).cumsum(),
                    lambda means, actions: np.cumsum(
                        np.maximum.accumulate(means[actions]) - means[actions]
                    ),
                )
            ),
            common.BEST_FROM_0.seen(
                like=lambda means, actions: np.cumsum(max(means.max(), 0) - means[actions])
            ),
            Mistake(
                "used an arm's number in place of its true value",
                "np.argmax and `actions` give arm numbers. The values are in `means`.",
                REGRET,
                like=(
                    lambda means, actions: np.cumsum(means.argmax() - means[actions]),
                    lambda means, actions: np.cumsum(means.max() - actions),
                    lambda means, actions: np.cumsum(means.argmax() - actions),
                ),
            ),
            common.ARMS_FROM_1.seen(like=lambda means, actions: regret(means, actions - 1)),
            common.integer_array(
                "regret",
                like=(
                    lambda **run: np.trunc(regret(**run)),
                    lambda means, actions: np.trunc(gaps(means))[actions].cumsum(),
                    truncated_as_it_goes,
                ),
            ),
            Mistake(
                "assumed that there is at least one step",
                "With no actions, return an empty list or array.",
                REGRET,
                only_when=lambda means, actions: not len(actions),
            ),
            FROM_REWARDS.seen(returned=jitters),
        ],
    ),
    Formula(
        "regret_and_luck",
        chapter=11,
        right=regret_with_luck,
        cases=logged_cases,
        mistakes=[
            FROM_REWARDS.seen(
                like=(
                    with_luck(lambda means, actions, rewards: np.sum(means.max() - rewards)),
                    with_luck(lambda means, actions, rewards: np.sum(rewards.max() - rewards)),
                    with_luck(
                        lambda means, actions, rewards: np.sum(
                            gaps(averages(actions, rewards, len(means)))[actions]
                        )
                    ),
                )
            ),
            AMONG_PULLED_ARMS.seen(
                like=with_luck(lambda means, actions, rewards: gaps(means[actions]).sum())
            ),
            PER_STEP.seen(
                like=lambda **log: np.divide(regret_with_luck(**log), len(log["actions"]))
            ),
            Mistake(
                "gave luck the wrong sign",
                "Luck is positive when the arms paid more than their true values.",
                REGRET,
                like=lambda **log: np.multiply(regret_with_luck(**log), [1, -1]),
            ),
            Mistake(
                "counted bad luck as good",
                "Keep each step's sign, so that good luck and bad luck can cancel.",
                REGRET,
                like=lambda means, actions, rewards: (
                    gaps(means)[actions].sum(),
                    np.abs(rewards - means[actions]).sum(),
                ),
            ),
            Mistake(
                "measured luck from the best arm's value",
                "A reward is lucky or not compared with the true value of the arm that paid it.",
                REGRET,
                like=lambda means, actions, rewards: (
                    gaps(means)[actions].sum(),
                    np.sum(rewards - means.max()),
                ),
            ),
            Mistake(
                "returned the two numbers in the other order",
                "Regret comes first.",
                REGRET,
                like=lambda **log: regret_with_luck(**log)[::-1],
            ),
        ],
    ),
    ByHand(
        "hoeffding_pulls",
        chapter=11,
        right=pulls_for(0.04, 0.02),
        places=None,
        mistakes=[
            Mistake(
                "did not round up to a whole number of pulls",
                "Rounding down leaves the bound just above the target.",
                HOEFFDING,
                like=(pulls_for(0.04, 0.02) - 1, 1222.5, 1222.51, math.log(50) / 0.0032),
            ),
            Mistake(
                "allowed for straying in both directions",
                "The question asks only about an average that is too high.",
                HOEFFDING,
                like=pulls_for(0.04, 0.01),
            ),
            Mistake(
                "left the 2 out of the exponent",
                "Compare your exponent with the theorem's.",
                HOEFFDING,
                like=pulls_for(0.04, 0.02, factor=1),
            ),
            Mistake(
                "did not square the margin",
                "Half the margin takes four times the pulls.",
                HOEFFDING,
                like=pulls_for(math.sqrt(0.04), 0.02),
            ),
            common.OTHER_LOGARITHM.seen(like=pulls_for(0.04, 0.02, factor=2 * math.log(10))),
        ],
    ),
    Choice("which_schedule", chapter=11),
    Formula(
        "ucb1_bound",
        chapter=11,
        right=bound,
        cases=bound_cases,
        mistakes=[
            Mistake(
                "divided by a best arm's gap of 0",
                "The sum is over the arms whose gap is above 0, and several arms may be best.",
                UCB1,
                returned=lambda result, means, steps: not np.isfinite(result),
                like=lambda means, steps: np.sum(np.log(steps) / gaps(means)),
                only_when=lambda means, steps: np.sum(gaps(means) == 0) > 1,
            ),
            Mistake(
                "bounded the pulls of the worse arms, not their regret",
                "Each pull costs the arm's gap, which cancels one of the two gaps underneath.",
                UCB1,
                like=(
                    lambda means, steps: bound(means, steps, power=2),
                    lambda means, steps: (
                        bound(means, steps, 2, 0) + UCB1_CONSTANT * np.count_nonzero(gaps(means))
                    ),
                ),
            ),
            Mistake(
                "dropped the constant term, or its gap",
                "Each worse arm also adds a constant times its own gap.",
                UCB1,
                like=(
                    lambda means, steps: bound(means, steps, constant=0),
                    lambda means, steps: bound(means, steps, constant=0) + UCB1_CONSTANT,
                    lambda means, steps: (
                        bound(means, steps, 1, 0) + UCB1_CONSTANT * np.count_nonzero(gaps(means))
                    ),
                ),
            ),
            common.OTHER_LOGARITHM.seen(
                like=(
                    lambda means, steps: bound(means, math.exp(math.log10(steps))),
                    lambda means, steps: bound(means, math.exp(math.log2(steps))),
                )
            ),
            Mistake(
                "rounded the bound's constant",
                "Let Python work it out, from np.pi.",
                UCB1,
                like=(
                    lambda means, steps: bound(means, steps, constant=4.29),
                    lambda means, steps: bound(means, steps, constant=1 + 3.14**2 / 3),
                ),
            ),
            Mistake(
                "lost the brackets round the bound's constant",
                "The gap multiplies the 1 as well.",
                UCB1,
                like=lambda means, steps: (
                    bound(means, steps, constant=UCB1_CONSTANT - 1) + np.count_nonzero(gaps(means))
                ),
            ),
            Mistake(
                "merged the arms that have equal values",
                "Every worse arm has a term of its own.",
                UCB1,
                like=lambda means, steps: bound(np.unique(means), steps),
            ),
        ],
    ),
    Choice("below_the_limit", chapter=11),
    Loop(
        "run_explore_then_commit",
        chapter=11,
        right=commit_rule(),
        cases=commit_cases,
        mistakes=[
            Mistake(
                "went on choosing greedily after the exploring",
                "The choice is made once. Later rewards do not change it.",
                COMMIT,
                like=commit_rule(then="go on learning"),
            ),
            Mistake(
                "broke the tie afresh at every step",
                "Draw one of the tied arms once, and keep to it.",
                COMMIT,
                like=commit_rule(then="choose again"),
            ),
            common.SAME_ARM_ON_TIES.seen(
                like=(
                    commit_rule(choose=first_greedy_chances),
                    commit_rule(choose=last_greedy_chances),
                )
            ),
            Mistake(
                "shared the exploring pulls among the arms",
                "`pulls` is the number for each arm, not the total.",
                COMMIT,
                like=exploring_in_all,
            ),
            common.LATEST_ONLY.seen(like=commit_rule(update=lambda q, r, n, t: r)),
            common.integer_array("totals", like=commit_rule(update=lambda q, r, n, t: int(q + r))),
            Mistake(
                "committed to the arm with the lowest average",
                "Higher rewards are better.",
                COMMIT,
                like=commit_rule(choose=lambda scores, _: greedy_chances([-q for q in scores])),
            ),
        ],
    ),
]
