"""The course in the browser's Python. One kernel serves every test, so the plots come last."""

import json

import pytest

from tests.site.pages import ROOT

SOLUTIONS = sorted(ROOT.glob("solutions/*/*.ipynb"))
PLOT = """
import tenarms as ta
ta.simulate(ta.GaussianBandit(), {"UCB": ta.UCB(2)}, runs=2000, steps=1000).plot()
"""


def test_default_integers_have_32_bits(lite):
    assert lite.notebook.execute("import numpy; print(numpy.arange(3).dtype)").printed == "int32\n"


@pytest.mark.parametrize("solution", SOLUTIONS, ids=lambda path: path.stem)
def test_a_solution_passes_every_check_without_matplotlib(lite, solution):
    cells = json.loads(solution.read_bytes())["cells"]
    code = {cell["id"]: "".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"}
    finale = code.pop("finale")
    lite.distribution.requests.clear()
    lite.notebook.execute("%reset -f")
    for name, source in code.items():
        assert lite.notebook.execute(source).error == "", name
    assert lite.distribution.requests == []

    ending = lite.notebook.execute(finale)
    assert "\n" not in ending.error
    assert (ending.printed + ending.error).count("matplotlib could not be loaded") == 1


def test_a_plot_falls_back_on_one_line_and_a_table(lite):
    output = lite.notebook.execute(PLOT)
    assert output.error == "" and output.printed.count("\n") == 1
    assert output.printed.startswith("matplotlib could not be loaded")
    (table,) = output.shown
    assert "<table" in table["text/html"]
    assert float(table["text/plain"].split("UCB")[1].split()[0]) == pytest.approx(1.391, abs=0.055)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("unreachable", "out of reach"), ("missing", "error 404"), ("altered", "wrong checksum")],
)
def test_a_failed_import_names_its_cause_and_installs_nothing(lite, fault, cause):
    lite.distribution.fault = fault
    error = lite.notebook.execute("import matplotlib.pyplot as plt").error
    assert cause in error and "\n" not in error
    assert "No module named" in lite.notebook.execute("import cycler").error


def test_the_first_plot_fetches_matplotlib_once(lite):
    lite.distribution.fault = None
    lite.distribution.requests.clear()
    assert (
        lite.notebook.execute("import tenarms; print(tenarms.plots.can_draw())").printed == "True\n"
    )
    output = lite.notebook.execute("import matplotlib.pyplot as plt; print(plt.origin)")
    assert output.printed == "mock cycler\n"
    assert lite.distribution.requests == list(lite.distribution.files)
