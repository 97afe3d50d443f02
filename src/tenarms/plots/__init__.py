"""The course's style of figure. matplotlib is imported when the first figure is drawn."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from tenarms import arguments

INK = "#333333"
#: Each method's colour. The hues follow Okabe and Ito's set for colour-blind readers.
PALETTE = {
    "greedy": "#666666",
    "small ε": "#3a9fd8",
    "ε-greedy": "#0058a3",
    "optimistic": "#009e73",
    "UCB": "#d55e00",
    "gradient": "#c2599b",
    "constant step": "#c48a00",
    "decaying ε": "#3a9fd8",
    "explore-then-commit": "#c48a00",
    "Thompson": "#5b2a86",
    "table": "#009e73",
    "LinUCB": "#8c2d04",
}
SPARE_COLOURS = ["#111111", "#5b2a86", "#c48a00", "#009e73", "#8c2d04", "#3a9fd8", "#c2599b"]
DASHES = [
    "-",
    (0, (5, 1.5)),
    (0, (1.2, 1.2)),
    (0, (5, 1.2, 1.2, 1.2)),
    (0, (2.5, 2.5)),
    (0, (9, 2)),
]
MARKERS = "os^Dvp>"
MOST_POINTS = 2000  # a longer curve is thinned
FIRST_POINTS = 50  # but not here, where the spikes are


@dataclass(frozen=True)
class Plot:
    """A matplotlib `figure` and its panels, `axes`. A notebook shows it once."""

    figure: Any
    axes: list[Any]

    @property
    def ax(self) -> Any:
        """The first panel."""
        return self.axes[0]

    def _ipython_display_(self) -> None:
        import matplotlib.pyplot as plt
        from IPython.display import display

        # An open figure is shown anyway, at the end of the cell.
        if not plt.fignum_exists(getattr(self.figure, "number", -1)):
            display(self.figure)


def styles(agents: Mapping[str, object]) -> dict[str, dict[str, Any]]:
    """A colour and a line style for each name. The first agent of a method gets its colour."""
    colours: dict[str, str] = {}
    for name, agent in agents.items():
        colour = PALETTE.get(str(getattr(agent, "method", "")))
        if colour and colour not in colours.values():
            colours[name] = colour
    unused = [colour for colour in SPARE_COLOURS if colour not in colours.values()]
    spares = itertools.chain(unused, itertools.cycle(SPARE_COLOURS))
    return {
        name: {"color": colours.get(name) or next(spares), "linestyle": dashes}
        for name, dashes in zip(agents, itertools.cycle(DASHES))
    }


def can_draw() -> bool:
    try:
        import matplotlib.pyplot  # noqa: F401
    except ImportError:
        print("matplotlib could not be loaded, so here are the numbers in place of the plot.")
        return False
    return True


def axes(xlabel: str = "", ylabel: str = "", ax: Any = None) -> Any:
    """A matplotlib Axes in the course's style: a new figure's, or the `ax` given."""
    return panels([ylabel], xlabel, ax).ax


def panels(ylabels: list[str], xlabel: str = "", ax: Any = None) -> Plot:
    """One panel for each of `ylabels`, one above the other, in the course's style."""
    ax_given = ax is not None
    if not ax_given:
        import matplotlib.pyplot as plt

        size = (6.4, 1.2 + 2.4 * len(ylabels))
        ax = plt.figure(figsize=size, dpi=100, layout="constrained").subplots(len(ylabels))
    all_axes = list(np.ravel(ax))
    if len(all_axes) != len(ylabels) or not all(hasattr(panel, "spines") for panel in all_axes):
        raise arguments.refuse("ax", f"{len(ylabels)} matplotlib Axes, one for each panel", ax)
    for panel, ylabel in zip(all_axes, ylabels, strict=True):
        panel.spines[["top", "right"]].set_visible(False)
        panel.spines[["left", "bottom"]].set_color("#888888")
        panel.tick_params(labelsize=11, labelcolor=INK, color="#888888")
        panel.grid(axis="y", color="#e6e6e6")
        panel.set_axisbelow(True)
        if not ax_given:
            panel.locator_params("y", nbins=6)
        panel.set_xlabel(xlabel if ax_given or panel is all_axes[-1] else "", size=12, color=INK)
        panel.set_ylabel(ylabel, size=12, color=INK)
    return Plot(all_axes[0].figure, all_axes)


