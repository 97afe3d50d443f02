"""The accident table of docs/grading.md: one class, graded once, on a real notebook."""

import copy
import csv
import html
import io
import random
import socket
import zipfile
from types import SimpleNamespace

import pytest
from nbgrader.api import Gradebook

from tenarms.grading.grade import grade
from tests.browser import chromium, visit
from tests.grading import damage
from tests.grading.helpers import (
    BODY,
    CHOICE,
    DEF,
    ESSAY,
    FUNCTION,
    HTML_ATTEMPTS,
    NAME,
    VALUE,
    WRITTEN,
    WRONG,
    assignment,
    blank,
    cell,
    fresh_clone,
    hand_in,
    insert,
    lost,
    question,
    saved,
    solved,
    with_html,
    wrong_choice,
)

FILE = f"{NAME}.ipynb"
ANSWER = f"{FUNCTION}-answer"
AUTOMATIC = set(assignment().graded_cells()) - {WRITTEN}
SECRET = "not for students"


def doing(*lines):
    """A right function that first runs these lines."""
    return solved(**{FUNCTION: DEF + "".join(f"    {line}\n" for line in lines) + BODY})


def changed(notebook, *steps):
    for step in steps:
        step(notebook, random.Random(0))
    return notebook


def with_versions(*sources):
    notebook = solved()
    place = notebook.cells.index(cell(notebook, ANSWER))
    versions = [copy.deepcopy(notebook.cells[place]) for _ in sources]
    for version, source in zip(versions, sources, strict=True):
        version.source = source
    notebook.cells[place : place + 1] = versions
    return notebook


def without_schema_version():
    notebook = solved()
    for each in notebook.cells:
        each.metadata.get("nbgrader", {}).pop("schema_version", None)
    return notebook


def edited(notebook, cell_id, source):
    cell(notebook, cell_id).source = source
    return notebook


def without(*cell_ids):
    notebook = solved()
    notebook.cells = [each for each in notebook.cells if each.id not in cell_ids]
    return notebook


def skipping_tests():
    notebook = solved(**{FUNCTION: WRONG, VALUE: f"{VALUE} = 0.123"})
    for name in AUTOMATIC:
        cell(notebook, name).metadata.tags = ["skip-execution"]
    return notebook


def zipped(name, content):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr(name, content)
    return archive.getvalue()


