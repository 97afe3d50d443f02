import ast
import graphlib

import pytest

from tests.course.notebooks import ROOT

LAYERS = ["reference", "checks", "running", "grading", "cli", "__main__"]
PACKAGE = ROOT / "src" / "tenarms"


def layer(name):
    return LAYERS.index(name) if name in LAYERS else 0


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_point_one_way():
    for path in PACKAGE.rglob("*.py"):
        own = layer(path.relative_to(PACKAGE).with_suffix("").parts[0])
        for top, part, *_ in (module for module in imported_modules(path) if len(module) > 1):
            assert top != "tenarms" or layer(part) <= own, f"{path} imports {part}"


def test_no_modules_import_one_another_in_a_circle():
    def name(path):
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        return parts[:-1] if parts[-1] == "__init__" else parts

    paths = {name(path): path for path in PACKAGE.rglob("*.py")}
    needs = {
        own: {tuple(m) if tuple(m) in paths else tuple(m[:-1]) for m in imported_modules(path)}
        for own, path in paths.items()
    }
    order = list(graphlib.TopologicalSorter(needs).static_order())
    assert order.index(("tenarms", "agents")) < order.index(("tenarms", "engine"))


@pytest.mark.parametrize(
    ("part", "barred"),
    [("checks", {"matplotlib", "IPython", "nbformat", "scipy"}), ("running", {"nbgrader"})],
)
def test_a_part_keeps_to_what_its_users_have_installed(part, barred):
    used = {
        module[0] for path in (PACKAGE / part).rglob("*.py") for module in imported_modules(path)
    }
    assert not used & barred
