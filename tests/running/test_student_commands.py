"""`tenarms start` and `tenarms check`, as a student uses them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tenarms
from tenarms.cli import main
from tenarms.running.notebook_file import read_notebook
from tenarms.running.rebuild import rebuild
from tenarms.running.released import released_notebooks
from tests.running.helpers import TASK, WRONG

ASSIGNMENT = "03-epsilon-greedy"
SOLUTION = Path(__file__).parents[2] / "solutions" / ASSIGNMENT / f"{ASSIGNMENT}.ipynb"


def solved(**answers):
    notebook = json.loads(SOLUTION.read_bytes())
    for cell in notebook["cells"]:
        task, _, part = cell["id"].partition("-")
        if part == "answer" and task in answers:
            cell["source"] = answers[task]
    return notebook


def save(folder, notebook, encoding="utf-8"):
    path = folder / "my work (1).ipynb"
    path.write_text(json.dumps(notebook, ensure_ascii=False), encoding=encoding)
    return path


def points(output):
    return re.findall(r"  ([\d?]+)/(\d+)  ", output)


def test_start_copies_each_exercise_and_never_overwrites(tmp_path, capsys):
    folder = tmp_path / "new" / "bandits"
    assert main(["start", str(folder)]) == 0
    assert "jupyter lab" in capsys.readouterr().out
    releases = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert releases.keys() == {path.name for path in released_notebooks().values()}

    first, *_, last = sorted(folder.iterdir())
    first.write_text("my work")
    last.unlink()
    assert main(["start", str(folder)]) == 0
    assert "Copied 1 notebook " in capsys.readouterr().out
    assert (first.read_text(), last.read_bytes()) == ("my work", releases[last.name])

    assert main(["start", str(first)]) == 2
    assert "is a file" in capsys.readouterr().err


@pytest.mark.parametrize("site", [None, "https://example.invalid/a course/"])
def test_links_lead_to_the_site_or_become_text_and_grading_sees_no_change(tmp_path, site):
    assert main(["start", str(tmp_path), *(["--site", site] if site else [])]) == 0
    for path in released_notebooks().values():
        copy = tmp_path / path.name
        assert b"../" not in copy.read_bytes()
        rebuilt = rebuild(read_notebook(path), read_notebook(copy))
        assert (rebuilt.answers, rebuilt.repairs) == ({}, [])
    link = f"[worked problem 3.1](https://example.invalid/a%20course/chapters/{ASSIGNMENT}.html#"
    text = (tmp_path / SOLUTION.name).read_text(encoding="utf-8")
    assert (link if site else " worked problem 3.1") in text


def test_check_takes_a_folder_or_several_notebooks(tmp_path, capsys):
    assert main(["check", str(tmp_path)]) == 2
    assert "holds no notebook" in capsys.readouterr().err
    right = save(tmp_path, solved())
    scratch = tmp_path / "Untitled.ipynb"
    scratch.write_text('{"cells": []}')
    assert main(["check", str(tmp_path)]) == 0
    assert "All checks pass" in capsys.readouterr().out

    right.unlink()
    blank = str(released_notebooks()[ASSIGNMENT])
    assert main(["check", blank, str(tmp_path)]) == 1
    assert main(["check", str(scratch), blank]) == 2
    assert capsys.readouterr().out.count(f"{blank}: not started") == 2


def test_a_stray_notebook_beside_a_release_is_not_handed_out(tmp_path, monkeypatch):
    folder = tmp_path / "exercises" / ASSIGNMENT
    folder.mkdir(parents=True)
    for name in (ASSIGNMENT, "Untitled"):
        (folder / f"{name}.ipynb").touch()
    monkeypatch.setattr(tenarms, "__file__", str(tmp_path / "__init__.py"))
    assert released_notebooks() == {ASSIGNMENT: folder / f"{ASSIGNMENT}.ipynb"}


def test_check_without_ipython_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "IPython", None)
    assert main(["check", str(SOLUTION)]) == 2
    assert "needs IPython" in capsys.readouterr().err


def test_a_blank_notebook_earns_nothing(capsys):
    assert main(["check", str(released_notebooks()[ASSIGNMENT])]) == 1
    output = capsys.readouterr().out
    assert {earned for earned, _ in points(output)} == {"0"}
    assert output.count("not answered") == len(points(output)) >= 6


def test_right_answers_pass_in_a_damaged_notebook_and_an_ascii_locale(tmp_path):
    notebook = solved()
    cells = [cell for cell in notebook["cells"] if cell["id"] not in ("setup", TASK)]
    notebook["cells"] = [
        {"cell_type": cell["cell_type"], "source": cell["source"], "metadata": {}}
        for cell in cells + cells[-6:-3]
    ]
    path = save(tmp_path, notebook, "utf-8-sig")
    (tmp_path / "random.py").write_text("raise RuntimeError")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    without_nbgrader = (
        "import sys; sys.modules.update(nbgrader=None, landlockpy=None, seccompy=None);"
        "from tenarms.cli import main; sys.exit(main())"
    )
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = subprocess.run(
        [sys.executable, "-P", "-c", without_nbgrader, "check", path.name],
        cwd=tmp_path,
        env=os.environ | ascii_only,
        capture_output=True,
        encoding="ascii",
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert all(earned in (worth, "?") for earned, worth in points(done.stdout))
    unknown = sum(int(worth) for earned, worth in points(done.stdout) if earned == "?")
    assert f"Only your instructor can check the other {unknown} " in done.stdout
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_each_failure_is_explained_and_an_edited_test_hides_none(tmp_path, capsys):
    (tmp_path / "mine.py").write_text("")
    notebook = solved(
        **{TASK: f"import mine\n{WRONG}", "long_run_reward": "long_run_reward = 1 / 0"}
    )
    next(cell for cell in notebook["cells"] if cell["id"] == TASK)["source"] = "pass"
    assert main(["check", str(save(tmp_path, notebook))]) == 1
    output = capsys.readouterr().out
    assert [earned for earned, _ in points(output)].count("0") == 2
    assert "expected" in output
    assert "line 1: long_run_reward = 1 / 0\n    ZeroDivisionError" in output
    assert "the grader will not find mine.py" in output


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "does not exist"),
        ('{"cells": [', "truncated"),
        ("%PDF-1.4", "a PDF"),
        ('{"cells": [{"source": "1 + 1"}]}', "not one of the course's exercise notebooks"),
    ],
)
def test_another_file_gets_one_plain_message(tmp_path, capsys, content, cause):
    path = tmp_path / "work.ipynb"
    if content is not None:
        path.write_text(content)
    assert main(["check", str(path)]) == 2
    output, error = capsys.readouterr()
    assert (output, error.count("\n")) == ("", 1)
    assert cause in error
