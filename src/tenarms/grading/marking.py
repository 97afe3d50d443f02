"""One submission, from the student's files to marks: collect, rebuild, run, score."""

import re
import threading
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from traitlets import Bool, Dict
from traitlets.config import Configurable

from tenarms.errors import UserError
from tenarms.grading.assignment import Assignment, grade_id
from tenarms.grading.collect import Found, NeedsReview, find_notebook
from tenarms.grading.downloads import Unused
from tenarms.grading.results import Status
from tenarms.running.cells import CellResult, Limits
from tenarms.running.executor import run_cells
from tenarms.running.notebook_run import run_rebuilt
from tenarms.running.rebuild import Rebuilt, rebuild

# Python 3.11's `ast` can fail when two threads parse at once.
_PARSING = threading.Lock()


class RunSubmission(Configurable):
    """How students' code is run: `c.RunSubmission` in nbgrader_config.py."""

    sandbox = Bool(True, help="Keep students' code from your files and the network.", config=True)
    limits = Dict(help="Limits to change, such as {'cell_seconds': 60}.", config=True)

    def checked_limits(self) -> Limits:
        names = [each.name for each in fields(Limits)]
        for name in self.limits.keys() - names:
            raise UserError(f"there is no limit {name!r}. The limits are {', '.join(names)}.")
        return Limits(**self.limits)


@dataclass
class Marked:
    """What grading made of one submission."""

    status: Status
    note: str
    notebook: NotebookNode
    scores: dict[str, float | None] = field(default_factory=dict)  # by grade id
    messages: dict[str, str] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    unused: list[Unused] = field(default_factory=list)
    try_again: bool = False  # the cause may lie with this machine


def mark(assignment: Assignment, folder: Path, settings: RunSubmission, private: Path) -> Marked:
    """Grade the work in `folder`. Whatever is wrong with it affects this result alone."""
    try:
        with _PARSING:
            found = _collect(folder, assignment)
        rebuilt = found.rebuilt
        ran, rescues = _run(assignment, rebuilt, settings, private)
        finding = [f"Files: {'; '.join(found.repairs)}."] if found.repairs else []
        marked = _score(rebuilt, ran, finding + rebuilt.repairs + rescues)
        marked.unused = found.unused
    except NeedsReview as problem:
        marked = _unscored(assignment, str(problem))
    except (UserError, OSError):
        raise  # No sandbox, or a full disk: the same for the whole class.
    except Exception as error:
        marked = _unscored(assignment, f"Grading failed ({type(error).__name__}): {error}")
        marked.try_again = True
    marked.note = marked.note.encode(errors="replace").decode()  # It may quote any file name.
    marked.notebook.metadata.tenarms = NotebookNode(note=marked.note)
    return marked


def _collect(folder: Path, assignment: Assignment) -> Found:
    try:
        return find_notebook(folder, assignment.release)
    except OSError as error:
        raise NeedsReview(f"A file cannot be read: {error}.") from error


def _unscored(assignment: Assignment, cause: str) -> Marked:
    """No marks, and a blank notebook in which formgrader can take them by hand."""
    with _PARSING:
        blank = rebuild(assignment.release, assignment.release).notebook
    _add_instructors_parts(assignment, blank)
    return Marked(Status.NEEDS_REVIEW, cause, blank)


def _add_instructors_parts(assignment: Assignment, notebook: NotebookNode) -> None:
    """Put in the hidden tests, and the rubrics for formgrader to show."""
    cells, graded = {cell.id: cell for cell in notebook.cells}, assignment.graded_cells()
    for master, source in zip(assignment.master.cells, assignment.source.cells, strict=True):
        cell = cells[master.id]
        if cell.metadata.tenarms.role == "test":
            cell.source = master.source
            cell.metadata.nbgrader.checksum = master.metadata.nbgrader.checksum
        elif grade_id(cell) in graded:
            cell.metadata.tenarms.rubric = source.source


def _run(
    assignment: Assignment, rebuilt: Rebuilt, settings: RunSubmission, private: Path
) -> tuple[dict[str, CellResult], list[str]]:
    _add_instructors_parts(assignment, rebuilt.notebook)
    cells = [cell for cell in rebuilt.notebook.cells if cell.cell_type == "code"]
    limits = settings.checked_limits()
    run = partial(run_cells, limits=limits, sandbox=settings.sandbox, private=[private])
    results, rescues = run_rebuilt(rebuilt, cells, run)
    for count, cell in enumerate(cells, start=1):
        cell.outputs = nbformat.from_dict(results[cell.id].outputs)
        cell.execution_count = count
    return results, rescues


def _score(rebuilt: Rebuilt, ran: dict[str, CellResult], repairs: list[str]) -> Marked:
    marked = Marked(Status.GRADED, "", rebuilt.notebook, answers=rebuilt.answers)
    answers = {grade_id(cell): ran.get(cell.id) for cell in rebuilt.notebook.cells}
    doubts = []
    lacking = None
    for cell in rebuilt.notebook.cells:
        name, role, result = grade_id(cell), cell.metadata.tenarms.role, ran.get(cell.id)
        if result and role in ("answer", "helper"):
            lacking = result.missing_module or lacking
        if result and role == "setup" and result.outcome != "ok":
            raise RuntimeError(f"the set-up cell did not run: {result.message}")
        if not utils.is_grade(cell):
            continue
        marked.scores[name], _ = utils.determine_grade(cell)
        if role != "test":
            if marked.scores[name] == 0:
                marked.messages[name] = "You did not answer this question."
        elif result and result.outcome != "ok":
            answer = answers.get(f"{name}-answer")
            marked.messages[name] = _explain(result, answer)
            if doubt := _doubt(name, result, answer, lacking):
                marked.scores[name] = None
                doubts.append(doubt)
    if doubts:
        marked.status, marked.try_again = Status.NEEDS_REVIEW, True
    elif repairs:
        marked.status = Status.REPAIRED
    marked.note = " ".join(dict.fromkeys(doubts + repairs))
    return marked


def _explain(test: CellResult, answer: CellResult | None) -> str:
    if answer is None or answer.outcome == "ok" or answer.message == test.message:
        return test.message
    return f"Your answer's cell has an error. {answer.message}\n\n{test.message}"


def _doubt(name: str, test: CellResult, answer: CellResult | None, lacking: str | None) -> str:
    """Why a failed test may not be the answer's fault, or ""."""
    if test.outcome == "not-run":
        return "The notebook ran out of time before all of its tests had run."
    is_name_missing = re.search(r"NameError|not defined", _explain(test, answer))
    module = test.missing_module or (lacking if is_name_missing else None)
    return f"The answer to {name} needs {module}, which is not installed." if module else ""
