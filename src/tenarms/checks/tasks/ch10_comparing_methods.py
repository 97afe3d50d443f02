"""Chapter 10: comparing methods."""

import math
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
from tenarms.checks.tasks.ch08_ucb import BEST_OF_FIVE

SCORE = "Six agents"
PAIRED = "Paired comparisons"
STUDY = "The parameter study"
BREAKS = "Where it breaks"

FIRST = np.array([1.4, 0.7, 2.3, 1.2])
SECOND = np.array([1.9, 0.6, 2.8, 1.5])


def standard_error(sample: Floats, ddof: int = 1) -> float:
    return float(sample.std(ddof=ddof) / math.sqrt(len(sample)))


def paired(first: Floats, second: Floats) -> list[float]:
    return [(first - second).mean(), standard_error(first - second)]


def paired_mistakes(model: Callable[[Callable[..., Any]], Any]) -> list[Mistake]:
    """The wrong comparisons, as `model` turns each into a wrong answer to one task."""

    def with_error(*errors: Callable[[Floats, Floats], Any]) -> tuple[Any, ...]:
        return tuple(
            model(
                lambda first, second, error=error: [(first - second).mean(), error(first, second)]
            )
            for error in errors
        )

    return [
        Mistake(
            "treated the two agents' scores as unpaired",
            "Subtract within each problem first, then work with those differences alone.",
            PAIRED,
            like=with_error(
                lambda x, y: math.hypot(standard_error(x), standard_error(y)),
                lambda x, y: math.hypot(standard_error(x, 0), standard_error(y, 0)),
                lambda x, y: standard_error(x) + standard_error(y),
                lambda x, y: standard_error(x) - standard_error(y),
            ),
        ),
        Mistake(
            "divided the squared deviations by n, not n - 1",
            "np.std does that unless you give it ddof=1.",
            PAIRED,
            like=with_error(lambda x, y: standard_error(x - y, 0)),
        ),
        Mistake(
            "divided by the root of the wrong count",
            "n is the number of problems. The n - 1 belongs in the variance only.",
            PAIRED,
            like=with_error(
                lambda x, y: np.std(x - y, ddof=1) / math.sqrt(len(x) - 1),
                lambda x, y: np.std(x - y, ddof=1) / math.sqrt(2 * len(x)),
            ),
        ),
        Mistake(
            "gave the standard deviation, not the standard error",
            "A mean of n differences varies less than one difference does.",
            PAIRED,
            like=with_error(lambda x, y: np.std(x - y, ddof=1), lambda x, y: np.std(x - y)),
        ),
        Mistake(
            "left out a square root",
            "A standard error is a standard deviation, not a variance, over the root of n.",
            PAIRED,
            like=with_error(
                lambda x, y: np.std(x - y, ddof=1) / len(x),
                lambda x, y: np.var(x - y, ddof=1) / len(x),
                lambda x, y: np.var(x - y, ddof=1) / math.sqrt(len(x)),
            ),
        ),
        Mistake(
            "lost the sign of the differences",
            "Each is the first agent's score minus the second's, and is negative if that is lower.",
            PAIRED,
            like=(
                model(lambda first, second: paired(second, first)),
                model(lambda first, second: paired(abs(first - second), 0 * second)),
                model(lambda first, second: np.abs(paired(first, second))),
            ),
        ),
    ]


def study_scores(rewards: Floats, score_from: int) -> Any:
    return rewards[:, :, score_from - 1 :].mean(axis=(1, 2))


def shortfalls(scores: Floats) -> Any:
    return scores.max(axis=1, keepdims=True) - scores


def pair_cases(rng: Generator) -> Cases:
    for runs, lead in ((3, 0.5), (2, -1), (5, 0), (40, 0.1)):
        second = numbers(rng, runs, 0, 3)
        first = (second + lead + numbers(rng, runs, -0.4, 0.4)).round(2)
        yield dict(first=first, second=second)
    yield dict(first=integers(rng, 4, -9, 0), second=integers(rng, 4, 1, 9))
    level = numbers(rng, 3)
    yield dict(first=level, second=level.copy())
    yield dict(first=wins_and_losses(rng, 4), second=np.zeros(4))


