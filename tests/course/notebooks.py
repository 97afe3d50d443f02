"""The course's notebooks, as tests need to see them."""

from functools import cache
from pathlib import Path

import nbformat
import numpy as np

ROOT = Path(__file__).parents[2]
ASSIGNMENTS = sorted(path.parent.name for path in ROOT.glob("solutions/*/*.ipynb"))


@cache
def cells(assignment, folder="solutions"):
    """A notebook's cells, by grade id where they have one. Shared, so do not change them."""
    notebook = nbformat.read(ROOT / folder / assignment / f"{assignment}.ipynb", as_version=4)
    return {c.metadata.get("nbgrader", {}).get("grade_id", c.id): c for c in notebook.cells}


def reference_answers(assignment):
    """The source of each automatically graded task's answer cell."""
    return {
        name.removesuffix("-answer"): cell.source
        for name, cell in cells(assignment).items()
        if name.endswith("-answer")
    }


def define(name, source):
    """What `name` is once `source` has run."""
    namespace = {"np": np, "__name__": "__main__"}
    exec(source, namespace)
    return namespace[name]
