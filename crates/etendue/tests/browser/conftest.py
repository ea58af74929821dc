import shutil

import pytest
from playwright.sync_api import sync_playwright
from viewing import Commands, Tabs


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def commands(etendue, tmp_path, read_pfm):
    commands = Commands(etendue, tmp_path, read_pfm)
    yield commands
    commands.close()


@pytest.fixture
def tabs(browser):
    """Any error in a script, breach of the page's policy or dialog fails the test."""
    tabs = Tabs(browser)
    yield tabs
    tabs.context.close()
    assert tabs.faults == []
