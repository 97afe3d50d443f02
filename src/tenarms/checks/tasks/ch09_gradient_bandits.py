"""Chapter 9: gradient bandits."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from tenarms.checks import ByHand, Choice, Formula, Mistake, common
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
from tenarms.checks.results import Floats, agree

SOFTMAX = "Preferences and softmax"
SAFE = "Softmax without overflow"
UPDATE = "The update"
BASELINE = "The baseline"

Softmax = Callable[[Floats], Any]
Direction = Callable[[Any, Floats], Any]
"""Each arm's share of the step, from its mark (1 if pulled, else 0) and its probability."""

PREFERENCES = np.array([2.0, 0.0, -1.0])
STEP: Case = dict(preferences=np.log([1, 3, 4]), arm=1, reward=2, baseline=5, alpha=0.4)


def shares(weights: Any) -> Any:
    return weights / weights.sum()


def softmax(preferences: Floats) -> Any:
    return shares(np.exp(preferences - preferences.max()))


def unshifted(preferences: Floats) -> Any:
    return shares(np.exp(preferences))


BADLY_SHIFTED: tuple[Softmax, ...] = (
    lambda h: unshifted(h - h.min()),
    lambda h: unshifted(h - h.mean()),
    lambda h: unshifted(h - h[0]),
    lambda h: unshifted(h - max(h.max(), 0)),
    lambda h: unshifted(h - abs(h).max()),
)


def updated(
    preferences: Floats,
    arm: int,
    reward: float,
    baseline: float,
    alpha: float,
    direction: Direction = lambda pulled, p: pulled - p,
    chances: Softmax = softmax,
) -> Any:
    pulled = 1.0 * (np.arange(len(preferences)) == arm)
    return preferences + alpha * (reward - baseline) * direction(pulled, chances(preferences))


def updated_in_stages(stages: Callable[[Any], Any], preferences: Floats, **step: Any) -> Floats:
    """Updates some arms at a time, each lot by the softmax of the preferences so far."""
    for lot in stages(np.arange(len(preferences)) == step["arm"]):
        preferences = np.where(lot, updated(preferences, **step), preferences)
    return preferences


def updated_but(**changes: Callable[[Case], Any]) -> Callable[..., Any]:
    """The update, with some of its arguments replaced by functions of all of them."""
    return lambda **case: updated(**case | {name: new(case) for name, new in changes.items()})


def averages_so_far(rewards: Floats) -> Floats:
    return rewards.cumsum() / np.arange(1, len(rewards) + 1)


def baselines(rewards: Floats, first: float | None = None) -> Floats:
    return np.append(rewards[0] if first is None else first, averages_so_far(rewards)[:-1])


def extreme_preferences(rng: Generator) -> list[Floats]:
    """Each overflows or underflows exp, unless the largest is subtracted first."""
    return [
        numbers(rng, 2) + 1000,
        numbers(rng, 3) - 1000,
        numbers(rng, 3) + np.array([-2000, 1000, 1000]),
        numbers(rng, 4) + np.array([0, 0, -30_000, 0]),
        numbers(rng, 3) + 100_000,
    ]


def softmax_cases(rng: Generator) -> Cases:
    for preferences in (
        numbers(rng, 2, 0.2, 3),
        numbers(rng, 3),
        numbers(rng, 4, -9, -1),
        np.zeros(3),
        np.repeat(numbers(rng, 2), 2),
        integers(rng, 3, -3, 4),
        integers(rng, 5, 0, 9),
        numbers(rng, 1),
        numbers(rng, 10),
        numbers(rng, 17, -6, 6),
        *extreme_preferences(rng),
        np.array([-1e300, 1e300, 0]),
    ):
        yield dict(preferences=preferences)


