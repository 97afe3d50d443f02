"""Tasks whose answer is a pure function."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tenarms.checks.calling import Submission, fresh
from tenarms.checks.cases import Case
from tenarms.checks.function_task import FunctionTask
from tenarms.checks.results import Floats, agree, read_numbers, require_agreement
from tenarms.checks.trial import Trial

# Plain Python raises these where NumPy gives nan or inf.
_UNDEFINED = (ArithmeticError, ValueError)


class _FormulaTrial(Trial):
    result: Floats | None = None

    def run(self, submission: Submission, rng: np.random.Generator) -> None:
        expected = self._value_of(self.right)
        self.result = read_numbers(submission.call_watched(self.case), expected.shape)
        require_agreement(self.result, expected)

    def fit(self, model: Callable[..., Any]) -> float | None:
        try:
            modelled = self._value_of(model)
        except Exception as model_error:
            same = type(self.error) is type(model_error) or (
                isinstance(model_error, _UNDEFINED) and self._is_undefined(self.result)
            )
        else:
            if self.result is None:
                same = isinstance(self.error, _UNDEFINED) and self._is_undefined(modelled)
            else:
                same = agree(self.result, modelled)
        return 0.0 if same else None

    def returned(self, symptom: Callable[..., Any]) -> bool:
        if self.result is None or self.result.shape != self._value_of(self.right).shape:
            return False
        return bool(symptom(self.result, **self.case))

    def _value_of(self, model: Callable[..., Any]) -> Floats:
        return np.asarray(model(**fresh(self.case)), dtype=np.float64)

    def _is_undefined(self, result: Floats | None) -> bool:
        if result is None:
            return False
        infinities = np.isinf(self._value_of(self.right)).sum()
        return bool(np.isnan(result).any() or np.isinf(result).sum() > infinities)


@dataclass(frozen=True, kw_only=True)
class Formula(FunctionTask):
    """`right` returns the number or array that the answer must return."""

    def trial(self, case: Case) -> Trial:
        return _FormulaTrial(case, self.right)

    def hint(self, trials: list[_FormulaTrial]) -> str:
        results = [trial.result for trial in trials]
        first = results[0]
        if first is None or np.isnan(first).any():
            return ""
        if all(result is not None and agree(result, first) for result in results):
            return (
                "It returns the same whatever the input. Work the result out from the arguments: "
                "an output remembered from an example does not carry over."
            )
        return ""
