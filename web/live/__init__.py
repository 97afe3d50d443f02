"""The `live` directive: a figure that the reader can steer, with a still picture behind it."""

import io
import json
import os
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from web.buttons import chapter_name
from web.cache import WEB, cached, simulator_files
from web.images import QUICK_PNG, lighten
from web.live.catalogue import FIGURES


def compute(name: str, folder: Path) -> tuple[str, Path]:
    """The figure's data, as JSON, and its still picture. Both are kept in `folder`."""
    data_file, picture = folder / f"{name}.json", folder / f"{name}.png"
    if not data_file.exists():
        import matplotlib.pyplot as plt

        plt.switch_backend("agg")
        data, png = FIGURES[name].data(), io.BytesIO()
        FIGURES[name].draw(data).savefig(png, dpi=220, pil_kwargs=QUICK_PNG)
        plt.close()
        picture.write_bytes(lighten(png.getvalue()))
        data_file.write_text(json.dumps(data, separators=(",", ":"), allow_nan=False))
    return data_file.read_text().replace("<", r"\u003c"), picture


class Live(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        (name,) = self.arguments
        if name not in FIGURES:
            raise self.error(f"There is no live figure {name!r}. There are: {', '.join(FIGURES)}.")
        spec = FIGURES[name]
        inputs = [*simulator_files(), *WEB.glob("live/*.py"), WEB / "images.py"]
        data, picture = compute(name, cached(Path(self.env.app.outdir).parent / "live", inputs))
        script = f'<script type="application/json" data-kind="{spec.kind}">{data}</script>'
        figure = nodes.figure(
            "",
            nodes.image(uri="/" + os.path.relpath(picture, self.env.srcdir), alt=spec.alt),
            nodes.raw("", script, format="html"),
            classes=["live"],
            names=[f"live-{name}"] if chapter_name(self.env.docname) else [],
        )
        if figure["names"]:  # Only chapters number their figures.
            figure += nodes.caption("", spec.caption)
            self.state.document.note_explicit_target(figure)
        return [figure]


def setup(app: Sphinx) -> None:
    app.add_directive("live", Live)
    app.add_js_file("js/live.mjs", type="module")
