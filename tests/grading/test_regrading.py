"""Second runs: what is graded again, what is kept, and what a crash leaves behind."""

import copy
import errno
import shutil
import sys
import time
from itertools import count
from pathlib import Path

import pytest
import sqlalchemy
from sqlalchemy.orm import Session

from tenarms.cli import main
from tenarms.errors import UserError
from tenarms.grading import fingerprints, marking
from tenarms.grading.course import Course
from tenarms.grading.grade import grade
from tenarms.grading.release import release
from tenarms.grading.report.terminal import summary
from tenarms.grading.results import load_results
from tests.grading.helpers import (
    CHOICE,
    FUNCTION,
    NAME,
    VALUE,
    WRITTEN,
    WRONG,
    blank,
    cell,
    edit_source,
    fresh_clone,
    graded,
    hand_in,
    lost,
    mark_by_hand,
    question,
    solved,
    start,
)

COMMENT = "Say <why> too."


@pytest.fixture(scope="module")
def marked_once(tmp_path_factory):
    course = fresh_clone(tmp_path_factory.mktemp("course"))
    hand_in(course, "ana", solved())
    hand_in(course, "ben", blank())
    grade(course, NAME)
    mark_by_hand(course, "ana", WRITTEN, 1.5, COMMENT)
    return course.root


@pytest.fixture
def course(marked_once, tmp_path):
    return Course(shutil.copytree(marked_once, tmp_path / "course"))


def kept_by_hand(result):
    return (question(result, WRITTEN).score, question(result, WRITTEN).comment) == (1.5, COMMENT)


def test_a_second_run_grades_nothing_but_brings_marks_to_the_feedback(course, monkeypatch, capsys):
    monkeypatch.chdir(course.root)
    assert main(["grade", NAME]) == 0
    assert "2 graded, 0 repaired, 0 need review, 0 missing (0 graded now" in capsys.readouterr().out
    page = course.feedback("ana", NAME).read_text("utf-8")
    assert "1.5 of " in page
    assert "Say &lt;why&gt; too." in page


def test_changed_work_alone_is_graded_again_and_its_old_score_is_never_shown(course):
    hand_in(course, "ana", solved(**{FUNCTION: WRONG}))
    ana, ben = load_results(course, NAME)
    assert (ana.status, ana.score, ben.status) == ("needs-review", None, "graded")
    done = grade(course, NAME)
    assert done.ran == ["ana"]
    assert lost(done.results[0]) == {FUNCTION}
    assert kept_by_hand(done.results[0])
    assert summary(NAME, done.results, 1)[-1].endswith("the work has changed since: ana.")


def test_limits_force_and_a_deleted_result_each_cause_grading(course):
    course.autograded("ben", NAME).unlink()
    assert grade(course, NAME).ran == ["ben"]
    assert grade(course, NAME, force=True).ran == ["ana", "ben"]
    course.config.RunSubmission.limits = {"cell_seconds": 30}
    assert grade(course, NAME).ran == ["ana", "ben"]


def test_a_change_to_the_checks_causes_grading(course, tmp_path, monkeypatch):
    package = shutil.copytree(fingerprints._PACKAGE, tmp_path / "package")
    monkeypatch.setattr(fingerprints, "_PACKAGE", package)
    with next(package.glob("checks/tasks/ch03_*.py")).open("a") as checks:
        checks.write("# mended\n")
    assert {result.status for result in load_results(course, NAME)} == {"needs-review"}
    assert grade(course, NAME).ran == ["ana", "ben"]


def test_one_command_regrades_after_a_new_key_new_points_and_a_new_task(course):
    def revise(notebook):
        test = cell(notebook, CHOICE)
        test.source = f"### BEGIN HIDDEN TESTS\nassert {CHOICE} == 'z'\n### END HIDDEN TESTS"
        cell(notebook, FUNCTION).metadata.nbgrader.points += 10
        for cell_id, source in ((f"{VALUE}-answer", "extra = 1"), (VALUE, "assert extra == 1")):
            new = copy.deepcopy(cell(notebook, cell_id))
            new.id = new.metadata.nbgrader.grade_id = cell_id.replace(VALUE, "extra")
            new.source = source
            notebook.cells.append(new)

    before = load_results(course, NAME)[0]
    edit_source(course, revise)
    assert load_results(course, NAME)[0].score is None
    ana = graded(course)["ana"]
    assert lost(ana) == {CHOICE, "extra"}
    assert ana.score == before.score + 10 - question(ana, CHOICE).max_score
    assert kept_by_hand(ana)
    assert "marked by hand" not in ana.note


def test_a_task_can_be_dropped_unless_a_manual_mark_would_go_with_it(course):
    def drop(task):
        edit_source(course, lambda nb: nb.update(cells=[c for c in nb.cells if task not in c.id]))

    drop(VALUE)
    assert lost(graded(course)["ana"]) == set()
    drop(WRITTEN)
    with pytest.raises(UserError, match="ana has a mark"):
        release(course, [NAME])


