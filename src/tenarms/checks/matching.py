"""Finding the known mistake that best explains an answer's failures."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from tenarms.checks.task import Mistake
from tenarms.checks.trial import Trial

_MOST_MISSES = 5


class Match(NamedTuple):
    mistake: Mistake
    explained: list[Trial]
    likelihood: float = 0.0


def best_match(mistakes: Sequence[Mistake], trials: list[Trial]) -> Match | None:
    """The mistake that fits all the trials or, as an answer may hold a second, all but a few."""
    searches: list[Iterator[Match | None]] = []
    for mistake in mistakes:
        searches += [_by_model(mistake, model, trials) for model in mistake.variants]
        searches.append(_by_symptom(mistake, trials))
    # Each round allows every search one more miss, so no trial is fitted twice, or needlessly.
    for _ in range(min(_MOST_MISSES + 1, sum(bool(trial.wrong) for trial in trials))):
        if matches := [match for search in searches if (match := next(search, None))]:
            return max(matches, key=lambda match: match.likelihood)
    return None


def _by_model(
    mistake: Mistake, model: Callable[..., Any], trials: list[Trial]
) -> Iterator[Match | None]:
    """Yields None for each trial that `model` misses, and then the match if there is one."""
    fits = {}
    for trial in trials:
        if (fit := trial.fit(model)) is None:
            yield None
        else:
            fits[trial] = fit
    explained = [trial for trial in fits if trial.wrong]
    if len(explained) > len(trials) - len(fits):
        yield Match(mistake, explained, sum(fits.values()))


def _by_symptom(mistake: Mistake, trials: list[Trial]) -> Iterator[Match]:
    failed = [trial for trial in trials if trial.wrong]
    passed = [trial for trial in trials if not trial.wrong]
    if mistake.returned and (explained := [t for t in failed if t.returned(mistake.returned)]):
        yield Match(mistake, explained)
    if mistake.raised and (explained := [t for t in failed if t.raised(mistake.raised)]):
        yield Match(mistake, explained)
    if mistake.only_when and all(mistake.only_when(**trial.case) for trial in failed):
        spared = sum(bool(mistake.only_when(**trial.case)) for trial in passed)
        # Most such cases must fail, and some case must be of another sort.
        if spared <= len(failed) and spared < len(passed):
            yield Match(mistake, failed, -math.inf)
