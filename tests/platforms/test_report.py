"""The class's CSV and report."""

import csv
import io
import re

import pytest

from tenarms.checks import Diagnosis
from tenarms.errors import UserError
from tenarms.grading.report import report_page, write_grades
from tenarms.grading.report.figures import summarise
from tenarms.grading.report.spreadsheet import grades_csv
from tenarms.grading.results import Question, Result, Status
from tests.browser import chromium, visit

ROOT = f"Wrong.\n{Diagnosis('put c inside the root', 'Move it.', 'The bonus', 8)}"
CLOCK = f"Wrong.\n{Diagnosis('counted time from 0', 'Start at 1.', 'The bonus', 8)}"
TIES = f"Wrong.\n{Diagnosis('broke no ties', 'Draw.', 'Ties', 2)}"
MARKUP = "<img src=x onerror=\"document.title='run'\"> Q<b and N>0"


def result(student, first="", second="", status=Status.GRADED, override=None, **more):
    """A student who lost the points of each question that has a message."""
    questions = (
        Question("a", "1. A", 2, False, 0 if first else 2, override, message=first),
        Question("b", "2. B", 3, False, 0 if second else 3, message=second),
        Question("why", "3. Why", 2, True),
    )
    return Result(student, more.pop("name", ""), status, more.pop("note", ""), questions, **more)


CLASS = [
    result("=1+1", name="Sample, Jr.", late=True),
    result("twice", ROOT, ROOT),
    result("both", ROOT, CLOCK, Status.REPAIRED, note='a, "b";=2'),
    result("ties", "Wrong.", TIES),
    result("overruled", TIES, override=2),
    result("review", ROOT, status=Status.NEEDS_REVIEW, name=MARKUP, note=f"@{MARKUP}" + "x" * 200),
    result("absent", status=Status.MISSING),
]


def test_csv():
    header, *rows = csv.reader(io.StringIO(grades_csv(CLASS)))
    assert header == ["student", "status", "auto_score", "auto_max", "a", "b", "why", "note"]
    assert rows[0] == ["'=1+1", "graded", "5", "5", "2", "3", "", "Late."]
    assert rows[2] == ["both", "repaired", "0", "5", "0", "0", "", 'a, "b";\'=2']
    assert rows[5][:7] == ["review", "needs-review", "", "5", "", "", ""]
    assert rows[5][7].startswith("'@")
    assert rows[6] == ["absent", "missing", "", "5", "", "", "", ""]


def test_a_sheet_saved_under_the_tables_name_is_not_overwritten(course):
    table, _ = write_grades(course, "08-ucb", CLASS)
    table.write_bytes(b"Student,ID")
    with pytest.raises(UserError, match="Rename it"):
        write_grades(course, "08-ucb", CLASS)
    assert table.read_bytes() == b"Student,ID"


def test_figures_count_students_with_a_score_once_each():
    summary = summarise(CLASS)
    assert [(each.title, each.students) for each in summary.sections] == [
        ("The bonus", 2),
        ("Ties", 1),
    ]
    root, clock = summary.sections[0].misconceptions
    assert (len(root.students), root.questions, len(clock.students)) == (2, {1, 2}, 1)
    tallies = [(t.passed, t.diagnosed, t.failed, t.unmarked) for t in summary.tallies]
    assert tallies == [(2, 2, 1, 0), (2, 3, 0, 0), (0, 0, 0, 5)]
    assert summary.bars == [("0", 3), ("1", 0), ("2", 0), ("3", 0), ("4", 0), ("5", 2)]
    assert summary.quartiles == [0, 0, 5]


@pytest.mark.parametrize(("class_size", "shown"), [(20, 6), (21, 3)])
def test_only_rare_mistakes_are_folded_away(class_size, shown):
    slips = [result(f"s{n}", ROOT.replace("put c", f"put {n}")) for n in range(6)]
    assert summarise(slips).sections[0].worth_showing(class_size) == shown


@pytest.mark.parametrize(("results", "scored"), [([], 0), (CLASS[5:], 0), (CLASS[:1], 1)])
def test_tiny_classes(results, scored):
    assert re.search(rf"<b>{scored}</b> with a score", report_page("08-ucb", results))


def test_the_page_stands_alone_fits_a_phone_and_shows_text_as_typed(course):
    _, page = write_grades(course, "08-ucb", CLASS)
    phone = {"width": 375, "height": 700}
    with chromium() as browser, visit(browser, page.as_uri(), viewport=phone) as tab:
        text = tab.page.inner_text("main")
        assert "2 students put c inside the root" in text and "“The bonus” in chapter 8" in text
        assert text.count(MARKUP) == 2 and "made-up" not in text
        assert tab.page.locator("img, script, a").count() == 0
        assert tab.page.evaluate("document.documentElement.scrollWidth") == 375
        assert not tab.outside_requests and not tab.errors
