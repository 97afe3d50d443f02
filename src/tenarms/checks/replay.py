"""Replaying a loop's recorded pulls against a rule, and saying where they depart from it."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tenarms.checks.cases import Case
from tenarms.checks.display import show
from tenarms.checks.evidence import IMPOSSIBLE, Evidence, weigh
from tenarms.checks.results import Floats
from tenarms.checks.rules import Rule

Run = list[tuple[int, float]]
"""The arm and the reward of each step."""

_STEPS_SHOWN = 6


class _Breach(NamedTuple):
    """A pull that the rule forbids, with its run and the rule as the steps before it left it."""

    run: Run
    steps_before: int
    rule: Rule

    def __str__(self) -> str:
        story = [
            f"  step {step}: pulled arm {arm} and got {show(reward, 3)}"
            for step, (arm, reward) in enumerate(self.run[: self.steps_before], start=1)
        ]
        if len(story) > _STEPS_SHOWN:
            story = ["  ...", *story[-_STEPS_SHOWN:]]
        allowed = " or ".join(map(str, np.flatnonzero(self.rule.chances())))
        pulled, _ = self.run[self.steps_before]
        verdict = f"  step {self.steps_before + 1}: pulled arm {pulled}, expected arm {allowed}"
        return "\n".join([*story, f"{verdict}, since {self.rule}"])


class Replay:
    """Runs of one case, with the chances that `model` gave the arms at each of their steps."""

    def __init__(self, model: Callable[..., Rule], case: Case) -> None:
        self._model, self._case = model, case
        self._arms: list[int] = []
        self._chances: list[Sequence[float]] = []
        self.breaches: list[_Breach] = []

    def add(self, run: Run) -> None:
        rule = self._model(**self._case)
        for step, (arm, reward) in enumerate(run):
            chances = rule.chances()
            if chances[arm] == 0:
                self.breaches.append(_Breach(run, step, rule))
                return
            self._arms.append(arm)
            self._chances.append(chances)
            rule.learn(arm, reward)

    def evidence(self) -> Evidence:
        if self.breaches:
            return IMPOSSIBLE
        chosen, chances = self._tables()
        steps = self._case["steps"]
        step = np.arange(len(chosen)) % steps
        highest = chances.max(axis=1)
        favoured = chances == highest[:, None]
        # Each window depends only on what came before its step, as the bound requires.
        windows = {
            "steps": step >= 0,
            "first steps of a run": step == 0,
            "steps with a tie": favoured.sum(axis=1) > 1,
            "steps in the first half of a run": step < steps / 2,
            "steps in the second half of a run": step >= steps / 2,
            "steps that followed an exploring step": np.roll(~favoured[chosen], 1) & (step > 0),
        }
        left_to_chance = highest < 1
        return weigh(
            chosen[left_to_chance].astype(np.float64),
            chances[left_to_chance],
            {name: rows[left_to_chance] for name, rows in windows.items()},
        )

    def likelihood(self) -> float:
        chosen, chances = self._tables()
        return float(np.nansum(np.log(chances[chosen])))

    def earliest_breach(self) -> _Breach:
        return min(self.breaches, key=lambda breach: breach.steps_before)

    def complaint(self) -> str:
        """The fault that is easiest to picture: a forbidden pull, or else how often it explored."""
        if self.breaches:
            return str(self.earliest_breach())
        chosen, chances = self._tables()
        others = chances < chances.max(axis=1, keepdims=True)
        count = len(chosen)
        seen, due = chosen[others].sum() / count, chances[others].sum() / count
        if abs(seen - due) <= 5 * math.sqrt(due * (1 - due) / count):
            return self.evidence().oddest
        return (
            f"  chose     an arm that was not in the lead on {seen:.1%} of {count:,} steps\n"
            f"  expected  about {due:.1%}"
        )

    def _tables(self) -> tuple[NDArray[np.bool_], Floats]:
        """Which arm was chosen, and each arm's chance, with a row for each step of each run."""
        chosen = np.array(self._arms)[:, None] == np.arange(self._case["arms"])
        return chosen, np.array(self._chances, dtype=np.float64)


def likelihood_with_slips(model: Callable[..., Rule], case: Case, runs: list[Run]) -> float:
    """The runs' log-likelihood if they follow `model` but for some share of random pulls."""
    chances = []
    for run in runs:
        rule = model(**case)
        for arm, reward in run:
            chances.append(rule.chances()[arm])
            rule.learn(arm, reward)
    slips = np.geomspace(0.01, 0.8, 5)[:, None]
    mixed = (1 - slips) * np.array(chances) + slips / case["arms"]
    return float(np.nansum(np.log(mixed), axis=1).max())
