"""Parts Blackboard's `Title_username`, in which both the title and the username can hold `_`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tenarms.grading.downloads.upload import Upload

_RECEIPT_BYTES = 10**6
_RECEIPT_NAME = re.compile(r"[^:]*: *(?P<name>.*?) *\((?P<username>[^()]+)\)\s*$")


def titled_username(prefix: str) -> str:
    """`Title_username`, from `Title_username_attempt_time`."""
    return prefix.rsplit("_", 2)[0]


def possible_titles(prefixes: Sequence[str]) -> list[str]:
    """Each start that all the names share, up to a `_` and with it. The shortest comes first."""
    names = list(map(titled_username, prefixes))
    starts = (name[: found.end()] for name in names[:1] for found in re.finditer("_", name))
    return [start for start in starts if all(name.startswith(start) for name in names)]


def split_off_titles(uploads: list[Upload], assignment: str) -> list[Upload]:
    """Cut each key to the username, where a receipt says or else where a title seems to end."""
    names, titles = {}, set()
    for upload in uploads:
        if not upload.file and upload.member.size < _RECEIPT_BYTES:
            first_line = upload.member.read().decode(errors="replace").partition("\n")[0]
            receipt = _RECEIPT_NAME.match(first_line)
            if receipt and upload.key.endswith(f"_{receipt['username']}"):
                names[upload.key] = receipt["name"]
                titles.add(upload.key.removesuffix(receipt["username"]))
    guesses = [*sorted(titles, key=len, reverse=True), _likely_title(uploads, assignment)]

    def username(key: str) -> str:
        return key.removeprefix(next(title for title in guesses if key.startswith(title)))

    return [replace(u, key=username(u.key), name=names.get(u.key, "")) for u in uploads]


def _likely_title(uploads: list[Upload], assignment: str) -> str:
    """Usernames may all start alike, so a title runs on only to a number or to our own name."""
    titles = possible_titles([upload.prefix for upload in uploads]) or [""]
    ending = rf"(_[0-9]{{1,2}}|{re.escape(assignment.rpartition('-')[2])})_$"
    return next((title for title in titles[::-1] if re.search(ending, title, re.I)), titles[0])
