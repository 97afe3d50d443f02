"""The Sphinx extension that turns the chapters into the Ten Arms site."""

from sphinx.application import Sphinx

from web.cache import WEB, fingerprint

PARTS = ("execution", "assets", "maths", "folds", "buttons", "lessons", "live")


def setup(app: Sphinx) -> None:
    for part in PARTS:
        app.setup_extension(f"{__name__}.{part}")
    # Sphinx does not notice edits to these files unless a setting changes with them.
    app.add_config_value("extension_fingerprint", fingerprint(WEB.rglob("*.py")), "env")
    # The lock names the KaTeX that renders each page's formulas.
    static = [*WEB.glob("static/**/*.*"), WEB.parent / "package-lock.json"]
    app.add_config_value("static_fingerprint", fingerprint(static), "html")
