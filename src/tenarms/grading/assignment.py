"""An assignment as built from its source notebook by nbgrader's preprocessors."""

import ast
import copy
import json
import re
from dataclasses import dataclass
from functools import lru_cache

import nbformat
from nbformat import NotebookNode
from nbformat.validator import get_validator
from nbgrader import preprocessors, utils
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.nbgraderformat.common import SchemaMismatchError

from tenarms.errors import UserError
from tenarms.grading.course import Course

# Loose on purpose: a marker that nbgrader would overlook must stop the release.
_MARKER = re.compile(r"^\W*#\W*(begin|end)[ _-]*(solu|hidden|mark[ _-]*sch).*", re.I | re.M)
_WELL_FORMED = re.compile(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


@dataclass(frozen=True)
class Assignment:
    """Three views of one notebook, with the same cells in the same order."""

    name: str
    source: NotebookNode  # solutions, rubrics and hidden tests
    master: NotebookNode  # stubs and hidden tests: what the gradebook stores
    release: NotebookNode  # stubs only: what students get

    def graded_cells(self) -> dict[str, NotebookNode]:
        """The cells that carry points, by grade id."""
        cells = self.master.cells
        return {
            grade_id(cell): cell for cell in cells if utils.is_grade(cell) or utils.is_task(cell)
        }


def grade_id(cell: NotebookNode) -> str:
    """nbgrader's name for a cell, or "" if it has none."""
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def load_assignment(course: Course, name: str) -> Assignment:
    """Build the assignment in memory. A faulty source is a UserError that names the fault."""
    return _build(course, name, course.source(name).read_bytes())


@lru_cache(maxsize=1)  # Each step of a command asks for it.
def _build(course: Course, name: str, content: bytes) -> Assignment:
    try:
        source = _read_source(content)
        MetadataValidator().validate_nb(source)
        for cell in source.cells:
            _check_markers(cell)
        master = _process(
            course,
            source,
            [preprocessors.LockCells, _ClearSolutions, preprocessors.ClearOutput],
        )
        release = _process(
            course, master, [preprocessors.ClearHiddenTests, preprocessors.ClearMarkScheme]
        )
        for cell in release.cells:
            _check_no_key(cell)
    except (
        ValueError,
        RuntimeError,
        nbformat.ValidationError,
        SchemaMismatchError,
    ) as error:
        cause = str(error).strip().splitlines()[0][:300]
        raise UserError(f"{course.source(name)} cannot be released: {cause}") from error
    return Assignment(name, source, master, release)


def _read_source(content: bytes) -> NotebookNode:
    stored = json.loads(content)
    # Unlike nbformat.read, this makes up no cell ids, which would differ at each release.
    for error in get_validator(version=4, version_minor=5).iter_errors(stored):
        raise ValueError(f"it is not a notebook of format 4.5 with cell ids: {error.message}")
    ids = [cell["id"] for cell in stored["cells"]]
    for repeated in (each for each in ids if ids.count(each) > 1):
        raise ValueError(f"two cells have the id {repeated}")
    return nbformat.v4.to_notebook(stored)


def _process(course: Course, notebook: NotebookNode, steps: list[type]) -> NotebookNode:
    notebook = copy.deepcopy(notebook)
    notebook.metadata.pop("widgets", None)  # Saved widgets hold the solution's outputs.
    for step in [*steps, preprocessors.ComputeChecksums]:
        notebook, _ = step(config=course.config).preprocess(notebook, {})
    return notebook


class _ClearSolutions(preprocessors.ClearSolutions):
    """nbgrader's stubs, except that a value answer becomes `NAME = ...`."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: dict[str, object], cell_index: int
    ) -> tuple[NotebookNode, dict[str, object]]:
        if utils.is_solution(cell):
            cell.pop("attachments", None)
            name = grade_id(cell).removesuffix("-answer")
            region = r"^#+ BEGIN SOLUTION\n(.*?)^#+ END SOLUTION[ \t]*$"
            found = re.search(region, cell.source, re.M | re.S)
            if (
                cell.cell_type == "code"
                and found
                and re.search(rf"^{re.escape(name)}\s*[=:]", found[1], re.M)
            ):
                before, after = cell.source[: found.start()], cell.source[found.end() :]
                cell.source = f"{before}{name} = ...  # YOUR ANSWER HERE{after}"
                self._replace_solution_region(cell, resources["language"])
                return cell, resources
        return super().preprocess_cell(cell, resources, cell_index)


def _check_markers(cell: NotebookNode) -> None:
    """Refuse a mistyped or unpaired marker, behind which a solution would reach students."""
    for line in _MARKER.finditer(cell.source):
        if not _WELL_FORMED.search(line[0]):
            raise ValueError(f"cell {cell.id} has a mistyped marker: {line[0].strip()}")
    markers = _WELL_FORMED.findall(cell.source)
    paired = [(edge, kind) for _, kind in markers[::2] for edge in ("BEGIN", "END")]
    if markers != paired:
        raise ValueError(f"cell {cell.id} has BEGIN and END markers that do not pair up")


def _check_no_key(cell: NotebookNode) -> None:
    if not (utils.is_grade(cell) and cell.cell_type == "code"):
        return
    try:
        tree = ast.parse(cell.source)
    except SyntaxError as error:
        raise ValueError(f"test cell {cell.id} is not Python: {error}") from error
    for call in ast.walk(tree):
        is_check = isinstance(call, ast.Call) and ast.unparse(call.func) == "check"
        if is_check and any(keyword.arg == "key" for keyword in getattr(call, "keywords", [])):
            raise ValueError(f"cell {cell.id} has a choice's key outside its hidden tests")
