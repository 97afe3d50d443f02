"""The built site, as files. `make book` must have run."""

import json
import re
from functools import cache
from pathlib import Path

import turbohtml

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build" / "html"
PAGES = ["index", *re.findall(r"file: (\S+)", (ROOT / "_toc.yml").read_text())]
CHAPTERS = [page.removeprefix("chapters/") for page in PAGES if re.search(r"/\d\d-", page)]


@cache
def parsed(page):
    return turbohtml.parse((SITE / f"{page}.html").read_text(encoding="utf-8"))


@cache
def live_data(name):
    """The data of a live figure, as the chapter that shows it hands it to the browser."""
    for chapter in CHAPTERS:
        for script in parsed(f"chapters/{chapter}").select(f"#live-{name} > script"):
            return json.loads(script.text)
    raise LookupError(f"no chapter shows the live figure {name}")


def number(text):
    """The first number of a live figure's cell, such as "−0.1 ± 0.2" or "35.9% ± 0.3%"."""
    return float(text.replace("−", "-").replace("∞", "inf").split()[0].rstrip("%"))
