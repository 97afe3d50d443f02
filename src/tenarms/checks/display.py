"""Numbers and calls, written as a student would type them."""

import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np

LONGEST_LIST = 12


def show(value: Any, places: int = 12) -> str:
    """A number or an array of numbers. Integers and floats stay distinct: it often matters."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list):
        entries = [show(entry, places) for entry in value[:LONGEST_LIST]]
        if len(value) > LONGEST_LIST:
            entries.append(f"... {len(value)} in all")
        return f"[{', '.join(entries)}]"
    if isinstance(value, float):
        # Rounding must not pass a tiny number off as zero.
        return repr(round(value, places) or float(f"{value:.2g}"))
    return reprlib.repr(value)


def show_apart(returned: Any, expected: Any) -> tuple[str, str]:
    """Two results, to three decimals or as many more as it takes to tell them apart."""
    for places in range(3, 13):
        shown = show(returned, places), show(expected, places)
        if shown[0] != shown[1]:
            return shown
    return show(returned, 3), show(expected, 3)


def show_call(name: str, arguments: Mapping[str, Any], rng: bool = False) -> str:
    """A call by keyword. `rng` adds that argument, which a case leaves out."""
    shown = [
        key if callable(value) or key == "rng" else f"{key}={show(value)}"
        for key, value in arguments.items()
    ]
    return f"{name}({', '.join(shown + ['rng'] * rng)})"


def show_shape(shape: tuple[int, ...]) -> str:
    if not shape:
        return "a single number"
    if len(shape) == 1:
        return f"a sequence of {shape[0]} number{'' if shape[0] == 1 else 's'}"
    return f"an array of shape {shape}"
