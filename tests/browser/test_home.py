"""The home screen, the ways to start a match, and lists of matches."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.challenges import challenge, finished
from tests.support.client import ME, OPEN, PASSWORD, ok, play_out
from tests.support.contests import begin, host
from tests.support.pages import PHONE, assert_sound, give_name, match_of, press

pytestmark = pytest.mark.services


def part(page, heading):
    return page.locator("section").filter(has=page.get_by_role("heading", name=heading, exact=True))


def row_of(page, match):
    return page.locator(".match-row").filter(has=page.locator(f"a[href='/matches/{match['id']}']"))


def test_turns_and_offers_arrive_live_and_are_answered_at_home(site, visit):
    ana, bia, caio, duda = (site.api.guest(name) for name in ("Ana", "Bia", "Caio", "Duda"))
    match = bia.against(ana)
    page = visit(player=ana, viewport=PHONE)
    expect(part(page, "Waiting for others")).to_contain_text("Bia")
    while match["turn"] and match["turn"]["seat"] == 0:
        match = bia.move(match)
    if not match["turn"]:  # Bia shut the box.
        ana.against(bia)
    expect(part(page, "Your move")).to_contain_text("Bia")

    short_lived = challenge(duda, ana)
    expect(page.locator(".held-seat")).to_contain_text("Duda")
    duda.do(short_lived, "leave")
    expect(page.locator(".held-seat")).to_have_count(0)

    withdrawn, declined = challenge(bia, ana), challenge(caio, ana, rules={"tiles": 12}, clock_seconds=3600)
    rematch = duda.do(finished(ana, duda), "rematch")
    offers = page.locator(".held-seat")
    expect(offers).to_contain_text(
        [re.compile("A rematch.*Duda"), re.compile("A challenge.*Caio.*12 tiles1 hour"), "Bia"]
    )
    assert_sound(page)
    offers.filter(has_text="Caio").get_by_role("button", name="Decline").click()
    expect(offers).to_have_count(2)
    assert caio.fetch(declined)["status"] == "cancelled"
    page.route("**/join", lambda route: bia.do(withdrawn, "leave") and route.continue_(), times=1)
    offers.filter(has_text="Bia").get_by_role("button", name="Accept").click()
    expect(page.get_by_text("That offer is no longer open.")).to_be_visible()
    expect(offers).to_have_count(1)
    press(page, "Accept")
    assert ana.fetch(match_of(page))["status"] == "playing" and rematch["id"] in page.url


def test_the_start_is_read_from_home_and_what_other_devices_do_arrives_unasked(site, visit):
    ana, bia, asked = site.api.guest("Ana"), site.api.register(), []
    challenge(bia, ana)
    page = visit("/offline", player=ana)
    page.on("request", lambda request: asked.append(request.url.partition("/api/v1")[2].partition("?")[0]))
    page.goto("/")
    expect(page.locator(".held-seat")).to_contain_text("@" + ok(bia.get("/me"))["username"])
    expect(page.get_by_text("The same dice for everyone.")).to_be_visible()
    expect(page.locator("header .count")).to_have_text("1")
    assert set(asked) == {"", "/me/home", "/me/blocks", "/matches"}
    ok(ana.post("/me/inbox/read"), 204)
    expect(page.locator("header .count")).to_have_count(0)
    ok(ana.patch("/me", {"name": "Aninha"}))
    expect(page.locator("header")).to_contain_text("Aninha")

    page.goto("/friends")
    ok(bia.request("PUT", f"/me/friends/{ana.id}"))
    expect(part(page, "Requests")).to_be_visible()
    ok(bia.request("DELETE", f"/me/friends/{ana.id}"), 204)
    expect(part(page, "Requests")).to_be_hidden()
    page.goto("/inbox")
    expect(page.get_by_text("wants to be your friend")).to_be_visible()
    ok(bia.post("/me/delete", {"password": PASSWORD}), 204)
    expect(page.get_by_text("wants to be your friend")).to_be_hidden()


def test_a_part_that_cannot_be_read_says_so_alone(visit):
    page = visit("/history", viewport=PHONE)
    for pattern, failure, rest in (
        (r"/api/v1/matches\?", "The public matches could not be read.", "The same dice for everyone."),
        ("/api/v1/daily", "Today's box could not be read.", "Replays"),
    ):
        page.route(re.compile(pattern), lambda route: route.fulfill(status=502, body="Bad Gateway"))
        page.goto("/")
        expect(page.get_by_text(failure)).to_be_visible()
        expect(page.get_by_text(rest)).to_be_visible()
        expect(page.get_by_role("button", name="Play alone")).to_be_in_viewport()
        page.unroute_all()
        press(page, "Try again")
        expect(page.get_by_text(failure)).to_be_hidden()
    press(page, "Play board 1 of 3"), give_name(page)
    expect(page.get_by_role("button", name="Roll the dice")).to_be_visible()


def test_each_name_is_one_seat_and_the_options_are_kept_and_named_at_each_button(site, visit):
    bia = site.api.guest("Bia")
    page = visit(player=bia, viewport=PHONE)
    page.get_by_text("Variants and options", exact=True).click()
    page.get_by_label("Tiles", exact=False).first.select_option("12")
    names = page.get_by_label("Everyone's names")
    for typed, fault in {",": "two names or more", "Ana, ana": "are the same", f"A, {'b' * 41}": "at most 40"}.items():
        names.fill(typed)
        press(page, "Play together")
        assert fault in names.evaluate("input => input.validationMessage")
    names.fill("Ana, bia,, Caio,")
    assert_sound(page)
    press(page, "Play together")
    match = bia.fetch(match_of(page))
    assert [(seat["name"], seat["player"]) for seat in match["seats"]] == [
        ("Ana", None),
        ("Bia", bia.id),
        ("Caio", None),
    ]
    assert match["rules"]["tiles"] == 12 and len(ok(bia.get("/me/matches"))["results"]) == 1

    page.go_back()
    expect(page.locator(".chosen")).to_have_text(["12 tiles"] * 4)
    page.get_by_text("Variants and options", exact=True).click()
    press(page, "Use the standard rules")
    expect(page.locator(".chosen")).to_have_text([""] * 4)


def test_a_code_or_a_whole_link_leads_where_it_should(site, visit):
    ana = site.api.guest()
    match = ana.create(ME, OPEN)
    code, contest = ana.code(match), host(ana)["id"]
    page = visit()

    def paste(text):
        page.get_by_text("I have an invite code").click()
        page.get_by_label("Invite code or link").fill(text)
        press(page, "Open it")

    for text, path in {
        f" {code[:5]}-{code[5:]} ": f"/invites/{code}",
        f"Play with me! {site.url}/invites/{code}?from=chat.": f"/invites/{code}",
        f"{site.url}/matches/{match['id'].upper()}/": f"/matches/{match['id']}",
        f"({site.url}/contests/{contest})": f"/contests/{contest}",
        f"{site.url}/friends/ABCD2345": "/friends/ABCD2345",
        "ABCD 2345": "/friends/ABCD2345",
    }.items():
        paste(text)
        expect(page).to_have_url(path)
        page.goto("/")
    for text in ("..", "2222222222"):
        paste(text)
        expect(page.get_by_text("That leads nowhere.")).to_be_visible()
        page.reload()


def test_history_shows_every_score_that_counts_and_says_who_and_what_each_row_is(site, visit):
    ana, alice, other_alice, gone = (site.api.guest(name) for name in ("Ana", "Alice", "Alice", "Gone"))
    resigned = ana.do(ana.create(), "resign")
    out_of_turn = ana.do(alice.against(ana), "resign")
    digits = ana.do(ana.create(rules={"tiles": 12, "scoring": "digits"}), "resign")
    long = play_out(ana.against(other_alice, rules={"wins_needed": 2}), ana, other_alice)
    orphan = finished(ana, gone)
    ok(gone.post("/me/delete"), 204)
    board = begin(ana, host(ana, name="Cup"))

    page = visit("/history", player=ana, viewport=PHONE, locale="pt-BR")
    expect(row_of(page, resigned).locator(".row-score")).to_have_text("desistiu45")
    expect(row_of(page, out_of_turn).locator(".row-score")).to_have_text(["", "desistiu"])
    expect(row_of(page, digits).locator("b")).to_have_text("123456789101112")
    assert row_of(page, digits).locator("b").bounding_box()["height"] < 30
    turns = [event["data"] for event in ana.log(long) if event["type"] == "turn_ended"]
    told = re.findall(r"\d+", row_of(page, long).locator(".each-round").first.inner_text())
    assert told == [str(turn["score"]) for turn in turns if turn["seat"] == 0]
    expect(row_of(page, orphan)).to_contain_text("Jogador excluído")
    expect(page.locator(".contests li")).to_contain_text("Cup")
    for match, rival in ((out_of_turn, alice), (long, other_alice)):
        expect(row_of(page, match)).to_contain_text(f"Alice #{rival.id[-4:]}")
    assert_sound(page)

    row_of(page, long).get_by_role("button").click()
    press(page, "Bloquear")
    press(page, "Bloquear")
    expect(page.get_by_role("button", name="Fechar")).to_be_visible()
    assert other_alice.id in ana.get("/me/blocks").text
    page.goto("/")
    expect(row_of(page, board)).to_contain_text("Cup · Tabuleiro 1")
