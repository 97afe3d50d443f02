"""A figure whose slider moves one setting, and shows the curves of many runs for each stop."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import tenarms as ta
from tenarms.bandits import Bandit
from tenarms.results import SCORES, score_cell

CLOSE_UP = 50  # The reader can zoom in on this many steps, so none of them is thinned out.


@dataclass(frozen=True, kw_only=True)
class Knob:
    kind = "knob"

    label: str
    settings: Sequence[Any]
    start: Any
    agents: Callable[[Any], Mapping[str, ta.Agent]]
    against: Mapping[str, ta.Agent] = field(default_factory=dict)  # These ignore the slider.
    bandit: Callable[[Any], Bandit] = lambda _: ta.GaussianBandit()
    runs: int = 2000
    steps: int = 1000
    measures: Sequence[str] = ("reward", "optimal")
    caption: str
    alt: str

    def data(self) -> dict[str, Any]:
        sampled = np.union1d(np.arange(1, CLOSE_UP), np.linspace(CLOSE_UP, self.steps, 191).round())
        steps = sampled.astype(int)
        fixed = self.curves(self.start, self.against, steps) if self.against else []
        styles = ta.plots.styles({**self.agents(self.start), **self.against})
        return {
            "label": self.label,
            "settings": [str(setting) for setting in self.settings],
            "start": self.settings.index(self.start),
            "runs": self.runs,
            "steps": steps.tolist(),
            "closeUp": CLOSE_UP,
            "measures": {measure: SCORES[measure] for measure in self.measures},
            "colours": [style["color"] for style in styles.values()],
            "moving": [self.curves(stop, self.agents(stop), steps) for stop in self.settings],
            "fixed": fixed,
        }

    def curves(self, setting: Any, agents: Mapping[str, ta.Agent], steps: Any) -> list[Any]:
        def summary(outcome: ta.Outcome, measure: str) -> dict[str, Any]:
            curve = getattr(outcome, measure)
            return {
                "mean": curve.mean[steps - 1].round(4).tolist(),
                "stderr": curve.stderr[steps - 1].round(4).tolist(),
                "score": score_cell(measure, outcome.score(measure)).replace("-", "−"),
            }

        result = ta.simulate(self.bandit(setting), agents, runs=self.runs, steps=self.steps)
        return [
            {"name": name, **{measure: summary(outcome, measure) for measure in self.measures}}
            for name, outcome in result.items()
        ]

    def draw(self, data: dict[str, Any]) -> Any:
        """Three stops of the slider, one above the other: both ends, and where it starts."""
        measure, last = self.measures[0], len(self.settings) - 1
        stops = [0, data["start"], last]
        plot = ta.plots.panels([SCORES[measure]] * len(stops), "Step")
        plot.figure.set_figheight(6.6)
        for ax, stop in zip(plot.axes, stops, strict=True):
            curves = data["moving"][stop] + data["fixed"]
            for curve, colour, dashes in zip(
                curves, data["colours"], ta.plots.DASHES, strict=False
            ):
                estimate = ta.Estimate(*np.array([curve[measure][x] for x in ("mean", "stderr")]))
                ta.draw_curve(
                    ax, data["steps"], estimate, curve["name"], color=colour, linestyle=dashes
                )
            ax.set_title(f"{self.label}: {self.settings[stop]}", loc="left", size=11)
            ax.sharey(plot.ax)
            ax.label_outer()
            ta.plots.step_axis(ax, self.steps)
            if measure == "optimal":
                ta.plots.percent_axis(ax)
            ta.label_lines(ax)
        return plot.figure
