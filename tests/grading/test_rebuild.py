"""What students really do to a notebook, and that it costs them nothing."""

import copy
import random

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tenarms.grading.marking import RunSubmission, mark
from tenarms.running.notebook_file import parse_notebook
from tenarms.running.rebuild import rebuild
from tests.course.notebooks import ASSIGNMENTS
from tests.grading import damage
from tests.grading.helpers import (
    BODY,
    CHOICE,
    DEF,
    ESSAY,
    FUNCTION,
    LAST_FUNCTION,
    NAME,
    VALUE,
    WRITTEN,
    WRONG,
    assignment,
    blank,
    cell,
    insert,
    saved,
    solved,
)

RIGHT = DEF + BODY
STUB = cell(blank(), f"{FUNCTION}-answer").source
VALUE_STUB = cell(blank(), f"{VALUE}-answer").source
RIGHT_VALUE = cell(solved(), f"{VALUE}-answer").source
NEEDS_HELPER = DEF + BODY.replace("values == values.max()", "top(values)")
HELPER = "def top(values):\n    return values == values.max()"
BUILDS_ON_FUNCTION = (
    f"def {LAST_FUNCTION}(values, epsilon, rng):\n"
    f"    return rng.choice(len(values), p={FUNCTION}(values, epsilon))"
)
EXPERIMENT = f'{WRONG}\ncheck("{FUNCTION}", {FUNCTION})'
DAMAGE = st.tuples(st.lists(st.sampled_from(damage.ALL), min_size=1, max_size=5), st.integers())
# Thousands of draws would say no more about whether the answer was found.
QUICK = copy.deepcopy(assignment())
cell(QUICK.master, LAST_FUNCTION).source = (
    "rng = np.random.default_rng(0)\n"
    f"assert all({LAST_FUNCTION}(np.arange(3.0), 0.0, rng) == 2 for _ in range(20))"
)


def rebuilt(notebook, name=NAME):
    return rebuild(assignment(name).release, parse_notebook(saved(notebook), "saved"))


def marked(notebook, folder):
    folder = folder / NAME
    folder.mkdir(exist_ok=True)
    (folder / f"{NAME}.ipynb").write_bytes(saved(notebook))
    return mark(QUICK, folder, RunSubmission(), folder)


def damaged(notebook, plan):
    steps, seed = plan
    rng = random.Random(seed)
    for step in steps:
        step(notebook, rng)
    return notebook


def appended(notebook, cell_id, text):
    cell(notebook, cell_id).source += text
    return notebook


def prepended(notebook, cell_id, text):
    cell(notebook, cell_id).source = text + cell(notebook, cell_id).source
    return notebook


def with_function(source):
    return solved(**{FUNCTION: source})


def as_text_cell(notebook, cell_id):
    cell(notebook, cell_id).cell_type = "markdown"
    return notebook


def split(notebook, cell_id, first):
    """JupyterLab gives both halves of a split cell its metadata."""
    half = copy.deepcopy(cell(notebook, cell_id))
    half.id, half.source = "half", first
    notebook.cells.insert(notebook.cells.index(cell(notebook, cell_id)), half)
    return notebook


def cut_up(notebook, cell_id):
    """One cell for each line. VS Code gives only the first its metadata."""
    cell(notebook, cell_id).source, *rest = cell(notebook, cell_id).source.split("\n")
    for line in reversed(rest):
        insert(notebook, cell_id, line)
    return notebook


def merged(notebook, first, last, into):
    """The cells from `first` to `last` as one, with the type and the metadata of `into`."""
    start, end = (notebook.cells.index(cell(notebook, each)) for each in (first, last))
    kept = cell(notebook, into)
    kept.source = "\n\n".join(each.source for each in notebook.cells[start : end + 1])
    notebook.cells[start : end + 1] = [kept]
    return notebook


def replaced(notebook, cell_id, text):
    cell(notebook, cell_id).source = text
    return notebook


def from_an_earlier_release():
    notebook = with_function(DEF + '    """Older words."""\n    raise NotImplementedError()')
    cell(notebook, FUNCTION).source = f"assert len({FUNCTION}(np.zeros(2), 0.1)) == 3"
    cell(notebook, FUNCTION).metadata.nbgrader.points = 50
    cell(notebook, f"{FUNCTION}-prompt").source = "## 9. Another heading\n\nOther words."
    dropped = copy.deepcopy(cell(notebook, VALUE))
    dropped.id = dropped.metadata.nbgrader.grade_id = "dropped_task"
    dropped.source = 'check("dropped_task", dropped_task)'
    notebook.cells.append(dropped)
    return insert(notebook, FUNCTION, RIGHT)


