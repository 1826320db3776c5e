"""Invites, challenges and rematch offers, until the match starts."""

import pytest
from playwright.sync_api import expect

from tests.support.challenges import challenge, finished
from tests.support.client import ME, OPEN, ok
from tests.support.pages import PHONE, assert_sound, give_name, match_of, press, set_hidden
from tests.support.programs import eventually

pytestmark = pytest.mark.services


def test_a_challenge_is_sent_once_waits_by_name_and_its_decline_is_told(site, visit):
    ana, bia, shy = site.api.guest("Ana"), site.api.guest("Bia"), site.api.guest("Shy")
    ok(shy.patch("/me", {"challenges_from": "friends"}))
    page = visit(f"/new?for={shy.id}", player=ana, viewport=PHONE)
    press(page, "Send the challenge")
    expect(page.get_by_text("You cannot challenge Shy.")).to_be_visible()
    assert_sound(page)
    page.goto("/new?for=nobody")
    expect(page.get_by_text("There is no such player.")).to_be_visible()

    page.goto(f"/new?for={bia.id}")
    page.get_by_label("Clock").select_option("86400")
    page.get_by_label("Rounds to win").select_option("2")
    press(page, "Send the challenge")
    match = match_of(page)
    page.goto(f"/new?for={bia.id}")
    press(page, "Send the challenge")
    page.get_by_role("link", name="See that challenge").click()
    expect(page.get_by_role("heading", name="Waiting for Bia to accept")).to_be_visible()
    expect(page.locator(".lobby .terms li")).to_have_text(["first to 2 rounds", "1 day for each move"])
    assert "Free seat" not in page.locator("main").inner_text()
    expect(page.get_by_label("Send this link")).to_be_hidden()
    assert_sound(page)
    bia.do(match, "decline")
    expect(page.locator(".lobby")).to_have_text("Bia declined.")


def test_a_rematch_can_be_withdrawn_by_its_offerer_and_declined_by_the_host(site, visit):
    host, guest = site.api.guest("Host"), site.api.guest()
    played = finished(host, guest, visibility="private")
    path = f"/matches/{guest.do(played, 'rematch')['id']}"
    offerer, held = visit(path, player=guest), visit(path, player=host, viewport=PHONE)
    expect(held.locator(".lobby button")).to_have_text(["Take a seat", "Decline"])
    assert_sound(held)
    press(offerer, "Withdraw the offer")
    expect(held.locator(".lobby")).to_have_text("The offer was withdrawn.")

    again = guest.do(played, "rematch")
    held.goto(f"/matches/{again['id']}")
    press(held, "Decline")
    expect(held).to_have_url("/")
    assert guest.fetch(again)["status"] == "cancelled"


def test_a_visitor_is_not_told_that_a_seat_is_held_for_them(site, visit):
    ana = site.api.guest()
    table, held = ana.create(ME, OPEN, visibility="public"), challenge(ana, site.api.guest(), visibility="unlisted")
    page = visit("/")
    expect(page.locator(f'a[href="/matches/{table["id"]}"]')).to_have_text("Waiting for players")
    page.goto(f"/matches/{table['id']}")
    expect(page.locator(".lobby button")).to_have_text(["Take a seat"])
    page.goto(f"/invites/{ana.code(held)}")
    expect(page.get_by_role("heading", level=1)).to_have_text("Every seat is taken or held")


def test_starting_without_the_others_asks_first(site, visit):
    ana = site.api.guest()
    for match, question in (
        (ana.create(ME, OPEN), "Nobody has joined yet"),
        (challenge(ana, site.api.guest("Bia")), "Start without Bia?"),
    ):
        page = visit(f"/matches/{match['id']}", player=ana)
        press(page, "Start now")
        expect(page.get_by_role("dialog", name=question)).to_be_visible()
        press(page, "Cancel")
        assert ana.fetch(match)["status"] == "waiting"
    press(page, "Start now")
    press(page, "Start anyway")
    expect(page.get_by_role("button", name="Roll the dice")).to_be_visible()


def test_an_invite_names_the_terms_and_still_leads_somewhere_after_the_start(site, visit):
    ana, bia = site.api.guest("Ana"), site.api.guest()
    match = ana.create(ME, OPEN, rules={"tiles": 10}, clock_seconds=3600)
    code = ana.code(match)
    late = visit(f"/invites/{code}", viewport=PHONE)
    expect(late.locator(".terms li")).to_have_text(["10 tiles", "1 hour for each move"])
    expect(late.get_by_role("button", name="More about Ana")).to_be_visible()
    assert_sound(late)
    ok(bia.post(f"/invites/{code}/join"))
    expect(late.get_by_role("heading", name="This match has already started")).to_be_visible()
    late.get_by_role("link", name="Just watch").click()
    assert match_of(late)["id"] == match["id"]
    expect(visit(f"/invites/{code}", player=bia)).to_have_url(f"/matches/{match['id']}")


@pytest.mark.parametrize("clock", [240, 86400])
def test_a_match_that_starts_with_a_clock_is_told_on_any_screen(site, visit, clock):
    ana, bia = site.api.guest(), site.api.guest()
    match = challenge(ana, bia, clock_seconds=clock)
    page = visit("/leaderboards", player=ana, viewport=PHONE)
    bia.do(match, "join")
    banner = page.get_by_role("alert").filter(has_text="Your match has started")
    expect(banner).to_be_in_viewport()
    assert_sound(page)
    page.get_by_role("link", name="Go to it").click()
    assert match_of(page)["id"] == match["id"]
    expect(banner).to_be_hidden()
    page.go_back()
    expect(page.get_by_role("heading", level=1, name="Leaderboards")).to_be_visible()
    expect(banner).to_be_visible(visible=clock == 240)


