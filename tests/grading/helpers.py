"""Course folders and students' notebooks for the grading tests."""

import copy
import json
import re
import shutil
import subprocess
import sys
from functools import cache

import nbformat
from nbgrader.api import Gradebook

from tenarms.grading.assignment import grade_id, load_assignment
from tenarms.grading.course import CONFIG_FILE, Course
from tenarms.grading.files import replace_file
from tenarms.grading.grade import grade
from tenarms.grading.release import release_bytes
from tests.course.notebooks import ROOT

NAME = "03-epsilon-greedy"
VALUE = "greedy_arm_chance"
CHOICE = "noise_and_exploring"
FUNCTION = "epsilon_greedy_probabilities"
LAST_FUNCTION = "epsilon_greedy_action"
WRITTEN = "explain_the_gap"
ESSAY = "It still explores, since Q<b and N>0."
DEF = f"def {FUNCTION}(values, epsilon):\n"
BODY = (
    "    best = values == values.max()\n"
    "    return epsilon / len(values) + (1 - epsilon) * best / best.sum()"
)
WRONG = DEF + "    return np.ones(len(values)) / len(values)"

HTML_ATTEMPTS = [
    "<script>window.ran = 1</script>",
    "<img src=x onerror=window.ran=1>",
    "<svg onload=window.ran=1></svg>",
    "![picture](missing.png)",
    "</pre></div>$$a$$ *b* &amp;",
    ESSAY,
]

STOCK_CONFIG = """
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "exercises"
"""


def fresh_clone(root, names=(NAME,), settings=""):
    """The parts of a clone that grading reads: no gradebook, but a committed release."""
    root.mkdir(exist_ok=True)
    (root / CONFIG_FILE).write_text((ROOT / CONFIG_FILE).read_text() + settings)
    course = Course(root)
    for name in names:
        shutil.copytree(ROOT / "solutions" / name, root / "solutions" / name)
        replace_file(course.exercise(name), release_bytes(assignment(name)))
    return course


@cache
def assignment(name=NAME):
    return load_assignment(Course(ROOT), name)


def blank(name=NAME):
    return copy.deepcopy(assignment(name).release)


def solved(name=NAME, finale=False, **answers):
    """A right notebook, but for `answers`. The finale is most of the time, so it is emptied."""
    notebook = blank(name)
    for mine, source in zip(notebook.cells, assignment(name).source.cells, strict=True):
        if mine.metadata.get("nbgrader", {}).get("solution"):
            solution = re.sub(r"(?m)^ *### (BEGIN|END) SOLUTION\n?", "", source.source).strip()
            right = solution if mine.cell_type == "code" else ESSAY
            mine.source = answers.get(grade_id(mine).removesuffix("-answer"), right)
    if not finale:
        cell(notebook, "finale").source = "pass"
    return notebook


def wrong_choice():
    """An answer to the multiple-choice task that is not its key."""
    key_is_a = 'key="a"' in cell(assignment().master, CHOICE).source
    return f"{CHOICE} = {'b' if key_is_a else 'a'!r}"


def cell(notebook, cell_id):
    return next(each for each in notebook.cells if each.get("id") == cell_id)


def insert(notebook, after, source, kind="code"):
    """Add a cell of the student's own. Returns the notebook."""
    new = getattr(nbformat.v4, f"new_{kind}_cell")(source)
    notebook.cells.insert(notebook.cells.index(cell(notebook, after)) + 1, new)
    return notebook


def with_html():
    """A right notebook with HTML in its written answer, in a text cell and in outputs."""
    text = "\n\n".join(HTML_ATTEMPTS)
    kinds = ["text/html", "image/svg+xml", "application/javascript", "text/markdown"]
    code = f"text = {text!r}\nprint(text)\n"
    code += f"for kind in {kinds}: display({{kind: text}}, raw=True)\nraise ValueError(text)"
    return insert(insert(solved(**{WRITTEN: text}), "setup", text, "raw"), "setup", code)


def saved(notebook):
    return json.dumps(notebook).encode()


def hand_in(course, student, work, name=NAME):
    """Replace a student's work with a notebook, or with files given by name."""
    folder = course.submitted(student, name)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    files = {f"{name}.ipynb": saved(work)} if "cells" in work else work
    for file, content in files.items():
        (folder / file).write_bytes(content)


def edit_source(course, change):
    """Apply `change` to the instructor's notebook."""
    notebook = nbformat.read(course.source(NAME), as_version=4)
    change(notebook)
    course.source(NAME).write_bytes(saved(notebook))


def graded(course, name=NAME, **options):
    """Each student's result, after `tenarms grade`."""
    return {result.student: result for result in grade(course, name, **options).results}


def question(result, name):
    return next(each for each in result.questions if each.name == name)


def lost(result):
    """The automatic questions on which a student has less than full marks."""
    return {q.name for q in result.questions if not q.written and q.score != q.max_score}


def mark_by_hand(course, student, name, score, comment=None):
    """As formgrader does it."""
    with Gradebook(course.directories.db_url) as gradebook:
        entry = gradebook.find_grade(name, NAME, NAME, student)
        entry.manual_score, entry.needs_manual_grade = score, False
        if comment:
            gradebook.find_comment(name, NAME, NAME, student).manual_comment = comment
        gradebook.db.commit()


def python_m(module):
    """As `python -m`, without the second that nbformat spends on an optional grammar."""
    program = (
        "import gc, runpy, sys; gc.disable(); sys.modules['rfc3987_syntax'] = None;"
        f"runpy.run_module({module!r}, run_name='__main__')"
    )
    return [sys.executable, "-c", program]


def start(course, module, *arguments):
    return subprocess.Popen(
        [*python_m(module), *arguments],
        cwd=course.root,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def command(course, *words):
    """What a command printed. It must succeed."""
    process = start(course, *words)
    output, _ = process.communicate()
    assert process.returncode == 0, output
    return output
