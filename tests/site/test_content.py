"""What must hold of the built pages, read as files."""

import re
import zipfile
from urllib.parse import unquote, urljoin, urlsplit

import nbformat
import pytest

from tests.site.pages import CHAPTERS, PAGES, ROOT, SITE, parsed


def test_every_link_leads_to_a_file_and_an_anchor():
    anchors = {f"{page}.html": set(parsed(page).xpath("//@id")) for page in PAGES}
    broken = []
    for page in PAGES:
        for link in parsed(page).xpath("//@href | //@src"):
            target = urlsplit(urljoin(f"{page}.html", link))
            if target.scheme:
                continue
            found = not link.startswith("/") and (SITE / unquote(target.path)).is_file()
            if not found or unquote(target.fragment) not in {"", *anchors.get(target.path, [])}:
                broken.append((page, link))
    assert not broken


def test_no_page_is_left_out_of_the_tests():
    built = {file.relative_to(SITE).with_suffix("").as_posix() for file in SITE.rglob("*.html")}
    assert {page for page in built if not page.startswith(("lite/", "_static/"))} == {
        *PAGES,
        "search",
    }


@pytest.mark.parametrize("name", CHAPTERS)
def test_chapter_is_complete(name):
    article, number = parsed(f"chapters/{name}").select_one("article"), int(name[:2])
    assert article.select_one("h1").text.startswith(f"{number}. ")

    problems = article.select(".exercise")
    assert len(problems) >= 4
    for index, problem in enumerate(problems, 1):
        assert problem.attr("id") == f"problem-{number}-{index}"
        assert problem.select_one(".caption-number").text.strip() == f"Problem {number}.{index}"
        assert problem.select(".graded-twin a")[0].attr("href").endswith(f"?path={name}.ipynb")
        hint, solution = problem.xpath("following-sibling::details")[:2]
        assert hint.select_one("summary").text.strip().startswith("Hint")
        assert solution.select_one("summary").text.strip() == "Solution"
        assert not hint.matches("[open]") and not solution.matches("[open]")

    solve, exercise, lesson = article.select_one(".buttons").xpath("a/@href")
    assert solve == f"../lite/notebooks/index.html?path={name}.ipynb"
    released = ROOT / "exercises" / name / f"{name}.ipynb"
    assert (SITE / "chapters" / exercise).read_bytes() == released.read_bytes()
    assert lesson == f"../lessons/{name}-lesson.ipynb"


@pytest.mark.parametrize("page", PAGES)
def test_outputs_are_clean_and_figures_described(page):
    article = parsed(page).select_one("article")
    for image in article.select("img"):
        assert len(image.attr("alt").split()) >= 8, (
            f"{image.attr('src')} needs alt text with its finding"
        )
    assert not article.select(".stderr, .traceback, .katex-error, .admonition.dropdown")
    maths = article.select("span.math")
    after_maths = "".join(
        math.next_sibling.text[:1] for math in maths if math.next_sibling is not None
    )
    assert not re.search("[.,]", after_maths), "this punctuation could start a line"
    printed = "".join(output.text for output in article.select(".cell_output pre"))
    assert not re.search(r"%\s*\||<matplotlib|<Figure|Text\(| at 0x", printed)


def site_files():
    """The name and bytes of each file on the site, and of each file inside a wheel there."""
    for file in filter(lambda path: path.is_file(), SITE.rglob("*")):
        yield str(file), file.read_bytes()
        if file.match("tenarms*.whl"):
            with zipfile.ZipFile(file) as wheel:
                yield from ((name, wheel.read(name)) for name in wheel.namelist())


def test_no_notebook_on_the_site_holds_a_solution_or_a_hidden_test():
    notebooks = {name: data for name, data in site_files() if name.endswith(".ipynb")}
    assert len(notebooks) >= 2 * len(CHAPTERS)
    for name, data in notebooks.items():
        for cell in nbformat.reads(data.decode(), 4).cells:
            assert not re.search(r"BEGIN (SOLUTION|HIDDEN TESTS)|check\(.*key=", cell.source), name
