"""Trying a function on many cases, and reporting the failure that teaches most."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from tenarms.checks.calling import Raised, Submission, quietly
from tenarms.checks.cases import Case
from tenarms.checks.display import show_call
from tenarms.checks.matching import best_match
from tenarms.checks.results import Wrong
from tenarms.checks.task import VISIBLE_SEED, CheckFailed, Task
from tenarms.checks.trial import Trial

_VISIBLE_ONLY = (
    "It passes the visible cases only. It must work for every input that the task allows, "
    "so it cannot rely on remembered outputs or on what those cases happen to share."
)


@dataclass(frozen=True, kw_only=True)
class FunctionTask(Task):
    """A task whose answer is a function."""

    right: Callable[..., Any]
    """Describes the right behaviour, given a case's arguments by name."""
    cases: Callable[[np.random.Generator], Iterable[Case]]
    """Generates the cases, smallest first, since the first that fails is the one shown."""

    @abstractmethod
    def trial(self, case: Case) -> Trial: ...

    @abstractmethod
    def hint(self, trials: list[Any]) -> str:
        """What can be said of a failure that matches no known mistake, from this task's trials."""

    def judge(self, answer: object, seed: int) -> None:
        trials = list(self._try(Submission(self.name, answer), seed))
        failed = [trial for trial in trials if trial.wrong]
        if not failed:
            return
        # Not a Mistake, since no section teaches it; and a guess at one would mislead.
        if isinstance(failed[0].wrong, Raised) and failed[0].wrong.is_explained:
            raise self._failure(failed[0], "")
        with quietly():
            match = best_match(self.mistakes, trials)
        if match:
            raise self._failure(match.explained[0], str(self.diagnosis(match.mistake)))
        if seed != VISIBLE_SEED and self.passes(answer, VISIBLE_SEED):
            raise self._failure(failed[0], _VISIBLE_ONLY)
        raise self._failure(failed[0], self.hint(trials))

    def passes(self, answer: object, seed: int) -> bool:
        """The verdict alone. It stops at the first failure, so it is quicker than `judge`."""
        try:
            return not any(trial.wrong for trial in self._try(Submission(self.name, answer), seed))
        except CheckFailed:
            return False

    def _try(self, submission: Submission, seed: int) -> Iterator[Trial]:
        for_cases, for_answer = np.random.default_rng(seed).spawn(2)
        decisive = True
        for trial in map(self.trial, self.cases(for_cases)):
            trial.decisive = decisive
            with quietly() as printout:
                try:
                    trial.run(submission, *for_answer.spawn(1))
                except Wrong as wrong:
                    trial.wrong, decisive = wrong, False
            trial.printed += printout.text
            yield trial

    def _failure(self, trial: Trial, advice: str) -> CheckFailed:
        lines = [show_call(self.name, trial.case, trial.takes_rng), str(trial.wrong)]
        if printed := trial.printed.strip().splitlines()[:4]:
            lines += ["Your function printed:", *(f"  | {line}" for line in printed)]
        return CheckFailed("\n".join([*lines, advice]).rstrip())