@pytest.mark.parametrize("going", ["elsewhere", "hidden", "closed"])
def test_a_rematch_with_a_short_clock_says_to_stay_and_is_withdrawn_by_going(site, visit, going):
    ana, bia = site.api.guest("Ana"), site.api.guest("Bia")
    path = f"/matches/{finished(ana, bia, clock_seconds=30)['id']}"
    hers, his = visit(path, player=ana, viewport=PHONE), visit(path, player=bia)
    press(hers, "Rematch")
    expect(hers.get_by_text("Stay on this page")).to_be_visible()
    expect(his.get_by_text("Ana wants a rematch.")).to_be_visible()
    assert "need not wait" not in hers.content()
    {
        "elsewhere": hers.get_by_role("link", name="History").click,
        "hidden": lambda: set_hidden(hers, True),
        "closed": lambda: hers.close(run_before_unload=True),
    }[going]()
    expect(his.get_by_text("The rematch was called off.")).to_be_visible()
    if going == "hidden":
        set_hidden(hers, False), press(hers, "Offer it again"), press(his, "Join the rematch")
        expect(hers.get_by_role("timer")).to_contain_text("00:")


def test_an_offer_with_a_long_clock_and_a_table_with_a_link_outlast_going(site, visit):
    ana = site.api.guest()
    slow, table = challenge(ana, site.api.guest(), clock_seconds=3600), ana.create(ME, OPEN, clock_seconds=30)
    for match, advice in ((slow, "You need not wait on this page."), (table, "your clock runs even if you are away")):
        page = visit(f"/matches/{match['id']}", player=ana)
        expect(page.get_by_text(advice)).to_be_visible()
        set_hidden(page, True)
        page.get_by_role("link", name="History").click()
        expect(page.locator(".match-row")).to_have_count(2)
        assert ana.fetch(match)["status"] == "waiting"


def test_whoever_came_just_to_watch_can_take_a_seat_and_is_asked_for_a_name(site, visit):
    ana = site.api.guest("Ana")
    match = ana.create(ME, OPEN)
    page = visit(f"/invites/{ana.code(match)}", viewport=PHONE)
    page.get_by_role("link", name="Just watch").click()
    press(page, "Take a seat"), press(page, "Cancel")
    assert page.evaluate("localStorage.session") is None
    press(page, "Take a seat"), give_name(page, "Admin")
    expect(page.get_by_role("dialog").get_by_role("alert")).not_to_be_empty()
    assert_sound(page)
    give_name(page, "Bia")
    expect(page.locator(".scores .who")).to_have_text(["Ana", "YouBia"])


def test_a_guest_who_began_alone_is_asked_for_a_name_once(site, visit):
    page = visit()
    press(page, "Play alone"), match_of(page), page.go_back()
    press(page, "Make an invite link"), give_name(page), match_of(page), page.go_back()
    press(page, "Make an invite link")
    expect(page.get_by_label("Send this link")).to_be_visible()


def test_a_match_on_one_device_gets_no_clock(site, visit):
    page = visit(player=(ana := site.api.guest()))
    page.get_by_text("Variants and options").click()
    page.get_by_label("Clock").select_option("15")
    expect(page.get_by_text("no clock on one device")).to_be_visible()
    page.get_by_label("Everyone's names").fill("Bia, Caio")
    press(page, "Play together")
    assert ana.fetch(match_of(page))["clock_seconds"] is None


def test_a_short_offer_is_withdrawn_even_if_its_player_goes_before_the_answer_or_with_no_signal(site, visit):
    ana, bia, held = site.api.guest(), site.api.guest(), []
    played = finished(ana, bia, clock_seconds=30)
    page = visit(path := f"/matches/{played['id']}", player=ana)

    def status():
        page.wait_for_timeout(10)
        return bia.fetch({"id": bia.fetch(played)["rematch"]})["status"]

    page.route("**/rematch", lambda route: held.append((route, route.fetch())), times=1)
    press(page, "Rematch")
    eventually(lambda: page.wait_for_timeout(10) or held)
    page.get_by_role("link", name="History").click()
    held[0][0].fulfill(response=held[0][1])
    eventually(lambda: status() == "cancelled")
    expect(page).to_have_url("/history")

    page.goto(path), press(page, "Rematch")
    expect(page.get_by_text("Stay on this page")).to_be_visible()
    page.context.set_offline(True)
    page.get_by_role("link", name="History").click()
    expect(page.get_by_role("heading", name="That did not work")).to_be_visible()
    assert status() == "waiting"
    page.context.set_offline(False)
    eventually(lambda: status() == "cancelled")


def test_a_withdrawal_that_is_sent_twice_declines_nothing(site, visit):
    ana, bia, caio = (site.api.guest() for _ in range(3))
    match = bia.do(challenge(ana, bia, caio, clock_seconds=30), "join")
    page = visit(f"/matches/{match['id']}", player=bia)
    expect(page.get_by_text("Stay on this page")).to_be_visible()
    page.route("**/leave", lambda route: route.fetch() and route.abort(), times=1)
    set_hidden(page, True)
    expect(page.get_by_role("heading", name="A seat is held for you")).to_be_visible()
    with page.expect_response("**/leave"):
        set_hidden(page, False)
    assert bia.fetch(match)["seats"][1]["held_for"]["id"] == bia.id
