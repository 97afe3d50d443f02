"""Reads a download of files or folders that are named after students."""

import re
from pathlib import PurePosixPath

from tenarms.grading.downloads.archive import Member
from tenarms.grading.downloads.upload import Upload, looks_like_work

_COPY_MARK = re.compile(r"( ?\(\d+\)| -? ?copy( \d+)?|-copy\d+)+$", re.IGNORECASE)


def read_plain(members: list[Member], assignment: str) -> list[Upload]:
    """The files that belong to someone: `ana.ipynb`, `ana_08-ucb.zip`, `ana/anything`."""
    members = [member for member in members if not _is_hidden(member.path)]
    wrapper = _wrapper(members, assignment)
    uploads = [
        Upload(member, _owner(member.path.relative_to(wrapper), assignment), member.path.name)
        for member in members
        if wrapper in member.path.parents
    ]
    students = {upload.key for upload in uploads if _could_be_someone(upload.member, wrapper)}
    return [upload for upload in uploads if upload.key and upload.key in students]


def _is_hidden(path: PurePosixPath) -> bool:
    return any(part.startswith(".") and part != ".ipynb_checkpoints" for part in path.parts)


def _could_be_someone(member: Member, folder: PurePosixPath) -> bool:
    """A stray README.txt beside the students' files and folders is nobody."""
    return folder in member.path.parents and (
        looks_like_work(member) or member.path.parent != folder
    )


def _wrapper(members: list[Member], assignment: str) -> PurePosixPath:
    """The folder around the whole class, as distinct from the folder of a class of one."""
    wrapper = folder = PurePosixPath()
    while True:
        paths = [m.path.relative_to(folder) for m in members if _could_be_someone(m, folder)]
        if any(_owner(path, assignment) for path in paths):
            wrapper = folder
        tops = {path.parts[0] for path in paths}
        if len(tops) != 1:
            return wrapper
        folder /= tops.pop()


def _owner(path: PurePosixPath, assignment: str) -> str:
    top = path.parts[0]
    if top.startswith("."):
        return ""
    if len(path.parts) == 1:
        top = re.sub(r"(\.ipynb|\.tar)?\.\w+$", "", top, flags=re.IGNORECASE)
    title = re.escape(assignment).replace(r"\-", "[-_ ]")
    without_title = re.sub(rf"[-_ .]*{title}[-_ .]*", " ", top, flags=re.IGNORECASE)
    return _COPY_MARK.sub("", without_title.rstrip()).strip()
