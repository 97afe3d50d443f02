"""Run a rebuilt notebook so that no other cell can spoil a right answer.

Students run cells in any order, so a `sum = 0` that did no harm on their screen can break an answer
from the top. A test that fails is therefore tried once more, with only the cells that it needs;
and once more if the student answered again below it.
"""

from collections.abc import Callable, Container, Sequence

from nbformat import NotebookNode

from tenarms.running.cells import Cell, CellResult
from tenarms.running.rebuild import Rebuilt


def run_rebuilt(
    rebuilt: Rebuilt, cells: list[NotebookNode], run: Callable[[Sequence[Cell]], list[CellResult]]
) -> tuple[dict[str, CellResult], list[str]]:
    """Run `cells`, which are code cells of the rebuilt notebook, with `run`.

    Returns each cell's result by its id, and a note for each answer that needed the second try.
    """

    def results_of(chosen: list[NotebookNode]) -> dict[str, CellResult]:
        ran = run([_to_run(cell) for cell in chosen])
        return {cell.id: result for cell, result in zip(chosen, ran, strict=True)}

    results, repairs = results_of(cells), []

    def failed(among: Container[str]) -> list[NotebookNode]:
        tests = (cell for cell in cells if cell.id in among and results[cell.id].outcome != "ok")
        return [test for test in tests if test.metadata.nbgrader.grade_id in rebuilt.answers]

    def try_again(tests: list[NotebookNode], chosen: list[NotebookNode], note: str) -> None:
        again = results_of(chosen)
        for test in (test for test in tests if again[test.id].outcome == "ok"):
            results[test.id] = again[test.id]
            repairs.append(f"The answer to {test.metadata.nbgrader.grade_id} {note}.")

    if tests := [test for test in failed(rebuilt.at_risk) if results[test.id].outcome == "error"]:
        wanted = {test.id for test in tests}.union(*(rebuilt.at_risk[test.id] for test in tests))
        needed = [cell for cell in cells if cell.id in wanted]
        try_again(tests, needed, "is right, but another cell changes a name or setting it uses")
    for test in failed(rebuilt.corrections):
        above = _down_to(rebuilt.corrections[test.id], rebuilt.notebook.cells)
        try_again([test], [*above, test], "was corrected in a cell below its test")
    return results, repairs


def _down_to(last: str, cells: list[NotebookNode]) -> list[NotebookNode]:
    """The code from the top to that cell, without the tests and the closing experiment."""
    above = cells[: [cell.id for cell in cells].index(last) + 1]
    code = (cell for cell in above if cell.cell_type == "code")
    return [cell for cell in code if cell.metadata.tenarms.role not in ("test", "finale")]


def _to_run(cell: NotebookNode) -> Cell:
    """A helper gets an answer's time."""
    role = cell.metadata.tenarms.role
    return Cell(cell.source, "answer" if role == "helper" else role)
