"""What grading leaves in `grades/`: a table of scores, and a report on the class."""

from collections.abc import Sequence
from pathlib import Path

from tenarms.errors import UserError
from tenarms.grading.course import Course
from tenarms.grading.downloads.platforms import SAMPLE_MARK
from tenarms.grading.files import replace_file
from tenarms.grading.pages import templates
from tenarms.grading.report.figures import summarise
from tenarms.grading.report.spreadsheet import grades_csv
from tenarms.grading.results import Result


def write_grades(course: Course, assignment: str, results: Sequence[Result]) -> tuple[Path, Path]:
    """Write `grades/ASSIGNMENT.csv` and `grades/ASSIGNMENT.html`, and return their paths."""
    table, page = (course.root / "grades" / f"{assignment}.{kind}" for kind in ("csv", "html"))
    # A platform's sheet may have been saved under this very name.
    if table.is_file() and table.stat().st_size and b"auto_score" not in table.read_bytes():
        raise UserError(f"{table} is not from grading, which needs its name. Rename it and rerun.")
    made_up = (course.root / SAMPLE_MARK).exists()
    replace_file(table, grades_csv(results).encode(errors="replace"))
    replace_file(page, report_page(assignment, results, made_up).encode(errors="replace"))
    return table, page


def report_page(assignment: str, results: Sequence[Result], made_up: bool = False) -> str:
    """The report, as one page that needs no other file and runs no script."""
    environment = templates(__name__)
    environment.filters["points"] = lambda value: f"{round(value, 1):g}"
    page = environment.get_template("report.html")
    return page.render(assignment=assignment, made_up=made_up, **vars(summarise(results)))