def test_a_regrade_that_fails_shows_no_score_and_keeps_marks(course, monkeypatch):
    before = load_results(course, NAME)
    with monkeypatch.context() as patch:
        patch.setattr(marking, "run_cells", lambda *_, **__: 1 / 0)
        ana = graded(course, force=True)["ana"]
    assert (ana.status, ana.score) == ("needs-review", None)
    assert kept_by_hand(ana)
    assert grade(course, NAME).results == before


def test_marking_by_hand_settles_a_review(course):
    hand_in(course, "ana", {"scan.pdf": b"%PDF-1.7"})
    ana = graded(course)["ana"]
    assert ana.status == "needs-review"
    assert kept_by_hand(ana)
    for name in lost(ana):
        mark_by_hand(course, "ana", name, 1)
    settled = graded(course)["ana"]
    assert (settled.status, settled.score) == ("repaired", len(lost(ana)) + 1.5)
    assert "marked by your instructor" in course.feedback("ana", NAME).read_text("utf-8")


def test_grades_stand_once_the_work_is_cleared_away(course):
    before = load_results(course, NAME)
    shutil.rmtree(course.root / "submitted")
    assert load_results(course, NAME) == before


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("limits = {'seconds': 3}", "no limit 'seconds'"),
        ("limits = {'memory_mb': -1}", "memory_mb must be a positive"),
        ("limits = 3", "limits"),
        ("sandbox = 'no'", "sandbox"),
        ("sandbox = no", "does not run"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, setting, cause):
    with pytest.raises(UserError, match=cause):
        grade(fresh_clone(tmp_path, settings=f"c.RunSubmission.{setting}"), NAME)


def test_a_missing_sandbox_package_is_to_be_installed(course, monkeypatch, capsys):
    monkeypatch.chdir(course.root)
    monkeypatch.setitem(sys.modules, "landlockpy", None)
    assert main(["grade", NAME]) == 2
    error = capsys.readouterr().err
    assert "[teach]" in error
    assert "--no-sandbox" not in error


def test_a_damaged_gradebook_is_named_and_left_alone(course):
    (course.root / "gradebook.db").write_bytes(b"not a database" * 100)
    with pytest.raises(UserError, match="gradebook cannot be read"):
        grade(course, NAME)
    assert (course.root / "gradebook.db").read_bytes() == b"not a database" * 100


def outputs(course):
    paths = [*course.root.glob("feedback/*/*/*"), *course.root.glob("grades/*.csv")]
    # A page's digest, in its first lines, covers the time of grading.
    return {
        path.relative_to(course.root): path.read_bytes().split(b"digest")[-1][80:] for path in paths
    }


def fill_the_disk_at(patch, step):
    """Make that write or commit fail, and every later one."""
    steps = count()
    write, commit = Path.write_bytes, Session.commit

    def write_some(path, content):
        if next(steps) < step:
            return write(path, content)
        write(path, content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    def commit_some(session):
        if next(steps) < step:
            return commit(session)
        raise sqlalchemy.exc.OperationalError("", None, Exception("database or disk is full"))

    patch.setattr(Path, "write_bytes", write_some)
    patch.setattr(Session, "commit", commit_some)


def test_a_disk_that_fills_at_any_step_loses_nothing(course, tmp_path):
    hand_in(course, "cy", blank())
    hand_in(course, "ana", {"scan.pdf": b"%PDF-1.7"})
    whole = Course(shutil.copytree(course.root, tmp_path / "whole"))
    expected = grade(whole, NAME).results
    for step in count():
        trial = Course(shutil.copytree(course.root, tmp_path / str(step)))
        with pytest.MonkeyPatch.context() as patch:
            fill_the_disk_at(patch, step)
            try:
                grade(trial, NAME)
                break
            except UserError, OSError:
                assert load_results(trial, NAME)[0].score is None
        assert grade(trial, NAME).results == expected
        assert outputs(trial) == outputs(whole)
    assert step > 6


def test_a_killed_run_then_two_at_once_finish_with_the_right_grades(course):
    newcomers = ["new0", "new1", "new2"]
    for student in newcomers:
        hand_in(course, student, solved(**{FUNCTION: WRONG}))
    # The last one waits, so that the kill comes first on a busy machine too.
    hand_in(course, newcomers[-1], solved(**{FUNCTION: "import time\ntime.sleep(60)"}))
    victim = start(course, "tenarms", "grade", NAME, "--jobs", "1")
    while not course.autograded("new1", NAME).exists():
        assert victim.poll() is None, victim.stdout.read()
        time.sleep(0.005)
    victim.kill()
    victim.communicate()
    assert not course.autograded(newcomers[-1], NAME).exists()

    hand_in(course, newcomers[-1], solved(**{FUNCTION: WRONG}))
    both = [start(course, "tenarms", "grade", NAME) for _ in range(2)]
    printed = [process.communicate()[0] for process in both]
    assert [process.returncode for process in both] == [0, 0], printed
    assert sum("(0 graded now" in text for text in printed) == 1
    results = {result.student: result for result in load_results(course, NAME)}
    assert all(lost(results[student]) == {FUNCTION} for student in newcomers)
    assert kept_by_hand(results["ana"])
