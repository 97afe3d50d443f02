"""Direct labels for lines. They are placed as the figure is drawn, when its size is known."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Bbox, IdentityTransform

SIZE = 11  # points
WRAP = 18  # characters


class LineLabels(Artist):
    """A text for each labelled line of an Axes. Subclasses say where the texts go."""

    def __init__(self, ax: Any) -> None:
        super().__init__()
        self.ax = ax
        self.set(clip_on=False, zorder=5)
        # matplotlib calls a line that has no label "_child0", "_child1" and so on.
        unnamed = ("_child", "_nolegend_")
        self.lines = [line for line in ax.lines if not line.get_label().startswith(unnamed)]
        self.texts = []
        for line in self.lines:
            name = line.get_label().replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
            name = textwrap.fill(name, WRAP, max_lines=4, placeholder="…")
            darker: Any = tuple(0.8 * part for part in to_rgb(line.get_color()))  # for contrast
            text = Text(0, 0, name, color=darker, verticalalignment="center", parse_math=False)
            text.set(figure=ax.figure, transform=IdentityTransform(), usetex=False)
            self.texts.append(text)

    def place(self, renderer: Any) -> list[Line2D]:
        """Move the texts to where they belong, and return any strokes that lead to them."""
        raise NotImplementedError

    def measure(self, renderer: Any, size: float) -> Any:
        """Set the size of the texts, and return the width and height of each in pixels."""
        for text in self.texts:
            text.set_fontsize(size)
        sizes = [text.get_window_extent(renderer).size for text in self.texts]
        return np.reshape(sizes, (-1, 2)) * [1, 1.1]

    def draw(self, renderer: Any) -> None:
        for artist in [*self.place(renderer), *self.texts]:
            artist.draw(renderer)

    def get_window_extent(self, renderer: Any = None) -> Bbox:
        self.place(renderer)
        boxes = [text.get_window_extent(renderer) for text in self.texts]
        return Bbox.union([self.ax.bbox, *boxes])


class ColumnLabels(LineLabels):
    """A column of names right of the Axes, each joined to its line by a stroke in its style."""

    def place(self, renderer: Any) -> list[Line2D]:
        box, point = self.ax.bbox, self.ax.figure.dpi / 72
        heights = self.measure(renderer, SIZE)[:, 1]
        if heights.sum() > box.height:
            heights = self.measure(renderer, SIZE * box.height / heights.sum())[:, 1]
        ends = [_end(line, box) for line in self.lines]
        levels = _spread(np.array([y for _, y in ends]), heights, box.y0, box.y1)
        strokes = []
        for line, text, (x, y), level in zip(self.lines, self.texts, ends, levels, strict=True):
            text.set_position((box.x1 + 29 * point, level))
            key = Line2D(box.x1 + np.array([9, 17.5, 26]) * point, [level] * 3)
            key.update_from(line)
            key.set(transform=IdentityTransform(), clip_on=False, markevery=[1])
            strokes.append(key)
            if x > box.x1 - box.width / 10:  # a longer lead would look like data
                lead = [x, box.x1 + 9 * point], [y, level]
                strokes.append(Line2D(*lead, color=line.get_color(), linewidth=0.5))
        return strokes


class InsideLabels(LineLabels):
    """Each name beside its own line, as far as it can be from the other lines and names."""

    def place(self, renderer: Any) -> list[Line2D]:
        box, pad = self.ax.bbox, 5 * self.ax.figure.dpi / 72
        paths: Any = [Path(_pixels(line)).interpolated(12).vertices for line in self.lines]
        around = np.array([(x, y) for y in (1, -1, 0) for x in (0, 1, -1) if x or y])
        taken: list[tuple[Any, Any]] = []
        for i, half in enumerate(self.measure(renderer, SIZE) / 2):
            anchors = paths[i][:: 1 + len(paths[i]) // 40, None]
            spots = np.vstack([anchors + around * (half + pad) * reach for reach in (1, 3)])
            spots = np.clip(spots.reshape(-1, 2), box.min + half + pad, box.max - half)
            own = _distance(spots, half, paths[i])
            others = np.vstack([box.min - box.size, *paths[:i], *paths[i + 1 :]])
            merit = np.minimum(_distance(spots, half, others), 8 * pad) - 2 * np.abs(own - pad)
            merit -= 20 * pad * (own < pad / 2)
            for centre, other_half in taken:
                merit -= 1e6 * (_distance(spots, half + other_half, centre[None]) < pad / 2)
            taken.append((spots[merit.argmax()], half))
            self.texts[i].set(position=taken[-1][0], horizontalalignment="center")
        return []


def _pixels(line: Any) -> Any:
    points = line.get_transform().transform(line.get_xydata())
    return points[np.isfinite(points).all(axis=1)]


def _distance(centres: Any, half: Any, points: Any) -> Any:
    """From a box of half-size `half` at each centre to the nearest of the points."""
    return np.linalg.norm(np.maximum(abs(centres[:, None] - points) - half, 0), axis=2).min(axis=1)


def _end(line: Any, box: Bbox) -> tuple[float, float]:
    """Where the line ends in the box, in pixels. A long line's last points are averaged."""
    points = _pixels(line)
    points = points[points[:, 0] <= box.x1 + 1]
    if not len(points):
        return box.x1, box.y0
    last = points[points[:, 0] >= points[:, 0].max() - box.width / 100]
    return last[:, 0].max(), np.clip(last[:, 1].mean(), box.y0, box.y1)


def _spread(wanted: Any, heights: Any, bottom: float, top: float) -> Any:
    """The levels nearest to those wanted at which no two labels overlap."""
    order = np.argsort(wanted, kind="stable")
    packed = heights[order].cumsum() - heights[order] / 2
    # Each label's lift above the packed stack may only grow upwards: pool those that disagree.
    pools: list[list[float]] = []
    for lift in wanted[order] - packed:
        pools.append([lift])
        while len(pools) > 1 and np.mean(pools[-2]) > np.mean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    lifts = [np.mean(pool) for pool in pools for _ in pool]
    return (packed + np.clip(lifts, bottom, top - heights.sum()))[np.argsort(order)]
