"""All of `tenarms grade`: unpack, autograde, write feedback, report."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tenarms.errors import UserError
from tenarms.grading.assignment import load_assignment
from tenarms.grading.autograde import autograde, run_settings
from tenarms.grading.collect import is_blank
from tenarms.grading.course import Course
from tenarms.grading.downloads import Unused, unpack
from tenarms.grading.feedback import write_feedback
from tenarms.grading.report import write_grades
from tenarms.grading.results import Result, load_results


@dataclass(frozen=True)
class Graded:
    """A class after grading."""

    results: list[Result]
    ran: list[str]  # the students whose work was graded in this run
    unused: list[Unused]
    table: Path
    report: Path


def grade(
    course: Course,
    name: str,
    download: Path | None = None,
    *,
    jobs: int | None = None,
    force: bool = False,
) -> Graded:
    """Grade an assignment. Stopped at any point, it loses nothing and can be run again."""
    assignment = load_assignment(course, name)
    run_settings(course)  # Refuse before anything is unpacked.
    with course.lock():
        unpacked = unpack(course, name, download, partial(is_blank, release=assignment.release))
        students = course.submitters(name)
        if not students:
            folder = course.submitted("STUDENT", name).relative_to(course.root)
            raise UserError(
                f"nobody has handed in {name}. Name a download after the assignment, "
                f"or put each student's notebook in {folder}/."
            )
        run = autograde(course, assignment, students, jobs=jobs, force=force)
        results = load_results(course, name)
        write_feedback(course, assignment, results)
        table, report = write_grades(course, name, results)
    return Graded(results, run.students, unpacked.unused + run.unused, table, report)
