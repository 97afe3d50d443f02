"""Recognises a download's platform, and picks out each student's latest work."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from tenarms.grading.downloads.archive import Member, Unused
from tenarms.grading.downloads.blackboard import split_off_titles
from tenarms.grading.downloads.plain import read_plain
from tenarms.grading.downloads.platforms import BLACKBOARD, PLAIN, PLATFORMS, Platform
from tenarms.grading.downloads.upload import Upload, looks_like_work

BLANK = "it is blank, so the work handed in before it counts"


@dataclass(frozen=True)
class Sorted:
    """A download, sorted by student."""

    platform: Platform
    work: dict[str, list[Upload]]  # by key; only a receipt, for an attempt without files
    unused: list[Unused]


IsBlank = Callable[[Member], bool]  # whether a file is the assignment with no answer filled in


def never_blank(member: Member) -> bool:
    return False


def sort_download(
    members: list[Member], assignment: str, is_blank: IsBlank = never_blank
) -> Sorted:
    """Give each file to a student, or say why not."""
    files = [member for member in members if not member.is_clutter]
    platform, uploads = _recognise(files, assignment)
    by_student = defaultdict(list)
    for upload in uploads:
        by_student[upload.key].append(upload)
    work = {key: _latest_work(own, platform, is_blank) for key, own in by_student.items()}

    reasons = dict.fromkeys(members, "left by an operating system or a tool")
    reasons |= dict.fromkeys(files, "its name does not say whose it is")
    for upload in uploads:
        is_later = upload.order > work[upload.key][-1].order
        passed_over = BLANK if is_later else "the student handed in later work"
        reasons[upload.member] = passed_over if upload.file else "a receipt"
    used = {upload.member for own in work.values() for upload in own}
    unused = [Unused(str(m.path), reason) for m, reason in reasons.items() if m not in used]
    return Sorted(platform, work, unused)


def _recognise(files: list[Member], assignment: str) -> tuple[Platform, list[Upload]]:
    work = set(filter(looks_like_work, files))
    for platform in PLATFORMS.values():
        uploads = [upload for file in files if (upload := _read_name(file, platform))]
        explained = len(work.intersection(upload.member for upload in uploads))
        if uploads and 2 * explained >= len(work) and _keys_are_people(uploads):
            if platform is BLACKBOARD:
                uploads = split_off_titles(uploads, assignment)
            return platform, uploads
    return PLAIN, read_plain(files, assignment)


def _read_name(member: Member, platform: Platform) -> Upload | None:
    match = platform.pattern.search(str(member.path))
    if not match:
        return None
    groups = defaultdict(str, match.groupdict(default=""))
    return Upload(
        member,
        key=groups["key"],
        file=groups["file"].rpartition("/")[2],
        name=groups["name"],
        late=bool(groups["late"]),
        order=int(groups["order"].replace("-", "") or 0),
        prefix=groups["prefix"],
    )


def _keys_are_people(uploads: list[Upload]) -> bool:
    """`ana_2026_10_hw.ipynb` beside `bo_2026_10_hw.ipynb` looks like Canvas, but 2026 is nobody."""
    people = {(upload.key, upload.name) for upload in uploads}
    return len(people) == len({key for key, _ in people})


def _latest_work(uploads: list[Upload], platform: Platform, is_blank: IsBlank) -> list[Upload]:
    """A blank notebook, uploaded by mistake, does not withdraw the work before it."""
    latest = _latest(uploads, platform)
    if any(upload.file and upload not in latest for upload in uploads):
        filled = [upload for upload in uploads if not (upload.file and is_blank(upload.member))]
        if any(looks_like_work(upload.member) for upload in filled):
            return _latest(filled, platform)
    return latest


def _latest(uploads: list[Upload], platform: Platform) -> list[Upload]:
    uploads = sorted(uploads, key=lambda upload: upload.order)
    # An attempt that is only a comment does not withdraw the notebook before it.
    files = [upload for upload in uploads if upload.file] or uploads
    if platform.keeps_attempts:
        return [upload for upload in files if upload.order == files[-1].order]
    if suffix := platform.upload_suffix:
        newest = {suffix.sub("", upload.file): upload.order for upload in files}
        return [upload for upload in files if upload.order == newest[suffix.sub("", upload.file)]]
    return files
