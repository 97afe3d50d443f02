"""Runs the chapters side by side and fills the cache from which MyST-NB renders them.

MyST-NB alone runs one chapter at a time, and its cache ignores the code that a chapter imports.
"""

import base64
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import traitlets.config
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from myst_nb.core.read import is_myst_markdown_notebook, read_myst_markdown_notebook
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from web.cache import WEB, cached, simulator_files
from web.images import QUICK_PNG, lighten

logger = logging.getLogger(__name__)

KERNEL_ARGUMENTS = [
    "--InlineBackend.figure_formats=retina",
    f"--InlineBackend.print_figure_kwargs={dict(bbox_inches='tight', pil_kwargs=QUICK_PNG)}",
]
KERNEL_ENVIRONMENT = {"TQDM_DISABLE": "1", "OPENBLAS_NUM_THREADS": "1"}


def choose_cache(app: Sphinx, config: Config) -> None:
    """Name the cache after the simulator. Sphinx rereads every page when the name changes."""
    parent = Path(app.outdir).parent / "executed"
    cache = cached(parent, [*simulator_files(), WEB / "execution.py", WEB / "images.py"])
    config.nb_execution_cache_path = str(cache)


def execute(notebook: NotebookNode, timeout: int) -> None:
    with TemporaryDirectory() as folder:
        # Kernels that start together can pick the same TCP port; socket files cannot clash.
        sockets = traitlets.config.Config()
        sockets.KernelManager.transport = "ipc"
        sockets.KernelManager.ip = f"{folder}/kernel"
        client = NotebookClient(
            notebook,
            timeout=timeout,
            extra_arguments=KERNEL_ARGUMENTS,
            config=sockets,
            record_timing=False,  # Timings in a cell's metadata would change its key in the cache.
        )
        client.execute(cwd=folder, env=os.environ | KERNEL_ENVIRONMENT)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if png := output.get("data", {}).get("image/png"):
                output.data["image/png"] = base64.b64encode(lighten(base64.b64decode(png))).decode()


def fill_cache(app: Sphinx, sources: dict[str, str]) -> None:
    """Run each page of `sources` that has code cells and is not yet in the cache."""
    cache = get_cache(app.config.nb_execution_cache_path)
    running, failures = [], []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for docname, text in sources.items():
            if not is_myst_markdown_notebook(text):
                continue
            notebook = read_myst_markdown_notebook(text, path=app.env.doc2path(docname))
            try:
                cache.match_cache_notebook(notebook)
            except KeyError:
                job = pool.submit(execute, notebook, app.config.nb_execution_timeout)
                running.append((docname, notebook, job))
        for docname, notebook, job in running:
            try:
                job.result()
            except CellExecutionError as error:
                failures.append(f"{docname}: {error}")
            else:
                bundle = CacheBundleIn(notebook, docname)
                cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
                logger.info("ran %s", docname)
    if failures:
        raise SystemExit("\n".join(failures))  # Any other error is buried in two tracebacks.


def run_all(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    # Later chapters take longest, so they start first.
    paths = {docname: Path(env.doc2path(docname)) for docname in reversed(docnames)}
    fill_cache(app, {docname: path.read_text(encoding="utf-8") for docname, path in paths.items()})


def run_if_edited(app: Sphinx, docname: str, source: list[str]) -> None:
    """Left to MyST-NB, a page saved during the build would be cached with blurred plots."""
    fill_cache(app, {docname: source[0]})


def setup(app: Sphinx) -> None:
    app.connect("config-inited", choose_cache)
    app.connect("env-before-read-docs", run_all)
    app.connect("source-read", run_if_edited)