def study_cases(rng: Generator) -> Cases:
    for shape, score_from in (
        ((2, 1, 3), 2),
        ((1, 2, 2), 1),
        ((2, 3, 4), 4),
        ((3, 2, 5), 1),
        ((2, 2, 1), 1),
        ((4, 7, 12), integer(rng, 3, 6)),
    ):
        rewards = numbers(rng, math.prod(shape), -2, 4).reshape(shape)
        yield dict(rewards=rewards, score_from=score_from)
    # Each setting's scored rewards sum to 2 more than a multiple of 6, so no score is whole.
    whole = 6 * integers(rng, 24, -12, 12).reshape(3, 2, 4) + [0, 0, 0, 1]
    yield dict(rewards=whole, score_from=2)
    yield dict(rewards=wins_and_losses(rng, 12).reshape(1, 2, 6), score_from=2)


def table_cases(rng: Generator) -> Cases:
    for problems, settings in ((2, 3), (3, 2), (3, 3), (1, 4), (3, 1), (6, 9)):
        yield dict(scores=numbers(rng, problems * settings, 0, 5).reshape(problems, settings))
    yield dict(scores=numbers(rng, 8, -9, -1).reshape(2, 4))
    yield dict(scores=integers(rng, 12, 0, 20).reshape(4, 3))
    yield dict(scores=rng.random((2, 4)))
    yield dict(scores=np.array([[0.5, 0.5, 0.0], [0.0, 1.0, 1.0]]) * number(rng, 1, 3))


