import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.workbench.browser.serving import CHROMIUM, Served, Tab, launch


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("the browser tests need Chromium on the PATH, or its path in SIM7C_CHROMIUM")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def folder(tmp_path):
    """The user's folder, with the cove in it. The test works there too, as a user's commands would."""
    with chdir(made := shutil.copytree(Path(__file__).parent / "cove", tmp_path / "mine")):
        yield made


@pytest.fixture
def serve(folder):
    return lambda *arguments, **settings: Served(folder, folder.parent / "state", *arguments, **settings)


@pytest.fixture
def open_tab(browser, request):
    """Opens tabs of one browser. None may meet an error, run a planted script, or ask another host for anything."""
    earlier_failures = request.session.testsfailed
    context, tabs = browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce"), []

    def opened(address):
        tabs.append(Tab(context, address))
        return tabs[-1]

    yield opened
    if request.session.testsfailed > earlier_failures:
        print(*(tab.describe() for tab in tabs), sep="\n")
    context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []
    assert [
        url for tab in tabs for url in tab.requests if not url.startswith(("http://127.0.0.", "data:", "blob:"))
    ] == []
