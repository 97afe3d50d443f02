"""Each student's result for an assignment, read afresh from the gradebook."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import sqlalchemy as sql
from nbgrader import api, utils
from sqlalchemy.orm import Session, contains_eager

from tenarms.errors import UserError
from tenarms.grading import fingerprints
from tenarms.grading.assignment import Assignment, load_assignment
from tenarms.grading.course import Course
from tenarms.grading.downloads import is_temporary_id
from tenarms.grading.gradebook import OUTCOMES, find_notebook, open_gradebook
from tenarms.running.rebuild.matching import task_title

MARK_TO_CONFIRM = "The work has changed since it was marked by hand."


class Status(StrEnum):
    """What became of a student's work. The last two have no score, which is not a score of 0."""

    GRADED = "graded"
    REPAIRED = "repaired"
    NEEDS_REVIEW = "needs-review"
    MISSING = "missing"


@dataclass(frozen=True, slots=True)
class Question:
    """One student's marks on one question."""

    name: str
    title: str
    max_score: float
    written: bool
    auto_score: float | None = None
    manual_score: float | None = None
    extra_credit: float = 0.0
    comment: str = ""
    message: str = ""  # why points were lost

    @property
    def score(self) -> float | None:
        """The instructor's mark if there is one, or else the automatic one."""
        mark = self.auto_score if self.manual_score is None else self.manual_score
        return None if mark is None else mark + self.extra_credit

    @property
    def unmarked(self) -> bool:
        return self.score is None


@dataclass(frozen=True, slots=True)
class Result:
    """One student's standing on one assignment."""

    student: str
    name: str
    status: Status
    note: str
    questions: tuple[Question, ...]
    late: bool = False
    seconds_late: float = 0.0  # by nbgrader's time stamp and due date
    penalty: float = 0.0  # from nbgrader's late plug-in; not taken off `score`

    @property
    def has_score(self) -> bool:
        return self.status in (Status.GRADED, Status.REPAIRED)

    @property
    def auto_score(self) -> float | None:
        """Points on the automatic questions, with the instructor's overrides."""
        points = sum(each.score or 0.0 for each in self.questions if not each.written)
        return points if self.has_score else None

    @property
    def auto_max(self) -> float:
        return sum(each.max_score for each in self.questions if not each.written)

    @property
    def score(self) -> float | None:
        """Points on all questions. An unmarked answer counts as 0."""
        return sum(each.score or 0.0 for each in self.questions) if self.has_score else None

    @property
    def max_score(self) -> float:
        return sum(each.max_score for each in self.questions)

    @property
    def unmarked(self) -> bool:
        """Whether a written answer still awaits its mark."""
        return self.has_score and any(each.unmarked for each in self.questions)


def load_results(course: Course, assignment: str) -> list[Result]:
    """The whole class, by student id, with the marks given in formgrader. Grades nothing."""
    built = load_assignment(course, assignment)
    remedy = f"Run: tenarms grade {assignment}"
    with open_gradebook(course) as session:
        if find_notebook(session, assignment) is None:
            raise UserError(f"{assignment} is not graded yet. {remedy}")
        names, marks = _names(session), _marks(session, assignment)
        rows = {
            row.SubmittedAssignment.student_id: row for row in _submissions(session, assignment)
        }
    submitters = set(course.submitters(assignment))
    roster = {student for student in names if not is_temporary_id(student)}
    blank, tests = _questions(built), fingerprints.of_tests(built)

    def why_stale(student: str) -> str:
        if student not in rows or rows[student].status is None:
            return "Not graded yet."
        if student not in submitters:
            return ""  # Once the work is cleared away, its grade stands.
        if rows[student].work != fingerprints.of_work(course.submitted(student, assignment)):
            return "The work has changed since it was graded."
        return "" if rows[student].tests == tests else "The tests have changed since it was graded."

    results = []
    for student in sorted(roster | submitters | rows.keys()):
        questions = tuple(replace(each, **marks.get((student, each.name), {})) for each in blank)
        result = Result(student, names.get(student, ""), Status.MISSING, "", questions)
        if student in submitters or student in rows:
            if stale := why_stale(student):
                result = _without_score(result, f"{stale} {remedy}")
            else:
                result = _as_recorded(result, rows[student])
        results.append(result)
    return results


def _without_score(result: Result, note: str) -> Result:
    questions = tuple(replace(each, auto_score=None) for each in result.questions)
    return replace(result, status=Status.NEEDS_REVIEW, note=note, questions=questions)


def _as_recorded(result: Result, row: Any) -> Result:
    status, notes = Status(row.status), [row.note]
    automatic = (each for each in result.questions if not each.written)
    if status is Status.NEEDS_REVIEW and not any(each.unmarked for each in automatic):
        status, notes = Status.REPAIRED, ["Marked by hand.", *notes]
    if row.marks_to_confirm:
        notes.append(MARK_TO_CONFIRM)
    seconds_late = row.SubmittedAssignment.total_seconds_late
    return replace(
        result,
        status=status,
        note=" ".join(notes).strip(),
        questions=tuple(
            replace(each, message=row.messages.get(each.name, "")) for each in result.questions
        ),
        late=row.late or seconds_late > 0,
        seconds_late=seconds_late,
        penalty=row.late_submission_penalty or 0.0,
    )


def _questions(assignment: Assignment) -> list[Question]:
    return [
        Question(
            name,
            task_title(assignment.release, name),
            float(cell.metadata.nbgrader.points),
            written=utils.is_solution(cell) or utils.is_task(cell),
        )
        for name, cell in assignment.graded_cells().items()
    ]


def _names(session: Session) -> dict[str, str]:
    query = sql.select(api.Student.id, api.Student.first_name, api.Student.last_name)
    return {student: " ".join(filter(None, name)) for student, *name in session.execute(query)}


def _submissions(session: Session, assignment: str) -> Iterable[Any]:
    notebook = api.SubmittedNotebook
    to_confirm = sql.select(api.Grade.notebook_id).where(
        api.Grade.needs_manual_grade,
        api.Grade.manual_score.is_not(None),
    )
    return session.execute(
        sql.select(
            api.SubmittedAssignment,
            notebook.late_submission_penalty,
            notebook.id.in_(to_confirm).label("marks_to_confirm"),
            *OUTCOMES.c,
        )
        .select_from(api.SubmittedAssignment)
        .join(api.Assignment)
        .join(notebook)
        .outerjoin(OUTCOMES, OUTCOMES.c.notebook_id == notebook.id)
        .where(api.Assignment.name == assignment)
        .options(contains_eager(api.SubmittedAssignment.assignment))  # for the due date
    )


def _marks(session: Session, assignment: str) -> dict[tuple[str, str], dict[str, Any]]:
    """The gradebook's part of each Question, by student and question."""

    def rows(model: Any, *columns: Any) -> Iterable[Any]:
        return session.execute(
            sql.select(api.SubmittedAssignment.student_id, api.BaseCell.name, *columns)
            .select_from(model)
            .join(model.cell)
            .join(model.notebook)
            .join(api.SubmittedNotebook.assignment)
            .join(api.SubmittedAssignment.assignment)
            .where(api.Assignment.name == assignment)
        )

    marks: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
    grade = api.Grade
    for student, name, auto, manual, extra in rows(
        grade, grade.auto_score, grade.manual_score, grade.extra_credit
    ):
        marks[student, name].update(auto_score=auto, manual_score=manual, extra_credit=extra or 0.0)
    for student, name, comment in rows(api.Comment, api.Comment.manual_comment):
        marks[student, name.removesuffix("-answer")]["comment"] = comment or ""
    return marks
