"""Screens that are left open while another player, or another device, acts."""

import pytest
from playwright.sync_api import expect

from tests.support.challenges import block, challenge, finished
from tests.support.client import ME, OPEN, ok
from tests.support.contests import host, play_all, resigning
from tests.support.pages import PHONE, assert_sound, copied, give_name, press, resign
from tests.support.programs import eventually

pytestmark = pytest.mark.services


@pytest.fixture(scope="module")
def site(sandbox):
    return sandbox


def states(player):
    return [row["state"] for row in ok(player.get("/me/friends"))["results"]]


def test_what_is_withdrawn_goes_from_home_friends_the_inbox_and_the_badge(site, visit):
    ana, bia = site.api.guest("Ana"), site.api.guest("Bia")
    offer = challenge(bia, ana)
    his = visit(f"/players/{ana.id}", player=bia)
    press(his, "Add friend")
    home, friends = visit(player=ana), visit("/friends", player=ana)
    expect(home.locator("header .count")).to_have_text("2")
    expect(friends.get_by_role("button", name="Accept")).to_be_visible()
    press(his, "Withdraw")
    expect(home.locator("header .count")).to_have_text("1")
    expect(friends.get_by_role("button", name="Accept")).to_be_hidden()

    inbox = visit("/inbox", player=ana, viewport=PHONE)
    expect(inbox.locator(".words span")).to_have_text(["The request was withdrawn.", "A seat is held for you."])
    expect(home.locator("header .count")).to_have_count(0)
    his.goto(f"/matches/{offer['id']}"), press(his, "Withdraw the offer")
    expect(inbox.locator(".words span").last).to_have_text("The offer was withdrawn.")
    expect(home.locator(".held-seat")).to_have_count(0)
    expect(inbox.get_by_role("button", name="Accept")).to_have_count(0)
    assert_sound(inbox)


@pytest.mark.parametrize(("button", "method", "left"), [("Decline", "PUT", ["friend"]), ("Accept", "DELETE", [])])
def test_a_late_answer_changes_nothing(site, visit, button, method, left):
    ana, bia = site.api.guest(), site.api.guest()
    ok(bia.request("PUT", f"/me/friends/{ana.id}"))
    page = visit("/friends", player=ana)

    def overtake(route):
        ana.request(method, f"/me/friends/{bia.id}").raise_for_status()
        route.continue_()

    page.route(f"**/me/friends/{bia.id}*", overtake)
    press(page, button)
    expect(page.get_by_role("alert")).to_contain_text("has changed since you last saw it")
    assert states(ana) == states(bia) == left


def test_a_blocked_player_loses_his_seat_and_his_new_name_reaches_no_screen(site, visit):
    ana, bia = site.api.guest("Ana"), site.api.guest("Bia")
    played, _ = finished(ana, bia), ana.against(bia)
    table = ana.create(ME, OPEN, OPEN, visibility="public")
    his, home = visit(f"/matches/{table['id']}", player=bia), visit(player=ana)
    hers = visit(f"/matches/{table['id']}", player=ana)
    press(his, "Take a seat")
    press(hers, "More about Bia"), press(hers, "Block"), press(hers, "Block"), press(hers, "Close")
    expect(hers.locator(".seats")).not_to_contain_text("Bia")
    expect(his.get_by_text("You no longer have a seat here")).to_be_visible()
    expect(home.get_by_text("Blocked player")).to_be_visible()
    ok(bia.patch("/me", {"name": "Read this"}))
    for path, ready in {"/": "Blocked player", "/history": "Blocked player", "/inbox": "Nothing yet"}.items():
        home.goto(path)
        expect(home.get_by_text(ready).first).to_be_visible()
        assert "Read this" not in home.content()
    held = []
    home.route("**/me/blocks*", lambda route: held.append(route))
    home.goto(f"/matches/{played['id']}")
    expect(home.get_by_role("log")).to_contain_text("resigns.")
    eventually(lambda: home.wait_for_timeout(10) or held)
    for route in held:
        route.continue_()
    expect(home.get_by_role("log")).to_contain_text("Blocked player resigns.")


