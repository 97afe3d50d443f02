"""Mark a student's saved notebook by its visible checks, mending it first as the grader would."""

import re
from dataclasses import dataclass
from enum import Enum
from functools import partial
from pathlib import Path

from nbformat import NotebookNode

from tenarms.checks import all_tasks
from tenarms.errors import UserError
from tenarms.running.cells import CellResult
from tenarms.running.executor import run_cells
from tenarms.running.notebook_file import NotebookError, read_notebook
from tenarms.running.notebook_run import run_rebuilt
from tenarms.running.rebuild import Rebuilt, rebuild
from tenarms.running.rebuild.matching import task_title
from tenarms.running.released import released_notebooks


class NotAnExercise(NotebookError):
    """A notebook that holds none of the course's tasks."""


class Verdict(Enum):
    PASSED = "passed"
    FAILED = "failed"
    BLANK = "not answered"
    CHOSEN = "answered; your instructor has the key"
    WRITTEN = "answered; marked by hand"
    UNWRITTEN = "not answered; marked by hand"


@dataclass(frozen=True)
class Mark:
    """One task. `message` says what went wrong, if its verdict is FAILED."""

    title: str
    points: float
    verdict: Verdict
    instructor_only: bool
    message: str = ""

    @property
    def earned(self) -> float | None:
        """None if only the instructor can tell."""
        if self.verdict in (Verdict.CHOSEN, Verdict.WRITTEN):
            return None
        return self.points if self.verdict is Verdict.PASSED else 0


@dataclass(frozen=True)
class Report:
    assignment: str
    marks: list[Mark]
    notes: list[str]
    is_started: bool

    @property
    def all_pass(self) -> bool:
        return not any(mark.verdict in (Verdict.FAILED, Verdict.BLANK) for mark in self.marks)


def notebooks_in(path: Path) -> list[Path]:
    """A folder's notebooks, or else those one level down. Any other path stands for itself."""
    if not path.is_dir():
        return [path]
    found = sorted(path.glob("[!.]*.ipynb")) or sorted(path.glob("[!.]*/[!.]*.ipynb"))
    if not found:
        raise UserError(f"{path} holds no notebook. Get the exercises with: tenarms start DIR")
    return found


def check_notebook(path: Path) -> Report:
    """Run the notebook from the top, in its own folder, and mark each task."""
    assignment, rebuilt = _recognise(read_notebook(path), path.name)
    code = [cell for cell in rebuilt.notebook.cells if cell.cell_type == "code"]
    # What follows the last test cannot change a mark, and with no answer nothing can.
    while code and not (rebuilt.answers and _role(code[-1]) == "test"):
        code.pop()
    folder = path.absolute().parent
    run = partial(run_cells, sandbox=False, folder=folder)
    results, rescues = run_rebuilt(rebuilt, code, run) if code else ({}, [])
    ran = [results[cell.id] for cell in code]

    graded = [
        cell for cell in rebuilt.notebook.cells if "points" in cell.metadata.get("nbgrader", {})
    ]
    marks = [_mark(cell, rebuilt, results) for cell in graded]
    notes = rebuilt.repairs + rescues + _other_failures(code, ran)
    notes += _import_problems(code, ran, folder)
    return Report(assignment, marks, notes, bool(rebuilt.answers))


def _recognise(saved: NotebookNode, name: str) -> tuple[str, Rebuilt]:
    """The assignment of which this notebook holds the most, whatever the file is called."""
    candidates = {
        assignment: rebuild(read_notebook(release), saved)
        for assignment, release in released_notebooks().items()
    }
    assignment = max(candidates, key=lambda each: candidates[each].recognised)
    if not candidates[assignment].recognised:
        cause = "is not one of the course's exercise notebooks. Get those with: tenarms start DIR"
        raise NotAnExercise(name, cause)
    return assignment, candidates[assignment]


def _mark(cell: NotebookNode, rebuilt: Rebuilt, results: dict[str, CellResult]) -> Mark:
    task, points = cell.metadata.nbgrader.grade_id, cell.metadata.nbgrader.points
    title = task_title(rebuilt.notebook, task)
    answered = task in rebuilt.answers
    if _role(cell) != "test":
        return Mark(title, points, Verdict.WRITTEN if answered else Verdict.UNWRITTEN, True)
    key_is_hidden = task in all_tasks() and all_tasks()[task].key_is_hidden
    test = results.get(cell.id)
    if test is None or (test.outcome != "ok" and not answered):
        return Mark(title, points, Verdict.BLANK, key_is_hidden)
    if test.outcome == "ok":
        return Mark(
            title, points, Verdict.CHOSEN if key_is_hidden else Verdict.PASSED, key_is_hidden
        )
    message = test.message
    answer = results.get(f"{task}-answer")
    if answer is not None and answer.outcome != "ok":
        message = (
            f"The answer's cell failed:\n{_with_lines(answer)}\nThen its check said:\n{message}"
        )
    return Mark(title, points, Verdict.FAILED, key_is_hidden, message)


def _other_failures(code: list[NotebookNode], ran: list[CellResult]) -> list[str]:
    """Cells that failed although no task's message may show it."""
    return [
        f"In the cell that starts `{_first_line(cell)}`: {result.message}"
        for cell, result in zip(code, ran, strict=True)
        if result.outcome != "ok" and _role(cell) not in ("answer", "test")
    ]


def _import_problems(code: list[NotebookNode], ran: list[CellResult], folder: Path) -> list[str]:
    sources = "\n".join(cell.source for cell in code)
    imported = set(re.findall(r"^\s*(?:import|from) +(\w+)", sources, re.M))
    return [
        f"Only the notebook is handed in, so the grader will not find {module}.py. "
        "Copy what you use from it into a cell."
        for module in sorted(imported)
        if (folder / f"{module}.py").is_file() and f"writefile {module}.py" not in sources
    ] + [
        f"The module {module} is not installed. Use only the libraries that the notebook lists."
        for module in sorted({result.missing_module for result in ran if result.missing_module})
    ]


def _first_line(cell: NotebookNode) -> str:
    return cell.source.strip().partition("\n")[0][:60]


def _with_lines(result: CellResult) -> str:
    return "\n".join(result.outputs[-1]["traceback"])


def _role(cell: NotebookNode) -> str:
    return cell.metadata.tenarms.role
