import re

import pytest
from playwright.sync_api import expect

from tests.support import client
from tests.support.client import ME, OPEN, PASSWORD, ok
from tests.support.pages import is_over, match_of, play_out, press, step, wait_for_a_change
from tests.support.programs import eventually, until
from tests.support.server import PROJECT

pytestmark = pytest.mark.services


def moves(page):
    return page.get_by_role("log").locator("li").all_inner_texts()


def test_two_play_by_invite_while_a_third_watches_and_the_server_restarts(site, visit):
    host = visit()
    press(host, "Make an invite link")
    guest = visit(host.get_by_label("Send this link").input_value())
    press(guest, "Take a seat")
    watcher = visit(f"/matches/{match_of(guest)['id']}")
    expect(host.get_by_text("Watching: 1")).to_be_visible()
    eventually(lambda: step(host))

    assert site.stop() == 0
    expect(watcher.get_by_text("Connection lost")).to_be_visible()
    site.start()
    play_out(host, guest, watcher)

    log = site.api.log(match_of(host))
    assert moves(host) == moves(guest) == moves(watcher)
    assert sum(" rolls " in move for move in moves(watcher)) == client.types(log).count("dice_rolled")
    press(host, "Rematch")
    press(guest, "Join the rematch")
    expect(guest.get_by_role("button", name="Roll the dice")).to_be_visible()
    expect(watcher.get_by_role("link", name="Watch the rematch")).to_be_visible()


def test_a_roll_whose_answer_is_lost_is_made_once(site, visit):
    page, answers = visit(), []

    def lose_the_first(route):
        answers.append(route.fetch())
        route.abort() if len(answers) == 1 else route.fulfill(response=answers[-1])

    page.route("**/roll", lose_the_first)
    press(page, "Play alone")
    press(page, "Roll the dice")
    eventually(lambda: page.wait_for_timeout(10) or len(answers) == 2)
    assert answers[0].json()["events"] == answers[1].json()["events"] == site.api.log(match_of(page))[2:]


