"""Grade a class: marks in the gradebook, feedback for each student, and a report."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT", help="such as 08-ucb")
    parser.add_argument(
        "download",
        metavar="ZIP_OR_FOLDER",
        nargs="?",
        type=Path,
        help="a learning platform's download (default: what is in submitted/)",
    )
    parser.add_argument(
        "--jobs", type=_count, metavar="N", help="notebooks to run at once (default: one a core)"
    )
    parser.add_argument("--force", action="store_true", help="also grade what has not changed")
    parser.add_argument(
        "--no-sandbox",
        action="store_true",
        help="let students' code read your files and use the network",
    )


def run(arguments: argparse.Namespace) -> int:
    from tenarms.running.executor import warm_up

    warm_up()  # On another core, while this one imports nbgrader.

    from tenarms.grading.course import Course
    from tenarms.grading.grade import grade
    from tenarms.grading.report.terminal import printable, summary

    course = Course()
    if arguments.no_sandbox:
        course.config.RunSubmission.sandbox = False
    name = arguments.assignment
    done = grade(course, name, arguments.download, jobs=arguments.jobs, force=arguments.force)
    for unused in done.unused:
        print(printable(f"Not used: {unused.file} ({unused.reason})"))
    print(*summary(name, done.results, len(done.ran)), sep="\n")
    print(
        f"Scores: {done.table.relative_to(course.root)}  "
        f"Report: {done.report.relative_to(course.root)}  "
        f"Feedback: {course.directories.feedback_directory}/"
    )
    return 0


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number, 1 or more, not {text!r}")
    return int(text)
