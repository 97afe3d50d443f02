"""Plots and tables."""

import itertools
import sys

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

import tenarms as ta
from tenarms.plots.labels import LineLabels

TESTBED = ta.GaussianBandit()
AWKWARD = ["$x^$", "_hidden", "<script>alert(1)</script>", "a long name that goes on and on " * 5]


@pytest.fixture(autouse=True)
def _figures():
    matplotlib.use("agg")
    yield
    plt.close("all")


def run(names, runs=5, steps=40):
    return ta.simulate(TESTBED, {name: ta.UCB() for name in names}, runs, steps)


def assert_labels_are_clear(ax, count):
    ax.figure.canvas.draw()
    (labels,) = (artist for artist in ax.artists if isinstance(artist, LineLabels))
    boxes = [text.get_window_extent() for text in labels.texts]
    assert len(boxes) == count
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(ax.figure.bbox.count_contains(box.corners()) == 4 for box in boxes)


def test_curves_count_steps_from_one_and_have_95_percent_bands():
    result, before = run("a"), dict(matplotlib.rcParams)
    plot = result.plot("reward", "optimal", "regret", steps=30)
    for ax, curve in zip(
        plot.axes, [result["a"].reward, result["a"].optimal, result["a"].regret], strict=True
    ):
        assert ax.lines[0].get_xydata().tolist() == [[t + 1, curve.mean[t]] for t in range(30)]
        assert ax.collections[0].get_paths()[0].vertices[:, 1].max() == curve.high[:30].max()
        assert ax.get_xticks()[0] == 1
    assert dict(matplotlib.rcParams) == before


@pytest.mark.parametrize("names", [AWKWARD, [f"agent {n}" for n in range(24)]])
def test_labels_never_overlap_or_clip(names):
    assert_labels_are_clear(run(names).plot().ax, len(names))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("runs", "steps", "log"), [(1, 1, False), (2, 1, True), (1, 5000, True)])
def test_the_smallest_and_longest_results_can_be_drawn(runs, steps, log):
    ax = run("ab", runs, steps).plot(log=log).ax
    assert_labels_are_clear(ax, 2)
    assert ax.lines[0].get_xdata()[[0, -1]].tolist() == [1, steps]


def test_drawing_into_given_axes_and_adding_a_line():
    figure, (left, right) = plt.subplots(1, 2, layout="constrained")
    assert run("ab").plot("regret", ax=left).figure is figure
    left.axhline(3, label="bound")
    left.axvline(3)
    ta.label_lines(left)
    assert_labels_are_clear(left, 3)
    assert len(plt.get_fignums()) == 1 and not right.lines
    with pytest.raises(ValueError, match="ax must be 2 matplotlib Axes"):
        run("a").plot("reward", "regret", ax=right)


@pytest.mark.parametrize("settings", [[[4, 1, 2], [0.25, 0.5], [2], [2]], [[0, 1]] * 4])
def test_a_study_is_drawn_in_order_on_an_axis_that_doubles(settings):
    methods = {name: (ta.UCB, some) for name, some in zip(AWKWARD, settings, strict=True)}
    study = ta.sweep(TESTBED, methods, 4, 20)
    ax, family = study.plot("gap").ax, study[AWKWARD[0]]
    assert_labels_are_clear(ax, 4)
    assert ax.get_xscale() == ("log" if min(settings[0]) else "linear")
    expected = sorted(zip(family.settings, family.score("gap").mean, strict=True))
    np.testing.assert_allclose(ax.lines[0].get_xydata(), expected)


def test_a_method_keeps_its_colour_and_no_two_curves_look_alike():
    agents = {
        "mine": ta.OneRun(lambda pull, k, n, rng: pull(0)),
        "c = 1": ta.UCB(1),
        "c = 2": ta.UCB(2),
        "ε": ta.EpsilonGreedy(),
    }
    lines = ta.simulate(TESTBED, agents, 2, 1).plot().ax.lines
    assert [line.get_color() for line in lines[1::2]] == [ta.PALETTE["UCB"], ta.PALETTE["ε-greedy"]]
    assert len({line.get_color() for line in lines}) == 4
    assert len({line.get_marker() for line in lines}) == 4


def test_names_stay_text_in_the_table():
    result = run(AWKWARD)
    assert "<script>" not in result._repr_html_()
    assert "$x^$" not in result._repr_html_()
    assert all(name in repr(result) for name in AWKWARD)
    assert format(result["$x^$"].score()) in repr(result)


def test_without_matplotlib_a_plot_is_one_line_and_a_table(monkeypatch, capsys):
    result, study = run("a"), ta.sweep(TESTBED, {"it": (ta.UCB, [1])}, 2, 2)
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "matplotlib.pyplot", None)
        assert repr(result.plot()) == repr(result)
        assert capsys.readouterr().out.count("\n") == 1
        assert repr(study.plot()) == repr(study)


@pytest.mark.parametrize("steps", [2001, 3000, 12_345])
def test_a_thinned_curve_keeps_the_spike(steps):
    assert 11 in run("a", 2, steps).plot(agents="a").ax.lines[0].get_xdata()


def test_a_style_that_the_caller_gives_wins_under_either_name():
    ax, curve = ta.axes(), run("a", steps=200)["a"].reward
    ta.draw_curve(ax, range(200), curve, "jagged", lw=3, ms=2)
    ta.draw_curve(ax, range(200), curve, "plain", marker="", ls="--")
    assert (ax.lines[0].get_linewidth(), ax.lines[0].get_markersize()) == (3, 2)
    assert (ax.lines[1].get_marker(), ax.lines[1].get_linestyle()) == ("", "--")


def test_settings_close_together_get_a_plain_axis():
    study = ta.sweep(TESTBED, {"it": (ta.UCB, [0.3, 0.35, 0.45])}, 2, 2)
    assert study.plot().ax.get_xscale() == "linear"


@pytest.mark.parametrize(
    ("mean", "stderr", "shown"),
    [
        (1.23456, 0.012, "1.235 ± 0.012"),
        (0.00029, 0.00004, "0.00029 ± 0.00004"),
        (2, 3e-17, "2.000 ± 0.000"),
    ],
)
def test_a_small_standard_error_gets_the_decimals_that_it_needs(mean, stderr, shown):
    assert repr(ta.Estimate(mean, stderr)) == shown
