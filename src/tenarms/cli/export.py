"""Fill in the grade sheet that you exported from Canvas, Moodle or Blackboard."""

import argparse
import math
from pathlib import Path

_DECIMAL_MARKS = {"point": ".", "comma": ","}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment", metavar="ASSIGNMENT", help="such as 08-ucb")
    add("--into", required=True, type=Path, metavar="SHEET", help="the sheet; it is only read")
    add("--output", required=True, type=Path, metavar="FILE", help="the filled-in copy to write")
    add("--auto-only", action="store_true", help="leave out the written answer and its points")
    add(
        "--late-penalty",
        type=_percentage,
        default=0.0,
        metavar="PERCENT",
        help="take this share off the whole score of late work, such as 10%%",
    )
    add("--feedback", type=Path, metavar="ZIP", help="also pack the feedback pages for upload")
    add = parser.add_argument_group("where the sheet leaves a doubt").add_argument
    add("--column", metavar="HEADING", help="the column to fill in, by heading or number")
    add("--id-column", metavar="HEADING", help="the column that says who each student is")
    add("--points", type=_points, help="what full marks are in the sheet")
    add("--decimal", choices=_DECIMAL_MARKS, help="the decimal mark to write")
    add("--encoding", help="if it is not UTF-8 or UTF-16, such as cp1252")


def run(arguments: argparse.Namespace) -> int:
    from tenarms.grading.course import Course
    from tenarms.grading.export import export
    from tenarms.grading.report.terminal import printable
    from tenarms.grading.sheets.filling import Options

    options = Options(
        column=arguments.column,
        id_column=arguments.id_column,
        points=arguments.points,
        decimal=_DECIMAL_MARKS.get(arguments.decimal),
        late_penalty=arguments.late_penalty,
    )
    filled = export(
        Course(),
        arguments.assignment,
        arguments.into,
        arguments.output,
        options,
        auto_only=arguments.auto_only,
        encoding=arguments.encoding,
        feedback=arguments.feedback,
    )
    basis = ", from the automatic points alone" if arguments.auto_only else ""
    print(
        f"Wrote {arguments.output}: {filled.count} grade{'s' * (filled.count != 1)} "
        f"in {filled.heading!r}, out of {filled.points:g}{basis}."
    )
    if arguments.feedback:
        print(f"Wrote {arguments.feedback}: the feedback pages.")
    if arguments.late_penalty and not filled.anyone_late:
        print("No penalty was taken: neither the download nor the sheet flags anyone as late.")
    for heading, students in sorted(filled.remarks.items()):
        print(f"\n{heading} ({len(students)}):", *map(printable, students), sep="\n  ")
    return 0


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _percentage(text: str) -> float:
    value = _number(text.removesuffix("%"))
    # A bare 0.1 is more likely meant as a tenth than as 0.1%.
    if not 0 <= value <= 100 or (0 < value < 1 and not text.endswith("%")):
        raise argparse.ArgumentTypeError(f"give a percentage from 0% to 100%, not {text!r}")
    return value


def _points(text: str) -> float:
    if not 0 < _number(text) < 10**9:
        raise argparse.ArgumentTypeError(f"give a number above 0, not {text!r}")
    return float(text)
