import re

import pytest
from playwright.sync_api import expect

from tenarms.running.notebook_file import read_notebook
from tenarms.running.rebuild import rebuild
from tests.site.pages import ROOT, SITE


@pytest.mark.parametrize(("width", "height"), [(1360, 700), (375, 720)])
def test_the_landing_page_shows_all_three_ways_in_on_its_first_screen(open_page, width, height):
    page = open_page("index", width, height)
    doors = {"Read": "01-testbed", "Solve": "setup", "Teach": "instructors"}
    for door, target in doors.items():
        link = page.locator(".doors").get_by_role("link", name=door)
        expect(link).to_be_in_viewport(ratio=1)
        expect(link).to_have_attribute("href", f"chapters/{target}.html")


def test_the_phone_menu_opens_and_leads_to_a_chapter(open_page):
    page = open_page("index", width=375)
    link = page.get_by_role("navigation", name="Main").locator("[href*='08-ucb']")
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle").press("Enter")
    link.click()
    expect(page.locator("article h1")).to_contain_text("8. ")


def test_search_finds_a_chapter_and_quotes_it_without_tex(open_page):
    page = open_page("index")
    page.keyboard.press("Control+k")
    page.keyboard.type("UCB")
    page.keyboard.press("Enter")
    expect(page.locator("ul.search a").first).to_have_attribute("href", "chapters/08-ucb.html")
    quotation = page.locator("ul.search li:has(a[href*='methods.html']) .context").first
    expect(quotation).to_contain_text("UCB")
    expect(quotation).not_to_contain_text("\\")


def test_the_theme_switch_darkens_page_and_figures(open_page):
    page = open_page("chapters/03-epsilon-greedy")
    figure = page.locator(".cell_output img").first
    expect(figure).to_have_css("filter", "none")
    page.locator(".theme-switch-button").press("Enter")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(figure).to_have_css("filter", re.compile("invert"))


def test_a_dark_page_prints_on_white_with_its_solutions(open_page):
    page = open_page("chapters/03-epsilon-greedy", color_scheme="dark")
    state = (
        "[document.documentElement.dataset.theme, document.querySelector('.worked-solution').open]"
    )
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(state) == ["light", True]
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.evaluate(state) == ["dark", False]


def test_a_downloaded_exercise_is_the_release_with_links_that_work(open_page, site_url):
    page = open_page("chapters/03-epsilon-greedy")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the exercise").first.click()
    text = download.value.path().read_text(encoding="utf-8")
    assert f"]({site_url}chapters/03-epsilon-greedy.html#problem-3-1)" in text and "](." not in text
    release = read_notebook(ROOT / "exercises/03-epsilon-greedy/03-epsilon-greedy.ipynb")
    rebuilt = rebuild(release, read_notebook(download.value.path()))
    assert (rebuilt.repairs, rebuilt.answers) == ([], {})
    assert [cell.source for cell in rebuilt.notebook.cells] == [c.source for c in release.cells]


def test_folds_and_downloads_work_by_keyboard(open_page):
    page = open_page("chapters/03-epsilon-greedy")
    for fold in (".worked-solution", ".code-fold"):
        page.locator(f"section > {fold}, section > .cell > {fold}").first.locator(
            "summary"
        ).first.press("Enter")
        expect(page.locator(f"{fold}[open]")).to_have_count(1)
    for button, file in [
        ("exercise", "03-epsilon-greedy"),
        ("chapter", "03-epsilon-greedy-lesson"),
    ]:
        with page.expect_download() as download:
            page.get_by_role("link", name=f"Download the {button}").first.press("Enter")
        assert download.value.suggested_filename == f"{file}.ipynb"


def test_the_set_up_page_names_the_wheel_where_it_is_served(open_page, site_url):
    (wheel,) = SITE.glob("wheels/*")
    text = open_page("chapters/setup").locator("article").inner_text()
    assert text.count(f"{site_url}wheels/{wheel.name}") == 2 and "SITE" not in text
    assert set(re.findall(r"tenarms-\S+\.whl", text)) == {wheel.name}
