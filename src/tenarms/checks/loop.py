"""Tasks whose answer is a whole run. Its pulls are recorded, then replayed against a rule."""

import contextlib
import copy
import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tenarms.checks.calling import Printout, Submission, crashed_on_nan
from tenarms.checks.cases import Case
from tenarms.checks.evidence import ODDS_TO_RULE_OUT, Evidence, gather
from tenarms.checks.function_task import FunctionTask
from tenarms.checks.replay import Replay, Run, likelihood_with_slips
from tenarms.checks.results import Wrong, read_arm, read_numbers, require_agreement
from tenarms.checks.rules import Rule
from tenarms.checks.trial import Trial

# As many whole runs as fit into this many steps are played again, from the same seed.
_REPEATED_STEPS = 60


class _LoopTrial(Trial):
    takes_rng = True

    def __init__(self, case: Case, right: Callable[..., Rule], lot: int) -> None:
        super().__init__(case, right)
        self.lot = lot
        self.runs: list[Run] = []
        self.latest: Run = []

    def run(self, submission: Submission, rng: np.random.Generator) -> None:
        twin, replay = copy.deepcopy(rng), Replay(self.right, self.case)
        runs: list[Run] = []
        printed: list[str] = []

        def draw_up_to(lots: int) -> Evidence:
            while len(runs) < lots * self.lot:
                run = self._record(submission.call if runs else submission.call_watched, rng)
                runs.append(run)
                printed.append(self.printed)
                if len(runs) * len(run) <= _REPEATED_STEPS:
                    submission.require_same(self.case, run, self._record(submission.call, twin))
                replay.add(run)
            return replay.evidence()

        evidence = gather(draw_up_to, self.decisive)
        # Only now, so that no mistake can explain a crash by the runs that came before it.
        self.runs = runs
        if evidence.fails:
            # The printing must be that of the run which the message tells of.
            told = runs.index(replay.earliest_breach().run) if replay.breaches else 0
            self.printed = printed[told]
            raise Wrong(replay.complaint())

    def fit(self, model: Callable[..., Any]) -> float | None:
        if not self.runs:
            return None
        replay = Replay(model, self.case)
        try:
            for run in self.runs:
                replay.add(run)
                if replay.breaches:
                    break
        except (ArithmeticError, LookupError, ValueError):
            return None
        if replay.evidence().rules_out:
            return None
        # A rule that allows any pull is hard to rule out, so it must also hold its own
        # against saying only that the answer is sometimes wrong.
        likelihood = replay.likelihood()
        return likelihood if self._rival - likelihood < math.log(ODDS_TO_RULE_OUT) else None

    @functools.cached_property
    def _rival(self) -> float:
        return likelihood_with_slips(self.right, self.case, self.runs)

    def raised(self, symptom: Callable[..., Any]) -> bool:
        error = self.error
        if error and crashed_on_nan(error):
            error = ZeroDivisionError("division by zero")
        return error is not None and bool(symptom(error, pulls=len(self.latest), **self.case))

    def _record(self, call: Callable[[Case], Any], rng: np.random.Generator) -> Run:
        arms, steps = self.case["arms"], self.case["steps"]
        rewards = self.case["pull"](steps, rng).tolist()
        run = self.latest = []

        def pull(arm: Any) -> float:
            if len(run) == steps:
                raise Wrong(
                    f"  called pull more than {steps} time{'s' * (steps > 1)}.\n"
                    "Call it once a step and keep the reward: each call is a new pull."
                )
            arm = read_arm(arm, arms, "pulled")
            run.append((arm, rewards[len(run)][arm]))
            return run[-1][1]

        with contextlib.redirect_stdout(Printout()) as printout:
            try:
                returned = read_numbers(call(self.case | {"pull": pull, "rng": rng}), (steps,))
            finally:
                self.printed = printout.text
        if len(run) < steps:
            raise Wrong(f"  called pull on {len(run)} of {steps} steps.\nCall it once a step.")
        received = [reward for _, reward in run]
        if returned.tolist() != received:
            try:
                require_agreement(returned, np.array(received))
            except Wrong as wrong:
                raise Wrong(f"{wrong}\nReturn the rewards that pull gave, in order.") from None
        return run


@dataclass(frozen=True, kw_only=True)
class Loop(FunctionTask):
    """The answer is `f(pull, arms, steps, ..., rng)` and returns its rewards, in order.

    A case's `pull` is a function of `(steps, rng)` that gives each step's reward for each arm.
    `right` takes the case's arguments and returns a fresh `Rule`.
    """

    draws: int = 300
    """Steps for each case, over as many runs as that takes, unless they look suspicious."""

    def trial(self, case: Case) -> Trial:
        return _LoopTrial(case, self.right, math.ceil(self.draws / case["steps"]))

    def hint(self, trials: list[_LoopTrial]) -> str:
        trial = next(trial for trial in trials if trial.wrong)
        starts = {run[0][0] for run in trial.runs}
        chances = self.right(**trial.case).chances()  # nan where any arm will do
        if len(trial.runs) > 20 and len(starts) == 1 and 0 < chances[starts.pop()] < 1:
            return "Every run starts on the same arm. Draw from the `rng` given, and make no other."
        return ""
