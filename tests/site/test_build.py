"""The build itself, on a one-chapter book with the real configuration and a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.site.pages import ROOT
from web.cache import TOOLING, cached

SECRET = "planted-secret"
PRIVATE = [
    "solutions/01-one/01-one.ipynb",
    "solutions/README.md",
    "tests/answers/01-one/task.toml",
    "submitted/ada/01-one/01-one.ipynb",
    "autograded/ada/01-one/01-one.ipynb",
    "feedback/ada/01-one/01-one.html",
    "grades/01-one.csv",
    "gradebook.db",
    "sample-class/chapters/01-one.md",
]
FRONT = """---
file_format: mystnb
kernelspec: {name: python3, display_name: Python 3}
---
# One
"""
CHAPTER = """
```{code-cell}
import tenarms as ta
with open(LOG, "a") as log:
    log.write("ran ")
print(ta.PALETTE["UCB"])
```

```{live} step-ucb
```
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def append(path, line):
    write(path, f"{path.read_text(encoding='utf-8')}\n{line}\n")


@pytest.fixture
def book(tmp_path):
    for name in ("web", "src", "references"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in (
        "node_modules",
        "package-lock.json",
        "requirements.lock",
        ".python-version",
        "Makefile",
    ):
        (tmp_path / name).symlink_to(ROOT / name)
    config = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))
    settings = config["sphinx"]["config"]
    # JupyterLite is slow to build, and has its own tests.
    settings["extensions"] = [name for name in settings["extensions"] if "lite" not in name]
    write(tmp_path / "_config.yml", yaml.safe_dump(config))
    write(
        tmp_path / "_toc.yml", "{format: jb-book, root: index, chapters: [file: chapters/01-one]}"
    )
    write(tmp_path / "index.md", "# Home")
    write(
        tmp_path / "chapters/01-one.md",
        FRONT + CHAPTER.replace("LOG", repr(str(tmp_path / "runs"))),
    )
    write(tmp_path / "exercises/01-one/01-one.ipynb", "{}")
    for name in PRIVATE:
        write(tmp_path / name, SECRET)
    return tmp_path


def build(book, passes=True):
    set_up = ["--old-file=.venv/.ready", "--old-file=node_modules/.ready"]
    command = ["make", "book", f"BIN={Path(sys.executable).parent}", *set_up]
    environment = os.environ | {"PYTHONPATH": str(book / "src")}
    make = subprocess.run(
        command,
        cwd=book,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (make.returncode == 0) == passes, make.stdout
    return make.stdout


def test_a_build_runs_only_what_is_stale_stops_at_mistakes_and_keeps_secrets(book):
    """One sitting of an author, since each build takes seconds to start."""
    chapter, page = book / "chapters/01-one.md", book / "_build/html/chapters/01-one.html"

    def runs():
        return len((book / "runs").read_text().split())

    # A warning fails the build.
    write(book / "index.md", "# Home\n```{live} ucb-d\n```")
    assert "no live figure 'ucb-d'" in build(book, passes=False)
    assert runs() == 1

    # It is given again though its page has not changed. Bad TeX stops the build too.
    good = chapter.read_text()
    append(chapter, "$\\nosuchmacro$")
    output = build(book, passes=False)
    assert "no live figure 'ucb-d'" in output and "nosuchmacro" in output

    # Neither prose nor the grader's code can change what a chapter computes.
    write(book / "index.md", "# Home")
    write(chapter, good + "\nA new sentence.\n")
    for part in TOOLING:
        append(book / "src/tenarms" / part / "__init__.py", "# An edit.")
    build(book)
    assert runs() == 1 and "A new sentence." in page.read_text(encoding="utf-8")
    files = [file for file in (book / "_build/html").rglob("*") if file.is_file()]
    assert not [file for file in files if SECRET.encode() in file.read_bytes()]

    # The simulator can, in the cell and in the live figure.
    append(book / "src/tenarms/plots/__init__.py", 'PALETTE["UCB"] = "#123456"')
    build(book)
    assert runs() == 2 and page.read_text(encoding="utf-8").count("#123456") == 2

    write(chapter, FRONT + "```{code-cell}\nassert 0, 'false' + ' claim'\n```")
    assert "false claim" in build(book, passes=False)


def test_an_interrupted_step_is_done_again_and_a_finished_one_is_not(tmp_path):
    def interrupted(folder):
        folder.mkdir()
        raise OSError("no space left")

    with pytest.raises(OSError, match="no space"):
        cached(tmp_path / "cache", [], interrupted)
    folder = cached(tmp_path / "cache", [], lambda new: (new / "whole").mkdir(parents=True))
    assert cached(tmp_path / "cache", [], interrupted) == folder
    assert (folder / "whole").exists()