def update_cases(rng: Generator) -> Cases:
    def case(preferences: Any, arm: Any, **changes: Any) -> Case:
        reward, baseline, alpha = number(rng, 2, 4), number(rng, 0.2, 1.5), number(rng, 0.15, 0.45)
        step = dict(arm=arm, reward=reward, baseline=baseline, alpha=alpha)
        return dict(preferences=preferences) | step | changes

    yield case(numbers(rng, 2), 1)
    yield case(numbers(rng, 3), 0)
    yield case(numbers(rng, 3), 1, baseline=number(rng, 4.5, 7))
    yield case(numbers(rng, 3), 2, reward=1.3, baseline=1.3)
    yield case(np.zeros(3), np.int64(2), baseline=0.0)
    yield case(np.repeat(numbers(rng, 2), 2), 1, reward=0.0, alpha=number(rng, 0.55, 0.95))
    yield case(numbers(rng, 4, -5, -2), 3, reward=number(rng, -9, -4), baseline=number(rng, -3, -1))
    yield case(numbers(rng, 4), 2, baseline=number(rng, -40, -20), alpha=0.003)
    yield case(integers(rng, 3, -2, 2), 1)
    yield case(integers(rng, 4, -2, 2), 0, reward=integer(rng, 3, 9), baseline=1, alpha=1)
    yield case(numbers(rng, 1), 0)
    yield case(numbers(rng, 10), 9)
    yield case(numbers(rng, 17), np.int64(integer(rng, 10, 15)), baseline=number(rng, 4.5, 7))
    for preferences in extreme_preferences(rng):
        yield case(preferences, 0)


def reward_cases(rng: Generator) -> Cases:
    for steps in (3, 4, 1, 2, 9, 40):
        yield dict(rewards=numbers(rng, steps, -3, 7))
    yield dict(rewards=np.array([0, *numbers(rng, 3, -9, -1)]))
    # One odd reward among even ones, so that the average of the first two is not whole.
    yield dict(rewards=2 * integers(rng, 4, -4, 9) + [1, 0, 0, 0])
    yield dict(rewards=wins_and_losses(rng, 6))


def overflow_mistakes(model: Callable[[Softmax], Any]) -> list[Mistake]:
    return [
        Mistake(
            "let the exponentials overflow",
            "exp gives inf above about 710, and 0 below about -745. Only differences matter.",
            SAFE,
            like=model(unshifted),
        ),
        Mistake(
            "shifted the preferences by something other than the largest",
            "After the shift no exponent should be above 0, and at least one should equal 0.",
            SAFE,
            like=tuple(map(model, BADLY_SHIFTED)),
        ),
    ]


def array_mistakes(what: str, section: str) -> list[Mistake]:
    return [
        Mistake(
            f"kept the {what} in an integer array",
            "A copy of an integer array holds integers too, and cannot take fractions.",
            "Greedy choice",
            chapter=2,
            only_when=lambda preferences, **_: is_integer(preferences),
        ),
        common.ten_arms("preferences", section),
    ]


def softmax_mistakes(model: Callable[[Softmax], Any]) -> list[Mistake]:
    """The wrong formulas, as `model` turns each into a wrong answer to one task."""
    return [
        Mistake(
            "left out the exponentials",
            "Preferences can be negative. Make each one positive with exp before you share out.",
            SOFTMAX,
            like=(model(shares), model(lambda h: shares(h - h.min()))),
        ),
        Mistake(
            "did not divide by the sum of the exponentials",
            "The probabilities must add up to 1. Sum the very numbers that are on top.",
            SOFTMAX,
            like=(
                model(np.exp),
                model(lambda h: np.exp(h - h.max())),
                model(lambda h: np.exp(h) / h.sum()),
                model(lambda h: np.exp(h - h.sum())),
                model(lambda h: np.exp(h - h.max()) / np.exp(h).sum()),
            ),
        ),
        Mistake(
            "reversed the sign in the exponent",
            "The highest preference should get the highest probability.",
            SOFTMAX,
            like=(model(lambda h: softmax(-h)), model(lambda h: unshifted(-h))),
        ),
        Mistake(
            "used a base other than e",
            "The exponential is np.exp, or a calculator's e^x key.",
            SOFTMAX,
            like=tuple(model(partial(_in_base, base)) for base in (2, 10)),
        ),
    ]


def _in_base(base: float, preferences: Floats) -> Any:
    return softmax(preferences * math.log(base))


