"""What each test depends on, and putting that before it.

In a notebook, a helper at the bottom works once it has been run. From the top, it must come first.
"""

import builtins

from nbformat import NotebookNode

from tenarms.checks import all_tasks
from tenarms.running.rebuild import reading


def hoist_helpers(
    cells: list[NotebookNode], given: frozenset[str], finale: frozenset[str]
) -> dict[str, set[str]]:
    """Move up each cell that a test depends on, and give it the role "helper".

    `given` are the names that the set-up cell binds, `finale` those of the released finale.
    Returns, by each test's cell id, the ids of the cells that it depends on.
    """
    experiments = _experiments(cells)
    providers: dict[str, list[NotebookNode]] = {}

    def binds(cell: NotebookNode) -> frozenset[str]:
        role = cell.metadata.tenarms.role
        if cell.cell_type != "code" or role == "test":
            return frozenset()
        names = reading.read(cell.source).binds - experiments.get(cell.id, set())
        return names - finale if role == "finale" else names

    def provider(name: str, cell: NotebookNode) -> NotebookNode | None:
        here = [each.id for each in cells].index(cell.id)
        for wanted in (name, "*"):
            for earlier in reversed(cells[:here]):
                if wanted in binds(earlier):
                    return earlier
            if later := [each for each in cells[here + 1 :] if wanted in binds(each)]:
                # The last version of a function; but a variable's name is soon reused.
                versions = [each for each in later if reading.has_def(each.source, wanted)]
                found = versions[-1] if versions else later[0]
                cells.remove(found)
                cells.insert(here, found)
                return found
        return None

    needs: dict[str, set[str]] = {}
    for test in [cell for cell in cells if cell.metadata.tenarms.role == "test"]:
        needed = [test]
        needs[test.id] = set()
        for cell in needed:
            if cell.id not in providers:
                # Another cell's `sum = ...` is an accident, not a helper.
                names = sorted(reading.read(cell.source).uses - given - vars(builtins).keys())
                providers[cell.id] = [found for name in names if (found := provider(name, cell))]
            for found in providers[cell.id]:
                if found.id not in needs[test.id]:
                    needs[test.id].add(found.id)
                    needed.append(found)
                    if found.metadata.tenarms.role in ("added", "finale"):
                        found.metadata.tenarms.role = "helper"
    return needs


def at_risk(
    cells: list[NotebookNode], needs: dict[str, set[str]], given: frozenset[str]
) -> dict[str, set[str]]:
    """Those of `needs` whose test follows a needless cell that could spoil it, with the set-up."""
    # Any added cell could. An answer only does so by taking a name that others rely on.
    common = {"*", *given, *vars(builtins), *needs}
    setup: set[str] = set()
    suspects: set[str] = set()
    found = {}
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        role = cell.metadata.tenarms.role
        if role == "setup":
            setup.add(cell.id)
        elif role == "test":
            if suspects - needs[cell.id]:
                found[cell.id] = setup | needs[cell.id]
        elif role != "answer" or reading.read(cell.source).binds & common - {_task(cell)}:
            suspects.add(cell.id)
    return found


def corrections(cells: list[NotebookNode]) -> dict[str, str]:
    """By test's cell id, the last added cell below that test that answers its task again."""
    tests: dict[str, str] = {}
    found = {}
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        role = cell.metadata.tenarms.role
        if role == "test":
            tests[_task(cell)] = cell.id
        elif role in ("added", "helper"):
            for task in reading.read(cell.source).binds & tests.keys():
                # Where the student cannot see the verdict, a second value is a second guess.
                known = all_tasks().get(task)
                if reading.has_def(cell.source, task) or (known and not known.key_is_hidden):
                    found[tests[task]] = cell.id
    return found


def _task(cell: NotebookNode) -> str:
    return cell.metadata.nbgrader.grade_id.removesuffix("-answer")


def _experiments(cells: list[NotebookNode]) -> dict[str, set[str]]:
    """By cell id, the tasks whose names an added cell reuses without being a newer answer."""
    answers: dict[str, str] = {}
    tested: set[str] = set()
    experiments = {}
    for cell in cells:
        role = cell.metadata.tenarms.role
        if role == "answer":
            answers[_task(cell)] = cell.source
        elif role == "test":
            tested.add(_task(cell))
        elif role in ("added", "finale") and cell.cell_type == "code":
            experiments[cell.id] = {
                task
                for task in reading.read(cell.source).binds & answers.keys()
                if task in tested
                or (reading.has_def(answers[task], task) and not reading.has_def(cell.source, task))
            }
    return experiments
