from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.browser import Server, Tab, chromium, serve, visit
from tests.grading.helpers import NAME
from tests.lite.mock_distribution import mock_distribution
from tests.lite.notebook_page import NotebookPage, address
from tests.site.pages import SITE


@dataclass
class Lite:
    folder: Path
    url: str
    distribution: Server
    tab: Tab
    notebook: NotebookPage


@pytest.fixture(scope="package")
def lite(tmp_path_factory):
    """An exercise, open in a copy of the site. No request may leave the machine or go missing.

    Python takes long to start, so all the tests share this one.
    """
    folder = tmp_path_factory.mktemp("site")
    with (
        mock_distribution(SITE, folder) as distribution,
        serve(folder) as url,
        chromium() as browser,
        visit(browser, address(url, NAME)) as tab,
    ):
        notebook = NotebookPage(tab.page)
        notebook.execute("")
        assert distribution.requests == []
        yield Lite(folder, url, distribution, tab, notebook)
    assert (tab.outside_requests, tab.errors) == ([], [])
    assert [missing for missing in tab.missing if missing.startswith(url)] == []
