"""Finds a student's notebook among their files, by its content. Nothing is written."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode

from tenarms.errors import UserError
from tenarms.grading.downloads import archive
from tenarms.grading.downloads.archive import BadArchive, Member, Unused
from tenarms.grading.downloads.unpacking import TOO_LARGE, TOO_LARGE_SUFFIX
from tenarms.grading.files import RECEIPTS
from tenarms.running.notebook_file import NotebookError, parse_notebook
from tenarms.running.rebuild import Rebuilt, rebuild

MAX_ZIP_DEPTH = 3
# For one student, zips within zips included, so that many small bombs cannot add up.
MAX_FILES = 2000
MAX_BYTES = 200 * archive.MB

_LISTED_CAUSES = 3
# Such files beside a blank notebook do not suggest that the work is elsewhere.
_NOT_WORK = {".txt", ".md", ".csv", ".png", ".jpg", ".jpeg", ".svg", ".toml", ".yml", ".lock", ""}


class NeedsReview(UserError):
    """No notebook can be graded without the instructor. The message is the cause."""


@dataclass(frozen=True)
class Found:
    """The notebook to grade, what was unusual about finding it, and the files left over."""

    rebuilt: Rebuilt
    file: str
    repairs: list[str]
    unused: list[Unused]


@dataclass(frozen=True)
class _Copy:
    """A copy of the assignment's notebook."""

    path: PurePosixPath
    rebuilt: Rebuilt
    work: tuple[str, ...]  # all that would be graded; empty if no answer is filled in

    @property
    def is_checkpoint(self) -> bool:
        return self.path.stem.endswith("-checkpoint") or ".ipynb_checkpoints" in self.path.parts


@dataclass
class _Search:
    """A walk through one student's files."""

    release: NotebookNode
    copies: list[_Copy] = field(default_factory=list)
    rejects: dict[PurePosixPath, str] = field(default_factory=dict)  # why each is no copy
    files: int = 0
    size: int = 0

    def visit(self, members: list[Member], inside: PurePosixPath, depth: int) -> None:
        for member in members:
            if member.is_clutter or str(inside / member.path) in RECEIPTS:
                continue
            try:
                self._read(member, inside / member.path, depth)
            except NotebookError as error:
                self.rejects[inside / member.path] = error.cause
            except BadArchive as error:
                self.rejects[inside / member.path] = str(error)

    def _read(self, member: Member, path: PurePosixPath, depth: int) -> None:
        if member.size > archive.MAX_FILE_BYTES or path.suffix == TOO_LARGE_SUFFIX:
            raise BadArchive(f"is {TOO_LARGE}")
        self.files, self.size = self.files + 1, self.size + member.size
        if self.files > MAX_FILES or self.size > MAX_BYTES:
            raise NeedsReview(
                f"Too much was handed in: the limit for one student is {MAX_FILES:,} files "
                f"and {MAX_BYTES // archive.MB} MB, unpacked."
            )
        content = member.read()
        if content.startswith(b"PK") and path.suffix.lower() not in {".docx", ".xlsx", ".odt"}:
            if depth == MAX_ZIP_DEPTH:
                raise BadArchive(f"is a zip inside {depth} others, which is past the limit")
            inner = archive.list_zip(io.BytesIO(content))
            if not inner:
                raise BadArchive("is an empty zip")
            self.visit(inner, path, depth + 1)
            return
        rebuilt = rebuild(self.release, parse_notebook(content, str(path)))
        if not rebuilt.recognised:
            raise NotebookError(str(path), "is a notebook, but not this assignment's")
        code = (cell.source.strip() for cell in rebuilt.notebook.cells if _counts(cell))
        self.copies.append(_Copy(path, rebuilt, tuple(code) if rebuilt.answers else ()))


def find_notebook(folder: Path, release: NotebookNode) -> Found:
    """The one filled-in copy of `release` in a student's folder, or else a blank one."""
    search = _Search(release)
    try:
        search.visit(archive.list_folder(folder), PurePosixPath(), depth=0)
    except BadArchive as error:
        raise NeedsReview(f"The student's folder {error}.") from None
    usual = PurePosixPath(f"{folder.name}.ipynb")
    copies = sorted(search.copies, key=lambda copy: copy.path != usual)
    chosen = _choose(copies, search.rejects)
    repairs = [] if chosen.path == usual else [f"found the notebook as {chosen.path}"]
    # It could have been the later work, so the instructor should know.
    repairs += [f"{path} {cause}" for path, cause in search.rejects.items() if "trunc" in cause]
    unused = [*_passed_over(copies, chosen)]
    unused += [Unused(str(path), f"it {cause}") for path, cause in search.rejects.items()]
    return Found(chosen.rebuilt, str(chosen.path), repairs, unused)


def is_blank(member: Member, release: NotebookNode) -> bool:
    """Whether a file, or a zip, holds only copies of `release` with no answer filled in."""
    search = _Search(release)
    try:
        search.visit([member], PurePosixPath(), depth=0)
    except NeedsReview:
        return False
    return bool(search.copies) and not search.rejects and not any(c.work for c in search.copies)


def _counts(cell: NotebookNode) -> bool:
    """Two copies that differ only in what the student tried on the side are the same work."""
    return cell.metadata["tenarms"]["role"] not in ("added", "finale")


def _choose(copies: list[_Copy], rejects: dict[PurePosixPath, str]) -> _Copy:
    saved = [copy for copy in copies if not copy.is_checkpoint]
    filled = [copy for copy in saved if copy.work]
    versions = {copy.work: str(copy.path) for copy in reversed(filled)}
    if len(versions) > 1:
        files = ", ".join(sorted(versions.values()))
        raise NeedsReview(f"{len(versions)} different filled-in notebooks: {files}. Keep one.")
    if filled:
        return filled[0]
    # A blank notebook earns 0 only if nothing suggests that the work is in another file.
    suspects = {path: why for path, why in rejects.items() if path.suffix.lower() not in _NOT_WORK}
    checkpoints = [copy for copy in copies if copy.work]
    if checkpoints and len(copies) == 1 and not suspects:
        return checkpoints[0]
    suspects |= {copy.path: "has answers, but is only a checkpoint" for copy in checkpoints}
    if copies and not suspects:
        return copies[0]
    causes = [f"{path} {cause}" for path, cause in (suspects or rejects).items()][:_LISTED_CAUSES]
    causes += [f"{copy.path} is blank" for copy in saved[:1]]
    raise NeedsReview("; ".join(causes or ["No files were handed in"]) + ".")


def _passed_over(copies: list[_Copy], chosen: _Copy) -> Iterator[Unused]:
    for copy in copies:
        if copy is not chosen:
            kind = "a copy with the same answers" if copy.work else "a blank copy"
            yield Unused(str(copy.path), "Jupyter's checkpoint" if copy.is_checkpoint else kind)
