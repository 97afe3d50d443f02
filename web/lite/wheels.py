"""The wheels that the browser's Python loads from the site."""

import subprocess
import sys
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from web.cache import cached

REQUIREMENTS = Path(__file__).with_name("requirements.lock")
KERNEL_EXTENSION = Path(
    sys.prefix, "share/jupyter/labextensions/@jupyterlite/pyodide-kernel-extension"
)
# Both follow the Pyodide in package.json, as does `make lock`.
TARGET = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]


def course_wheel(root: Path, folder: Path) -> Path:
    """The same wheel that a student installs on a laptop."""
    (wheel,) = WheelBuilder(str(root)).build(directory=str(folder), versions=["standard"])
    return Path(wheel)


def kernel_wheels() -> list[Path]:
    names = ("ipykernel", "piplite", "pyodide_kernel")
    return [next(KERNEL_EXTENSION.glob(f"static/pypi/{name}-*.whl")) for name in names]


def pinned_wheels(cache: Path) -> list[Path]:
    return sorted(cached(cache, [REQUIREMENTS], download).glob("*.whl"))


def download(folder: Path) -> None:
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", str(folder), *TARGET]
    exact = ["--no-deps", "--only-binary", ":all:", "--require-hashes", "-r", str(REQUIREMENTS)]
    subprocess.run(command + exact, check=True)
