"""Chromium for tests: pages come from loopback, and any other request is blocked and recorded.

with chromium() as browser, serve(folder) as url, visit(browser, url + "index.html") as tab:
    assert tab.page.title() and not tab.outside_requests and not tab.errors
"""

import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Page, sync_playwright

# As on GitHub Pages, the site is not at the root, so a link that starts with / is broken.
SUB_PATH = "/course/"
FLAGS = [
    # Blocking with Playwright's routes instead would switch off the browser's caches.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-gpu",
]


@contextmanager
def chromium():
    """The Chromium on PATH, or else Playwright's own, which is downloaded on first use."""
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        if path is None and not Path(playwright.chromium.executable_path).exists():
            subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
        with playwright.chromium.launch(executable_path=path, args=FLAGS) as browser:
            yield browser


class SubPathHandler(SimpleHTTPRequestHandler):
    def send_head(self):
        if self.path.startswith(SUB_PATH):
            return super().send_head()
        return self.send_error(404)

    def translate_path(self, path):
        return super().translate_path(path.removeprefix(SUB_PATH.rstrip("/")))

    def end_headers(self):
        if urlsplit(self.path).path.endswith((".ipynb", ".json")):  # Tests change these.
            self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    # A page asks for dozens of files at once; the default queue of 5 stalls them for a second.
    request_queue_size = 128


@contextmanager
def serve(folder):
    """Serve `folder` on loopback, and yield its address, which ends in a slash."""
    with Server(("127.0.0.1", 0), partial(SubPathHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()


@dataclass
class Tab:
    page: Page
    outside_requests: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # uncaught script errors
    missing: list[str] = field(default_factory=list)  # answered with 400 or above


def is_outside(url):
    address = urlsplit(url)
    return address.scheme in ("http", "https") and address.hostname != "127.0.0.1"


@contextmanager
def visit(browser, url, **options):
    """Open `url` in a fresh profile. `options` go to Playwright's `new_context`."""
    with browser.new_context(**options) as context:
        tab = Tab(context.new_page())

        def note_outside(request):
            if is_outside(request.url):
                tab.outside_requests.append(request.url)

        def note_missing(response):
            if response.status >= 400:
                tab.missing.append(response.url)

        context.on("request", note_outside)
        context.on("response", note_missing)
        context.on("weberror", lambda problem: tab.errors.append(str(problem.error)))
        tab.page.goto(url)
        yield tab
