"""A real Chromium, driven against a live server on the test database."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from kbpweb.corpus.models import Role
from tests.factories import PASSWORD, make_collection, make_member

PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser(django_db_setup):
    executable = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if executable is None:
        pytest.skip("Chromium is not on the PATH. Install it to run the browser tests.")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django would take for asynchronous code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        chromium = playwright.chromium.launch(executable_path=executable)
        yield chromium
        chromium.close()


@pytest.fixture
def sign_in(browser, live_server, transactional_db):
    """A function that opens a page as a user. A script error, or anything that the CSP blocks, fails the test."""
    contexts, problems = [], []

    def open_page(user, path="/", **options):
        context = browser.new_context(base_url=live_server.url, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("dialog", lambda dialog: problems.append(dialog.message) or dialog.dismiss())
        page.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message.text))
        page.goto(path)
        page.get_by_label("Username").fill(user.username)
        page.get_by_label("Password").fill(PASSWORD)
        with page.expect_navigation():
            page.get_by_role("button", name="Sign in").click()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def collection(transactional_db):
    return make_collection()


@pytest.fixture
def reviewer(collection):
    return make_member(collection, Role.REVIEWER, username="rita", password=PASSWORD)