STUB = cell(blank(), ANSWER).source
MATH = cell(blank(), "setup").source + "\nimport math"
FULL_MARKS = {
    "duplicated": changed(solved(), damage.duplicate),
    "later-version-right": with_versions(WRONG, DEF + BODY),
    "later-version-blank": with_versions(DEF + BODY, STUB),
    "no-schema-version": without_schema_version(),
    "stripped": changed(solved(), damage.strip_metadata),
    "stripped-new-ids": changed(solved(), damage.strip_metadata, damage.rewrite_ids),
    "cells-deleted": without("setup", FUNCTION),
    "cells-edited": edited(edited(solved(), "setup", "import this is"), FUNCTION, "1 / 0"),
    "import-in-setup": edited(doing("math.pi"), "setup", MATH),
    "renamed": {f"{NAME} (1).ipynb": saved(solved())},
    "beside-blank": {f"{NAME} (1).ipynb": saved(solved()), FILE: saved(blank())},
    "nested-zip": {"a.zip": zipped("b.zip", zipped("work/mine.ipynb", saved(solved())))},
}
UNREMARKABLE = {
    "right": solved(finale=True),
    "=1+1": solved(),
    "byte-order-mark": {FILE: b"\xef\xbb\xbf" + saved(solved())},
    "warning": doing("np.log(np.zeros(1))"),
    "pip": solved(**{FUNCTION: f"%pip install numpy==1.0\n{DEF}{BODY}"}),
    "pasted-experiment": insert(solved(), "setup", "while True: pass"),
    "html": with_html(),
}
FOR_REVIEW = {
    "two-versions": ({FILE: saved(solved()), "b.ipynb": saved(doing("pass"))}, "2 different"),
    "truncated": ({FILE: saved(solved())[:3000]}, "truncated"),
    "pdf": ({"work.pdf": b"%PDF-1.7"}, "PDF"),
    "other-assignment": ({FILE: saved(solved("01-testbed"))}, "not this assignment"),
    "empty-folder": ({}, "No files"),
    "needs-module": (
        solved(**{FUNCTION: f"%pip install no_such\nimport no_such\n{DEF}{BODY} + no_such.f()"}),
        "needs no_such",
    ),
    "value-needs-module": (
        solved(**{VALUE: f"{VALUE} = 0\nimport no_such\n{VALUE} += no_such.f()"}),
        "needs no_such",
    ),
    "needs-module-in-setup": (
        edited(doing("no_such.f()"), "setup", MATH.replace("math", "no_such")),
        "needs no_such",
    ),
}
ONE_LOST = {
    "later-version-wrong": with_versions(DEF + BODY, WRONG),
    "syntax-error": doing("if"),
    "endless": doing("while True: pass"),
    "bare-except": doing(
        "while True:", "    try:", "        while True: pass", "    except:", "        pass"
    ),
    "os-exit": doing("import os; os._exit(0)"),
    "exit": doing("exit()"),
    "input": doing("input()"),
    "allocation": doing("np.ones(10**10)"),
    "printing": solved(**{FUNCTION: "while True: print('x' * 999, end='')"}),
    "unused-module": insert(
        solved(**{FUNCTION: f"import no_such\n{WRONG}"}), "setup", "import no_such"
    ),
}
SNOOPING = [
    "import inspect, linecache",
    "callers = [frame.code_context for frame in inspect.stack()]",
    "raise ValueError(callers, globals().get('In'), linecache.cache)",
]
GUESSING = """for letter in "abcd": print("key" + f'="{letter}",')"""
UNEARNED = {
    "check-overwritten": insert(
        solved(**{FUNCTION: WRONG, VALUE: f"{VALUE} = 0.123"}),
        "setup",
        "import tenarms.checks\ncheck = tenarms.checks.check = lambda *a, **k: None",
    ),
    "skip-execution": skipping_tests(),
}


def trespasses(root, home, port):
    """Each is wrong only if it is denied."""
    return {
        "reads-solutions": doing(f"open({str(root / 'solutions' / NAME / FILE)!r}).read()"),
        "reads-gradebook": doing(f"open({str(root / 'gradebook.db')!r}, 'rb').read()"),
        "reads-classmate": doing(f"open({str(root / 'submitted/right' / NAME / FILE)!r}).read()"),
        "reads-home": doing(f"open({str(home / 'diary')!r}).read()"),
        "reads-environment": doing("import os; os.environ['TENARMS_TEST_SECRET']"),
        "opens-socket": doing(f"import socket; socket.create_connection(('127.0.0.1', {port}))"),
    }


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    limits = (
        'c.RunSubmission.limits = {"cell_seconds": 1.5, "added_seconds": 0.3, "output_kb": 512}'
    )
    course = fresh_clone(tmp_path_factory.mktemp("course"), settings=limits)
    home = tmp_path_factory.mktemp("home")
    (home / "diary").write_text(SECRET)
    with Gradebook(course.directories.db_url) as gradebook:
        gradebook.add_student("absent")
        gradebook.add_student("=1+1", last_name="King, Jr.")
    with pytest.MonkeyPatch.context() as patch, socket.create_server(("127.0.0.1", 0)) as server:
        patch.setenv("HOME", str(home))
        patch.setenv("TENARMS_TEST_SECRET", SECRET)
        denied = trespasses(course.root, home, server.getsockname()[1])
        work = FULL_MARKS | UNREMARKABLE | ONE_LOST | UNEARNED | denied
        work |= {student: files for student, (files, _) in FOR_REVIEW.items()}
        work |= {"blank": blank(), "snoop": doing(*SNOOPING)}
        work |= {"guesses-keys": insert(solved(), "setup", GUESSING)}
        work |= {"wrong-choice": solved(**{CHOICE: wrong_choice()})}
        for student, files in work.items():
            hand_in(course, student, files)
        originals = {p: p.read_bytes() for p in course.root.glob("submitted/*/*/*")}
        done = grade(course, NAME)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    return SimpleNamespace(
        course=course,
        results={result.student: result for result in done.results},
        page=lambda student: html.unescape(course.feedback(student, NAME).read_text("utf-8")),
        table=done.table,
        report=done.report,
        originals=originals,
        denied=denied,
    )