def in_version_3():
    notebook = nbformat.convert(solved(), 3)
    return nbformat.v3.rwbase.split_lines(notebook)


HABITS = {
    "new cell above the stub": lambda: insert(with_function(STUB), f"{FUNCTION}-prompt", RIGHT),
    "new cell at the end": lambda: insert(with_function(STUB), "finale", RIGHT),
    "in the test cell": lambda: prepended(with_function(STUB), FUNCTION, RIGHT + "\n"),
    "value in the test cell": lambda: prepended(
        solved(**{VALUE: VALUE_STUB}), VALUE, RIGHT_VALUE + "\n"
    ),
    "in the prompt": lambda: appended(with_function(STUB), f"{FUNCTION}-prompt", f"\n\n{RIGHT}"),
    "fenced in the prompt": lambda: appended(
        with_function(STUB), f"{FUNCTION}-prompt", f"\nMine:\n```python\n{RIGHT}\n```"
    ),
    "in another answer's cell": lambda: appended(
        with_function(STUB), f"{CHOICE}-answer", f"\n{RIGHT}"
    ),
    "in the finale": lambda: appended(with_function(STUB), "finale", f"\n{RIGHT}"),
    "as a text cell": lambda: as_text_cell(solved(), f"{FUNCTION}-answer"),
    "above the stub in its cell": lambda: with_function(f"{RIGHT}\n\n{STUB}"),
    "value above its stub": lambda: solved(**{VALUE: f"{RIGHT_VALUE}\n{VALUE_STUB}"}),
    "raise before a value": lambda: solved(**{VALUE: f"raise NotImplementedError\n{RIGHT_VALUE}"}),
    "raise after the return": lambda: with_function(f"{RIGHT}\n    raise NotImplementedError()"),
    "raise left in the middle": lambda: with_function(
        RIGHT.replace("    return", "    raise NotImplementedError()\n    return")
    ),
    "raise left above the code": lambda: with_function(f"{STUB}\n{BODY}"),
    "helper at the end": lambda: insert(with_function(NEEDS_HELPER), "finale", HELPER),
    "helper in the set-up": lambda: appended(with_function(NEEDS_HELPER), "setup", f"\n{HELPER}"),
    "helper in a later test": lambda: appended(
        with_function(NEEDS_HELPER), LAST_FUNCTION, f"\n{HELPER}"
    ),
    "helper whose import is later still": lambda: insert(
        insert(with_function(NEEDS_HELPER), "finale", "from numpy import *"),
        "finale",
        HELPER.replace("values.max()", "amax(values)"),
    ),
    "split answer cell": lambda: split(with_function(NEEDS_HELPER), f"{FUNCTION}-answer", HELPER),
    "a later experiment reuses the name": lambda: insert(solved(), FUNCTION, WRONG),
    "a later experiment with its own check": lambda: insert(solved(), FUNCTION, EXPERIMENT),
    "the same, with no metadata": lambda: damaged(
        insert(solved(), FUNCTION, EXPERIMENT), ([damage.strip_metadata, damage.rewrite_ids], 0)
    ),
    "an experiment in the test cell": lambda: appended(solved(), FUNCTION, f"\n{WRONG}"),
    "a set-up that spoils np": lambda: appended(solved(), "setup", "\nnp = None"),
    "an unused import fails before a used one": lambda: appended(
        with_function(RIGHT + " + math.log(1)"), "setup", "\nimport no_such, math"
    ),
    "a second, blank copy": lambda: insert(solved(), f"{FUNCTION}-answer", STUB),
    "an experiment takes a built-in's name": lambda: insert(solved(), "setup", "len = 3"),
    "another answer takes the name np": lambda: appended(solved(), f"{VALUE}-answer", "\nnp = 3"),
    "the names are reset": lambda: insert(solved(), "setup", "%reset -f"),
    "a result is stored under the task's name": lambda: insert(
        solved(), f"{FUNCTION}-answer", f"{FUNCTION} = {FUNCTION}(np.ones(2), 0.1)"
    ),
    "an experiment overwrites what a later answer calls": lambda: insert(
        solved(**{LAST_FUNCTION: BUILDS_ON_FUNCTION}), FUNCTION, WRONG
    ),
    "workings in new cells reuse a name": lambda: insert(
        insert(
            insert(solved(**{VALUE: VALUE_STUB}), VALUE, f"{VALUE} = p"),
            VALUE,
            RIGHT_VALUE.replace(VALUE, "p"),
        ),
        "setup",
        "p = 7",
    ),
    "tried out above its definition": lambda: with_function(
        f"print({FUNCTION}(np.ones(2), 0.1))\n{RIGHT}"
    ),
    "below a name from a deleted cell": lambda: with_function(f"print(gone)\n{RIGHT}"),
    "magics that only work at home": lambda: with_function(
        f"%load_ext no_such\n%cd /content/drive\n%no_such\n%time x = 1\nx + 1\n{RIGHT}"
    ),
    "below lines that only work at home": lambda: with_function(
        f"import no_such\nno_such.mount()\nopen('my.csv')\ninput()\n{RIGHT}"
    ),
    "helper below a module that is missing here": lambda: insert(
        with_function(NEEDS_HELPER), "setup", f"import no_such\n{HELPER}"
    ),
    "a later helper whose name is used again": lambda: insert(
        insert(with_function(NEEDS_HELPER), FUNCTION, HELPER), "finale", "for top in (1, 2): pass"
    ),
    "split inside the function": lambda: cut_up(with_function(RIGHT), f"{FUNCTION}-answer"),
    "merged with prompts and tests": lambda: merged(
        solved(), f"{VALUE}-prompt", LAST_FUNCTION, into=f"{FUNCTION}-answer"
    ),
    "a text cell with words around the code": lambda: as_text_cell(
        with_function(f"Here's mine (I think):\n\n{RIGHT}\n\nIt passes."), f"{FUNCTION}-answer"
    ),
    "an old version kept as a text cell": lambda: as_text_cell(
        split(with_function(WRONG), f"{FUNCTION}-answer", RIGHT), f"{FUNCTION}-answer"
    ),
    "typed over the prompt": lambda: replaced(with_function(STUB), f"{FUNCTION}-prompt", RIGHT),
    "renamed, in its check too": lambda: replaced(
        with_function(RIGHT.replace(FUNCTION, "mine")), FUNCTION, f'check("{FUNCTION}", mine)'
    ),
    "value typed into its check": lambda: replaced(
        solved(**{VALUE: VALUE_STUB}), VALUE, f"check({VALUE!r}, {RIGHT_VALUE.partition('=')[2]})"
    ),
    "corrected below its test": lambda: insert(with_function(WRONG), FUNCTION, RIGHT),
    "corrected at the very end, with a helper": lambda: insert(
        insert(with_function(WRONG), "finale", NEEDS_HELPER), "finale", HELPER
    ),
    "a value corrected below its test": lambda: insert(
        solved(**{VALUE: f"{VALUE} = 0.123"}), VALUE, RIGHT_VALUE
    ),
    "an earlier release": from_an_earlier_release,
    "nbformat 3": in_version_3,
}


