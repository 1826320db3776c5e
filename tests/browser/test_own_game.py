"""The web client under a studio's name, in a language that the studio has added."""

import pytest
from playwright.sync_api import expect

from tests.support.catalogues import add_language
from tests.support.client import ok
from tests.support.pages import PHONE, assert_sound, press
from tests.support.sandbox import Sandbox

pytestmark = pytest.mark.services


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    add_language((folder := tmp_path_factory.mktemp("site")) / "data")
    with Sandbox(folder, STB_NAME="Cierra <la> Caja", STB_BOT_NAME="Conejo") as server:
        yield server.start()


def speaks(page, language):
    expect(page.locator("html")).to_have_attribute("lang", language)
    expect(page.locator("footer button[lang]")).to_have_count(2)


def test_a_spanish_browser_gets_spanish_and_english_for_what_is_left_out(site, visit):
    page = visit("/", locale="es-MX", viewport=PHONE)
    expect(page).to_have_title("Cierra <la> Caja")
    expect(page.locator(".brand")).to_have_text("Cierra <la> Caja")
    page.get_by_role("link", name="Daily", exact=True).click()
    expect(page.get_by_text("0 jugadores")).to_be_visible()
    page.go_back()
    assert_sound(page)
    press(page, "Jugar contra Conejo")
    expect(page.get_by_role("button", name="Tira los dados")).to_be_visible()
    expect(page.locator(".seats li").last).to_contain_text("Conejo")


def test_the_choice_of_a_language_reaches_the_account_and_outlives_its_cookie(site, visit):
    ana = site.api.guest()
    page = visit("/history", player=ana)
    expect(page.locator("footer button[lang]")).to_have_text(["Português", "Español"])
    press(page, "Español")
    speaks(page, "es")
    assert ok(ana.get("/me"))["language"] == "es"
    page.context.clear_cookies()
    page.goto("/history", wait_until="commit")
    speaks(page, "es")
    press(page, "English")
    speaks(page, "en")
