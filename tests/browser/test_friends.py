"""Friends, profiles, the inbox and the leaderboards."""

import pytest
from playwright.sync_api import expect

from tests.support.challenges import challenge, finished
from tests.support.client import befriend, ok
from tests.support.pages import PHONE, assert_sound, press
from tests.support.programs import eventually

pytestmark = pytest.mark.services


def ask(player, other):
    ok(player.request("PUT", f"/me/friends/{other.id}"))


def states(player):
    return {row["player"]["name"]: row["state"] for row in ok(player.get("/me/friends"))["results"]}


def card(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))


def unread(player):
    return ok(player.get("/me/inbox"))["unread"]


def test_a_shared_link_makes_a_friend_of_someone_with_no_account(site, visit):
    ana = site.api.guest("Ana")
    hers = visit("/friends", player=ana, viewport=PHONE, permissions=["clipboard-read", "clipboard-write"])
    press(hers, "Share my link")
    expect(hers.get_by_text("Copied.")).to_be_visible()
    link = hers.evaluate("navigator.clipboard.readText()").split()[-1]

    his = visit(link.lower(), viewport=PHONE)
    his.get_by_label("Your name").fill("<b>Caio")
    assert his.evaluate("localStorage.session") is None
    press(his, "Go on as a guest")
    expect(his.get_by_role("link", name=f"Ana #{ana.id[-4:]}")).to_be_visible()
    assert states(ana) == {}
    press(his, "Add friend")
    expect(his.get_by_text("Your request is sent")).to_be_visible()
    assert_sound(his)

    card(hers, "Requests").get_by_role("button", name="Accept").press("Enter")
    expect(card(hers, "Your friends").locator("li:focus")).to_contain_text("<b>Caio")
    expect(his.get_by_role("link", name="Challenge")).to_have_attribute("href", f"/new?for={ana.id}")
    assert_sound(hers)

    site.api.register("abcd2345-is-no-code")
    for path, heading in {link: "your own link", "/friends/ABCD2345": "Nobody has", "/friends/x": "Nobody has"}.items():
        hers.goto(path)
        expect(hers.get_by_role("heading", level=1)).to_contain_text(heading)


def test_searching_asking_withdrawing_blocking_and_unblocking(site, visit):
    me, busy = site.api.guest(), site.api.guest("Busy")
    site.api.register("zelda", name="Zelda"), site.api.register("jo")
    befriend(me, busy)
    match = busy.against(site.api.guest(), visibility="public")
    page = visit("/friends", player=me, viewport=PHONE)
    expect(page.get_by_role("link", name="Watch")).to_have_attribute("href", f"/matches/{match['id']}")
    for typed, said in {"@jo": "1 player found", "ze": "Nobody has that code", "@ZEL": "1 player found"}.items():
        page.get_by_label("Friend code or username").fill(typed)
        press(page, "Search")
        expect(page.get_by_text(said)).to_be_visible()
    press(page, "Add friend")
    card(page, "Requests that you sent").get_by_role("button", name="Withdraw").click()
    expect(page.get_by_role("button", name="Add friend")).to_be_visible()
    assert states(me) == {"Busy": "friend"}

    press(page, "More about Busy")
    for name in ("Block", "Block", "Close"):
        press(page, name)
    expect(card(page, "Blocked players")).not_to_contain_text("Busy")
    press(page, "Show them")
    expect(card(page, "Blocked players")).to_contain_text("Busy")
    expect(card(page, "Your friends")).not_to_contain_text("Busy")
    assert_sound(page)
    press(page, "Unblock")
    expect(card(page, "Blocked players")).to_be_hidden()
    assert ok(me.get("/me/blocks"))["results"] == []


