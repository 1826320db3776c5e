"""A seat in a quick match is kept only while its player is looking."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.client import ok
from tests.support.pages import PHONE, assert_sound, match_of, press, set_hidden
from tests.support.programs import eventually

pytestmark = pytest.mark.services


@pytest.fixture
def ana(site):
    ana = site.api.guest()
    yield ana
    for match in waiting(ana):
        ana.command(match, "leave")


def waiting(player):
    return ok(player.get("/me/matches", status="waiting"))["results"]


def search(page):
    press(page, "Find an opponent")
    expect(page.get_by_text("Looking for an opponent")).to_be_visible()
    return match_of(page)


def assert_left(player, match):
    """At once, and not by the server's 30 s of silence."""
    eventually(lambda: player.fetch(match)["status"] == "cancelled", 20)


def test_going_back_or_elsewhere_or_closing_the_tab_gives_up_the_seat(ana, visit):
    page = visit(player=ana, viewport=PHONE)
    match = search(page)
    assert_sound(page)
    page.go_back()
    assert_left(ana, match)
    match = search(page)
    page.get_by_role("link", name="History").click()
    assert_left(ana, match)
    page.go_back()
    expect(page.get_by_role("heading", name="The search has stopped")).to_be_visible()
    match = search(page)
    page.close(run_before_unload=True)
    assert_left(ana, match)


def test_a_search_that_was_left_on_another_device_stays_stopped(ana, visit):
    page = visit("/history", player=ana)
    page.clock.install()
    # Its socket says nothing after the first frame, as when a phone's connection has died unnoticed.
    page.route_web_socket(re.compile("/ws/v1/matches/"), deafen)
    page.goto("/")
    match = search(page)
    with page.expect_response("**/quick-match"):
        page.clock.fast_forward(10_000)
    ana.do(match, "leave")
    asks = []
    page.on("request", lambda request: request.url.endswith("/quick-match") and asks.append(request))
    with page.expect_response(f"**/matches/{match['id']}") as answer:
        page.clock.fast_forward(10_000)
    answer.value.finished()
    page.clock.fast_forward(10_000)
    page.get_by_role("link", name="History").click()
    expect(page.get_by_role("heading", level=1, name="History")).to_be_visible()
    assert asks == waiting(ana) == []


def deafen(socket):
    heard = []

    def pass_on(frame):
        if not any('"update"' in earlier for earlier in heard):
            socket.send(frame)
        heard.append(frame)

    socket.connect_to_server().on_message(pass_on)


def test_a_hidden_page_gives_up_the_seat_and_goes_on_only_after_a_short_absence(ana, visit):
    page = visit(player=ana)
    match = search(page)
    for come_back in (lambda: set_hidden(page, False), page.reload):
        set_hidden(page, True)
        assert_left(ana, match)
        come_back()
        expect(page).not_to_have_url(re.compile(match["id"]))
        expect(page.get_by_text("Looking for an opponent")).to_be_visible()
        match = match_of(page)

    set_hidden(page, True)
    assert_left(ana, match)
    page.evaluate("const now = Date.now; Date.now = () => now() + 61_000")
    with page.expect_response(f"**/matches/{match['id']}"):
        set_hidden(page, False)
    expect(page.get_by_text("You were away")).to_be_visible()
    assert_sound(page)
    assert waiting(ana) == []


def test_a_player_who_is_signed_out_during_the_match_is_told_that_it_goes_on(site, visit):
    page = visit(player=(ana := site.api.guest()))
    search(page)
    match = (rival := site.api.guest()).quick()
    expect(page.get_by_role("timer")).to_contain_text("00:")
    ok(ana.post("/auth/logout"), 204)
    expect(page.get_by_text("you can lose one if its clock runs out")).to_be_visible()
    assert "lost nothing" not in page.content()
    rival.do(match, "resign")
