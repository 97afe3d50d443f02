"""Make your own copy of the exercise notebooks. Your work is never overwritten."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where the notebooks go")
    parser.add_argument(
        "--site",
        type=_address,
        metavar="URL",
        help="the course's site, for links to the chapters (default: the one you installed from)",
    )


def run(arguments: argparse.Namespace) -> int:
    from tenarms.running.installation import course_site
    from tenarms.running.released import copy_exercises

    folder = arguments.folder.expanduser()
    written, kept = copy_exercises(folder, arguments.site or course_site())
    if written:
        print(f"Copied {_notebooks(len(written))} to {folder}.")
    if kept:
        print(f"Left {_notebooks(len(kept))} already in {folder} untouched.")
        print("For a fresh copy of one, rename yours and run this again.")
    print(f'\nOpen them:        jupyter lab "{folder}"')
    print(f'Check your work:  tenarms check "{min(written + kept)}"')
    return 0


def _address(text: str) -> str:
    if not text.startswith(("http://", "https://")):
        raise argparse.ArgumentTypeError(f"give an address that starts with https://, not {text!r}")
    return text


def _notebooks(count: int) -> str:
    return "1 notebook" if count == 1 else f"{count} notebooks"
