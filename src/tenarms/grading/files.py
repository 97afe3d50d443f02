"""Writing a file so that a crash or a full disk leaves the old one whole."""

from pathlib import Path

# The files by which nbgrader's exchange returns feedback to the right student.
RECEIPTS = ("timestamp.txt", "submission_secret.txt")


def replace_file(path: Path, content: bytes) -> None:
    """Give `path` this content in one step. Callers hold the course's lock."""
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def copy_receipts(source: Path, destination: Path) -> None:
    """Pass them on from one of nbgrader's folders to the next."""
    for name in RECEIPTS:
        if (source / name).is_file() and not (source / name).is_symlink():
            replace_file(destination / name, (source / name).read_bytes())
