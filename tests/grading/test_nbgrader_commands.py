"""nbgrader's own commands in a fresh clone, with our plug-ins and without."""

import contextlib
import csv
import logging

import pytest
from nbgrader.apps import ExportApp, NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import ExchangeFetchAssignment, ExchangeFetchFeedback, ExchangeSubmit
from nbgrader.validator import Validator

from tenarms.grading.course import CONFIG_FILE, Course
from tenarms.grading.release import release
from tenarms.grading.results import load_results
from tests.grading.helpers import (
    BODY,
    CHOICE,
    DEF,
    FUNCTION,
    NAME,
    STOCK_CONFIG,
    WRONG,
    assignment,
    blank,
    cell,
    command,
    edit_source,
    fresh_clone,
    hand_in,
    saved,
    solved,
    wrong_choice,
)

POINTS = {
    name: each.metadata.nbgrader.points
    for name, each in assignment().graded_cells().items()
    if each.cell_type == "code"
}
CLASS = {
    "right": solved(),
    "blank": blank(),
    "partly": solved(**{FUNCTION: WRONG, CHOICE: wrong_choice()}),
}
FULL = sum(POINTS.values())
SCORES = {"right": FULL, "blank": 0, "partly": FULL - POINTS[FUNCTION] - POINTS[CHOICE]}


def exported(course):
    """What `nbgrader export` writes. In this process, which has nbgrader loaded."""
    with contextlib.chdir(course.root):
        app = ExportApp()
        app.initialize([])
        app.start()
    with (course.root / "grades.csv").open(encoding="utf-8") as table:
        return {row["student_id"]: row for row in csv.DictReader(table)}


def buttons(course):
    """What formgrader's buttons call."""
    api = NbGraderAPI(course.directories, config=course.config)
    api.log.setLevel(logging.INFO)
    return api


def test_autograde_feedback_and_export_need_no_earlier_step(tmp_path):
    course = fresh_clone(tmp_path)
    snoop = solved(**{FUNCTION: f"{DEF}    open({str(course.source(NAME))!r})\n{BODY}"})
    accidents = {
        "=King, Jr.": {"mine.ipynb": b"\xef\xbb\xbf" + saved(solved())},
        "snoop": snoop,
        "scan": {"scan.pdf": b"%PDF-1.7"},
        "resubmits": solved(),
    }
    for student, work in (CLASS | accidents).items():
        hand_in(course, student, work)
    log = command(course, "nbgrader", "autograde", NAME)
    assert "Review scan: scan.pdf is a PDF" in log
    assert "not recognized" not in log
    command(course, "nbgrader", "generate_feedback", NAME)
    page = course.feedback("partly", NAME).read_text("utf-8")
    assert "It looks as if" in page
    assert "key=" not in page
    assert "<script" not in page

    hand_in(course, "resubmits", blank())
    rows = exported(course)
    assert {student: float(rows[student]["score"]) for student in SCORES} == SCORES
    assert float(rows["'=King, Jr."]["score"]) == FULL
    assert float(rows["snoop"]["score"]) == FULL - POINTS[FUNCTION]
    for student in ("scan", "resubmits"):
        assert (rows[student]["score"], rows[student]["status"]) == ("", "needs-review")


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # nbgrader's own
def test_the_scores_are_the_same_with_no_plug_ins_and_real_kernels(tmp_path):
    course = fresh_clone(tmp_path)
    release(course, [NAME])
    (tmp_path / CONFIG_FILE).write_text(STOCK_CONFIG)
    for student, work in CLASS.items():
        hand_in(course, student, work)
    stock = buttons(Course(tmp_path))
    assert all(stock.autograde(NAME, student)["success"] for student in CLASS)
    assert stock.generate_feedback(NAME)["success"]
    assert {student: float(row["score"]) for student, row in exported(course).items()} == SCORES
    assert all(course.feedback(student, NAME).exists() for student in CLASS)


def test_generate_assignment_gives_our_release_and_a_failure_deletes_nothing(tmp_path):
    course = fresh_clone(tmp_path)
    committed = course.exercise(NAME).read_bytes()
    course.exercise(NAME).write_text("out of date")
    assert buttons(course).generate_assignment(NAME, force=False)["success"]
    assert course.exercise(NAME).read_bytes() == committed
    assert load_results(course, NAME) == []

    edit_source(course, lambda nb: cell(nb, f"{FUNCTION}-answer").update(source="# BEGIN SOLUTION"))
    outcome = buttons(course).generate_assignment(NAME, force=True)
    assert not outcome["success"]
    assert "do not pair up" in outcome["log"]
    assert course.exercise(NAME).read_bytes() == committed


def test_validate_passes_a_solution_and_explains_a_mistake(tmp_path):
    path = tmp_path / f"{NAME}.ipynb"
    path.write_bytes(saved(solved(**{FUNCTION: WRONG})))
    report = Validator().validate(str(path))
    (failure,) = report.pop("failed")
    assert FUNCTION in failure["source"]
    assert "expected" in failure["raw_error"]
    assert report == {}


def test_a_round_trip_through_the_exchange_with_a_late_penalty(tmp_path, monkeypatch):
    exchange, desk = tmp_path / "exchange", tmp_path / "desk"
    exchange.mkdir()
    desk.mkdir()
    settings = f"""
c.Exchange.root = {str(exchange)!r}
c.Exchange.cache = {str(tmp_path / "cache")!r}
c.LateSubmissionPlugin.penalty_method = "zero"
"""
    course = fresh_clone(tmp_path / "course", settings=settings)
    instructor = buttons(course)

    def student_runs(action):
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(desk)
            directories = CourseDirectory(config=course.config, assignment_id=NAME)
            action(
                coursedir=directories, authenticator=instructor.authenticator, config=course.config
            ).start()

    monkeypatch.chdir(course.root)
    assert instructor.release_assignment(NAME)["success"]
    student_runs(ExchangeFetchAssignment)
    assert (desk / NAME / f"{NAME}.ipynb").read_bytes() == course.exercise(NAME).read_bytes()
    (desk / NAME / f"{NAME}.ipynb").write_bytes(saved(solved()))
    student_runs(ExchangeSubmit)

    with instructor.gradebook as gradebook:
        gradebook.update_or_create_assignment(NAME, duedate="2020-01-01 00:00:00 UTC")
    assert instructor.collect(NAME)["success"]
    (student,) = course.submitters(NAME)
    assert instructor.autograde(NAME, student)["success"]
    assert instructor.generate_feedback(NAME)["success"]
    assert instructor.release_feedback(NAME)["success"]
    student_runs(ExchangeFetchFeedback)
    (fetched,) = desk.glob(f"{NAME}/feedback/*/{NAME}.html")
    assert fetched.read_bytes() == course.feedback(student, NAME).read_bytes()
    (result,) = load_results(course, NAME)
    assert (result.status, result.late, result.score, result.penalty) == (
        "graded",
        True,
        FULL,
        FULL,
    )
