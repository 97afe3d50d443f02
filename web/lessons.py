"""Writes each chapter as a notebook for readers to download.

The text comes from the finished page, not from its source: Jupyter cannot read MyST's directives,
and only the page knows the numbers of its figures, equations and problems.
"""

import re
from pathlib import Path
from typing import Any

import nbformat
from myst_nb.core.read import read_myst_markdown_notebook
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx.application import Sphinx
from turbohtml import Element, Markdown, parse_fragment

from web.buttons import chapter_name, lesson_path

CODE_CELL = "\N{OBJECT REPLACEMENT CHARACTER}"
ONLY_ON_THE_SITE = ".headerlink, .buttons, .sd-summary-state-marker, .katex-html"


def tex(math: Element) -> str:
    return " ".join(math.select("annotation")[0].text.split())


def quoted(text: str) -> str:
    return re.sub(r"(?m)^", "> ", text)


def paragraph(element: Element, text: str) -> str:
    return f"**{text}**" if element.has_class("admonition-title") else text


def link(element: Element, text: str) -> str:
    # A notebook does not know where the site is, so only outside links survive.
    return f"[{text}]({element.attr('href')})" if element.matches("[href^=http]") else text


def span(element: Element, text: str) -> str:
    return f"${tex(element)}$" if element.has_class("math") else text


def division(element: Element, text: str) -> str:
    if element.has_class("math"):
        numbers = "".join(rf" \qquad {number.text}" for number in element.select(".eqno"))
        return f"$${tex(element)}{numbers}$$"
    if element.has_class("cell"):
        return CODE_CELL + caption(element)
    if language := re.match(r"highlight-(\w+)", element.attr("class") or ""):
        return text.replace("```", f"```{language[1]}", 1)
    if element.has_class("admonition") and CODE_CELL not in text:
        return quoted(text)
    return text


def caption(figure: Element) -> str:
    return "".join(part.to_markdown(FOR_JUPYTER) for part in figure.select("figcaption > p"))


def figure(element: Element, text: str) -> str:
    if element.has_class("live"):
        return quoted(f"{caption(element)} *(This figure is interactive: see the course site.)*")
    return text


def fold(element: Element, text: str) -> str:
    title = element.select("summary")[0].text.strip()
    if CODE_CELL in text:  # A fold cannot span cells.
        return f"**{title}**\n\n{text}"
    return f"<details><summary>{title}</summary>\n\n{text}\n\n</details>"


# Markdown that Jupyter and Colab both show well, with a marker for each code cell.
FOR_JUPYTER = Markdown(
    converters={
        "p": paragraph,
        "a": link,
        "span": span,
        "div": division,
        "figure": figure,
        "details": fold,
        "summary": lambda element, text: "",
    }
)


def lesson(source: str, html: str) -> nbformat.NotebookNode:
    """The notebook for a chapter, given its MyST source and the body of its page."""
    chapter = read_myst_markdown_notebook(source)
    code = [
        cell.source
        for cell in chapter.cells
        if cell.cell_type == "code" and "remove-cell" not in cell.metadata.get("tags", [])
    ]
    page = parse_fragment(html)
    page.remove(ONLY_ON_THE_SITE)

    cells = []
    for prose, program in zip(
        page.to_markdown(FOR_JUPYTER).split(CODE_CELL), [*code, ""], strict=True
    ):
        cells += [new_markdown_cell(part.strip()) for part in re.split(r"\n\n(?=## )", prose)]
        cells.append(new_code_cell(program))
    cells = [cell for cell in cells if cell.source]
    for number, cell in enumerate(cells, 1):
        cell.id = f"cell-{number}"
    return new_notebook(cells=cells, metadata={"kernelspec": chapter.metadata.kernelspec})


def write_lesson(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    name = chapter_name(page)
    if name and "kernelspec" in app.env.metadata[page]:
        source = Path(app.env.doc2path(page)).read_text(encoding="utf-8")
        path = Path(app.outdir, lesson_path(name))
        path.parent.mkdir(exist_ok=True)
        nbformat.write(lesson(source, context["body"]), path)


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", write_lesson)
