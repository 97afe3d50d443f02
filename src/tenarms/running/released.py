"""Find the released exercises, and make a student's copy of them."""

import re
from pathlib import Path
from urllib.parse import quote

import tenarms
from tenarms.errors import UserError

# As a release has it, inside JSON. It leads somewhere only in a clone.
_CHAPTER_LINK = re.compile(rb"\[([^][]+)\]\(\.\./\.\./(chapters/[\w-]+)\.md(#[\w-]+)?\)")


def released_notebooks() -> dict[str, Path]:
    """Each assignment's released notebook, in the order of the course."""
    package = Path(tenarms.__file__).parent
    # A wheel holds them inside the package; an editable install leaves them in the clone.
    for folder in (package / "exercises", package.parent.parent / "exercises"):
        paths = sorted(folder.glob("*/*.ipynb"))
        # Another notebook beside a release is someone's own, and may hold answers.
        if notebooks := {path.stem: path for path in paths if path.stem == path.parent.name}:
            return notebooks
    raise UserError("this installation holds no exercises. In the clone, run: tenarms release")


def copy_exercises(destination: Path, site: str | None) -> tuple[list[Path], list[Path]]:
    """Put each exercise in `destination`. Return those written, and those left as they were."""
    if destination.exists() and not destination.is_dir():
        raise UserError(f"{destination} is a file. Name a folder for the exercises.")
    notebooks = released_notebooks()
    destination.mkdir(parents=True, exist_ok=True)
    written, kept = [], []
    for notebook in notebooks.values():
        target = destination / notebook.name
        try:
            file = target.open("xb")
        except FileExistsError:
            kept.append(target)
            continue
        try:
            with file:
                file.write(_linked_to(site, notebook.read_bytes()))
        except BaseException:
            # Half a notebook would pass for the student's work next time.
            target.unlink()
            raise
        written.append(target)
    return written, kept


def _linked_to(site: str | None, release: bytes) -> bytes:
    """The release with its links leading to the site's chapters or, with no site, as plain text."""
    if not site:
        return _CHAPTER_LINK.sub(rb"\1", release)
    address = quote(site.removesuffix("index.html").rstrip("/"), safe=":/%").encode()
    return _CHAPTER_LINK.sub(rb"[\1](" + address + rb"/\2.html\3)", release)
