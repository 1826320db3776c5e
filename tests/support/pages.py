"""Use the web client as a person does."""

from contextlib import suppress

from playwright.sync_api import expect

from tests.support.programs import eventually
from tests.support.server import PROJECT

PHONE = {"width": 320, "height": 568}

NEXT_CONTROL = ".tile:enabled[aria-pressed=false], .tray button.primary:visible"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def resign(page):
    press(page, "Resign")
    press(page.get_by_role("dialog"), "Resign")


def is_over(page):
    return page.get_by_role("heading", name="Replay").is_visible()


def wait_for_a_change(locator, before):
    """Not for ever: a control ignores a press while its last one is unanswered, and a person would press again."""
    with suppress(AssertionError):
        eventually(lambda: locator.inner_html() != before, 5)


def step(page):
    """Roll, tap the highest tile that fits, shut those tapped, or go on. False if it is not this page's move."""
    page.evaluate("document.querySelector('.skip:not([hidden])')?.click()")
    if not page.locator(NEXT_CONTROL).count():
        return False
    before = page.locator(".box").inner_html()
    page.locator(NEXT_CONTROL).last.click()
    wait_for_a_change(page.locator(".box"), before)
    return True


def play_out(*pages):
    eventually(lambda: not any(map(step, pages)) and all(map(is_over, pages)), 120)


def match_of(page):
    expect(page.locator(".status")).to_be_visible()
    return {"id": page.url.rpartition("/")[2]}


def assert_sound(page):
    """Nothing sticks out sideways, and axe finds nothing."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], page.url
    page.evaluate((PROJECT / "tests/node/node_modules/axe-core/axe.min.js").read_text())
    violations = page.evaluate("axe.run({preload: false})")["violations"]
    assert [(page.url, found["id"], found["nodes"][0]["html"]) for found in violations] == []


def give_name(page, name=""):
    page.get_by_label("Your name (optional)").fill(name)
    press(page.get_by_role("dialog"), "Go on")


def set_hidden(page, hidden):
    """As when the player changes to another app, or comes back."""
    script = """(hidden) => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(script, hidden)


def copied(page, button):
    page.evaluate(
        "navigator.clipboard.writeText = async (text) => { window.copied = text; }; delete Navigator.prototype.share"
    )
    press(page, button)
    expect(page.get_by_text("Copied.")).to_be_visible()
    return page.evaluate("window.copied")