def test_a_newcomer_plays_by_keyboard_alone_on_a_phone(visit):
    page = visit(viewport={"width": 360, "height": 640})
    page.get_by_role("button", name="Play alone").focus()
    for _ in until(lambda: is_over(page)):
        before = page.locator("main").inner_html()
        if page.locator(".tile:focus[aria-pressed=true]").count():
            page.keyboard.press("Shift+Tab")
        page.keyboard.press("Enter")
        wait_for_a_change(page.locator("main"), before)
        expect(page.locator("button:focus")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_against_hops_with_a_clock_a_hint_a_replay_and_a_check_of_the_dice(site, visit):
    page = visit(reduced_motion="no-preference")
    page.get_by_text("Variants and options").click()
    page.get_by_label("Clock").select_option("60")
    press(page, "Play Hops")
    expect(page.get_by_role("timer")).to_have_text(re.compile("0[01]:[05]"))
    press(page, "Hint")
    expect(page.get_by_text("Roll two dice. Chance to win: 50.1%.")).to_be_visible()
    play_out(page)
    expect(page.locator(".turn").first).to_contain_text("Mistakes")
    page.get_by_label("Step").fill("2")
    shut = site.api.log(match_of(page))[3]["data"]["tiles"]
    assert page.locator(".tile.shut").all_text_contents() == [str(tile) for tile in sorted(shut)]
    press(page, "Check the dice")
    expect(page.get_by_text("Every roll follows from the secret")).to_be_visible()

    page.evaluate("sessionStorage.setItem(sessionStorage.key(0), JSON.stringify({commitment: 'ab'.repeat(32)}))")
    press(page, "Check the dice")
    expect(page.get_by_text("do not follow from the secret")).to_be_visible()


def test_friends_on_one_device_may_roll_one_die(site, visit):
    page = visit()
    page.get_by_label("Friends, with commas").fill(",".join(f"Friend {number}" for number in range(40)))
    page.get_by_text("Variants and options").click()
    page.get_by_label("Rounds to win").select_option("5")
    press(page, "Play together")
    one_die = page.get_by_role("button", name="Roll one die")
    for _ in until(one_die.is_visible):
        eventually(lambda: step(page))
    one_die.click()
    eventually(lambda: any(len(event["data"].get("dice", ())) == 1 for event in site.api.log(match_of(page))))
    press(page, "Resign")
    expect(page.locator(".status")).to_have_text("Nobody wins.")


def test_members_meet_in_a_quick_match_and_reach_the_history_and_the_boards(site, visit):
    site.api.register("bia")
    ana, bia = visit("/account"), visit("/account")
    ana.get_by_label("Username", exact=True).fill("ana")
    ana.get_by_label("Choose a password").fill("short")
    press(ana, "Register")
    expect(ana.get_by_role("alert")).to_contain_text("too short")
    ana.get_by_label("Choose a password").fill(PASSWORD)
    press(ana, "Register")
    bia.get_by_label("Username or email").fill("bia")
    bia.get_by_label("Password", exact=True).fill(PASSWORD)
    press(bia, "Sign in")
    for page in (ana, bia):
        press(page, "Find an opponent")
    expect(ana.get_by_role("heading", name="Rated match")).to_be_visible()
    press(bia, "Resign")
    expect(ana.locator(".status")).to_have_text("ana wins.")
    ana.get_by_role("link", name="History").click()
    expect(ana.get_by_text("ana wins.")).to_be_visible()
    ana.get_by_role("link", name="Leaderboards").click()
    expect(ana.get_by_text("Your rank: 1")).to_be_visible()

    bia.get_by_role("link", name="bia").click()
    with bia.expect_download() as download:
        press(bia, "Download my data")
    assert '"username": "bia"' in download.value.path().read_text()
    bia.get_by_label("Password, to delete").fill(PASSWORD)
    press(bia, "Delete my account")
    expect(bia.get_by_role("link", name="Sign in")).to_be_visible()


def test_the_client_speaks_portuguese(visit):
    page = visit("/invites/NOTACODE", locale="pt-BR")
    expect(page.get_by_text("Não há nada aqui")).to_be_visible()
    expect(page).to_have_title("Não deu certo · Feche a Caixa")
    press(page, "English")
    expect(page.get_by_text("There is nothing here")).to_be_visible()


@pytest.mark.parametrize("width", [360, 1200])
def test_every_screen_keeps_a_name_as_text_fits_and_passes_axe(site, visit, width):
    name = "<img src=x onerror=alert(1)><b>"
    player, rival = site.api.register(name=name), site.api.register()
    player.quick()
    rival.do(rival.quick(), "resign")
    seats = (ME, {"kind": "local", "name": name})
    over = client.play_out(player.create(*seats, visibility="public", rules={"tiles": 12}), player)
    live, waiting = player.move(player.create(*seats, clock_seconds=600)), player.create(ME, OPEN)
    page = visit(player=player, viewport={"width": width, "height": 800})
    for path, ready in {
        "/": "Replays",
        f"/matches/{over['id']}": "Percentage points",
        f"/matches/{live['id']}": "tap tiles",
        f"/matches/{waiting['id']}": "Code:",
        f"/invites/{player.code(waiting)}": "You are invited",
        "/history": "Your matches",
        "/leaderboards": "Your rank",
        "/account": "Your data",
        "/account/delete": "Deleting resigns",
    }.items():
        page.goto(path)
        expect(page.get_by_text(ready).first).to_be_visible()
        assert page.locator("img[src=x]").count() == 0
        assert name in page.locator("main").inner_text() or path.startswith("/account")
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        page.evaluate((PROJECT / "tests/node/node_modules/axe-core/axe.min.js").read_text())
        violations = page.evaluate("axe.run({preload: false})")["violations"]
        assert [(path, found["id"], found["nodes"][0]["html"]) for found in violations] == []
    assert "default-src 'none'" in site.http.get("/").headers["Content-Security-Policy"]
    assert ok(player.get("/me"))["name"] == name


def test_two_tabs_are_one_guest(visit):
    first = visit()
    second = first.context.new_page()
    second.goto("/")
    for tab in (first, second):
        press(tab, "Play alone")
        match_of(tab)
    first.reload()
    expect(first.get_by_role("button", name="Roll the dice")).to_be_visible()


def test_a_held_seat_can_be_taken_from_the_rematchs_own_page(site, visit):
    host, guest = site.api.guest(), site.api.guest()
    for asker, other in ((guest, host), (host, guest)):
        rematch = asker.do(host.do(host.against(guest), "resign"), "rematch")
        page = visit(f"/matches/{rematch['id']}", player=other)
        press(page, "Take a seat")
        expect(page.get_by_role("button", name="Resign")).to_be_visible()


def test_a_search_whose_seat_was_freed_goes_on(site, visit):
    player = site.api.guest()
    lost = player.quick(4)
    page = visit(f"/matches/{lost['id']}", player=player)
    expect(page.get_by_text("Looking for an opponent")).to_be_visible()
    player.do(lost, "leave")
    expect(page).not_to_have_url(re.compile(lost["id"]))
    assert match_of(page)["id"] == player.quick(4)["id"]
