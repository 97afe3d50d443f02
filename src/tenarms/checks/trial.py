"""What an answer did on one case."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from tenarms.checks.calling import Raised, Submission
from tenarms.checks.cases import Case
from tenarms.checks.results import Wrong


class Trial(ABC):
    """Each kind of function task has its own way to run a case and to compare it with a model."""

    takes_rng = False

    def __init__(self, case: Case, right: Callable[..., Any]) -> None:
        self.case = case
        self.right = right
        self.decisive = True  # False once an earlier case has failed
        self.wrong: Wrong | None = None
        self.printed = ""

    @abstractmethod
    def run(self, submission: Submission, rng: np.random.Generator) -> None:
        """Record the answer's behaviour, and raise `Wrong` unless it fits `self.right`."""

    @abstractmethod
    def fit(self, model: Callable[..., Any]) -> float | None:
        """The log-likelihood of that behaviour under another model, or None if it is ruled out."""

    def returned(self, symptom: Callable[..., Any]) -> bool:
        """Whether the result has a mistake's `returned` symptom."""
        return False

    def raised(self, symptom: Callable[..., Any]) -> bool:
        """Whether the answer crashed with a mistake's `raised` symptom."""
        return self.error is not None and bool(symptom(self.error, **self.case))

    @property
    def error(self) -> BaseException | None:
        return self.wrong.error if isinstance(self.wrong, Raised) else None
