"""Makes KaTeX's rendering at build time strict, tidy, and dependable on a busy machine."""

import re
import socket
import subprocess
import time
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinxcontrib import katex


def start_server(folder: Path, timeout: float) -> tuple[subprocess.Popen[bytes], socket.socket]:
    """The library connects once the socket's file exists, which can be before Node listens."""
    address = folder / "katex.sock"
    command = katex.KaTeXServer.build_command(socket=address)
    node = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    while node.poll() is None:
        connection = socket.socket(socket.AF_UNIX)
        if connection.connect_ex(str(address)) == 0:
            return node, connection
        connection.close()
        time.sleep(0.01)
    raise katex.KaTeXError("Node stopped before KaTeX had started")


def attach_punctuation(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Browsers will break a line between a formula and its full stop, unless it is inside."""
    for formula in list(doctree.findall(nodes.math)):
        text = formula.next_node(descend=False, siblings=True)
        if isinstance(text, nodes.Text) and (marks := re.match(r"[.,;:?!)]+", text)):
            formula += nodes.Text(rf"\text{{{marks[0]}}}")
            text.parent.replace(text, nodes.Text(text[marks.end() :]))


def use_installed_katex(app: Sphinx, config: Config) -> None:
    """The library bundles an older KaTeX, whose markup the styles in node_modules do not fit."""
    config.katex_js_path = str(Path(app.srcdir, "node_modules/katex/dist/katex.min.js"))


def setup(app: Sphinx) -> None:
    app.connect("config-inited", use_installed_katex)
    app.connect("doctree-resolved", attach_punctuation)
    katex.KATEX_DEFAULT_OPTIONS["throwOnError"] = True  # Or bad TeX is printed, in red.
    katex.RENDER_TIMEOUT = 60
    katex.KaTeXServer.start_server_process = start_server
