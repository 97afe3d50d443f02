"""Reading the arrays that an agent keeps."""

from typing import Any

import numpy as np

from tenarms.batch import Floats


def public_arrays(agent: object, runs: int) -> dict[str, Floats]:
    """Copies of the agent's public arrays that have a column for each run, with runs first."""
    state: Any = object.__getstate__(agent)  # a pair, if the agent has __slots__
    parts = state if isinstance(state, tuple) else [state]
    return {
        name: np.moveaxis(table, -1, 0).copy()
        for part in filter(None, parts)
        for name, table in part.items()
        if isinstance(table, np.ndarray) and table.shape[-1:] == (runs,) and name[0] != "_"
    }


def join_arrays(parts: list[dict[str, Floats]]) -> dict[str, Floats]:
    """Join, end to end, the arrays that are in every part and alike in all but their length."""
    return {
        name: np.concatenate([part[name] for part in parts])
        for name, first in parts[0].items()
        if all(name in part and part[name].shape[1:] == first.shape[1:] for part in parts)
    }
