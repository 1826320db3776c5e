"""The daily box and tournaments, on a phone."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.client import befriend
from tests.support.contests import begin, host, play_all, play_board, read, resigning
from tests.support.pages import PHONE, assert_sound, copied, give_name, match_of, press

pytestmark = pytest.mark.services


def test_the_daily_box_from_the_first_board_to_sharing_the_result(site, visit):
    ana, friend = site.api.guest("Ana"), site.api.guest("Ana")
    befriend(ana, friend)
    page = visit("/daily", player=ana, viewport=PHONE)
    expect(page.get_by_text("Finish all three boards to start a streak.")).to_be_visible()
    press(page, "Play board 1 of 3")
    daily = ana.fetch(match_of(page))["contest"] | {"boards": 3}
    page.go_back()
    expect(page.get_by_role("button", name="Go on with board 1 of 3")).to_be_visible()

    play_board(friend, daily, resigning), play_all(ana, daily)
    expect(page.get_by_text("Streak: 1 day. Your best: 1.")).to_be_visible()
    me = read(ana, daily)["me"]
    first = page.get_by_role("row").nth(1).get_by_role("cell").all_inner_texts()
    assert first[:2] == [str(me["results"][0][name]) for name in ("score", "par")]
    page.get_by_role("link", name="Board 3").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(re.compile(r"Daily box, \w{3}\s\d+ · Board 3 of 3"))
    page.get_by_role("link", name="See the result").click()
    expect(page.get_by_text("Streak: 1 day.")).to_be_visible()
    assert copied(page, "Share my result") == me["share"]

    press(page, "Friends")
    expect(page.locator(".standings li")).to_have_count(2)
    expect(page.locator(".standings li").last).to_contain_text(
        f"Ana #{friend.id[-4:]}choices cost 33.99 · 1 of 3 boards45"
    )
    page.reload()
    expect(page.get_by_role("button", name="Friends", exact=True)).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_role("button", name="More about Ana")).to_be_visible()
    assert_sound(page)


def test_a_visitor_makes_a_tournament_and_a_friend_opens_its_link(site, visit):
    page = visit("/contests", viewport=PHONE)
    page.get_by_label("Its name").fill("<b>Friday</b>")
    page.get_by_text("Variants").click()
    page.get_by_label("Tiles", exact=False).first.select_option("12")
    assert_sound(page)
    press(page, "Make it"), give_name(page, "Host")
    expect(page.get_by_text("5 boards · 0 players · 12 tiles")).to_be_visible()
    other = visit(copied(page, "Invite friends"), viewport=PHONE, locale="pt-BR")
    expect(other.get_by_role("heading", name="<b>Friday</b>")).to_be_visible()
    expect(other.get_by_role("button", name="Jogar o tabuleiro 1 de 5")).to_be_visible()
    page.get_by_role("link", name="Tournaments").click()
    expect(page.get_by_role("link", name="<b>Friday</b>")).to_contain_text("Ends in 7 days")


def test_a_contest_that_ends_while_it_is_shown_offers_no_board(site, visit):
    ana = site.api.guest()
    page = visit("/practice", player=ana, viewport=PHONE)
    contest = host(ana, ends_at=(datetime.now(UTC) + timedelta(seconds=14)).isoformat())
    begin(ana, contest)
    page.goto(f"/contests/{contest['id']}")
    expect(page.get_by_text("This contest is over.")).to_be_visible()
    expect(page.get_by_role("button", name="board")).to_have_count(0)
