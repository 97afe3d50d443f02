"""What a simulation found."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tenarms import arguments, plots
from tenarms.agents import Agent
from tenarms.batch import Floats, Ints
from tenarms.engine import MEASURES, Experiment, Tally
from tenarms.estimates import Estimate
from tenarms.plots.tables import Named, Table

SCORES = {
    "reward": "Average reward",
    "optimal": "Optimal action",
    "regret": "Total regret",
    "gap": "Average gap",
}


class Scored:
    per_run: dict[str, Floats]  #: Each run's "reward", "optimal", "regret" and "gap" scores.

    def __init__(self, experiment: Experiment, totals: Floats) -> None:
        reward, optimal, gap = totals / (experiment.steps - experiment.score_from + 1)
        *_, regret = totals
        self.per_run = {"reward": reward, "optimal": optimal, "regret": regret, "gap": gap}

    def score(self, measure: str = "reward") -> Estimate:
        """The mean over runs of one of the scores in `per_run`."""
        return Estimate.of(self.per_run[arguments.one_of("measure", measure, SCORES)])


class Outcome(Scored):
    """How one agent did. Curves have an entry for each step; other arrays, a row for each run."""

    reward: Estimate  #: The reward at each step.
    optimal: Estimate  #: The fraction of runs on a best arm at each step.
    regret: Estimate  #: The running total of the best true value minus the pulled arm's.
    pulls: Ints  #: How often each run pulled each arm.
    state: dict[str, Floats]  #: The agent's arrays at the end, such as "estimates".

    def __init__(self, experiment: Experiment, tally: Tally) -> None:
        super().__init__(experiment, tally.totals)
        self.reward, self.optimal, self.regret = map(Estimate, tally.means, tally.stderrs())
        self.pulls, self.state = tally.pulls, tally.state
        self._actions, self._rewards = tally.actions, tally.rewards

    @property
    def actions(self) -> Ints:
        """Every arm pulled, with shape (runs, steps). Needs `trace=True`."""
        return _traced(self._actions)

    @property
    def rewards(self) -> Floats:
        """Every reward, with shape (runs, steps). Needs `trace=True`."""
        return _traced(self._rewards)

    def __repr__(self) -> str:
        return ", ".join(f"{name} {score_cell(name, self.score(name))}" for name in MEASURES)


class Result(Named):
    """What `simulate` returns: each agent's `Outcome`, by name."""

    true_values: Floats  #: Each run's true values at the last step, with shape (runs, arms).
    styles: dict[str, dict[str, Any]]  #: Each agent's colour and line style. You may change them.

    def __init__(
        self, experiment: Experiment, agents: Mapping[str, Agent], tallies: list[Tally]
    ) -> None:
        self._experiment, self.runs, self.steps = experiment, experiment.runs, experiment.steps
        self._entries = {name: Outcome(experiment, tallies[i]) for i, name in enumerate(agents)}
        self.true_values, self.styles = tallies[0].true_values, plots.styles(agents)

    def compare(self, first: str, second: str, measure: str = "reward") -> Estimate:
        """The first agent's score minus the second's, paired run by run."""
        arguments.one_of("measure", measure, SCORES)
        return Estimate.of(self[first].per_run[measure] - self[second].per_run[measure])

    def table(self) -> Table:
        """Each agent's scores."""
        header = ["Agent", *(SCORES[measure] for measure in MEASURES)]
        rows = [[name, *(score_cell(m, self[name].score(m)) for m in MEASURES)] for name in self]
        return Table(describe(self._experiment), header, rows)

    def plot(
        self,
        *measures: str,
        ax: Any = None,
        log: bool = False,
        steps: int | None = None,
        agents: list[str] | str | None = None,
    ) -> plots.Plot | Table:
        """Curves with 95% bands: a panel for each of "reward" (the default), "optimal", "regret".

        `ax` is an Axes to draw into, or one for each measure. `log` makes the axis of steps
        logarithmic. `steps` shows the first steps only, and `agents` only the agents named.
        """
        measures = tuple(arguments.one_of("measure", m, MEASURES) for m in measures or ["reward"])
        shown = self.steps if steps is None else min(arguments.whole("steps", steps), self.steps)
        agents = [agents] if isinstance(agents, str) else agents
        names = [arguments.one_of("each of agents", name, self) for name in agents or self]
        log = arguments.flag("log", log)
        if not plots.can_draw():
            return self.table()
        plot = plots.panels([SCORES[measure] for measure in measures], "Step", ax)
        for panel, measure in zip(plot.axes, measures, strict=True):
            plots.step_axis(panel, shown, log)
            for name in names:
                curve = getattr(self[name], measure)[:shown]
                plots.draw_curve(panel, np.arange(1, shown + 1), curve, name, **self.styles[name])
            if measure == "optimal":
                plots.percent_axis(panel)
            plots.label_lines(panel)
        return plot


def score_cell(measure: str, score: Estimate) -> str:
    return format(score, {"optimal": ".1%", "regret": ".1f"}.get(measure, ""))


def describe(experiment: Experiment) -> str:
    steps = f"steps {experiment.score_from:,} to {experiment.steps:,}"
    if experiment.runs == 1:
        return f"One run, {steps}"
    return f"Mean ± standard error of {experiment.runs:,} runs, {steps}"


def _traced(trace: Any) -> Any:
    if not trace.size:
        raise AttributeError("each run's actions and rewards need simulate(..., trace=True)")
    return trace
