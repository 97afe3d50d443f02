"""Which cell of the release each of a student's cells is a copy of."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from nbformat import NotebookNode

from tenarms.running.rebuild import reading


@dataclass(eq=False)
class Slot:
    """A cell of the release."""

    index: int
    cell: NotebookNode
    grade_id: str
    role: str  # "given" (text), "setup", "answer", "test" or "finale"

    @property
    def task(self) -> str:
        return self.grade_id.removesuffix("-answer")

    @property
    def is_code(self) -> bool:
        return self.cell.cell_type == "code"


@dataclass(eq=False)
class Saved:
    """A cell as the student saved it."""

    position: int
    source: str
    is_code: bool
    slot: Slot | None  # None for a cell of their own
    intact: bool  # whether its nbgrader metadata is
    was_split: bool = False


def slots_of(release: NotebookNode) -> list[Slot]:
    """The release's cells, each with its role."""
    return [
        Slot(index, cell, _tags(cell).get("grade_id", ""), _role(cell))
        for index, cell in enumerate(release.cells)
    ]


def task_title(release: NotebookNode, task: str) -> str:
    """The heading of a task's prompt, or else its name."""
    prompts = (cell.source for cell in release.cells if cell.id == f"{task}-prompt")
    heading = re.match(r"#+ +(.+)", next(prompts, ""))
    return heading[1] if heading else task


def match(slots: list[Slot], submission: NotebookNode) -> list[Saved]:
    """Match by grade id, then by cell id, then by content."""
    by_grade_id = {slot.grade_id: slot for slot in slots if slot.grade_id}
    by_id = {slot.cell.id: slot for slot in slots}

    def by_name(cell: NotebookNode) -> Slot | None:
        return (
            by_grade_id.get(str(_tags(cell).get("grade_id")))
            or by_id.get(str(cell.get("id")))
            or by_id.get(str(cell.metadata.get("id")))  # where Colab keeps it
        )

    # While the given code is there, a cell that looks like it is the student's own experiment.
    named = set(map(by_name, submission.cells))
    open_slots = [slot for slot in slots if slot not in named or slot.role in ("given", "answer")]
    saved = []
    for position, cell in enumerate(submission.cells):
        source = re.sub(r"\r\n?", "\n", "".join(cell.source))
        slot = by_name(cell) or _by_content(open_slots, source)
        intact = str(_tags(cell).get("grade_id")) in by_grade_id and "schema_version" in _tags(cell)
        saved.append(Saved(position, source, cell.cell_type == "code", slot, intact))
    return _join_halves(saved)


def _join_halves(saved: list[Saved]) -> list[Saved]:
    for first, second in reversed(list(pairwise(saved))):
        is_pair = first.is_code and second.is_code and len({first.slot, second.slot} - {None}) < 2
        if is_pair and reading.continues(first.source, second.source):
            first.source += f"\n{second.source}"
            first.slot, first.was_split = first.slot or second.slot, True
            saved.remove(second)
    return [replace(cell, position=position) for position, cell in enumerate(saved)]


def _tags(cell: NotebookNode) -> dict[str, str]:
    tags = cell.metadata.get("nbgrader")
    return tags if isinstance(tags, dict) else {}


def _role(cell: NotebookNode) -> str:
    tags = _tags(cell)
    if tags.get("solution"):
        return "answer"
    if cell.cell_type != "code":
        return "given"
    if tags.get("grade"):
        return "test"
    return "setup" if tags.get("locked") else "finale"


def _by_content(slots: list[Slot], source: str) -> Slot | None:
    lines = reading.lines(source)
    if not lines:
        return None
    same = [slot for slot in slots if reading.lines(slot.cell.source) == lines]
    alike = same or [slot for slot in slots if _resembles(slot, source, lines)]
    return alike[0] if alike else None


def _resembles(slot: Slot, source: str, lines: list[str]) -> bool:
    given = reading.lines(slot.cell.source)
    if slot.role == "answer":
        # A filled-in answer is found later, by what it defines.
        if not slot.is_code:
            return given[0] in lines
        only_this = reading.read(source).binds <= reading.read(slot.cell.source).binds
        return only_this and reading.is_blank(source, slot.task, slot.cell.source)
    if slot.role == "test":
        return bool(re.search(rf"^check\(\s*[\"']{re.escape(slot.task)}[\"']", source, re.M))
    if slot.role == "setup":
        return "from tenarms.checks import check" in lines
    same_heading = slot.role == "given" and given[:1] == lines[:1]
    return same_heading or 2 * len(set(given).intersection(lines)) > len(set(given))
