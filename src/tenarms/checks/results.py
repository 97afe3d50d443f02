"""Reading what an answer returned, in whichever right form it came, and comparing it."""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tenarms.checks.display import show, show_apart, show_shape

Floats = NDArray[np.float64]

NO_RETURN = "A function gives None when it ends without `return`. Printing is not returning."


class Wrong(Exception):
    """What went wrong on one case, as the lines that go under the call."""


def read_numbers(value: Any, shape: tuple[int, ...]) -> Floats:
    """A copy of `value` as floats. `shape` only words the complaint."""
    if value is None:
        raise Wrong(f"  returned  None\n  expected  {show_shape(shape)}\n{NO_RETURN}")
    try:
        array = np.asarray(value)
        if array.dtype.kind in "biufO":
            return array.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        pass
    raise Wrong(f"  returned  {_with_type(value)}\n  expected  {show_shape(shape)}")


def read_arm(value: Any, arms: int, verb: str = "returned") -> int:
    try:
        arm = operator.index(value)
    except TypeError:
        shown = "None" if value is None else _with_type(value)
    else:
        if 0 <= arm < arms:
            return arm
        shown = str(arm)
    advice = ""
    if value is None:
        advice = f"\n{NO_RETURN}"
    elif isinstance(value, float):
        advice = "\nAn arm is a position in the array, not the value that stands there."
    raise Wrong(
        f"  {verb:8}  {shown}\n  expected  an arm: one integer from 0 to {arms - 1}{advice}"
    )


def tolerance(expected: Floats | float) -> float:
    """Enough for single precision, where a small entry carries the error of the large ones."""
    return 2e-6 * float(np.max(np.abs(expected), where=np.isfinite(expected), initial=1))


def agree(returned: Floats, expected: Floats) -> bool:
    return returned.shape == expected.shape and bool(_close(returned, expected).all())


def require_agreement(returned: Floats, expected: Floats) -> None:
    if agree(returned, expected):
        return
    lines = ["  returned  {}\n  expected  {}".format(*show_apart(returned, expected))]
    if returned.shape != expected.shape:
        lines.append(f"That is {show_shape(returned.shape)}, not {show_shape(expected.shape)}.")
    elif np.isnan(returned).any():
        lines.append("nan means 'not a number'. It comes from 0/0, inf - inf, 0 * inf or the like.")
    elif any(np.array_equal(returned, expected.round(places)) for places in range(1, 7)):
        lines.append("Return the result as it is, without rounding.")
    elif expected.size > 4:
        index = tuple(np.argwhere(~_close(returned, expected))[0].tolist())
        entries = show_apart(returned[index], expected[index])
        lines.append(
            "Entry {} is the first to differ: {} against {}.".format(list(index), *entries)
        )
    raise Wrong("\n".join(lines))


def _close(returned: Floats, expected: Floats) -> NDArray[np.bool_]:
    return np.isclose(returned, expected, rtol=0, atol=tolerance(expected), equal_nan=True)


def _with_type(value: object) -> str:
    return f"{show(value)}, of type {type(value).__name__}"