def test_a_tournament_follows_its_players_and_then_names_its_winner(site, visit):
    ana, bia = site.api.guest("Ana"), site.api.guest("Bia")
    contest = host(ana, boards=1)
    path = f"/contests/{contest['id']}"
    hers = visit(path, player=ana, viewport=PHONE)
    expect(hers.get_by_text("Ends in 7 days · 1 board · 0 players")).to_be_visible()
    friend = visit(path, viewport=PHONE)
    press(friend, "Play board 1 of 1"), give_name(friend, "Caio")
    expect(hers.get_by_text("1 board · 1 player")).to_be_visible()
    resign(friend)
    friend.get_by_role("link", name="See the result").click()
    expect(friend.get_by_text("Your rank so far: 1.")).to_be_visible()

    play_all(bia, contest), play_all(ana, contest, resigning)
    expect(friend.get_by_text("Your rank so far: 2.")).to_be_visible()
    expect(friend.locator(".standings .mine .rank")).to_have_text("2")
    expect(hers.get_by_role("button", name="Share my result")).to_be_visible()
    assert copied(hers, "Invite friends").endswith(path)

    his = visit(path, player=bia)
    expect(his.get_by_text("Your rank so far: 1.")).to_be_visible()
    site.skip(days=7)
    expect(hers.locator(".podium")).to_have_text("Bia wins.")
    expect(hers.locator(".podium")).to_be_in_viewport()
    expect(his.locator(".podium")).to_contain_text("You won the tournament!")
    assert_sound(hers), assert_sound(his)
    hers.get_by_role("link", name="Board 1 of Bia").click()
    expect(hers.locator(".scores")).to_contain_text("Bia")


def test_home_turns_to_the_new_box_at_midnight_and_asks_nothing_until_then(site, visit):
    ana, asked = site.api.guest(), []
    play_all(ana, ok(ana.get("/daily")), resigning)
    page = visit("/friends", player=ana)
    page.clock.install()
    page.goto("/")
    expect(page.get_by_text("You scored 135.")).to_be_visible()
    page.wait_for_load_state("networkidle")
    page.on("request", lambda request: "/api/" in request.url and asked.append(request.url))
    page.clock.run_for(30_000)
    assert asked == []
    # With its socket up, nothing but the time tells the page.
    site.skip(days=1)
    page.evaluate("const now = Date.now; Date.now = () => now() + 86_400_000")
    page.clock.run_for(1000)
    expect(page.get_by_role("button", name="Play board 1 of 3")).to_be_visible()
    assert {url.rpartition("/")[2] for url in asked} == {"daily"}


def test_history_keeps_boards_apart_and_follows_another_device(site, visit):
    ana = site.api.guest()
    play_all(ana, host(ana), resigning)
    page = visit("/history", player=ana, viewport=PHONE)
    expect(page.locator(".contests li")).to_contain_text("5 of 5 boards · Your score: 225")
    expect(page.get_by_text("Finished matches")).to_be_hidden()
    ana.do(ana.create(), "resign")
    expect(page.locator(".figures div").first).to_have_text("Finished matches1")
    expect(page.locator(".match-row")).to_have_count(1)
    match = site.dice((bia := site.api.guest()).against(ana), (1, 1), (1, 1))
    expect(page.locator(".match-row > a").first).to_have_text("Live")
    bia.move(bia.move(bia.move(match)))
    expect(page.locator(".match-row > a").first).to_have_text("Your turn")


def test_an_invite_follows_its_table(site, visit):
    ana, bia = site.api.guest(), site.api.guest()
    code = ana.code(ana.create(ME, OPEN))
    page = visit(f"/invites/{code}")
    expect(page.get_by_role("heading", name="You are invited")).to_be_visible()
    ok(bia.post(f"/invites/{code}/join"))
    expect(page.get_by_role("heading", name="This match has already started")).to_be_visible()


def test_a_challenge_that_a_block_ends_is_not_called_declined(site, visit):
    ana, bia = site.api.guest(), site.api.guest()
    page = visit(f"/matches/{challenge(ana, bia)['id']}", player=bia)
    expect(page.get_by_role("button", name="Take a seat")).to_be_visible()
    block(ana, bia)
    expect(page.locator(".lobby")).to_have_text("That offer is no longer open.")


def test_the_focus_outlasts_a_redraw_behind_a_dialog_and_in_the_header(site, visit):
    ana, bia = site.api.guest(), site.api.guest("Bia")
    play_all(bia, contest := host(ana, boards=1), resigning)
    page = visit(f"/contests/{contest['id']}", player=ana)
    press(page, "More about Bia")
    play_all(site.api.guest(), contest, resigning)
    expect(page.locator(".standings li")).to_have_count(2)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="More about Bia")).to_be_focused()
    page.get_by_role("link", name="Inbox").focus()
    challenge(bia, ana)
    expect(page.get_by_role("link", name="Inbox 1")).to_be_focused()
