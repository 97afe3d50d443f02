"""From an empty environment to a graded class, adding each extra as the command advises."""

import csv
import json
import re
import shlex
import shutil
import sys

import pytest

from tests.install.environment import SOURCE, VERSIONS, Environment
from tests.install.sources import ROOT

NAME = "03-epsilon-greedy"
# Other tests run every solution on the locked versions.
CHECKED = (
    [NAME] if VERSIONS == "locked" else sorted(each.name for each in ROOT.glob("exercises/*/"))
)
WORK = "José's bandits"
SIMULATE = """
import tenarms as ta
from tenarms.checks import check

agents = {"\\u03b5-greedy": ta.EpsilonGreedy(0.1), "UCB": ta.UCB(2)}
result = ta.simulate(ta.GaussianBandit(), agents, runs=200, steps=1000)
result.plot("reward", "optimal").figure.savefig("plot.png")
study = ta.sweep(ta.GaussianBandit(), {"UCB": (ta.UCB, [1, 2])}, runs=9, steps=9, jobs=2)
study.plot().figure.savefig("study.png")
print(result["UCB"].reward.mean.mean())
"""


def follow_advice(environment, extra, *command, cwd=None):
    message = environment.run("tenarms", *command, status=2, cwd=cwd)
    assert "Traceback" not in message
    (advice,) = re.findall(r"^ +pip install (.*)", message, re.M)
    assert f"[{extra}]" in advice and advice.startswith("-e") == (SOURCE == "clone")
    environment.install(*shlex.split(advice))


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    environment = Environment(tmp_path_factory.mktemp("installed"))
    environment.run("tenarms", "start", WORK)
    return environment


@pytest.fixture(scope="module")
def student(reader):
    follow_advice(reader, "student", "check", f"{WORK}/{NAME}.ipynb")
    return reader


@pytest.fixture(scope="module")
def instructor(student):
    follow_advice(student, "teach", "grade", NAME, cwd=student.clone)
    return student


def solve(environment, name, path):
    """Write the exercise to `path`, with the solution's answers."""
    exercise = json.loads((environment.folder / WORK / f"{name}.ipynb").read_bytes())
    solution = json.loads((environment.clone / f"solutions/{name}/{name}.ipynb").read_bytes())
    answers = {cell["id"]: cell["source"] for cell in solution["cells"]}
    for cell in exercise["cells"]:
        if cell["id"].endswith("-answer"):
            cell["source"] = answers[cell["id"]]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(exercise, ensure_ascii=False), encoding="utf-8")
    return path


def test_a_reader_simulates_and_plots(reader):
    printed = reader.run("python", "-c", SIMULATE)
    assert float(printed.split()[-1]) == pytest.approx(1.391, abs=0.17)  # four standard errors
    assert (reader.folder / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_student_gets_every_exercise(reader):
    released = {file.name for file in reader.clone.glob("exercises/*/*.ipynb")}
    assert {file.name for file in (reader.folder / WORK).iterdir()} == released


def test_a_student_can_open_and_check_a_blank_notebook(student):
    assert "\n0 of the" in student.run("tenarms", "check", f"{WORK}/{NAME}.ipynb", status=1)
    assert shutil.which("jupyter-lab", path=student.programs)


@pytest.mark.parametrize("name", CHECKED)
def test_a_student_passes_with_right_answers(student, name):
    solved = solve(student, name, student.folder / "José.ipynb")
    assert "All checks pass" in student.run("tenarms", "check", solved)


def test_an_instructor_grades_a_class(instructor):
    course = instructor.clone
    solve(instructor, NAME, course / f"submitted/ada/{NAME}/{NAME}.ipynb")
    unprotected = [] if sys.platform == "linux" else ["--no-sandbox"]
    instructor.run("tenarms", "grade", NAME, *unprotected, cwd=course)
    with (course / f"grades/{NAME}.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["student"], row["status"], row["auto_score"]) == ("ada", "graded", row["auto_max"])
    assert "ε-greedy" in (course / f"feedback/ada/{NAME}/{NAME}.html").read_text(encoding="utf-8")