TASKS = [
    ByHand(
        "paired_by_hand",
        chapter=10,
        right=paired(FIRST, SECOND),
        mistakes=paired_mistakes(lambda wrong: wrong(FIRST, SECOND)),
    ),
    Choice("overlapping_bands", chapter=10),
    Choice("which_method", chapter=10),
    ByHand(
        "winning_score",
        chapter=10,
        right=[1.2 + BEST_OF_FIVE * 0.8 / math.sqrt(25), 1.2],
        mistakes=[
            Mistake(
                "expected the winner's luck to last",
                "The settings are equally good, and fresh problems bring fresh luck.",
                BREAKS,
                like=[1.2 + BEST_OF_FIVE * 0.8 / math.sqrt(25)] * 2,
            ),
            Mistake(
                "left out the luck of being picked as the best",
                "The largest of five noisy scores is, on average, above their common mean.",
                BREAKS,
                like=[1.2, 1.2],
            ),
            Mistake(
                "used the largest of ten draws",
                "The 1.54 is for ten settings. Here there are five.",
                BREAKS,
                like=[1.2 + 1.54 * 0.8 / math.sqrt(25), 1.2],
            ),
            Mistake(
                "did not use the standard error of a setting's score",
                "A setting's score is an average of 25 runs, so it varies less, by the root of 25.",
                PAIRED,
                like=tuple([1.2 + BEST_OF_FIVE * 0.8 / by, 1.2] for by in (1, 25, math.sqrt(5))),
            ),
        ],
    ),
    Formula(
        "paired_difference",
        chapter=10,
        right=paired,
        cases=pair_cases,
        mistakes=[
            *paired_mistakes(lambda wrong: wrong),
            Mistake(
                "gave the half-width of the 95% band",
                "Return one standard error, not 1.96 of them.",
                PAIRED,
                like=lambda first, second: np.multiply(paired(first, second), [1, 1.96]),
            ),
        ],
    ),
    Formula(
        "study_scores",
        chapter=10,
        right=study_scores,
        cases=study_cases,
        mistakes=[
            Mistake(
                "started scoring one step late",
                "Steps count from 1 and array positions from 0, and step score_from is included.",
                SCORE,
                like=lambda rewards, score_from: study_scores(rewards, score_from + 1),
            ),
            Mistake(
                "scored the wrong stretch of steps",
                "Score from step score_from to the end of the run.",
                SCORE,
                like=(
                    lambda rewards, score_from: study_scores(rewards, 1),
                    lambda rewards, score_from: study_scores(rewards[..., :-1], score_from),
                    lambda rewards, score_from: study_scores(rewards[..., :score_from], 1),
                    lambda rewards, score_from: study_scores(rewards[..., -score_from:], 1),
                    lambda rewards, score_from: study_scores(rewards[..., score_from - 1, None], 1),
                ),
            ),
            Mistake(
                "sliced the runs, not the steps",
                "The steps are the last of the three axes.",
                STUDY,
                like=lambda rewards, score_from: study_scores(rewards[:, score_from - 1 :], 1),
            ),
            Mistake(
                "averaged over the wrong axes",
                "Average over both the runs and the steps, which leaves one number a setting.",
                STUDY,
                like=tuple(
                    lambda rewards, score_from, axis=axis: rewards[..., score_from - 1 :].mean(axis)
                    for axis in (None, 1, 2, (0, 1), (0, 2))
                ),
            ),
            Mistake(
                "did not divide by the number of steps scored",
                "A score is a reward per step, over the scored steps only.",
                SCORE,
                like=(
                    lambda rewards, score_from: rewards[..., score_from - 1 :].sum(2).mean(1),
                    lambda rewards, score_from: rewards[..., score_from - 1 :].sum((1, 2)),
                    lambda rewards, score_from: (
                        rewards[..., score_from - 1 :].sum(2).mean(1) / rewards.shape[2]
                    ),
                ),
            ),
            common.integer_array(
                "scores", only_when=lambda rewards, score_from: is_integer(rewards)
            ),
        ],
    ),
    Formula(
        "worst_shortfalls",
        chapter=10,
        right=lambda scores: shortfalls(scores).max(axis=0),
        cases=table_cases,
        mistakes=[
            Mistake(
                "measured from the best score in the whole table",
                "Some problems are richer than others. Compare scores within one problem only.",
                PAIRED,
                like=lambda scores: scores.max() - scores.min(axis=0),
            ),
            Mistake(
                "mixed up the problems and the settings",
                "Each row is a problem and each column a setting. Give one number for each column.",
                STUDY,
                like=(
                    lambda scores: shortfalls(scores.T).max(axis=0),
                    lambda scores: shortfalls(scores.T).max(axis=1),
                    lambda scores: shortfalls(scores).max(axis=1),
                    lambda scores: (scores.max(axis=1) - scores).max(axis=0),
                ),
            ),
            Mistake(
                "did not take each setting's largest shortfall",
                "The worst case is the problem on which the setting is furthest behind.",
                STUDY,
                like=(
                    lambda scores: shortfalls(scores).mean(axis=0),
                    lambda scores: shortfalls(scores).min(axis=0),
                    lambda scores: shortfalls(scores).sum(axis=0),
                ),
            ),
            Mistake(
                "returned the safest setting, not the shortfalls",
                "Give one number for each setting, and leave the choice to the caller.",
                STUDY,
                like=lambda scores: shortfalls(scores).max(axis=0).argmin(),
            ),
            Mistake(
                "started the search for the best score at 0",
                "Every score on a problem may be negative.",
                STUDY,
                like=lambda scores: (scores.max(axis=1, keepdims=True).clip(0) - scores).max(0),
            ),
            common.integer_array(
                "shortfalls", like=lambda scores: shortfalls(scores).max(axis=0).astype(int)
            ),
            Mistake(
                "subtracted the wrong way round",
                "A shortfall is the best score minus this one, so it is never negative.",
                STUDY,
                like=(
                    lambda scores: (-shortfalls(scores)).max(axis=0),
                    lambda scores: (-shortfalls(scores)).min(axis=0),
                ),
            ),
        ],
    ),
]
