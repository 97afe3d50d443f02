import re

import pytest
from playwright.sync_api import expect

from tests.site.pages import SITE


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


def test_search_finds_a_chapter(open_page):
    page = open_page("index")
    page.keyboard.press("Control+k")
    page.keyboard.type("softmax")
    page.keyboard.press("Enter")
    expect(page.locator("ul.search a[href*='09-gradient-bandits']").first).to_be_visible()


def test_the_theme_switch_darkens_page_and_figures(open_page):
    page = open_page("chapters/03-epsilon-greedy")
    figure = page.locator(".cell_output img").first
    expect(figure).to_have_css("filter", "none")
    page.locator(".theme-switch-button").press("Enter")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(figure).to_have_css("filter", re.compile("invert"))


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
