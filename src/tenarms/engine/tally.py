"""Statistics gathered as a simulation goes, so that it need not keep every reward."""

import numpy as np

from tenarms.batch import Floats, accumulate
from tenarms.engine.experiment import Experiment
from tenarms.engine.state import join_arrays
from tenarms.loop import Record

MEASURES = ("reward", "optimal", "regret")


class Tally:
    """How one agent did on some runs. Pulls are not counted for an agent that `has_counts`."""

    def __init__(self, experiment: Experiment, runs: int, has_counts: bool) -> None:
        self.runs, self.steps_done, self.has_counts = runs, 0, has_counts
        self.score_from, self.has_curves = experiment.score_from, experiment.curves
        # For each run: the sum of each measure over the scored steps.
        self.totals = np.zeros((len(MEASURES), runs))
        self.regret = np.zeros(runs)
        # What the experiment does not ask for has no columns.
        self.pulls = np.zeros((runs, experiment.bandit.arms * self.has_curves), dtype=np.intp)
        shape = (runs, experiment.steps * experiment.trace)
        self.actions, self.rewards = np.empty(shape, dtype=np.int32), np.empty(shape)
        # For each measure and step: the mean over runs, and the sum of squared deviations from it.
        self.means, self.squares = np.zeros((2, len(MEASURES), experiment.steps * self.has_curves))
        self.true_values: Floats = np.empty((runs, 0))
        self.state: dict[str, Floats] = {}

    def add(self, record: Record, best: Floats) -> None:
        """Take in a stretch whose best true values were `best`. Overwrites the record."""
        pulled, values, rewards = record
        steps = slice(self.steps_done, self.steps_done + len(pulled))
        scored = slice(max(0, self.score_from - 1 - steps.start), None)
        self.steps_done = steps.stop
        if steps.stop < self.score_from and not self.has_curves:
            return
        if self.actions.size:
            first_arms = np.arange(0, self.pulls.size, self.pulls.shape[1])
            self.actions[:, steps], self.rewards[:, steps] = (pulled - first_arms).T, rewards.T
        gaps = np.subtract(best, values, out=values)
        optimal = (gaps == 0).view(np.uint8)
        self.totals[0] += np.add.reduce(rewards[scored])
        self.totals[1] += np.add.reduce(optimal[scored], dtype=np.uint16)
        self.totals[2] += np.add.reduce(gaps[scored])
        if not self.has_curves:
            return
        if not self.has_counts:
            np.add.at(self.pulls.ravel(), pulled.ravel(), 1)
        gaps[0] += self.regret
        regrets = accumulate(gaps)
        self.regret = regrets[-1].copy()
        share = np.add.reduce(optimal, axis=1, dtype=np.uint16) / self.runs
        self.means[0, steps], self.squares[0, steps] = _moments(rewards)
        self.means[1, steps], self.squares[1, steps] = share, self.runs * share * (1 - share)
        self.means[2, steps], self.squares[2, steps] = _moments(regrets)

    def finish(self, true_values: Floats, state: dict[str, Floats]) -> None:
        self.true_values, self.state = true_values, state
        if self.has_counts:
            self.pulls[:] = state["counts"]

    def absorb(self, others: list["Tally"]) -> None:
        """Become the tally of these blocks' runs as well."""
        if not others:
            return
        parts = [self, *others]
        runs = sum(part.runs for part in parts)
        means = self.means + sum(part.runs * (part.means - self.means) for part in parts) / runs
        self.squares = np.sum([p.squares + p.runs * (p.means - means) ** 2 for p in parts], axis=0)
        self.runs, self.means = runs, means
        self.totals = np.hstack([part.totals for part in parts])
        self.state = join_arrays([part.state for part in parts])
        for name in ("pulls", "actions", "rewards", "true_values"):
            setattr(self, name, np.vstack([getattr(part, name) for part in parts]))

    def stderrs(self) -> Floats:
        """The standard error of each mean. One run says nothing about the spread."""
        return np.sqrt(self.squares / (self.runs * (self.runs - 1) or np.nan))


def _moments(rows: Floats) -> tuple[Floats, Floats]:
    """Each row's mean and sum of squared deviations. Overwrites the rows."""
    means = np.einsum("sr->s", rows) / rows.shape[1]
    rows -= means[:, None]  # before squaring, or a huge mean would swamp the spread
    return means, np.vecdot(rows, rows)
