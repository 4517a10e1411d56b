import chromium
import pytest
from playwright.sync_api import expect, sync_playwright

from browser.serving import Campaign, Server
from browser.visiting import LAPTOP, PATIENCE_MS, WHOLE_SHEET, go

expect.set_options(timeout=PATIENCE_MS)

# Chromium's own notes of a refusal or a lost server, which tests bring about on purpose.
EXPECTED = ("status of 401", "status of 422", "net::ERR_")


# Not for the session: Playwright runs an event loop, and other tests start their own.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium.on_path(), args=chromium.LEAN)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("browser") / "campaigns.statwright")
    yield server
    server.stop()


@pytest.fixture(scope="package")
def idle_pages():
    """A new window costs more than most tests do, so each is used again."""
    return []


@pytest.fixture
def visit(browser, server, idle_pages):
    """Opens a link with cookies of its own. Any error or CSP violation fails the test."""
    pages, faults = [], []

    def hear(message):
        if message.type == "error" and not any(each in message.text for each in EXPECTED):
            faults.append(f"{message.text} at {message.location['url']}")

    def crash(error):
        faults.append(error)

    def new_page():
        page = browser.new_page(reduced_motion="reduce")
        page.add_init_script(WHOLE_SHEET)
        return page

    def visit(address=None, link=server.link, screen=LAPTOP):
        page = idle_pages.pop() if idle_pages else new_page()
        pages.append(page)
        page.set_viewport_size(screen)
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", hear)
        page.on("pageerror", crash)
        if address:
            page.request.get(link)
            go(page, address)
        else:
            page.goto(link)
        return page

    yield visit
    for page in pages:
        page.remove_listener("console", hear)
        page.remove_listener("pageerror", crash)
        page.goto("about:blank")
        page.context.clear_cookies()
        idle_pages.append(page)
    assert not faults


@pytest.fixture
def campaign(server):
    return Campaign(server, "talislanta")
