"""A progress bar, for a long simulation that someone is waiting for."""

import contextlib
import sys
from collections.abc import Callable, Iterator

QUIET_SECONDS = 2.0  # shorter simulations show no bar
LAYOUT = "Simulating {percentage:3.0f}% |{bar:30}| {remaining} left"

Advance = Callable[[int], object]


def unseen(pulls: int) -> None:
    """Takes the place of a bar."""


@contextlib.contextmanager
def bar(pulls: int) -> Iterator[Advance]:
    if not _someone_is_watching():
        yield unseen
        return
    from tqdm import tqdm

    stream = sys.stderr if sys.stderr.isatty() else sys.stdout  # notebooks paint stderr red
    with tqdm(total=pulls, file=stream, bar_format=LAYOUT, leave=False, delay=QUIET_SECONDS) as it:
        yield it.update


def _someone_is_watching() -> bool:
    """True at a terminal or in a live notebook. Tools that execute notebooks forbid input."""
    if sys.platform == "emscripten":
        return False
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None and hasattr(shell, "kernel"):
        return bool(shell.kernel.get_parent().get("content", {}).get("allow_stdin"))
    return sys.stderr is not None and sys.stderr.isatty()
