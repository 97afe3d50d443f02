"""A student's sitting, from the first wrong answer to the grade."""

import json
import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tenarms.grading.grade import grade
from tenarms.grading.results import Status, load_results
from tests.grading.helpers import BODY, DEF, FUNCTION, NAME, VALUE, fresh_clone
from tests.lite.notebook_page import PATIENCE, NotebookPage, address

RIGHT = {VALUE: f"{VALUE} = 0.76  # 1 − ε + ε/5", FUNCTION: DEF + BODY}


def answer(notebook, task, source):
    notebook.type(f"{task}-answer", source)
    notebook.run(f"{task}-answer")
    return notebook.run(task)


def saved_answers(notebook):
    return {task: notebook.source(f"{task}-answer") for task in RIGHT}


@contextmanager
def new_tab(lite, url):
    with lite.tab.page.context.new_page() as page:
        page.goto(address(url, NAME))
        yield NotebookPage(page)


@pytest.fixture(scope="module")
def outputs(lite):
    """Type a wrong answer and two right ones, and never press Save. Returns what was shown."""
    lite.notebook.run("setup")
    shown = {}
    for key, task, source in [
        ("wrong", VALUE, f"{VALUE} = 0.7"),
        *((task, task, source) for task, source in RIGHT.items()),
    ]:
        output = answer(lite.notebook, task, source)
        expect(output).to_contain_text(task, timeout=PATIENCE)
        shown[key] = output.inner_text()
    lite.notebook.wait_until_saved()
    return shown


def test_the_notebook_says_where_work_is_kept_and_links_to_the_site(lite):
    title = lite.notebook.cell("title")
    expect(title).to_contain_text(re.compile("kept in this browser.*To hand it in.*Download"))
    link = lite.notebook.cell(f"{VALUE}-prompt").get_by_role("link", name="worked problem")
    page = lite.folder / f"chapters/{NAME}.html"
    page.parent.mkdir()
    page.write_text("<title>The chapter</title>")
    with lite.tab.page.context.expect_page() as opened:
        link.click()
    with opened.value as chapter:
        expect(chapter).to_have_url(f"{lite.url}chapters/{NAME}.html#problem-3-1")


def test_a_wrong_answer_gets_its_diagnosis_and_a_right_one_passes(outputs):
    assert "probability to be 1 - ε" in outputs["wrong"] and "Traceback" not in outputs["wrong"]
    for task in RIGHT:
        assert outputs[task].startswith(f"{task}: ") and "\n" not in outputs[task].strip()
    assert outputs[VALUE].strip() == f"{VALUE}: correct"


@pytest.mark.usefixtures("outputs")
def test_work_outlasts_a_new_release_and_a_second_tab_and_earns_its_points(lite, tmp_path):
    served = lite.folder / f"lite/files/{NAME}.ipynb"
    served.write_bytes(served.read_bytes().replace(b"YOUR ANSWER", b"YOUR NEW ANSWER"))
    index = lite.folder / "lite/api/contents/all.json"
    listing = json.loads(index.read_bytes())
    for file in listing["content"]:
        file["last_modified"] = "2999-01-01T00:00:00Z"
    index.write_text(json.dumps(listing))

    with new_tab(lite, lite.url) as second:
        assert saved_answers(second) == RIGHT
        second.type(f"{VALUE}-answer", f"{RIGHT[VALUE]}, in the second tab")
        second.wait_until_saved()
    notebook = lite.notebook
    notebook.wait_until("model.toString().includes('in the second tab')")

    course = fresh_clone(tmp_path / "course")
    notebook.download(course.submitted("ada", NAME))
    grade(course, NAME)
    (result,) = load_results(course, NAME)
    assert (result.status, result.note) == (Status.GRADED, "")
    earned = {question.name: question.score for question in result.questions if question.score}
    assert earned == {each.name: each.max_score for each in result.questions if each.name in RIGHT}
    assert "kept in this browser" not in course.feedback("ada", NAME).read_text(encoding="utf-8")


@pytest.mark.usefixtures("outputs")
def test_another_copy_of_the_site_on_the_same_host_has_its_own_storage(lite):
    (lite.folder / "next-year").symlink_to(lite.folder)
    with new_tab(lite, f"{lite.url}next-year/") as notebook:
        assert all("YOUR" in source for source in saved_answers(notebook).values())