def update_mistakes(model: Callable[[Callable[..., Any]], Any]) -> list[Mistake]:
    """The wrong updates, as `model` turns each into a wrong answer to one task."""

    def mistake(did: str, advice: str, *updates: Callable[..., Any]) -> Mistake:
        return Mistake(did, advice, UPDATE, like=tuple(map(model, updates)))

    def along(direction: Direction) -> Callable[..., Any]:
        return partial(updated, direction=direction)

    return [
        mistake(
            "gave the arms that were not pulled the wrong sign",
            "They move the opposite way to the pulled arm, so that the changes sum to 0.",
            along(lambda pulled, p: abs(pulled - p)),
        ),
        mistake(
            "did not update the arms that were not pulled",
            "Every preference changes on every step, and the changes sum to 0.",
            along(lambda pulled, p: pulled * (1 - p)),
            along(lambda pulled, p: pulled),
        ),
        mistake(
            "used the wrong factor for the pulled arm",
            "Its factor is 1 minus its own probability, so that the changes sum to 0.",
            along(lambda pulled, p: np.where(pulled, 1, -p)),
            along(lambda pulled, p: np.where(pulled, p, -p)),
            along(lambda pulled, p: -p),
            along(lambda pulled, p: pulled * (1 - p) - p),
        ),
        mistake(
            "used the wrong factor for the arms that were not pulled",
            "Each of them moves in proportion to its own probability.",
            along(lambda pulled, p: pulled - pulled @ p),
            along(lambda pulled, p: (2 * pulled - 1) * (1 - p)),
            along(lambda pulled, p: 1 - p),
        ),
        mistake(
            "left out the brackets round the last factor",
            "Both its parts, the 1 or 0 and the probability, are multiplied by the rest.",
            lambda **case: (
                updated(**case, direction=lambda pulled, p: pulled) - softmax(case["preferences"])
            ),
        ),
        mistake(
            "added the changes to the probabilities",
            "It is the preferences that change. The probabilities only set each arm's share.",
            lambda **case: updated(**case) + softmax(case["preferences"]),
            lambda **case: updated(**case) + softmax(case["preferences"]) - case["preferences"],
        ),
        mistake(
            "moved every preference the wrong way",
            "A reward above the baseline should raise the pulled arm, and one below lower it.",
            along(lambda pulled, p: p - pulled),
        ),
        mistake(
            "left out the baseline",
            "The step depends on how far the reward is above or below the baseline.",
            updated_but(baseline=lambda case: 0),
        ),
        mistake(
            "ignored the step size that was given",
            "Every change is multiplied by α.",
            updated_but(alpha=lambda case: 1),
            updated_but(alpha=lambda case: 0.1),
        ),
    ]


