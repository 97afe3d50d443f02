"""Folders that outlast a build, each named after the contents of the files that it depends on."""

import hashlib
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

import tenarms

WEB = Path(__file__).parent
LOCK = WEB.parent / "requirements.lock"
PACKAGE = Path(tenarms.__file__).parent
# No chapter runs these (a test says so), so changing them need not run the chapters again.
TOOLING = {"checks", "cli", "grading", "running"}


def fingerprint(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(files):
        digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()[:16]


def simulator_files() -> list[Path]:
    """Every file that can change a computed number or figure."""
    modules = PACKAGE.rglob("*.py")
    return [LOCK, *(file for file in modules if file.relative_to(PACKAGE).parts[0] not in TOOLING)]


def cached(parent: Path, inputs: Iterable[Path], make: Callable[[Path], None] = Path.mkdir) -> Path:
    """The one folder in `parent`, which `make` creates anew whenever a file in `inputs` changes.

    An interrupted `make` counts for nothing.
    """
    folder = parent / fingerprint(inputs)
    if not folder.exists():
        shutil.rmtree(parent, ignore_errors=True)
        parent.mkdir(parents=True)
        make(parent / "unfinished")
        (parent / "unfinished").rename(folder)
    return folder
