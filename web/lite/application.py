"""JupyterLite's own pages and scripts, with the exercises as its files."""

import json
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from jupyterlite_pyodide_kernel.constants import PYODIDE_KERNEL_PLUGIN_ID

from web.cache import LOCK, cached
from web.lite.notebooks import exercises
from web.lite.wheels import KERNEL_EXTENSION

SETTINGS = Path(__file__).with_name("settings")


def application(wheel: Path, kernel: dict[str, Any], cache: Path) -> Path:
    """A folder with the built application."""
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(shutil.copytree(SETTINGS, Path(scratch, "source")))
        (source / "files").mkdir()
        for name, text in exercises(wheel).items():
            (source / "files" / name).write_text(text, encoding="utf-8")
        path = source / "jupyter-lite.json"
        config = json.loads(path.read_bytes())
        config["jupyter-config-data"]["litePluginSettings"] = {PYODIDE_KERNEL_PLUGIN_ID: kernel}
        path.write_text(json.dumps(config), encoding="utf-8")

        inputs = [file for file in source.rglob("*") if file.is_file()]
        return cached(cache, [*inputs, Path(__file__), LOCK], partial(run_jupyterlite, source))


def run_jupyterlite(source: Path, output: Path) -> None:
    command = [
        sys.executable,
        "-m",
        "jupyterlite_core",
        "build",
        f"--output-dir={output.resolve()}",
    ]
    for extension in (KERNEL_EXTENSION, source / "extension"):
        command.append(f"--LiteBuildConfig.federated_extensions={extension}")
    done = subprocess.run(command, cwd=source, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise RuntimeError(f"jupyter lite build failed:\n{done.stdout}{done.stderr}")
