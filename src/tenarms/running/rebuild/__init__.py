"""Rebuild a submission: start from the release, and take only text from the student."""

import copy
from collections import defaultdict
from dataclasses import dataclass

import nbformat
from nbformat import NotebookNode

from tenarms.running.notebook_file import NotebookError
from tenarms.running.rebuild import reading
from tenarms.running.rebuild.answers import Answer, find_answer, own_code, own_statements
from tenarms.running.rebuild.matching import Saved, Slot, match, slots_of
from tenarms.running.rebuild.ordering import at_risk, corrections, hoist_helpers

MAX_CELLS = 1000


@dataclass(frozen=True)
class Rebuilt:
    """A notebook that is safe to run from the top, and what it took to get it.

    Each cell has a role in `metadata.tenarms.role`: a `cells.Role`, "given" for the release's text,
    or "helper" for an added cell that an answer needs.
    """

    notebook: NotebookNode
    repairs: list[str]
    answers: dict[str, str]  # by task, those that were filled in
    recognised: int  # how many of the release's answer and test cells were found
    at_risk: dict[str, set[str]]  # each test that another cell could spoil: the cells it needs
    corrections: dict[str, str]  # each test with a newer answer below it: that answer's cell


def rebuild(release: NotebookNode, submission: NotebookNode) -> Rebuilt:
    """The release with the student's answers and added cells. Neither argument is changed."""
    if len(submission.cells) > MAX_CELLS:
        raise NotebookError("the notebook", f"has more than {MAX_CELLS} cells")
    slots = slots_of(release)
    saved = match(slots, submission)
    answers = {
        slot: answer
        for slot in slots
        if slot.role == "answer" and (answer := find_answer(slot, slots, saved))
    }
    texts = {slot: answer.source for slot, answer in answers.items()}
    texts |= {cell.slot: own_code(cell) for cell in saved if cell.slot and _is_finale(cell)}
    added = _added_cells(saved, answers)

    cells = list(added[-1])
    for slot in slots:
        cell = copy.deepcopy(slot.cell)
        cell.source = texts.get(slot, cell.source)
        cell.metadata.tenarms = NotebookNode(role=slot.role)
        cells += [cell, *added[slot.index]]
    given = _names(slots, "setup")
    needs = hoist_helpers(cells, given, _names(slots, "finale"))

    found = {cell.slot for cell in saved} | set(answers)
    return Rebuilt(
        NotebookNode({**release, "metadata": copy.deepcopy(release.metadata), "cells": cells}),
        _repairs(slots, saved) + [each for answer in answers.values() for each in answer.repairs],
        {slot.task: answer.source for slot, answer in answers.items()},
        sum(slot in found for slot in slots if slot.role in ("answer", "test") and slot.is_code),
        at_risk(cells, needs, given),
        corrections(cells),
    )


def _is_finale(cell: Saved) -> bool:
    return cell.slot is not None and cell.slot.role == "finale"


def _names(slots: list[Slot], role: str) -> frozenset[str]:
    sources = (slot.cell.source for slot in slots if slot.role == role)
    return frozenset().union(*(reading.read(source).binds for source in sources))


def _added_cells(saved: list[Saved], answers: dict[Slot, Answer]) -> dict[int, list[NotebookNode]]:
    """The student's other cells, by the index of the release's cell that they follow."""
    taken = {cell: slot for slot, answer in answers.items() for cell in answer.cells}
    finales = {cell.slot: cell for cell in saved if _is_finale(cell)}
    added: dict[int, list[NotebookNode]] = defaultdict(list)
    workings = _workings(saved, taken)
    anchor = -1
    for cell in saved:
        slot = cell.slot or taken.get(cell)
        anchor = slot.index if slot else anchor
        if cell in taken or cell is finales.get(slot) or (slot and slot.role == "given"):
            continue
        is_code = cell.is_code if slot is None else slot.is_code
        source, after = own_code(cell) if is_code else cell.source, anchor
        if cell in workings:
            after = min(after, workings[cell].index - 1)
        if slot and slot.role == "answer":
            known = [slot.cell.source, *(each.source for each in taken if taken[each] is slot)]
            if source in known or reading.lines(source) == reading.lines(slot.cell.source):
                continue
            if slot.task in reading.read(source).binds:
                if slot not in answers:
                    continue
                after -= 1  # Another version may hold a helper, but the answer has the last word.
        # One cell for each line of a set-up, so that an import that fails does not stop the next.
        parts = own_statements(cell) if slot and slot.role == "setup" else [source]
        added[after] += [
            _new_cell(f"added-{cell.position}-{index}", part, is_code)
            for index, part in enumerate(parts)
            if part.strip()
        ]
    return added


def _workings(saved: list[Saved], taken: dict[Saved, Slot]) -> dict[Saved, Slot]:
    """The cells just above an answer that was typed elsewhere, where it builds on them.

    They move up with it, as an earlier cell may use the same names for other things.
    """
    tasks = {slot.task for slot in taken.values()}
    workings = {}
    for answer, slot in taken.items():
        if answer.slot is slot or not slot.is_code:
            continue
        uses = reading.read(own_code(answer)).uses
        for cell in reversed(saved[: answer.position]):
            if cell.slot or cell in taken:
                break
            code = reading.read(cell.source)
            if cell.is_code and uses & (code.binds | code.uses) and not code.binds & tasks:
                workings[cell] = slot
                uses |= code.uses
    return workings


def _new_cell(cell_id: str, source: str, is_code: bool) -> NotebookNode:
    kind: dict[str, object] = {"cell_type": "code", "outputs": [], "execution_count": None}
    return nbformat.from_dict(
        {"id": cell_id, "source": source, "metadata": {"tenarms": {"role": "added"}}}
        | (kind if is_code else {"cell_type": "markdown"})
    )


def _repairs(slots: list[Slot], saved: list[Saved]) -> list[str]:
    repairs = []
    tagged = [(cell, cell.slot) for cell in saved if cell.slot and cell.slot.grade_id]
    if not all(cell.intact for cell, _ in tagged):
        repairs.append("Lost or damaged cell metadata was restored.")
    if any(cell.was_split for cell in saved):
        repairs.append("The halves of a split cell were joined.")
    order = list(dict.fromkeys(slot.index for _, slot in tagged))
    if order != sorted(order):
        repairs.append("The cells were put back in order.")
    for slot in slots:
        copies = [cell for cell, copy_of in tagged if copy_of is slot]
        if len(copies) > 1:
            repairs.append(f"Cell {slot.grade_id} was there more than once.")
        given = reading.lines(slot.cell.source)
        whole = [cell.is_code and reading.lines(cell.source) == given for cell in copies]
        if slot.role in ("setup", "test") and not (whole and all(whole)):
            how = "differed from the release" if copies else "was missing"
            repairs.append(f"Cell {slot.grade_id} {how} and was restored.")
    return repairs
