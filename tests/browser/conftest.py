import json

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import find
from tests.support.sandbox import Sandbox
from tests.support.server import Server

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find("chromium"), args=QUIET)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("site")) as server:
        yield server.start("--demo")


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    """For a module that needs certain dice or a later time to use as its `site`."""
    with Sandbox(tmp_path_factory.mktemp("site")) as server:
        yield server.start()


@pytest.fixture
def visit(browser, site):
    """Opens a path in a browser of its own. A script error or a breach of the security policy fails the test."""
    contexts, faults = [], []

    def visit(path="/", player=None, **options):
        # `page.route` cannot see what a service worker answers.
        usual = {"base_url": f"http://localhost:{site.port}", "reduced_motion": "reduce", "service_workers": "block"}
        context = browser.new_context(**usual | options)
        contexts.append(context)
        if player:
            session = json.dumps({"token": player.token, "player": player.get("/me").json()})
            context.add_init_script(f"localStorage.session ??= {json.dumps(session)}")
            # Most tests' guests have no name, and have been asked for one already.
            context.add_init_script(f"localStorage['asked-for-a-name'] ??= '{json.dumps([player.id])}'")
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
