"""A real Chromium. Modules that use it set `pytestmark = pytest.mark.asyncio(loop_scope="module")`.

Playwright's sync API would leave its event loop running under every other test.
"""

import os
import shutil

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.browser.scorekeeping import Club

# Only a guard against hanging.
PATIENCE_MS = 20_000


@pytest.fixture(scope="session")
def chromium():
    # The shell draws no window around each page, which is half of the work.
    found = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if found is None:
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") == "1" else pytest.skip
        give_up("the pages' tests need `chromium` on PATH (apt install chromium)")
    return found


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser(chromium):
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=chromium)
        yield launched
        await launched.close()


@pytest.fixture
def complaints():
    """What pages logged as errors. A test that provokes one takes it out; any left fail it."""
    heard = []
    yield heard
    assert heard == []


@pytest_asyncio.fixture(loop_scope="module")
async def visit(browser, complaints):
    """`await visit(service, key, **context_options)` is a page, signed in if there is a key."""
    contexts = []

    async def open_page(service, key=None, **options):
        context = await browser.new_context(base_url=service.url, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        # Chromium logs each breach of the content security policy as an error.
        context.on("console", lambda said: said.type == "error" and complaints.append(said.text))
        context.on("weberror", lambda thrown: complaints.append(str(thrown.error)))
        page = await context.new_page()
        await page.goto("/")
        if key is not None:
            await page.locator("input[name=key]").fill(key)
            async with page.expect_navigation():
                await page.keyboard.press("Enter")
        return page

    yield open_page
    for context in contexts:
        await context.close()


@pytest.fixture
def club(shared, visit):
    return Club(shared, visit)
