"""Run saved exercise notebooks from the top and show how their checks went."""

import argparse
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tenarms.running.self_check import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="NOTEBOOK", help="a saved .ipynb file, or a folder"
    )


def run(arguments: argparse.Namespace) -> int:
    from tenarms.running.self_check import check_notebook, notebooks_in

    named = [path.expanduser() for path in arguments.paths]
    paths = [each for path in named for each in notebooks_in(path)]
    if len(paths) > 1:
        return max([_check_one_of_several(path, is_named=path in named) for path in paths])
    report = check_notebook(paths[0])
    print(f"{report.assignment}, as last saved\n")
    _print_report(report)
    return 0 if report.all_pass else 1


def _check_one_of_several(path: Path, is_named: bool) -> int:
    from tenarms.running.notebook_file import NotebookError
    from tenarms.running.self_check import NotAnExercise, check_notebook

    try:
        report = check_notebook(path)
    except NotebookError as error:
        print(f"== {path} {error.cause}")
        # A scratch notebook in the folder is no fault.
        return 0 if isinstance(error, NotAnExercise) and not is_named else 2
    if report.is_started:
        print(f"== {path}: {report.assignment}, as last saved\n")
        _print_report(report)
        print(flush=True)
    else:
        print(f"== {path}: not started")
    return 0 if report.all_pass else 1


def _print_report(report: "Report") -> None:
    _print_table(report)
    for mark in report.marks:
        if mark.message:
            print(f"\n{mark.title}\n{textwrap.indent(mark.message, '    ')}")
    if report.notes:
        print("\nNotes", *(textwrap.indent(note, "    ") for note in report.notes), sep="\n")
    _print_totals(report)


def _print_table(report: "Report") -> None:
    rows = [("Task", "Points", "Result")]
    for mark in report.marks:
        earned = "?" if mark.earned is None else f"{mark.earned:g}"
        rows.append((mark.title, f"{earned}/{mark.points:g}", mark.verdict.value))
    width = max(len(title) for title, _, _ in rows)
    for title, points, result in rows:
        print(f"{title:<{width}}  {points:>6}  {result}")


def _print_totals(report: "Report") -> None:
    visible = [mark for mark in report.marks if not mark.instructor_only]
    earned = sum(mark.earned or 0 for mark in visible)
    print(f"\n{earned:g} of the {sum(mark.points for mark in visible):g} points checked here.")
    if others := sum(mark.points for mark in report.marks if mark.instructor_only):
        print(f"Only your instructor can check the other {others:g} (choices and written answers).")
    if report.all_pass:
        print("All checks pass. Grading runs them again on other cases.")
