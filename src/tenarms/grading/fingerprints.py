"""Digests that tell whether a recorded grade still holds.

A change to the work or the tests makes a score stale. A change to the machinery (the rest of the
notebook, this package, the limits) is a reason to grade again, but the score stands until then.
"""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import tenarms
from tenarms.grading.assignment import Assignment

_PACKAGE = Path(tenarms.__file__).parent


def of_work(folder: Path) -> str:
    """Of the names and contents of what a student handed in."""
    # A file manager leaves these behind when the instructor only looks into the folder.
    litter = {".DS_Store", "Thumbs.db", "desktop.ini", ".ipynb_checkpoints"}
    files = (
        path for path in folder.rglob("*") if litter.isdisjoint(path.relative_to(folder).parts)
    )
    return _digest(_files(folder, files))


def of_tests(assignment: Assignment) -> str:
    """Of the graded cells, their points, and the chapter's checks."""
    cells = [cell.metadata.nbgrader.checksum for cell in assignment.graded_cells().values()]
    chapter = assignment.name.partition("-")[0]
    checks = (_PACKAGE / "checks" / "tasks").glob(f"ch{chapter}_*.py")
    return _digest([*cells, *_files(_PACKAGE, checks)])


def of_machinery(assignment: Assignment, settings: object) -> str:
    """Of all else that can change a score."""
    cells = [cell.source for cell in assignment.source.cells]
    return _digest([*cells, repr(settings), *_files(_PACKAGE, _PACKAGE.rglob("*.py"))])


def of_page(*contents: object) -> str:
    """Of what a feedback page shows, and of the code that lays it out."""
    return _digest([_layout(), *map(repr, contents)])


@cache
def _layout() -> str:
    return _digest(_files(_PACKAGE, (_PACKAGE / "grading" / "feedback").glob("*.*")))


def _files(root: Path, paths: Iterable[Path]) -> Iterable[str]:
    for path in sorted(paths):
        if path.is_file():
            yield path.relative_to(root).as_posix()
            try:
                with path.open("rb") as file:
                    yield hashlib.file_digest(file, "sha256").hexdigest()
            except PermissionError:
                yield "unreadable"


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()
