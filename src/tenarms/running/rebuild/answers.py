"""Finding a student's answer to a task, wherever they typed it."""

from dataclasses import dataclass, field

from tenarms.running.rebuild import reading
from tenarms.running.rebuild.matching import Saved, Slot


@dataclass
class Answer:
    """An answer that was filled in."""

    source: str
    cells: list[Saved]  # where it was typed
    repairs: list[str] = field(default_factory=list)


def find_answer(slot: Slot, slots: list[Slot], saved: list[Saved]) -> Answer | None:
    """The answer for this cell of the release, or None if the student left it blank."""
    answer = (_code_answer if slot.is_code else _written_answer)(slot, slots, saved)
    if answer and not slot.is_code and "(attachment:" in answer.source:
        answer.repairs.append(f"The answer to {slot.task} has a picture: see it in submitted/.")
    return answer


def own_code(cell: Saved) -> str:
    """What of a cell could be the student's own code."""
    slot = cell.slot
    if slot is not None and slot.role == "given":
        return reading.code_in(reading.typed_into(slot.cell.source, cell.source))
    if slot is not None and slot.role in ("setup", "test"):
        return "\n".join(own_statements(cell))
    return _code(cell)


def own_statements(cell: Saved) -> list[str]:
    """The statements that a student added to a locked cell."""
    given = cell.slot.cell.source if cell.slot else ""
    return [] if cell.source == given else reading.added_statements(given, _code(cell))


def _code(cell: Saved) -> str:
    return (reading.without_prose if cell.is_code else reading.code_in)(cell.source)


def _code_answer(slot: Slot, slots: list[Slot], saved: list[Saved]) -> Answer | None:
    name, stub = slot.task, slot.cell.source

    def answers(cell: Saved) -> bool:
        if name not in cell.source:
            return False
        code = own_code(cell)
        is_python = cell.is_code or cell.slot is slot or reading.read(code).tree is not None
        defines = name in reading.read(code).binds
        return is_python and defines and not reading.is_blank(code, name, stub)

    copies = [cell for cell in saved if cell.slot is slot]
    if in_place := [cell for cell in copies if answers(cell)]:
        cell = ([cell for cell in in_place if cell.is_code] or in_place)[-1]
        repairs = [] if cell.is_code else [f"The answer to {name} was in a text cell."]
    elif elsewhere := [cell for cell in saved if answers(cell)]:
        # Code goes before text, and what the task's test would have seen before what follows it.
        elsewhere = [cell for cell in elsewhere if cell.is_code] or elsewhere
        tests = [cell for cell in saved if cell.slot and cell.slot.grade_id == name]
        tests = [cell for cell in tests if not answers(cell)] or tests
        seen = [cell for cell in elsewhere if tests and cell.position <= tests[-1].position]
        cell = (seen or elsewhere)[-1]
        moved = cell.slot is not None or copies or any(each.intact for each in saved)
        repairs = [f"The answer to {name} was in another cell."] if moved else []
    else:
        return _under_another_name(slot, saved)
    source = reading.without_leftovers(own_code(cell), name, stub)
    if cell.is_code and reading.without_prose(cell.source) != cell.source:
        repairs.append(f"Text that is not Python, beside the answer to {name}, was commented out.")
    if source != own_code(cell):
        repairs.append(f"What was left of the stub in {name} was commented out.")
    return Answer(source, [cell], repairs)


def _under_another_name(slot: Slot, saved: list[Saved]) -> Answer | None:
    """What was typed, if no cell defines the task's name."""
    name, stub = slot.task, slot.cell.source
    tried = [
        cell
        for cell in saved
        if cell.slot is slot and _edited(cell) and not reading.is_blank(cell.source, name, stub)
    ][-1:]
    parts = [own_code(cell) for cell in tried]
    checked = [reading.given_to_check(cell.source, name) for cell in saved if cell.is_code]
    if others := [each for each in checked if each not in ("", name)]:
        repair = f"The answer to {name} was taken from its check, where it had been typed in."
        return Answer("\n".join([*parts, f"{name} = {others[-1]}"]), tried, [repair])
    # The test will say that the name is missing, beside what they wrote.
    return Answer(parts[0], tried) if tried else None


def _written_answer(slot: Slot, slots: list[Slot], saved: list[Saved]) -> Answer | None:
    if in_place := [cell for cell in saved if cell.slot is slot and _edited(cell)]:
        # Two copies may be two halves, so the marker reads both.
        return Answer("\n\n".join(dict.fromkeys(cell.source for cell in in_place)), in_place)
    # A blank gets 0 without being read, so anything that might be the answer goes to the marker.
    prompt = slots[slot.index - 1]
    own, nearby, after = [], [], None
    for cell in saved:
        if cell.slot is None and cell.source.strip():
            if after in (prompt, slot) and (not cell.is_code or reading.is_words(cell.source)):
                nearby.append(cell)
            elif not cell.is_code or reading.is_words(cell.source, comments=False):
                own.append(cell)
        after = cell.slot or after
    # A cell that is gone may have been merged into the one below it.
    below = [] if any(cell.slot is slot for cell in saved) else slots[slot.index + 1 :][:1]
    in_prompt = [
        reading.typed_into(cell.slot.cell.source, cell.source)
        for cell in saved
        if cell.slot in (prompt, *below) and cell.slot
    ]
    cells = nearby or ([] if any(in_prompt) else own)
    text = "\n\n".join(filter(None, [*in_prompt, *(cell.source for cell in cells)]))
    if not text.strip():
        return None
    moved = not nearby or any(cell.slot is slot or cell.intact for cell in saved)
    return Answer(text, cells, [f"The answer to {slot.task} was in another cell."] if moved else [])


def _edited(cell: Saved) -> bool:
    given = cell.slot.cell.source if cell.slot else ""
    return reading.lines(cell.source) not in ([], reading.lines(given))
