"""The few lines with which grading ends."""

from collections import Counter
from collections.abc import Sequence

from tenarms.grading.results import MARK_TO_CONFIRM, Result, Status


def summary(assignment: str, results: Sequence[Result], ran: int) -> list[str]:
    """How the class stands, given that the work of `ran` students was graded just now."""
    counts = Counter(result.status for result in results)
    review = counts[Status.NEEDS_REVIEW]
    unchanged = len(results) - counts[Status.MISSING] - ran
    lines = [
        f"{assignment}: {counts[Status.GRADED]} graded, {counts[Status.REPAIRED]} repaired, "
        f"{review} need{'s' if review == 1 else ''} review, {counts[Status.MISSING]} missing"
        + (f" ({ran} graded now, {unchanged} unchanged)." if unchanged > 0 else ".")
    ]
    for result in results:
        if result.status is Status.NEEDS_REVIEW:
            who = f"{result.student} ({result.name})" if result.name else result.student
            lines.append(printable(f"  Review {who}: {result.note}"))
    if unmarked := sum(result.unmarked for result in results):
        lines.append(f"Written answers to mark in formgrader: {unmarked}.")
    if changed := [result.student for result in results if MARK_TO_CONFIRM in result.note]:
        names = printable(", ".join(changed))
        lines.append(f"Marks to confirm in formgrader, as the work has changed since: {names}.")
    return lines


def printable(text: str) -> str:
    """Text that quotes a student, as one line that cannot steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
