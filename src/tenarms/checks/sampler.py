"""Tasks whose answer makes one random draw."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from tenarms.checks.calling import Submission, fresh
from tenarms.checks.cases import Case
from tenarms.checks.display import show, show_apart
from tenarms.checks.evidence import IMPOSSIBLE, Evidence, gather, weigh
from tenarms.checks.function_task import FunctionTask
from tenarms.checks.results import (
    Floats,
    Wrong,
    read_arm,
    read_numbers,
    tolerance,
)
from tenarms.checks.trial import Trial

_REPEATED_DRAWS = 8


class _ArmTrial(Trial):
    takes_rng = True

    def __init__(self, case: Case, right: Callable[..., Any], lot: int) -> None:
        super().__init__(case, right)
        self.lot = lot
        self.draws: list[float] = []
        self.chances = self.chances_under(right)

    def run(self, submission: Submission, rng: np.random.Generator) -> None:
        def draw(count: int, rng: np.random.Generator) -> list[float]:
            copies = fresh(self.case) | {"rng": rng}
            results = [submission.call(copies) for _ in range(count)]
            submission.require_unchanged(self.case | {"rng": rng}, copies)
            return [self.read(result) for result in results]

        def draw_up_to(lots: int) -> Evidence:
            self.draws += draw(lots * self.lot - len(self.draws), rng)
            return self._weigh(self.chances)

        self.read(submission.call_watched(self.case | {"rng": rng}))
        twins = copy.deepcopy(rng), rng
        submission.require_same(self.case, *(draw(_REPEATED_DRAWS, twin) for twin in twins))
        if gather(draw_up_to, self.decisive).fails:
            raise Wrong(self.summary())

    def fit(self, model: Callable[..., Any]) -> float | None:
        try:
            chances = self.chances_under(model)
        except (ArithmeticError, LookupError, ValueError) as error:
            return 0.0 if type(error) is type(self.error) else None
        if not self.draws or chances.shape != self.chances.shape or self._weigh(chances).rules_out:
            return None
        return float(np.log(chances[self.outcomes()]).sum())

    def returned(self, symptom: Callable[..., Any]) -> bool:
        return bool(self.draws and symptom(self.draws[0], **self.case))

    def _weigh(self, chances: Floats) -> Evidence:
        counts = self._counts()
        if not (chances[counts > 0] > 0).all():
            return IMPOSSIBLE
        return weigh(counts[None], chances[None], {"draws": slice(None)})

    def _counts(self) -> Floats:
        return np.bincount(self.outcomes(), minlength=len(self.chances)).astype(np.float64)

    def chances_under(self, model: Callable[..., Any]) -> Floats:
        return np.asarray(model(**fresh(self.case)), dtype=np.float64)

    def read(self, result: Any) -> float:
        return read_arm(result, len(self.chances))

    def outcomes(self) -> Any:
        return np.array(self.draws, dtype=np.intp)

    def summary(self) -> str:
        return (
            f"  share of {len(self.draws):,} calls that went to each arm\n"
            f"  returned  {show(self._counts() / len(self.draws), 3)}\n"
            f"  expected  {show(self.chances, 3)}, give or take chance"
        )


class _NormalTrial(_ArmTrial):
    """Sorts the draws into bins, which then play the part of arms."""

    def __init__(self, case: Case, right: Callable[..., Any], lot: int) -> None:
        self.mean, self.sd = map(float, right(**case))
        spread = np.arange(-6.5, 7) * 0.45 * self.sd
        self.edges = self.mean + (spread if self.sd else np.array([-1, 1]) * tolerance(self.mean))
        super().__init__(case, right, lot)

    def chances_under(self, model: Callable[..., Any]) -> Floats:
        mean, sd = map(float, model(**fresh(self.case)))
        if self.draws and not sd and not np.allclose(self.draws, mean):
            raise ValueError("The bins are too wide to tell one constant from another.")
        below = [NormalDist(mean, sd).cdf(edge) if sd else edge >= mean for edge in self.edges]
        return np.diff([0.0, *below, 1.0])

    def read(self, result: Any) -> float:
        if not isinstance(result, float) or not math.isfinite(result):
            number = read_numbers(result, ())
            if number.shape or not np.isfinite(number):
                advice = "\nA draw without `size` is a plain number." * bool(number.shape)
                raise Wrong(f"  returned  {show(number, 3)}\n  expected  one finite number{advice}")
        return float(result)

    def outcomes(self) -> Any:
        return np.searchsorted(self.edges, self.draws)

    def summary(self) -> str:
        if not self.sd:
            farthest = max(self.draws, key=lambda draw: abs(draw - self.mean))
            return "  returned  {}\n  expected  {}".format(*show_apart(farthest, self.mean))
        return (
            f"  returned  {len(self.draws):,} draws with mean {np.mean(self.draws):.2f} "
            f"and standard deviation {np.std(self.draws):.2f}\n"
            f"  expected  a normal distribution with mean {self.mean:.2f} "
            f"and standard deviation {self.sd:.2f}"
        )


@dataclass(frozen=True, kw_only=True)
class Sampler(FunctionTask):
    """The answer takes `rng` last and returns an arm. `right` returns each arm's probability."""

    draws: int = 800
    """Draws for each case, unless they look suspicious."""

    def trial(self, case: Case) -> Trial:
        return _ArmTrial(case, self.right, self.draws)

    def hint(self, trials: list[_ArmTrial]) -> str:
        if all(len(set(trial.draws)) == 1 for trial in trials):
            return (
                "Given the same input, it always returns the same. Draw from the `rng` it is given."
            )
        return ""


@dataclass(frozen=True, kw_only=True)
class NormalSampler(Sampler):
    """The answer returns a normal draw. `right` returns its mean and standard deviation."""

    def trial(self, case: Case) -> Trial:
        return _NormalTrial(case, self.right, self.draws)
