"""Argument checks. Each returns a plain copy of the value, or raises an error that names it."""

import reprlib
from numbers import Integral, Real
from typing import Any

import numpy as np

from tenarms.batch import Floats

LARGEST = 1e30  # leaves room to square and sum rewards without overflow


def refuse(name: str, wanted: str, value: object) -> ValueError:
    return ValueError(f"{name} must be {wanted}, not {reprlib.repr(value)}")


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def number(name: str, value: Any, low: float = -LARGEST, high: float = LARGEST) -> float:
    if not (is_number(value) and low <= value <= high):
        raise refuse(name, f"a number from {low:g} to {high:g}", value)
    return float(value)


def positive(name: str, value: Any, high: float = LARGEST) -> float:
    if not (is_number(value) and 1 / LARGEST <= value <= high):
        raise refuse(name, f"a number above 0, from {1 / LARGEST:g} to {high:g}", value)
    return float(value)


def whole(name: str, value: Any, low: int = 1) -> int:
    if not (is_number(value) and isinstance(value, Integral) and int(value) >= low):
        raise refuse(name, f"an integer, {low} or more", value)
    return int(value)


def at_most(name: str, value: int, limit: int) -> None:
    if value > limit:
        raise refuse(name, f"at most {limit:,}", value)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise refuse(name, "True or False", value)
    return bool(value)


def one_of(name: str, value: Any, choices: Any) -> Any:
    if value not in list(choices):
        raise refuse(name, "one of " + ", ".join(map(repr, choices)), value)
    return value


def array(name: str, value: Any, ndim: int, low: float = -LARGEST, high: float = LARGEST) -> Floats:
    entries = np.array(value, dtype=object)  # a float array would take True and "1" for numbers
    if entries.ndim != ndim or entries.size == 0:
        wanted = "a list of numbers" if ndim == 1 else "a table of numbers with rows of one length"
        raise refuse(name, wanted, value)
    numbers = [number(f"each entry of {name}", entry, low, high) for entry in entries.flat]
    return np.reshape(numbers, entries.shape)


def size(name: str, value: Any, table: Floats | None, default: int, axis: int = 0) -> int:
    """A count that the caller may state, or imply by the shape of a table, or leave out."""
    implied = None if table is None else table.shape[axis]
    if value is None:
        return implied or default
    at_most(name, whole(name, value), 10**6)
    if implied not in (None, value):
        raise ValueError(f"{name} is {value}, but the values given have {implied}: leave it out")
    return int(value)
