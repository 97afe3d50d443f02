"""Measurements of an open page."""

import gzip
from functools import cache
from urllib.parse import urlsplit

from tests.browser import SUB_PATH
from tests.site.pages import ROOT, SITE

AXE = ROOT / "node_modules/axe-core/axe.min.js"
WCAG_A_AND_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]

# Most of a chapter's elements are pieces of formulas, or of code in a colour already seen.
# Without them axe is several times as fast, and every box keeps its size.
THIN_OUT = """() => {
    const pieces = [...document.querySelectorAll(".katex-base")];
    const sizes = pieces.map((piece) => piece.getBoundingClientRect());
    pieces.forEach((piece, i) => {
        piece.replaceChildren();
        piece.style.cssText = `width: ${sizes[i].width}px; height: ${sizes[i].height}px`;
    });
    for (const formula of document.querySelectorAll("math")) formula.replaceChildren();
    const seen = new Set();
    for (const token of document.querySelectorAll("pre span")) {
        if (seen.has(token.className)) token.replaceWith(token.textContent);
        else if (token.textContent.trim().length > 1) seen.add(token.className);
    }
    for (const code of document.querySelectorAll("pre")) code.normalize();
}"""

RUN_AXE = """async (runOnly) => {
    const options = {runOnly, resultTypes: ["violations"], preload: false};
    const {violations} = await axe.run(options);
    return violations.flatMap(({id, nodes}) =>
        nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`));
}"""

# Inside a box that scrolls, being too wide is fine.
STICKING_OUT = """() => {
    const width = document.documentElement.clientWidth;
    const scrolls = (box) => box.tagName !== "ARTICLE" &&
        (getComputedStyle(box).overflowX !== "visible" || scrolls(box.parentElement));
    const parts = document.querySelectorAll("article *:not(.katex-mathml *, .katex-base *)");
    const out = [...parts]
        .filter((part) => part.getBoundingClientRect().right > width)
        .filter((part) => !scrolls(part.parentElement))
        .map((part) => part.textContent.slice(0, 80) || part.outerHTML.slice(0, 80));
    return document.documentElement.scrollWidth > width ? ["the page scrolls", ...out] : out;
}"""


def settle(page):
    page.wait_for_function("!document.querySelector('figure.live:not(:has(.panel > *))')")
    page.evaluate(
        """async () => {
            await document.fonts.ready;
            for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
            for (const animation of document.getAnimations()) animation.finish();
        }"""
    )


def violations(page):
    if not page.evaluate("'axe' in window"):
        settle(page)
        page.evaluate(THIN_OUT)
        page.add_script_tag(path=AXE)
    settle(page)
    return page.evaluate(RUN_AXE, WCAG_A_AND_AA)


def sticking_out(page):
    settle(page)
    return page.evaluate(STICKING_OUT)


def loaded_files(page):
    settle(page)
    urls = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    return {urlsplit(url).path.removeprefix(SUB_PATH) for url in [page.url, *urls]}


@cache
def gzipped_size(file):
    return len(gzip.compress((SITE / file).read_bytes(), 6))
