"""What nbgrader_config.py plugs into nbgrader's own commands and formgrader's buttons.

A preprocessor comes too late for most accidents. By then nbgrader has deleted the old output,
skipped a renamed notebook, or stopped at an unreadable one. It builds its exporter before any of
that, so ours take the job from there and do it with the code that `tenarms` uses.
"""

import csv
import fnmatch
import io
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.api import Gradebook
from nbgrader.converters import BaseConverter, NbGraderException
from nbgrader.plugins import ExportPlugin

from tenarms.errors import UserError
from tenarms.grading.assignment import load_assignment
from tenarms.grading.autograde import autograde
from tenarms.grading.course import Course
from tenarms.grading.feedback import write_feedback
from tenarms.grading.release import release
from tenarms.grading.report.spreadsheet import as_text
from tenarms.grading.report.terminal import summary
from tenarms.grading.results import Result, load_results


class _Step(NotebookExporter):
    """Does the work of the nbgrader converter that builds it."""

    def __init__(self, parent: BaseConverter, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        self.converter = parent
        parent.convert_notebooks = self._convert_all

    def convert(self, course: Course, name: str) -> None:
        raise NotImplementedError

    def is_chosen(self, student: str) -> bool:
        """Whether `--student` and the excluded ids leave this student in."""
        chosen = self.converter.coursedir
        is_named = student == chosen.student_id or fnmatch.fnmatchcase(student, chosen.student_id)
        return is_named and student not in chosen.student_id_exclude.split(",")

    def _convert_all(self) -> None:
        chosen = self.converter.coursedir
        try:
            course = Course(Path(chosen.root), self.converter.config)
            names = fnmatch.filter(course.assignments(), chosen.assignment_id)
            for name in names or [chosen.assignment_id]:
                self.convert(course, name)
        except (UserError, OSError, ModuleNotFoundError) as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from error


class ReleaseStep(_Step):
    """For `nbgrader generate_assignment`."""

    def convert(self, course: Course, name: str) -> None:
        release(course, [name], gradebook=not self.converter.no_database)
        self.log.info("Released %s", course.exercise(name))


class AutogradeStep(_Step):
    """For `nbgrader autograde`."""

    def convert(self, course: Course, name: str) -> None:
        if not self.config.Execute.get("enabled", True):
            raise UserError(
                "--no-execute would trust the outputs that students saved. Leave it out."
            )
        students = list(filter(self.is_chosen, course.submitters(name)))
        run = autograde(course, load_assignment(course, name), students, force=self.converter.force)
        results = [each for each in load_results(course, name) if self.is_chosen(each.student)]
        for line in summary(name, results, len(run.students)):
            self.log.info("%s", line)


class FeedbackStep(_Step):
    """For `nbgrader generate_feedback`."""

    def convert(self, course: Course, name: str) -> None:
        results = [each for each in load_results(course, name) if self.is_chosen(each.student)]
        write_feedback(course, load_assignment(course, name), results)
        self.log.info("Feedback on %s is in %s/", name, course.directories.feedback_directory)


class Export(ExportPlugin):
    """For `nbgrader export`: its usual columns, then a status. No score is not a score of 0."""

    COLUMNS = (
        "assignment,duedate,timestamp,student_id,last_name,first_name,email,"
        "raw_score,late_submission_penalty,score,max_score,status,note"
    )

    def export(self, gradebook: Gradebook) -> None:
        destination = Path(self.to or "grades.csv")
        try:
            text = io.StringIO()
            writer = csv.writer(text, lineterminator="\n")
            writer.writerow(self.COLUMNS.split(","))
            writer.writerows(self._rows(gradebook))
            destination.write_bytes(text.getvalue().encode())
        except (UserError, OSError) as error:
            self.parent.fail("%s", error)
        self.log.info("Exported grades to %s", destination)

    def _rows(self, gradebook: Gradebook) -> list[list[object]]:
        course = Course(Path(self.parent.coursedir.root), self.config)
        students = {student.id: student for student in gradebook.students}
        rows = []
        for assignment in gradebook.assignments:
            if not (assignment.notebooks and _is_listed(assignment.name, self.assignment)):
                continue
            times = {each.student_id: each.timestamp for each in assignment.submissions}
            for result in load_results(course, assignment.name):
                if _is_listed(result.student, self.student):
                    student = students.get(result.student)
                    person = [
                        getattr(student, key, "") for key in ("last_name", "first_name", "email")
                    ]
                    when = [assignment.duedate, times.get(result.student)]
                    row = [assignment.name, *when, result.student, *person, *_standing(result)]
                    rows.append([as_text(each) if isinstance(each, str) else each for each in row])
        return rows


def _is_listed(name: str, chosen: list[object]) -> bool:
    return not chosen or name in map(str, chosen)


def _standing(result: Result) -> list[object]:
    scores: list[object] = [None] * 3
    if result.score is not None:
        scores = [result.score, result.penalty, max(0.0, result.score - result.penalty)]
    note = f"A written answer is not marked yet. {result.note}" if result.unmarked else result.note
    return [*scores, result.max_score, result.status.value, note.strip()]