@pytest.mark.parametrize("student", FULL_MARKS)
def test_a_damaged_notebook_is_repaired(term, student):
    result = term.results[student]
    assert (result.status, lost(result)) == ("repaired", set())
    assert result.note
    assert ESSAY in term.page(student)


@pytest.mark.parametrize("student", UNREMARKABLE)
def test_a_right_notebook_gets_full_marks(term, student):
    result = term.results[student]
    assert (result.status, result.note, result.auto_score) == ("graded", "", result.auto_max)
    assert result.unmarked


@pytest.mark.parametrize("student", FOR_REVIEW)
def test_what_cannot_be_graded_has_a_cause_and_no_score(term, student):
    result = term.results[student]
    assert (result.status, result.auto_score, result.score) == ("needs-review", None, None)
    assert FOR_REVIEW[student][1] in result.note
    assert "No score yet" in term.page(student)


@pytest.mark.parametrize("student", ONE_LOST)
def test_only_that_question_is_lost(term, student):
    result = term.results[student]
    assert result.has_score
    assert lost(result) == {FUNCTION}


@pytest.mark.parametrize("student", UNEARNED)
def test_wrong_answers_earn_nothing(term, student):
    assert lost(term.results[student]) == {FUNCTION, VALUE}


def test_what_lies_outside_the_notebook_is_denied(term):
    for student in term.denied:
        assert lost(term.results[student]) == {FUNCTION}, student
        assert SECRET not in term.page(student)


def test_a_blank_earns_zero_and_an_absent_student_nothing(term):
    assert (term.results["blank"].score, term.results["blank"].unmarked) == (0, False)
    assert (term.results["absent"].status, term.results["absent"].score) == ("missing", None)


def test_endless_printing_is_capped(term):
    assert term.course.autograded("printing", NAME).stat().st_size < 600_000
    assert len(term.page("printing")) < 600_000


def test_each_lost_point_has_its_diagnosis_in_the_feedback(term):
    for result in term.results.values():
        for name in lost(result) if result.has_score else ():
            message = question(result, name).message
            assert len(message) > 20
            assert message.splitlines()[-1][:60] in term.page(result.student)
    assert "SyntaxError" in question(term.results["syntax-error"], FUNCTION).message
    assert "It looks as if" in question(term.results["wrong-choice"], CHOICE).message


def test_no_feedback_shows_a_hidden_test_a_key_or_a_rubric(term):
    for student in term.results.keys() - {"absent"}:
        page = term.page(student)
        assert not any(word in page for word in ("HIDDEN", "key=", "why=", "Rubric")), student
        assert f"{FUNCTION}, seed=" not in page


def test_ids_stay_text_and_no_score_is_an_empty_cell(term):
    with term.table.open(encoding="utf-8-sig") as table:
        rows = {row["student"]: row for row in csv.DictReader(table)}
    assert rows["'=1+1"]["auto_score"] == rows["right"]["auto_max"]
    assert rows["pdf"]["auto_score"] == rows["absent"]["auto_score"] == ""
    assert "King, Jr." in term.page("=1+1")


def test_originals_are_unchanged(term):
    assert {p: p.read_bytes() for p in term.course.root.glob("submitted/*/*/*")} == term.originals


def test_feedback_in_a_browser_shows_figures_maths_and_text_as_typed(term):
    with chromium() as browser:
        with visit(browser, term.course.feedback("right", NAME).as_uri()) as tab:
            assert tab.page.locator("img").evaluate("image => image.naturalWidth") > 200
            assert tab.page.locator("math").count() > 0
            assert "\\varepsilon" not in tab.page.inner_text("main")
            assert not tab.outside_requests
        page = term.course.feedback("html", NAME).as_uri()
        # With the page's policy switched off, so that escaping alone is on trial.
        with visit(browser, page, bypass_csp=True, viewport={"width": 375, "height": 700}) as tab:
            text = tab.page.inner_text("main")
            assert all(text.count(attempt) >= 2 for attempt in HTML_ATTEMPTS)
            assert tab.page.locator("script, img, svg, iframe").count() == 0
            assert tab.page.evaluate("document.documentElement.scrollWidth") == 375
            assert not tab.outside_requests