@pytest.fixture(scope="module")
def full_marks(tmp_path_factory):
    scores = marked(solved(), tmp_path_factory.mktemp("work")).scores
    cells = assignment().graded_cells()
    assert scores == {name: cells[name].metadata.nbgrader.points for name in cells} | {
        WRITTEN: None
    }
    return scores


@pytest.mark.parametrize("habit", HABITS)
def test_a_right_answer_is_found(habit, tmp_path, full_marks):
    result = marked(HABITS[habit](), tmp_path)
    assert result.scores == full_marks, (result.note, result.messages)
    nbformat.validate(result.notebook)


@pytest.mark.parametrize(
    "notebook",
    [
        lambda: insert(solved(), f"{FUNCTION}-answer", WRONG),
        lambda: insert(with_function(WRONG), FUNCTION, WRONG),
    ],
)
def test_the_second_try_is_of_the_same_answer(notebook, tmp_path, full_marks):
    result = marked(insert(notebook(), "setup", "print(1)"), tmp_path)
    assert result.scores == full_marks | {FUNCTION: 0}


def test_a_choice_gets_no_second_guess(tmp_path, full_marks):
    right = cell(solved(), f"{CHOICE}-answer").source
    wrong = f"{CHOICE} = " + ('"b"' if '"a"' in right else '"a"')
    result = marked(insert(solved(**{CHOICE: wrong}), CHOICE, right), tmp_path)
    assert result.scores == full_marks | {CHOICE: 0}


def test_the_marker_is_told_of_a_picture():
    notebook = replaced(solved(), WRITTEN, "![scan](attachment:image.png)")
    assert "has a picture" in " ".join(rebuilt(notebook).repairs)


