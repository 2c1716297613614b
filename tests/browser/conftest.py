import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import launch_chromium, visit


@pytest.fixture(scope="package")  # Playwright's event loop would be in the way of other tests
def browser():
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
        if chromium is None:
            pytest.skip(
                "The browser tests were skipped: no Chromium was found or could be installed."
            )
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser, server):
    """Opens a page in a fresh browser profile. Any script error or policy breach fails the test."""
    contexts, faults = [], []

    def opened(path="", size=(1366, 768), url=server.url, **options):
        contexts.append(
            browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on(
            "console",
            lambda message: "Security Policy" in message.text and faults.append(message.text),
        )
        return visit(page, url + path)

    yield opened
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(open_page):
    return open_page()
