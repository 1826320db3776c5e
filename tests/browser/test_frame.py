"""What is around every screen."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.client import PASSWORD, ok
from tests.support.pages import PHONE, assert_sound, press
from tests.support.server import PROJECT

pytestmark = pytest.mark.services


def test_the_server_has_a_page_for_every_route_of_the_client(site):
    routes = re.findall(r'^  "(/[^"]*)":', (PROJECT / "games/static/client/routes.js").read_text(), re.MULTILINE)
    assert len(routes) >= 6
    for route in routes:
        assert "client/main.js" in site.http.get(route.format(id=site.api.guest().id, code="ABCD2345")).text, route


def test_the_header_counts_notices_follows_a_rename_and_is_easy_to_tap(site, visit):
    ana, bia = site.api.guest("Ana"), site.api.guest()
    page = visit("/history", player=ana, viewport=PHONE)
    expect(page.get_by_role("link", name="Inbox")).to_have_text("Inbox")
    ok(bia.request("PUT", f"/me/friends/{ana.id}")), ok(ana.patch("/me", {"name": "Aninha"}))
    expect(page.get_by_role("link", name="Inbox")).to_have_text("Inbox 1")
    page.get_by_role("link", name="Ranks").click()
    expect(page.get_by_role("link", name="Aninha")).to_be_visible()
    for link in page.locator("header a, .tab-bar a, footer a").all():
        assert min(link.bounding_box()[side] for side in ("width", "height")) >= 44
    assert_sound(page)


def test_a_device_that_was_signed_out_elsewhere_says_so_and_makes_no_guest_unasked(site, visit):
    ana = site.api.register()
    page = visit(player=ana)
    expect(page.get_by_role("link", name="Inbox")).to_be_visible()
    ok(ana.post("/auth/logout"), 204)
    expect(page.get_by_role("button", name="Go on as a new guest")).to_be_visible()
    page.evaluate("localStorage.session = 'null'")
    page.reload()
    press(page, "Play alone")
    expect(page.get_by_role("alert")).to_contain_text("signed out")
    press(page, "Go on as a new guest")
    press(page, "Play alone")
    expect(page.get_by_role("button", name="Roll the dice")).to_be_visible()


def test_a_tap_with_no_connection_says_so_at_once_and_is_made_when_it_is_back(site, visit):
    page = visit(player=site.api.guest())
    page.route("**/api/v1/**", lambda route: route.abort())
    press(page, "Play alone")
    expect(page.get_by_text("No connection to the server.")).to_be_visible()
    expect(page.get_by_role("button", name="Play alone")).to_have_attribute("aria-busy", "true")
    page.unroute("**/api/v1/**")
    expect(page.get_by_role("button", name="Roll the dice")).to_be_visible()
    expect(page.get_by_text("No connection to the server.")).to_be_hidden()


def test_signing_in_during_a_match_leads_back_to_it(site, visit):
    guest, _ = site.api.guest("Visitor"), site.api.register("returner")
    path = f"/matches/{guest.create()['id']}"
    page = visit(path, player=guest)
    page.locator("header").get_by_role("link", name="Visitor").click()
    page.get_by_label("Username or email").fill("returner")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    press(page, "Sign in")
    press(page, "Bring them along")
    press(page, "Close")
    expect(page).to_have_url(path)
    expect(page.get_by_role("button", name="Roll the dice")).to_be_visible()


def test_a_screen_that_was_opened_offline_appears_when_the_connection_is_back(site, visit):
    page = visit(player=site.api.guest())
    expect(page.get_by_role("link", name="Standings")).to_be_visible()
    page.context.set_offline(True)
    page.get_by_role("link", name="Friends", exact=True).click()
    expect(page.get_by_role("heading", name="That did not work")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_role("heading", name="Your friend code")).to_be_visible()


def test_back_leaves_a_screen_whose_link_was_tapped_twice(visit):
    page = visit()
    page.get_by_role("link", name="Ranks").click(click_count=2)
    expect(page).to_have_url("/leaderboards")
    page.go_back()
    expect(page).to_have_url("/")


def test_an_outage_has_one_banner(site, visit):
    ana = site.api.guest()
    page = visit(f"/matches/{ana.create()['id']}", player=ana)
    expect(page.get_by_role("button", name="Hint")).to_be_visible()
    site.stop()
    expect(page.locator(".alerts p:visible")).to_have_text(["Connection lost. Trying again…"])
    press(page, "Hint")
    expect(page.locator(".alerts p:visible")).to_have_text(["The server cannot be reached."])
    site.start()
    expect(page.locator(".alerts p:visible")).to_have_count(0)


def test_a_failure_can_be_read_though_the_next_call_gets_through(site, visit):
    ana = site.api.guest()
    page = visit(f"/matches/{ana.create()['id']}", player=ana)
    page.route("**/hint", lambda route: route.abort())
    press(page, "Hint")
    expect(page.get_by_role("alert")).to_have_text("The server cannot be reached.")
    after_a_call = """async () => {
        await (await import("/static/client/server.js")).api.get("/app");
        return document.querySelector("#problem").textContent;
    }"""
    assert page.evaluate(after_a_call) == "The server cannot be reached."
    expect(page.get_by_role("alert")).to_be_empty()


@pytest.mark.parametrize("width", [320, 390])
def test_a_phone_shows_a_whole_name_the_ways_to_play_and_the_tab_bar(site, visit, width):
    player = site.api.guest("Visitante 5724")
    page = visit(player=player, viewport=PHONE | {"width": width})
    name = page.locator("header bdi")
    expect(name).to_be_in_viewport(ratio=1)
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth")
    for part in (page.get_by_role("button", name="Find an opponent"), page.locator(".tab-bar")):
        expect(part).to_be_in_viewport(ratio=1)
    expect(page.locator(".tab-bar [aria-current]")).to_have_text("Play")
