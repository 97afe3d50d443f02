"""Calling a student's function, and putting what it does wrong into words."""

import contextlib
import io
import math
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from types import FrameType
from typing import Any

import numpy as np

from tenarms.checks.display import show, show_call
from tenarms.checks.results import Wrong
from tenarms.checks.task import CheckFailed

# An answer reaches these through no choice of its own: by printing, pulling or timing out.
_BYSTANDERS = (__name__, "tenarms.checks.loop", "tenarms.running")
_FOR_STATISTICS = (
    "\nThe statistics module cannot work with NumPy's integers and booleans. "
    "Give it floats, or a plain list from .tolist()."
)


class Raised(Wrong):
    """The answer raised `error`."""

    def __init__(self, error: BaseException) -> None:
        summary = f"{type(error).__name__}: {error}".strip(": ").splitlines()[0][:300]
        frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
        in_statistics = any(frame.f_globals.get("__name__") == "statistics" for frame in frames)
        self.is_explained = in_statistics and isinstance(error, TypeError | AttributeError)
        advice = _FOR_STATISTICS if self.is_explained else ""
        super().__init__(f"  raised    {summary}{_students_line(error)}{advice}")
        self.error = error


class Printout(io.TextIOBase):
    """Keeps the start of what is printed. A check may call an answer thousands of times."""

    text = ""

    def write(self, text: str) -> int:
        if len(self.text) < 300:
            self.text = (self.text + text)[:300]
        return len(text)


@contextlib.contextmanager
def quietly() -> Iterator[Printout]:
    """Hold back printing and warnings: nbgrader fails a test cell that writes to stderr."""
    printout = Printout()
    with (
        contextlib.redirect_stdout(printout),
        contextlib.redirect_stderr(Printout()),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        yield printout


def fresh(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments with every array copied, for a function that may change them."""
    return {
        name: value.copy() if isinstance(value, np.ndarray) else value
        for name, value in arguments.items()
    }


class Submission:
    """A student's function. Arguments go by position, so that it may rename them."""

    def __init__(self, name: str, function: object) -> None:
        if not callable(function):
            raise CheckFailed(
                f"{name} should be a function, but it is {show(function)}. "
                f"Keep the line that starts `def {name}(`, and give nothing else that name."
            )
        self.name = name
        self.function: Callable[..., Any] = function

    def call(self, arguments: Mapping[str, Any]) -> Any:
        try:
            return self.function(*arguments.values())
        except Wrong:
            raise
        except NotImplementedError as error:
            raise CheckFailed(
                f"{self.name} is not answered yet.{_students_line(error)}\n"
                "Put your code in place of that line, and run its cell again."
            ) from None
        except (Exception, SystemExit) as error:
            raise Raised(error) from None

    def call_watched(self, arguments: Mapping[str, Any]) -> Any:
        """Call on copies, and see that the answer does its own work and leaves them alone."""
        copies = fresh(arguments)
        with self._refusing_help():
            result = self.call(copies)
        self.require_unchanged(arguments, copies)
        return result

    def require_unchanged(self, arguments: Mapping[str, Any], copies: Mapping[str, Any]) -> None:
        for name, value in arguments.items():
            if isinstance(value, np.ndarray) and not np.array_equal(value, copies[name]):
                raise CheckFailed(
                    f"{show_call(self.name, arguments)}\n"
                    f"  changed   {name}, to {show(copies[name], 3)}"
                    f"{self._line_that_writes(arguments, name)}\n"
                    "The caller still needs that array, so work on a copy: "
                    f"np.array({name}, dtype=float)."
                )

    def require_same(self, arguments: Mapping[str, Any], first: object, second: object) -> None:
        """Compare what the answer did with two generators that were in the same state."""
        if first != second:
            raise CheckFailed(
                f"{show_call(self.name, arguments, rng=True)}\n"
                "  gave different results from two generators with the same seed.\n"
                "Take every random number from `rng`: not from np.random, from the random module "
                "or from a generator of your own. And start each call afresh: keep nothing from "
                "the last one in a global variable or a default argument."
            )

    def _line_that_writes(self, arguments: Mapping[str, Any], name: str) -> str:
        copies = fresh(arguments)
        copies[name].flags.writeable = False
        try:
            self.call(copies)
        except Raised as raised:
            return _students_line(raised.error)
        return ""

    @contextlib.contextmanager
    def _refusing_help(self) -> Iterator[None]:
        helpers: list[str] = []

        def note_call(frame: FrameType, event: str, argument: object) -> None:
            if _is_ours(frame) and not frame.f_globals["__name__"].startswith(_BYSTANDERS):
                caller = frame.f_back
                if caller and caller.f_code is Submission.call.__code__:
                    helpers.append("")
                elif caller and not _is_ours(caller):
                    helpers.append(_show_line(caller, caller.f_lineno))

        debugger = sys.gettrace()
        sys.settrace(note_call)
        try:
            yield
        finally:
            sys.settrace(debugger)
            if helpers:
                raise CheckFailed(
                    f"{self.name} hands the task to tenarms itself.{helpers[0]}\n"
                    "The point is to write it yourself, with Python and NumPy."
                )


def crashed_on_nan(error: BaseException) -> bool:
    """NumPy lets a division by zero pass, and the nan that it leaves crashes a later line.

    A browser's NumPy cannot be made to raise at the division, so this looks for the nan.
    """
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__) if not _is_ours(frame)]
    values = [value for frame in frames for value in frame.f_locals.values()]
    return isinstance(error, ValueError | IndexError) and any(map(_holds_nan, values))


def _holds_nan(value: object) -> bool:
    entries = value.ravel().tolist() if isinstance(value, np.ndarray) else value
    return isinstance(entries, list) and any(
        isinstance(x, float) and math.isnan(x) for x in entries
    )


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] == "tenarms"


def _students_line(error: BaseException) -> str:
    """The last line of the notebook's own code that ran before `error`."""
    steps = [step for step in traceback.walk_tb(error.__traceback__) if not _is_ours(step[0])]
    own = [step for step in steps if step[0].f_globals is steps[0][0].f_globals]
    return _show_line(*own[-1]) if own else ""


def _show_line(frame: FrameType, number: int) -> str:
    source = traceback.FrameSummary(frame.f_code.co_filename, number, "").line
    return f"\n  at line {number}" + (f": {source}" if source else "")
