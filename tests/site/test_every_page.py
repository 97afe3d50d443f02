"""What must hold on every page, in Chromium. `open_page` checks requests and script errors."""

import pytest
from playwright.sync_api import Error

from tests.site.audit import gzipped_size, loaded_files, sticking_out, violations
from tests.site.pages import PAGES


@pytest.mark.parametrize("name", [*PAGES, "search"])
def test_page_is_light_accessible_and_fits_a_phone(open_page, name):
    page = open_page(name, width=375, color_scheme="dark")
    page.wait_for_selector("html[data-theme=dark]")
    files = loaded_files(page)
    assert sum(map(gzipped_size, files)) < 1_200_000
    assert not [file for file in files if file.startswith("lite/")]

    page.evaluate(
        "document.querySelectorAll('article details').forEach((fold) => fold.open = true)"
    )
    faults = {"too wide": sticking_out(page), "dark, phone": violations(page)}
    page.set_viewport_size({"width": 1360, "height": 800})
    page.emulate_media(color_scheme="light")
    page.wait_for_selector("html[data-theme=light]")
    faults["light, desktop"] = violations(page)
    found = [f"{when}: {fault}" for when in faults for fault in faults[when]]
    assert not found, "\n".join(found)


def test_the_audit_notices_planted_faults(open_page):
    page = open_page("index", width=375)
    planted = '<p style="width: 500px; color: #bbb">Pale and wide</p>'
    page.evaluate(
        "(html) => document.querySelector('.pitch').insertAdjacentHTML('afterend', html)", planted
    )
    assert "Pale and wide" in sticking_out(page)
    assert [fault for fault in violations(page) if fault.startswith("color-contrast")]


def test_a_request_to_another_host_is_blocked_and_recorded(shared_tab, site_url):
    elsewhere = site_url.replace("127.0.0.1", "localhost")  # The same server, by another name.
    with (
        pytest.raises(Error, match="NAME_NOT_RESOLVED"),
        shared_tab.page.context.new_page() as page,
    ):
        page.goto(elsewhere)
    assert elsewhere in shared_tab.outside_requests
