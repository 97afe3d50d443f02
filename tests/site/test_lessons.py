"""The notebook that "Download the chapter" gives."""

import re
import subprocess
import sys

import jupytext
import nbformat
import pytest

from tests.site.pages import CHAPTERS, ROOT, SITE, parsed
from web.cache import TOOLING


def lesson(name):
    return nbformat.read(SITE / "lessons" / f"{name}-lesson.ipynb", 4)


def sources(notebook, kind):
    return [cell.source.strip() for cell in notebook.cells if cell.cell_type == kind]


@pytest.mark.parametrize("name", CHAPTERS)
def test_lesson_has_the_chapters_code_and_plain_markdown(name):
    notebook, chapter = lesson(name), jupytext.read(ROOT / "chapters" / f"{name}.md")
    nbformat.validate(notebook)
    # The build's cache would not notice a change to these.
    assert not re.search(rf"tenarms\.({'|'.join(TOOLING)})", "".join(sources(chapter, "code")))

    chapter.cells = [c for c in chapter.cells if "remove-cell" not in c.metadata.get("tags", [])]
    assert sources(notebook, "code") == sources(chapter, "code")
    prose = "\n".join(sources(notebook, "markdown"))
    assert not re.search(r"```\{|:::|\{\w+\}`|<span|application/json", prose)
    for index, _ in enumerate(parsed(f"chapters/{name}").select(".exercise"), 1):
        assert f"**Problem {int(name[:2])}.{index}" in prose


def test_no_lesson_needs_a_name_from_a_removed_cell():
    command = [
        "ruff",
        "check",
        "--isolated",
        "--no-cache",
        "--select",
        "F821",
        "--no-respect-gitignore",
    ]
    lessons = [SITE / "lessons" / f"{name}-lesson.ipynb" for name in CHAPTERS]
    ruff = subprocess.run(
        [sys.executable, "-m", *command, *lessons], capture_output=True, text=True
    )
    assert ruff.returncode == 0, ruff.stdout


def test_a_lesson_runs_in_an_empty_folder(tmp_path):
    program = "\n".join(
        ["import matplotlib; matplotlib.use('agg')", *sources(lesson("01-testbed"), "code")]
    )
    run = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
