"""Parameter studies: each method at several settings, all on the same problems."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from tenarms import arguments, engine, plots
from tenarms.agents import Agent
from tenarms.bandits import Bandit
from tenarms.batch import Floats
from tenarms.estimates import Estimate
from tenarms.plots.tables import Named, Table
from tenarms.results import SCORES, Scored, describe, score_cell


def sweep(
    bandit: Bandit,
    methods: Mapping[str, tuple[Callable[[Any], Agent], Iterable[float]]],
    runs: int = 2000,
    steps: int = 1000,
    seed: int = 0,
    *,
    score_from: int = 1,
    jobs: int = 1,
) -> "Study":
    """Score each method at each of its settings, on the problems that `simulate` would draw.

    `methods` maps a name to a pair: a function that makes an agent from a setting, and the
    settings. The other arguments are those of `simulate`. An agent's own random numbers may
    depend on its method's other settings.
    """
    experiment = engine.Experiment(bandit, runs, steps, seed, score_from, curves=False)
    agents = engine.make_agents(methods, bandit)
    entries = {name: engine.stack(experiment, name, agents[name]) for name in agents}
    tallies = iter(engine.run(experiment, [e for name in agents for e in entries[name]], jobs))
    families = {
        name: Family(experiment, list(agents[name]), [next(tallies) for _ in entries[name]])
        for name in agents
    }
    last_agents = {name: list(by_setting.values())[-1] for name, by_setting in agents.items()}
    return Study(experiment, families, plots.styles(last_agents))


class Family(Scored):
    """How one method did. Each score in `per_run` has shape (runs, settings)."""

    settings: list[Any]  #: In the order given.

    def __init__(
        self, experiment: engine.Experiment, settings: list[Any], tallies: list[engine.Tally]
    ) -> None:
        totals = np.hstack([tally.totals for tally in tallies])
        by_setting = totals.reshape(-1, len(settings), experiment.runs)
        super().__init__(experiment, by_setting.transpose(0, 2, 1))  # measures, runs, settings
        self.settings = settings

    def best(self, measure: str = "reward") -> Any:
        """The setting with the best score."""
        sign = -1 if measure in ("regret", "gap") else 1
        return self.settings[np.argmax(sign * self.score(measure).mean)]


class Study(Named):
    """What `sweep` returns: each method's `Family`, by name."""

    def __init__(
        self, experiment: engine.Experiment, families: dict[str, Family], styles: Any
    ) -> None:
        self._experiment, self._entries, self.styles = experiment, families, styles

    def compare(
        self, first: tuple[str, float], second: tuple[str, float], measure: str = "reward"
    ) -> Estimate:
        """The first (name, setting)'s score minus the second's, paired run by run."""
        return Estimate.of(self._scores(*first, measure) - self._scores(*second, measure))

    def table(self, measure: str = "reward") -> Table:
        """The score at each setting."""
        rows = []
        for name, family in self.items():
            scores = family.score(measure)
            for i, setting in enumerate(family.settings):
                rows.append([name, f"{float(setting):g}", score_cell(measure, scores[i])])
        return Table(describe(self._experiment), ["Method", "Setting", SCORES[measure]], rows)

    def plot(
        self, measure: str = "reward", *, ax: Any = None, xlabel: str = "Setting"
    ) -> plots.Plot | Table:
        """Score against setting, with 95% bands. A wide range gets an axis that doubles."""
        arguments.one_of("measure", measure, SCORES)
        if not plots.can_draw():
            return self.table(measure)
        plot = plots.panels([SCORES[measure]], xlabel, ax)
        settings = [setting for family in self.values() for setting in family.settings]
        if 0 < 4 * min(settings) <= max(settings):
            plots.doubling_axis(plot.ax)
        for name, family in self.items():
            x, order = np.array(family.settings, dtype=float), np.argsort(family.settings)
            scores = family.score(measure)
            plots.draw_curve(plot.ax, x[order], scores[order], name, **self.styles[name])
        if measure == "optimal":
            plots.percent_axis(plot.ax)
        end_together = len({max(family.settings) for family in self.values()}) == 1
        plots.label_lines(plot.ax, inside=not end_together and len(self) <= 6)
        return plot

    def _scores(self, name: str, setting: float, measure: str) -> Floats:
        family = self[name]
        column = family.settings.index(arguments.one_of("setting", setting, family.settings))
        return family.per_run[arguments.one_of("measure", measure, SCORES)][:, column]