def test_a_profile_shows_how_we_stand_and_changes_it(site, visit):
    me, rival = site.api.guest(), site.api.register(name="Rival")
    finished(me, rival)
    ask(rival, me)
    page = visit(f"/players/{rival.id}", player=me, viewport=PHONE)
    expect(card(page, "Head to head").locator("dl > div")).to_have_text(["You won1", "Draws0", "They won0"])
    expect(page.get_by_role("link", name="Challenge")).to_have_attribute("href", f"/new?for={rival.id}")
    assert_sound(page)
    for name in ("Accept", "Remove friend", "Cancel", "Report", "Send the report", "Close"):
        press(page, name)
    assert states(me) == {"Rival": "friend"}
    assert rival.id in str(ok(me.get("/me/export"))["reports"])
    for name in ("Remove friend", "Remove"):
        press(page, name)
    expect(page.get_by_role("button", name="Add friend")).to_be_visible()
    press(page, "Block")
    page.get_by_role("dialog").get_by_role("button", name="Block").click()
    press(page, "Close")
    expect(page.get_by_role("button", name="Unblock")).to_be_visible()
    expect(page.get_by_role("link", name="Challenge")).to_be_hidden()

    gone = site.api.guest()
    ok(gone.post("/me/delete"), 204)
    page.goto(f"/players/{gone.id}")
    expect(page.get_by_role("heading", name="There is no such player")).to_be_visible()


def test_the_inbox_is_live_and_a_request_is_answered_in_it(site, visit):
    me, ana, bia = site.api.guest(), site.api.guest("Ana"), site.api.guest("Bia")
    ask(ana, me)
    page = visit("/friends", player=me, viewport=PHONE)
    page.get_by_role("link", name="Inbox 1").click()
    press(page, "Accept")
    expect(page.get_by_text("You accepted.")).to_be_visible()
    match = challenge(bia, me)
    expect(page.get_by_role("link", name="Bia challenges you")).to_have_attribute("href", f"/matches/{match['id']}")
    expect(page.get_by_role("button", name="More about Bia")).to_be_visible()
    eventually(lambda: unread(me) == 0)
    expect(page.get_by_role("link", name="Inbox")).to_have_text("Inbox")
    expect(page.locator(".inbox .unread")).to_have_count(1)
    assert_sound(page)


def test_long_lists_come_in_parts_and_notices_that_were_not_shown_stay_unread(site, visit):
    me = site.api.guest()
    for _ in range(21):
        ask(site.api.guest(), me)
    page = visit("/inbox", player=me)
    expect(page.get_by_role("button", name="Accept")).to_have_count(20)
    expect(page.get_by_role("button", name="Mark all as read")).to_be_visible()
    assert unread(me) == 21
    press(page, "Show more")
    expect(page.locator(".inbox li")).to_have_count(21)
    eventually(lambda: unread(me) == 0)

    page.get_by_role("link", name="Friends").click()
    expect(page.locator(".people li")).to_have_count(10)
    press(page, "Show more")
    expect(page.locator(".people li")).to_have_count(21)
    ok(me.post("/auth/logout"), 204)
    for name in ("Go on as a new guest", "Get my friend code"):
        press(page, name)
    expect(card(page, "Your friends")).to_contain_text("No friends yet")


def test_a_board_among_friends_tells_namesakes_apart_in_portuguese(site, visit):
    me, friend, stranger = (site.api.register(username, name="Alice") for username in ("alice1", "alice2", "alice3"))
    befriend(me, friend)
    for rival in (friend, stranger):
        me.quick()
        rival.do(rival.quick(), "resign")
    page = visit("/leaderboards", player=me, viewport=PHONE, locale="pt-BR")
    expect(page.get_by_role("link", name="Alice @alice3")).to_be_visible()
    page.get_by_role("link", name="Entre amigos").click()
    expect(page.locator("tbody .player")).to_have_text(["Alice @alice1", "Alice @alice2"])
    expect(page.get_by_role("columnheader", name="Força")).to_be_visible()
    assert_sound(page)
    press(page, "Mais sobre Alice")
    expect(page.get_by_role("button", name="Denunciar")).to_be_visible()


def test_a_challenge_names_its_sender_as_the_list_of_friends_does(site, visit):
    ana, bia = site.api.guest(), site.api.register("the-real-bia", name="Bia")
    challenge(bia, ana)
    expect(visit(player=ana).get_by_role("link", name="Bia @the-real-bia")).to_be_visible()