def test_a_wrong_answer_costs_nothing_to_those_merged_with_it(tmp_path, full_marks):
    notebook = solved(**{VALUE: f"{VALUE} = 0.123"})
    result = marked(merged(notebook, f"{VALUE}-answer", FUNCTION, f"{VALUE}-answer"), tmp_path)
    assert result.scores == full_marks | {VALUE: 0}


@pytest.mark.parametrize(
    "source", [f"{DEF}    x = (\n{BODY}", f"{RIGHT}\nelse:\n    pass", f"{RIGHT}\nx = 1 +"]
)
def test_a_slip_in_the_code_is_not_taken_for_words(source):
    assert rebuilt(with_function(source)).answers[FUNCTION] == source


@pytest.mark.parametrize(
    "write",
    [
        lambda notebook: insert(notebook, WRITTEN, ESSAY, "markdown"),
        lambda notebook: insert(notebook, f"{WRITTEN}-prompt", ESSAY, "raw"),
        lambda notebook: insert(notebook, WRITTEN, f"# {ESSAY}"),
        lambda notebook: insert(notebook, "finale", ESSAY, "markdown"),
        lambda notebook: appended(notebook, f"{WRITTEN}-prompt", f"\n\n{ESSAY}"),
        lambda notebook: appended(notebook, f"{WRITTEN}-prompt", f" {ESSAY}"),
        lambda notebook: replaced(
            notebook,
            f"{WRITTEN}-prompt",
            cell(notebook, f"{WRITTEN}-prompt").source.replace(" the ", f" {ESSAY}; the ", 1),
        ),
        lambda notebook: appended(notebook, WRITTEN, f"\n\n{ESSAY}"),
        lambda notebook: replaced(notebook, f"{WRITTEN}-prompt", ESSAY),
        lambda notebook: split(replaced(notebook, WRITTEN, "And so on."), WRITTEN, ESSAY),
        lambda notebook: merged(
            replaced(notebook, WRITTEN, ESSAY), WRITTEN, "finale-prompt", into="finale-prompt"
        ),
    ],
)
def test_a_written_answer_reaches_the_marker(write):
    assert ESSAY in rebuilt(write(blank())).answers[WRITTEN]


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_an_ordinary_notebook_needs_no_repair(name):
    assert rebuilt(blank(name), name).answers == {}
    notebook = insert(solved(name, finale=True), "setup", "print('hello')")
    result = rebuilt(notebook, name)
    assert result.repairs == []
    assert [each.source for each in result.notebook.cells] == [c.source for c in notebook.cells]
    assert result.answers.keys() == assignment(name).graded_cells().keys()


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_no_other_assignment_is_taken_for_this_one(name):
    others = (solved(other) for other in ASSIGNMENTS if other != name)
    assert not any(rebuilt(other, name).recognised for other in others)


def test_a_notebook_of_too_many_cells_is_refused(tmp_path):
    notebook = solved()
    notebook.cells *= 50
    assert "more than 1000 cells" in marked(notebook, tmp_path).note


def test_a_task_added_since_the_release_is_blank():
    notebook = solved()
    notebook.cells = [each for each in notebook.cells if not each.id.startswith(VALUE)]
    result = rebuilt(notebook)
    assert VALUE not in result.answers
    assert cell(result.notebook, f"{VALUE}-answer").source == VALUE_STUB


@settings(derandomize=True, deadline=None, max_examples=80)
@given(name=st.sampled_from(ASSIGNMENTS), plan=DAMAGE, filled_in=st.booleans())
def test_damage_changes_no_answer(name, plan, filled_in):
    notebook = solved(name, finale=True) if filled_in else blank(name)
    before = rebuilt(notebook, name).answers
    after = rebuilt(damaged(notebook, plan), name)
    for task, graded in assignment(name).graded_cells().items():
        if graded.cell_type == "code":
            assert after.answers.get(task) == before.get(task)
        elif filled_in:
            # Among shuffled, nameless cells it may not be singled out, but the marker sees it.
            assert task in after.answers
            assert any(ESSAY in each.source for each in after.notebook.cells)


@settings(derandomize=True, deadline=None, max_examples=10)
@given(plan=DAMAGE)
def test_damage_changes_no_score(tmp_path_factory, full_marks, plan):
    notebook = solved(**{FUNCTION: NEEDS_HELPER, VALUE: f"{VALUE} = 0.123"})
    notebook = damaged(insert(notebook, "setup", HELPER), plan)
    assert marked(notebook, tmp_path_factory.mktemp("work")).scores == full_marks | {VALUE: 0}
