"""A student's feedback: one page that needs nothing else and runs nothing."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from tenarms.errors import UserError
from tenarms.grading import fingerprints
from tenarms.grading.assignment import Assignment
from tenarms.grading.course import Course
from tenarms.grading.feedback import markup
from tenarms.grading.files import copy_receipts, replace_file
from tenarms.grading.pages import templates
from tenarms.grading.results import Question, Result

WITHHELD = "[a hidden test]"


@dataclass(frozen=True)
class Part:
    """A cell as the page shows it, and the question whose marks follow it, if any."""

    label: str
    html: list[Markup]
    question: Question | None = None
    anchor: str = ""


def write_feedback(course: Course, assignment: Assignment, results: Iterable[Result]) -> None:
    """Bring the page of each student who has been through grading up to date with their marks."""
    withhold = _censor(assignment)
    with course.lock():
        for result in results:
            graded = course.autograded(result.student, assignment.name)
            if not graded.exists():
                continue
            path = course.feedback(result.student, assignment.name)
            stat = graded.stat()
            digest = fingerprints.of_page(result, stat.st_size, stat.st_mtime_ns)
            if digest.encode() not in _head(path):
                page = _template().render(
                    assignment=assignment.name,
                    result=result,
                    digest=digest,
                    parts=list(_parts(_cells(graded, result), result, withhold)),
                    withhold=withhold,
                )
                replace_file(path, page.encode(errors="replace"))
            copy_receipts(graded.parent, path.parent)


def _head(path: Path) -> bytes:
    if not path.exists():
        return b""
    with path.open("rb") as file:
        return file.read(500)


def _cells(graded: Path, result: Result) -> list[dict[str, Any]]:
    if all(question.auto_score is None for question in result.questions):
        return []  # The notebook is only a blank, or of earlier work.
    try:
        return json.loads(graded.read_bytes())["cells"]
    except (ValueError, KeyError) as error:
        raise UserError(f"{graded} is damaged. Delete it and grade again.") from error


def _censor(assignment: Assignment) -> Callable[[str], str]:
    """A function that takes hidden tests out of what a student's code printed or raised."""
    public = "\n".join(cell.source for cell in assignment.release.cells)
    lines = {line.strip() for cell in assignment.master.cells for line in cell.source.splitlines()}
    # A short line, such as a closing bracket, gives nothing away and could be anyone's.
    hidden = [line for line in lines if len(line) > 12 and line not in public]
    forms = sorted({*hidden, *(line.replace("'", r"\'") for line in hidden)}, key=len, reverse=True)
    # Any key goes, or a student who printed each letter's line would see which one is hidden.
    any_key = r"""(?m:^.*\bkey=\\?["'].*)"""
    return partial(re.compile("|".join([any_key, *map(re.escape, forms)])).sub, WITHHELD)


def _parts(
    cells: list[dict[str, Any]], result: Result, withhold: Callable[[str], str]
) -> Iterator[Part]:
    questions = {question.name: question for question in result.questions}
    for cell in cells:
        role = cell["metadata"].get("tenarms", {}).get("role")
        question = questions.get(cell["metadata"].get("nbgrader", {}).get("grade_id"))
        source = "".join(cell["source"])
        if role == "given":
            yield Part("", [markup.prose(source)], question, anchor=cell["id"])
        elif role not in ("setup", "answer", "helper", "added", "finale"):
            yield Part("", [], question)  # Of a test, only the marks.
        else:
            show = markup.code if cell["cell_type"] == "code" else markup.typed
            outputs = [markup.output(each, withhold) for each in cell.get("outputs", [])]
            added = "A cell that you added"
            label = {"answer": "Your answer", "helper": added, "added": added}.get(role, "")
            yield Part(label, [show(source), *outputs], question)


@cache
def _template() -> jinja2.Template:
    environment = templates(__name__)
    environment.filters |= {
        "points": lambda number: f"{number:g}",
        "inline": markup.inline,
        "comment": markup.comment,
    }
    environment.globals["code_style"] = markup.CODE_STYLE
    return environment.get_template("page.html")
