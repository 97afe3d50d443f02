"""Pairs students with the rows of a sheet. In doubt it pairs nobody."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from tenarms.errors import UserError
from tenarms.grading.downloads import HandIn
from tenarms.grading.downloads.blackboard import possible_titles, titled_username
from tenarms.grading.downloads.ids import is_anonymous
from tenarms.grading.downloads.platforms import BLACKBOARD, CANVAS, CANVAS_QUIZ, MOODLE
from tenarms.grading.sheets.columns import holds_grades
from tenarms.grading.sheets.layout import PARTICIPANT, Sheet
from tenarms.grading.sheets.table import Row

T = TypeVar("T")

_NAME_HEADINGS = (
    "student",
    "full name",
    "name",
    "last name",
    "lastname",
    "first name",
    "firstname",
)
_FROM_CANVAS = {CANVAS.title, CANVAS_QUIZ.title}


@dataclass(frozen=True)
class Matches:
    """The pairs, and those on either side who have none."""

    id_column: int
    rows: dict[str, Row]  # by student id
    doubts: dict[str, str]  # why a student who seems to have a row was not given it
    spare_rows: list[Row]


def match_rows(sheet: Sheet, people: list[HandIn], grades: int, id_column: int | None) -> Matches:
    """Pair `people` with rows, by `id_column` or else by the column that holds their ids."""
    columns = _id_columns(sheet, people, grades) if id_column is None else [id_column]
    trials = [_match_by(sheet, people, column) for column in columns]
    if not any(trial.rows for trial in trials):
        trials += [_match_by(sheet, other, c) for other in _other_readings(people) for c in columns]
    best = max(trials, key=lambda trial: len(trial.rows), default=None)
    if best is None or not (best.rows or best.doubts):
        raise UserError(_nobody_matches(sheet, people))
    rivals = [t.id_column for t in trials if len(t.rows) == len(best.rows) and t.rows != best.rows]
    if rivals:
        raise UserError(
            "the students' ids fit more than one column of the sheet. Choose one with "
            f"--id-column: {sheet.list_headings([best.id_column, *rivals])}"
        )
    return best


def label(sheet: Sheet, row: Row, id_column: int) -> str:
    """How a message refers to a row."""
    names = [row.text(column) for column in sheet.find(*_NAME_HEADINGS) if column != id_column]
    return " ".join(filter(None, [row.text(id_column), *names]))


def _id_columns(sheet: Sheet, people: list[HandIn], grades: int) -> list[int]:
    """A Canvas user id is looked for under `ID` alone: it could equal someone else's SIS id."""
    platforms = {person.platform for person in people if person.platform}
    if platforms & _FROM_CANVAS:
        return sheet.find("id")
    if platforms == {BLACKBOARD.title} and (usernames := sheet.find("username")):
        return usernames
    columns = range(len(sheet.header.cells))
    return [column for column in columns if column != grades and not holds_grades(sheet, column)]


def _other_readings(people: list[HandIn]) -> list[list[HandIn]]:
    """Without receipts, only the sheet can show where Blackboard's usernames begin."""
    theirs = [person for person in people if person.platform == BLACKBOARD.title]
    return [
        [replace(each, key=titled_username(each.prefix).removeprefix(title)) for each in theirs]
        for title in possible_titles([person.prefix for person in theirs])
    ]


def _match_by(sheet: Sheet, people: list[HandIn], column: int) -> Matches:
    rows = [row for row in sheet.rows if row.text(column)]
    pairs: dict[str, Row] = {}
    doubts: dict[str, str] = {}
    for spell in (str.strip, _loosely):
        taken = {row.line for row in pairs.values()}
        rows = [row for row in rows if row.line not in taken]
        people = [person for person in people if person.student not in pairs]
        rows_by_id = _group(rows, _row_ids(column, spell))
        for key, claimants in _group(people, _person_ids(spell)).items():
            candidates = rows_by_id.get(key, [])
            for person in claimants if candidates else []:
                if doubt := _doubt(sheet, person, claimants, candidates, column):
                    doubts[person.student] = doubt
                else:
                    pairs[person.student] = candidates[0]
    taken = {row.line for row in pairs.values()}
    return Matches(column, pairs, doubts, [row for row in rows if row.line not in taken])


def _loosely(text: str) -> str:
    """An id as it may be after retyping, or after a spreadsheet has made a number of it."""
    text = unicodedata.normalize("NFKC", text).casefold()
    number = re.fullmatch(r"""(?:'|=")?0*([0-9]+)(?:[.,]0{1,2})?"?""", text)
    return number[1] if number else " ".join(text.split())


def _row_ids(column: int, spell: Callable[[str], str]) -> Callable[[Row], list[Hashable]]:
    def ids(row: Row) -> list[Hashable]:
        participant = PARTICIPANT.fullmatch(row.text(column))
        as_moodle: list[Hashable] = [(MOODLE.title, participant["number"])] if participant else []
        return [spell(row.text(column)), *as_moodle]

    return ids


def _person_ids(spell: Callable[[str], str]) -> Callable[[HandIn], list[Hashable]]:
    # A participant number is not a user id, so it never matches a bare number.
    return lambda p: [(MOODLE.title, p.key) if p.platform == MOODLE.title else spell(p.key)]


def _group(items: Iterable[T], keys: Callable[[T], list[Hashable]]) -> dict[Hashable, list[T]]:
    groups = defaultdict(list)
    for item in items:
        for key in keys(item):
            groups[key].append(item)
    return groups


def _doubt(
    sheet: Sheet, person: HandIn, claimants: list[HandIn], rows: list[Row], column: int
) -> str | None:
    lines = " and ".join(str(row.line) for row in rows)
    if len(rows) > 1:
        return f"lines {lines} both have this id"
    if len(claimants) > 1:
        return f"line {lines} fits {' and '.join(other.student for other in claimants)} alike"
    if person.platform == MOODLE.title and not _same_name(sheet, person, rows[0], column):
        return f"line {lines} has this number, but another name"
    return None


def _same_name(sheet: Sheet, person: HandIn, row: Row, column: int) -> bool:
    """Moodle numbers a group's files by the group, which can be another student's number."""
    # Under headings in another language, the name follows the identifier.
    columns = sheet.find(*_NAME_HEADINGS) or ([] if sheet.find("identifier") else [column + 1])
    written, given = _letters(" ".join(map(row.text, columns))), _letters(person.name)
    if not written or set(given) <= set(written):
        return True
    # In blind marking, the download names everyone as the identifier does.
    telling = [w for w in written + _letters(row.text(column)) if w[1:] or not w.isascii()]
    return any(word in "".join(given) for word in telling)


def _letters(text: str) -> list[str]:
    """The words of a name, without accents and digits."""
    bare = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+", "".join(bare).casefold())


def _nobody_matches(sheet: Sheet, people: list[HandIn]) -> str:
    examples = ", ".join(person.key for person in people[:3])
    platforms = {person.platform for person in people}
    if any(is_anonymous(person.key) for person in people):
        advice = (
            "Canvas's sheet does not hold anonymous ids. Switch anonymous grading off, "
            "then download and grade the work again: marks are kept."
        )
    elif MOODLE.title in platforms:
        advice = (
            "Moodle numbers participants anew for each assignment: "
            "use this assignment's own grading worksheet."
        )
    else:
        advice = f"Is it this course's? If so, give --id-column: {sheet.list_headings()}"
    return f"the sheet holds none of the students' ids (such as {examples}). {advice}"
