"""The Sphinx extension that adds JupyterLite, and the package's wheel, to the site."""

import shutil
from pathlib import Path

from sphinx.application import Sphinx

from web.lite.application import application
from web.lite.runtime import kernel_settings, write_runtime
from web.lite.wheels import course_wheel, kernel_wheels, pinned_wheels


def build(root: Path, site: Path, cache: Path) -> None:
    """Write `site`/lite and `site`/wheels afresh from the course in `root`."""
    for name in ("lite", "wheels"):
        shutil.rmtree(site / name, ignore_errors=True)
    course = course_wheel(root, site / "wheels")
    wheels = [*pinned_wheels(cache / "wheels"), *kernel_wheels(), course]
    lock = write_runtime(root / "node_modules/pyodide", wheels, site / "lite/pyodide")
    built = application(course, kernel_settings(lock), cache / "application")
    shutil.copytree(built, site / "lite", dirs_exist_ok=True)


def add_to_site(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        site = Path(app.outdir)
        build(Path(app.srcdir), site, site.parent / ".lite_cache")


def setup(app: Sphinx) -> None:
    app.connect("build-finished", add_to_site)