TASKS = [
    ByHand(
        "softmax_by_hand",
        chapter=9,
        right=softmax(PREFERENCES),
        mistakes=softmax_mistakes(lambda wrong: wrong(PREFERENCES)),
    ),
    ByHand(
        "preference_gap",
        chapter=9,
        right=math.log(0.95 / 0.05),
        mistakes=[
            Mistake(
                "took the logarithm of a probability, not of the odds",
                "The difference of two preferences sets the ratio of their two probabilities.",
                SOFTMAX,
                like=(math.log(0.95), -math.log(0.95), -math.log(0.05)),
            ),
            Mistake(
                "gave the ratio of the probabilities",
                "That ratio is the exponential of the difference that is asked for.",
                SOFTMAX,
                like=0.95 / 0.05,
            ),
            Mistake(
                "reversed the sign in the exponent",
                "The likelier arm has the higher preference.",
                SOFTMAX,
                like=math.log(0.05 / 0.95),
            ),
            Mistake(
                "used a base other than e",
                "What undoes exp is the natural logarithm: np.log, or a calculator's ln key.",
                SOFTMAX,
                like=(math.log10(19), math.log2(19)),
            ),
        ],
    ),
    ByHand(
        "gradient_step_by_hand",
        chapter=9,
        right=updated(**STEP) - STEP["preferences"],
        mistakes=update_mistakes(lambda wrong: wrong(**STEP) - STEP["preferences"]),
    ),
    Choice("shifted_rewards", chapter=9),
    Formula(
        "softmax",
        chapter=9,
        right=softmax,
        cases=softmax_cases,
        mistakes=[
            *overflow_mistakes(lambda wrong: lambda preferences: wrong(preferences)),
            *softmax_mistakes(lambda wrong: lambda preferences: wrong(preferences)),
            Mistake(
                "clipped or rescaled the preferences",
                "That changes their differences, and so the probabilities. A shift does not.",
                SAFE,
                like=(
                    lambda preferences: softmax(preferences / preferences.max()),
                    lambda preferences: softmax(preferences / abs(preferences).max()),
                    *(
                        lambda preferences, limit=limit: softmax(preferences.clip(-limit, limit))
                        for limit in (5, 500)
                    ),
                ),
            ),
            Mistake(
                "typed in a rounded value of e",
                "That puts every probability slightly out. Use np.exp.",
                SOFTMAX,
                like=tuple(partial(_in_base, base) for base in (2.7, 2.72, 2.718, 2.7183)),
            ),
            Mistake(
                "added a tiny number to the total",
                "After the shift the total is at least 1, so it needs no guard.",
                SAFE,
                returned=lambda result, preferences: (
                    1e-6 < 1 - result.sum() < 1e-3 and agree(shares(result), softmax(preferences))
                ),
            ),
            *array_mistakes("probabilities", SOFTMAX),
        ],
    ),
    Formula(
        "gradient_update",
        chapter=9,
        right=updated,
        cases=update_cases,
        mistakes=[
            *update_mistakes(lambda wrong: wrong),
            *overflow_mistakes(lambda wrong: partial(updated, chances=wrong)),
            Mistake(
                "recomputed the probabilities halfway through the update",
                "Work them out once, from the old preferences, and use those for every arm.",
                UPDATE,
                like=(
                    partial(updated_in_stages, lambda pulled: (pulled, ~pulled)),
                    partial(updated_in_stages, lambda pulled: (~pulled, pulled)),
                    partial(updated_in_stages, lambda pulled: np.eye(len(pulled))),
                    partial(
                        updated_in_stages, lambda pulled: (pulled, *np.eye(len(pulled))[~pulled])
                    ),
                ),
            ),
            Mistake(
                "used the preferences in place of the probabilities",
                "π is the softmax of the preferences.",
                UPDATE,
                like=partial(updated, chances=lambda preferences: preferences),
            ),
            Mistake(
                "mishandled a reward below the baseline",
                "The same formula holds: the pulled arm goes down, and the others go up.",
                UPDATE,
                only_when=lambda reward, baseline, **_: reward < baseline,
            ),
            Mistake(
                "updated the wrong arm",
                "The pulled arm is the one given as `arm`, counting from 0.",
                UPDATE,
                like=(
                    updated_but(arm=lambda case: case["preferences"].argmax()),
                    updated_but(arm=lambda case: (case["arm"] - 1) % len(case["preferences"])),
                    updated_but(arm=lambda case: len(case["preferences"]) - 1),
                    updated_but(arm=lambda case: 0),
                ),
            ),
            Mistake(
                "returned something other than the new preferences",
                "Return the old preferences plus their changes, with no softmax or shift after.",
                UPDATE,
                like=(
                    lambda **case: updated(**case) - case["preferences"],
                    lambda **case: softmax(updated(**case)),
                ),
                returned=lambda result, **case: (
                    agree(np.diff(result), np.diff(updated(**case)))
                    and len(np.unique(case["preferences"])) > 2
                    and not is_integer(case["preferences"])
                ),
            ),
            Mistake(
                "did not recognise an arm given as a NumPy integer",
                "Compare arms with ==. A test with `is`, or for the type int, misses NumPy's.",
                UPDATE,
                only_when=lambda arm, **_: isinstance(arm, np.integer),
            ),
            *array_mistakes("preferences", UPDATE),
        ],
    ),
    Formula(
        "running_baselines",
        chapter=9,
        right=baselines,
        cases=reward_cases,
        mistakes=[
            Mistake(
                "included the current reward in its own baseline",
                "From step 2 on, the baseline averages only the rewards that came before.",
                BASELINE,
                like=averages_so_far,
            ),
            Mistake(
                "did not start the baseline at the first reward",
                "There is nothing to average at step 1, so the first reward stands in.",
                BASELINE,
                like=(partial(baselines, first=0), partial(baselines, first=np.nan)),
            ),
            Mistake(
                "divided by t, not by the number of earlier rewards",
                "Before step t there have been t - 1 rewards.",
                BASELINE,
                like=tuple(
                    lambda rewards, extra=extra: np.append(
                        rewards[0],
                        (rewards.cumsum()[:-1] + extra * rewards[0])
                        / np.arange(2, len(rewards) + 1),
                    )
                    for extra in (0, 1)
                ),
            ),
            Mistake(
                "used the previous reward alone",
                "The baseline is the average of all the earlier rewards.",
                BASELINE,
                like=lambda rewards: np.append(rewards[0], rewards[:-1]),
            ),
            common.integer_array("baselines", only_when=lambda rewards: is_integer(rewards)),
        ],
    ),
]