def draw_curve(ax: Any, x: Any, estimate: Any, label: str, **style: Any) -> None:
    """Draw an `Estimate` against `x`, with its 95% band. `style` goes to matplotlib's `plot`."""
    from matplotlib.cbook import normalize_kwargs
    from matplotlib.lines import Line2D

    keep = np.arange(len(x))
    if len(x) > MOST_POINTS:
        spacing: Any = np.geomspace if ax.get_xscale() == "log" else np.linspace
        spread_out = spacing(1, len(x), MOST_POINTS // 2).round().astype(int) - 1
        keep = np.union1d(keep[:FIRST_POINTS], spread_out)
    x, y = np.asarray(x)[keep], estimate.mean[keep]
    turn = len(ax.lines)
    marker = MARKERS[turn % len(MARKERS)]
    style = normalize_kwargs(style, Line2D)
    usual: dict[str, Any] = {"linewidth": 1.6, "markersize": 4.5}
    if len(x) <= 30:
        usual["marker"] = marker
    elif "marker" not in style and np.mean(np.diff(y)[1:] * np.diff(y)[:-1] < 0) > 0.3:
        # Dashes would blot a jagged line, so a few markers tell it apart instead.
        every = (len(x) * (turn % 7 + 1) // 35, len(x) // 5)
        usual = {"linewidth": 0.8, "marker": marker, "markersize": 6, "markevery": every}
        usual |= {"markeredgecolor": "white", "markeredgewidth": 0.5}
        style["linestyle"] = "-"
    (line,) = ax.plot(x, y, label=label, **usual | style)
    band = {"color": line.get_color(), "alpha": 0.18, "linewidth": 0}
    ax.fill_between(x, estimate.low[keep], estimate.high[keep], **band)


def label_lines(ax: Any, inside: bool = False) -> None:
    """Name each labelled line of `ax`. Call it again after adding lines.

    The names stand right of the Axes, or with `inside` each in a clear place beside its line.
    """
    from tenarms.plots.labels import ColumnLabels, InsideLabels, LineLabels

    for artist in list(ax.artists):
        if isinstance(artist, LineLabels):
            artist.remove()
    ax.add_artist(InsideLabels(ax) if inside else ColumnLabels(ax))


def step_axis(ax: Any, steps: int, log: bool = False) -> None:
    """Make the x axis run from step 1 to `steps`."""
    from matplotlib.ticker import MaxNLocator

    if log:
        ax.set_xscale("log")
    else:
        ticks = MaxNLocator(5, integer=True, steps=[1, 2, 2.5, 5, 10]).tick_values(0, steps)
        ax.set_xticks([1, *(tick for tick in ticks if 1 < tick <= steps)])
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.xaxis.set_minor_formatter("")
    ax.set_xlim((1, steps) if steps > 30 else (0.7, steps + 0.3))


def percent_axis(ax: Any) -> None:
    """Show fractions on the y axis as 0% to 100%."""
    ax.set_ylim(0, 1.02)
    ax.yaxis.set_major_formatter("{x:.0%}")


def doubling_axis(ax: Any) -> None:
    """Make the x axis double at each tick: 1/4, 1/2, 1, 2."""
    ax.set_xscale("log", base=2)
    ax.xaxis.set_major_formatter(lambda x, _: f"1/{1 / x:g}" if x < 1 else f"{x:g}")
    ax.xaxis.set_minor_formatter("")
