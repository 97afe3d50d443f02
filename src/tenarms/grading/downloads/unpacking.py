"""Unpacks a download into `submitted/`: newer work replaces older, never the other way."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from tenarms.errors import UserError
from tenarms.grading.course import Course
from tenarms.grading.downloads import archive, mix_ups, store
from tenarms.grading.downloads.archive import MAX_FILE_BYTES, MB, BadArchive, Member, Unused
from tenarms.grading.downloads.blackboard import titled_username
from tenarms.grading.downloads.ids import assign_ids, is_anonymous, is_temporary_id, safe_name
from tenarms.grading.downloads.platforms import BLACKBOARD, PLAIN, PLATFORMS
from tenarms.grading.downloads.recognise import BLANK, IsBlank, Sorted, never_blank, sort_download
from tenarms.grading.downloads.store import HandIn
from tenarms.grading.downloads.upload import Upload

TOO_LARGE = f"over the limit of {MAX_FILE_BYTES // MB} MB for one file"
# Ends the name of the empty file that stands in for one that was too large.
TOO_LARGE_SUFFIX = ".too-large"


@dataclass(frozen=True)
class Unpacked:
    """What `unpack` found. `hand_ins` covers the assignment's earlier downloads too."""

    platform: str | None
    hand_ins: dict[str, HandIn]
    unused: list[Unused]


def unpack(
    course: Course, assignment: str, download: Path | None, is_blank: IsBlank = never_blank
) -> Unpacked:
    """Bring the course's `submitted/` up to date with a zip or a folder, if one is given."""
    store.finish_interrupted(course, assignment)
    if download is None or download.resolve() == store.submitted_folder(course).resolve():
        return Unpacked(None, store.read_hand_ins(course, assignment), [])
    mix_ups.check_place(course, download)
    try:
        with ExitStack() as stack:
            if download.is_dir():
                members = archive.list_folder(download)
            else:
                members = archive.list_zip(stack.enter_context(download.open("rb")))
            members = mix_ups.keep_samples_apart(course, _unwrap(members, assignment))
            found = sort_download(members, assignment, is_blank)
            mix_ups.check_assignment(course, assignment, found)
            unused = _store_all(course, assignment, found, is_blank, trust_dates=download.is_file())
    except BadArchive as fault:
        raise UserError(f"{download} {fault}. Nothing was unpacked.") from None
    return Unpacked(found.platform.title, store.read_hand_ins(course, assignment), unused)


def _unwrap(members: list[Member], assignment: str) -> list[Member]:
    """Look through a folder or zip that holds nothing but the platform's own zip."""
    files = [member for member in members if not member.is_clutter]
    is_one_zip = len(files) == 1 and files[0].path.suffix.lower() == ".zip"
    if is_one_zip and files[0].size <= MAX_FILE_BYTES:
        try:
            inner = archive.list_zip(io.BytesIO(files[0].read()))
        except BadArchive:
            return members  # one student's bad zip, which is theirs to answer for
        if sort_download(inner, assignment).platform is not PLAIN:
            return inner
    return members


def _store_all(
    course: Course, assignment: str, found: Sorted, is_blank: IsBlank, trust_dates: bool
) -> list[Unused]:
    stored = store.read_hand_ins(course, assignment)
    ids = _student_ids(course, found, stored)
    # This reads every file, so a damaged zip is refused before anything has changed.
    offers = {
        key: _describe(ids[key], found.platform.title, own) for key, own in found.work.items()
    }
    unused = list(found.unused)
    for key, offer in offers.items():
        uploads, current = found.work[key], stored.get(offer.student)
        is_there = course.submitted(offer.student, assignment).exists()
        reason = ""
        if current and is_there and _is_older(offer, current, trust_dates):
            reason = "an earlier download held later work"
        elif current and is_there and offer.digests != current.digests[-1:]:
            files = [upload.member for upload in uploads if upload.file]
            reason = BLANK if files and all(map(is_blank, files)) else ""
        if reason:
            unused += [Unused(str(upload.member.path), reason) for upload in uploads]
            continue
        versions = current.digests if current else []
        is_new = versions[-1:] != offer.digests
        record = replace(offer, digests=versions + offer.digests * is_new)
        # The same work again leaves the folder alone: the instructor may have mended it.
        if is_new or not is_there:
            store.store(course, assignment, record, _files(uploads))
        elif record != current:
            store.store(course, assignment, record, None)
        unused += [Unused(str(u.member.path), TOO_LARGE) for u in uploads if _is_too_large(u)]
    return unused


def _student_ids(course: Course, found: Sorted, stored: dict[str, HandIn]) -> dict[str, str]:
    """The id for each key of the download: the one that it had before, where there is one."""
    lasting = [
        hand_in
        for assignment in course.assignments()
        for hand_in in store.read_hand_ins(course, assignment).values()
        if not is_temporary_id(hand_in.student)
    ]
    earlier = {
        PLATFORMS[hand_in.platform].id_prefix + hand_in.key: hand_in.student
        for hand_in in [*lasting, *stored.values()]
    }
    # Switching anonymous grading on or off changes each key, but not the files' numbers.
    by_number = {each.order: each for each in stored.values() if each.order}
    for key, uploads in found.work.items():
        before = by_number.get(uploads[-1].order)
        if (
            before
            and before.key not in found.work
            and is_anonymous(key) != is_anonymous(before.key)
        ):
            earlier[key] = before.student
    if found.platform is BLACKBOARD:
        # Where the title seems to end depends on who else is in the download.
        by_title = {titled_username(each.prefix): each.student for each in stored.values()}
        for key, uploads in found.work.items():
            if student := by_title.get(titled_username(uploads[-1].prefix)):
                earlier[key] = student
    folders = [folder.name for folder in store.submitted_folder(course).glob("*")]
    prefix = found.platform.id_prefix
    ids = assign_ids((prefix + key for key in found.work), earlier, folders)
    return {key: ids[prefix + key] for key in found.work}


def _describe(student: str, platform: str, uploads: list[Upload]) -> HandIn:
    contents = sorted(hashlib.sha256(content).digest() for _, content in _files(uploads))
    last = uploads[-1]
    return HandIn(
        student=student,
        platform=platform,
        key=last.key,
        name=last.name,
        late=last.late,
        prefix=last.prefix,
        order=last.order,
        modified=list(max(upload.member.modified for upload in uploads)),
        digests=[hashlib.sha256(b"".join(contents)).hexdigest()],
    )


def _is_older(offer: HandIn, current: HandIn, trust_dates: bool) -> bool:
    if offer.platform == current.platform and offer.order != current.order:
        return offer.order < current.order
    if offer.modified < current.modified:
        return True
    # Copying a folder renews its dates, so there only the content can show that it is old.
    was_replaced = offer.digests[0] in current.digests and offer.digests != current.digests[-1:]
    return was_replaced and not (trust_dates and offer.modified > current.modified)


def _is_too_large(upload: Upload) -> bool:
    return upload.member.size > MAX_FILE_BYTES


def _files(uploads: list[Upload]) -> Iterator[tuple[str, bytes]]:
    """A student's files, under names that are safe and distinct in one flat folder."""
    taken = {"timestamp.txt"}  # nbgrader would take this for the time of handing in
    for upload in uploads:
        name = wanted = safe_name(upload.file or "receipt.txt")
        while name.casefold() in taken:
            name = f"{len(taken)}-{wanted}" if name == wanted else f"_{name}"
        taken.add(name.casefold())
        if _is_too_large(upload):
            yield name + TOO_LARGE_SUFFIX, b""
        else:
            yield name, upload.member.read()
