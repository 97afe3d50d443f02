"""Grading a class: what changed since the last run, side by side, each result saved as it comes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool

from joblib import cpu_count
from tqdm import tqdm
from traitlets import TraitError

from tenarms.errors import UserError
from tenarms.grading import fingerprints
from tenarms.grading.assignment import Assignment
from tenarms.grading.course import CONFIG_FILE, Course
from tenarms.grading.downloads import Unused, read_hand_ins
from tenarms.grading.files import copy_receipts, replace_file
from tenarms.grading.gradebook import open_gradebook
from tenarms.grading.marking import Marked, RunSubmission, mark
from tenarms.grading.recording import Recorder
from tenarms.running.sandbox import require_sandbox


@dataclass
class Run:
    """What one run did."""

    students: list[str] = field(default_factory=list)  # those whose work was graded now
    unused: list[Unused] = field(default_factory=list)


def run_settings(course: Course) -> RunSubmission:
    """The course's limits and sandbox. Raises UserError if students' code cannot be run so."""
    try:
        settings = RunSubmission(config=course.config)
    except TraitError as error:
        raise UserError(f"{CONFIG_FILE}: {error}") from error
    settings.checked_limits()
    if settings.sandbox:
        require_sandbox()
    return settings


def autograde(
    course: Course,
    assignment: Assignment,
    students: Sequence[str],
    *,
    jobs: int | None = None,
    force: bool = False,
) -> Run:
    """Grade those of `students` whose work, tests or machinery changed, or all if `force`."""
    name = assignment.name
    settings = run_settings(course)
    shared = {
        "tests": fingerprints.of_tests(assignment),
        "machinery": fingerprints.of_machinery(
            assignment, (settings.sandbox, settings.checked_limits())
        ),
    }
    run = Run()
    with course.lock(), open_gradebook(course) as session:
        recorder = Recorder(session, course, assignment)
        before = {} if force else recorder.fingerprints()
        now = {
            student: {"work": fingerprints.of_work(course.submitted(student, name)), **shared}
            for student in students
        }
        run.students = [
            student
            for student in students
            if before.get(student) != now[student] or not course.autograded(student, name).exists()
        ]

        def work(student: str) -> tuple[str, Marked]:
            return student, mark(assignment, course.submitted(student, name), settings, course.root)

        # Threads are enough, as each waits for the process that runs its notebook. Unlike those
        # of concurrent.futures, these do not hold up Ctrl-C.
        with (
            ThreadPool(min(jobs or cpu_count(), len(run.students) or 1)) as pool,
            tqdm(total=len(run.students), desc=name, leave=False, disable=None) as progress,
        ):
            for student, marked in pool.imap_unordered(work, run.students):
                # The gradebook comes last: until it has the fingerprints, the next run starts over.
                path = course.autograded(student, name)
                replace_file(path, json.dumps(marked.notebook).encode())
                copy_receipts(course.submitted(student, name), path.parent)
                retry = {"machinery": ""} if marked.try_again else {}
                recorder.record(student, marked, now[student] | retry)
                run.unused += [Unused(f"{student}/{u.file}", u.reason) for u in marked.unused]
                progress.update()
        recorder.record_hand_ins(read_hand_ins(course, name))
    return run
