"""Drives a notebook in JupyterLite."""

import re
from dataclasses import dataclass

from playwright.sync_api import Page

PATIENCE = 180_000  # ms; Python starts slowly on a busy machine
PANEL = "window.jupyterapp?.shell.currentWidget"

EXECUTE = f"""async code => {{
    await {PANEL}.sessionContext.ready;
    const future = {PANEL}.sessionContext.session.kernel.requestExecute({{code}});
    const result = {{printed: "", shown: [], error: ""}};
    future.onIOPub = ({{content}}) => {{
        result.printed += content.text ?? "";
        result.error += content.traceback?.join("\\n") ?? "";
        if (content.data && !content.transient?.display_id) result.shown.push(content.data);
    }};
    await future.done;
    return result;
}}"""


def address(site_url, assignment):
    return f"{site_url}lite/notebooks/index.html?path={assignment}.ipynb"


@dataclass
class Output:
    printed: str
    shown: list[dict[str, str]]
    error: str


class NotebookPage:
    def __init__(self, page: Page):
        self.page = page
        page.set_default_timeout(PATIENCE)
        self.wait_until("context?.isReady")

    def wait_until(self, condition):
        self.page.wait_for_function(f"{PANEL}?.{condition}", polling=100)

    def execute(self, code):
        """Run `code` in the notebook's kernel, as a cell would."""
        return Output(**self.page.evaluate(EXECUTE, code))

    def source(self, cell_id):
        cells = self.page.evaluate(f"{PANEL}.model.toJSON().cells")
        return next("".join(cell["source"]) for cell in cells if cell["id"] == cell_id)

    def cell(self, cell_id):
        """Scroll to a cell, and return its locator."""
        index = self.page.evaluate(
            f"""async id => {{
                const index = {PANEL}.content.widgets.findIndex(cell => cell.model.id === id);
                await {PANEL}.content.scrollToItem(index);
                return index;
            }}""",
            cell_id,
        )
        return self.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')

    def type(self, cell_id, text):
        self.cell(cell_id).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)

    def run(self, cell_id):
        """Run a cell from the keyboard, and return the locator of its output."""
        cell = self.cell(cell_id)
        cell.locator(".cm-content").click()
        prompt = cell.locator(".jp-InputPrompt")
        before = prompt.inner_text()
        self.page.keyboard.press("Shift+Enter")
        prompt.filter(has_text=re.compile(r"\d"), has_not_text=before).wait_for()
        return cell.locator(".jp-OutputArea")

    def wait_until_saved(self):
        self.wait_until("model.dirty === false")

    def download(self, folder):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Download").click()
        path = folder / download.value.suggested_filename
        download.value.save_as(path)
        return path
