"""Formgrader, in a real Jupyter server and a real browser."""

import json
import os
import subprocess
import time
from contextlib import contextmanager

from nbgrader.api import Gradebook

from tenarms.grading.grade import grade
from tests.browser import chromium, visit
from tests.grading.helpers import (
    HTML_ATTEMPTS,
    NAME,
    WRITTEN,
    fresh_clone,
    hand_in,
    python_m,
    question,
    with_html,
)


@contextmanager
def jupyter_server(root, runtime):
    """Yields the server's address and token."""
    options = ["--ip=127.0.0.1", "--port=0", "--allow-root", "--no-browser"]
    server = subprocess.Popen(
        [*python_m("jupyter_server"), *options],
        cwd=root,
        env=os.environ | {"JUPYTER_RUNTIME_DIR": str(runtime), "HOME": str(runtime)},
    )
    try:
        while not list(runtime.glob("jpserver-*.html")):
            assert server.poll() is None
            time.sleep(0.1)
        details = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
        yield details["url"], details["token"]
    finally:
        server.terminate()
        server.wait()


def test_a_written_answer_is_shown_as_typed_beside_its_rubric_and_takes_a_mark(tmp_path):
    course = fresh_clone(tmp_path / "course")
    hand_in(course, "ana", with_html())
    grade(course, NAME)
    with Gradebook(course.directories.db_url) as gradebook:
        gradebook.update_or_create_student("ana", first_name="Ana", last_name=HTML_ATTEMPTS[0])
        submission = gradebook.find_submission_notebook(NAME, NAME, "ana").id

    with (
        jupyter_server(course.root, tmp_path) as (url, token),
        chromium() as browser,
        visit(browser, f"{url}?token={token}") as tab,
    ):
        page = tab.page
        page.goto(f"{url}formgrader/gradebook/{NAME}/{NAME}")
        page.get_by_text("Submission #1").click()
        page.wait_for_url(f"**/submissions/{submission}/**")
        page.wait_for_function("formgrader.grades?.loaded && formgrader.comments?.loaded")
        answer = page.locator(".nbgrader_cell", has=page.locator(f"#{WRITTEN}"))
        assert "\n\n".join(HTML_ATTEMPTS) in answer.inner_text()
        assert "Rubric" in page.inner_text("#notebook")
        assert page.locator("#notebook :is(script, img, svg, iframe)").count() == 0
        assert page.evaluate("window.ran") is None
        for field, text in ((WRITTEN, "1.5"), (f"{WRITTEN}-comment", "Well put.")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(f"#{field}", text)
                page.locator(f"#{field}").blur()

    (ana,) = grade(course, NAME).results
    assert (question(ana, WRITTEN).score, ana.unmarked) == (1.5, False)
    assert "Well put." in course.feedback("ana", NAME).read_text("utf-8")
