import shutil

import pytest
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=75_000)
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        opened = playwright.chromium.launch(executable_path=program, args=["--enable-unsafe-swiftshader"])
        yield opened
        opened.close()


def watched(browser, **options):
    context, errors, requests = browser.new_context(**options), [], []
    context.set_default_timeout(75_000)
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("request", lambda request: requests.append(request.url))
    yield context.new_page()
    context.close()
    assert not errors
    assert all(address.removeprefix("blob:").startswith("http://127.0.0.1:") for address in requests)


@pytest.fixture
def page(browser):
    yield from watched(browser)


@pytest.fixture
def phone(browser):
    yield from watched(browser, viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True)
