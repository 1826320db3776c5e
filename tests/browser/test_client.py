import re

import pytest
from playwright.sync_api import expect

from tests.support import client
from tests.support.challenges import challenge
from tests.support.client import ME, OPEN, PASSWORD, ok
from tests.support.pages import (
    assert_sound,
    give_name,
    is_over,
    match_of,
    play_out,
    press,
    resign,
    step,
    wait_for_a_change,
)
from tests.support.programs import eventually, until

pytestmark = pytest.mark.services


def moves(page):
    return page.get_by_role("log").locator("li").all_inner_texts()


def test_two_play_by_invite_while_a_third_watches_and_the_server_restarts(site, visit):
    host = visit()
    press(host, "Make an invite link"), give_name(host, "Host")
    guest = visit(host.get_by_label("Send this link").input_value())
    press(guest, "Take a seat"), give_name(guest)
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
        onward = "Tab" if page.locator(".front button:visible, [role=group]:focus").count() else "Shift+Tab"
        while page.locator(".tile:focus[aria-pressed=true], [role=group]:focus").count():
            page.keyboard.press(onward)
        page.keyboard.press("Enter")
        wait_for_a_change(page.locator("main"), before)
        expect(page.locator("button:focus, [role=group]:focus")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_against_hops_with_a_clock_a_hint_a_replay_and_a_check_of_the_dice(site, visit):
    page = visit(reduced_motion="no-preference")
    page.get_by_text("Variants and options").click()
    page.get_by_label("Clock").select_option("60")
    press(page, "Play Hops")
    expect(page.get_by_role("timer")).to_have_text(re.compile("0[01]:[0-5]"))
    press(page, "Hint")
    expect(page.get_by_text("Roll two dice. Chance to win this round: 50.1%.")).to_be_visible()
    play_out(page)
    expect(page.locator(".turn").first).to_contain_text("Mistakes")
    page.get_by_label("Step").fill("2")
    shut = site.api.log(match_of(page))[3]["data"]["tiles"]
    assert page.locator(".tile.shut").all_text_contents() == [str(tile) for tile in sorted(shut)]
    press(page, "Check the dice")
    expect(page.get_by_text("Every roll follows from the secret")).to_be_visible()

    (seen,) = (key for key in page.evaluate("Object.keys(sessionStorage)") if match_of(page)["id"] in key)
    page.evaluate("key => sessionStorage.setItem(key, JSON.stringify({commitment: 'ab'.repeat(32)}))", seen)
    press(page, "Check the dice")
    expect(page.get_by_text("not the one that the server committed to")).to_be_visible()


def test_forty_friends_on_one_device_start_a_match_and_all_resign(site, visit):
    page = visit()
    page.get_by_label("Everyone's names").fill(",".join(f"Friend {number}" for number in range(40)))
    page.get_by_text("Variants and options").click()
    page.get_by_label("Rounds to win").select_option("5")
    press(page, "Play together")
    match = site.api.fetch(match_of(page))
    assert (len(match["seats"]), match["rules"]["wins_needed"]) == (40, 5)
    press(page, "Resign")
    page.get_by_label("Who resigns").select_option("everyone on this device")
    press(page.get_by_role("dialog"), "Resign")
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
    resign(bia)
    expect(ana.locator(".status")).to_have_text("ana wins.")
    ana.get_by_role("link", name="History").click()
    expect(ana.get_by_text("ana wins.")).to_be_visible()
    ana.get_by_role("link", name="Ranks").click()
    expect(ana.get_by_text("Your rank: 1")).to_be_visible()

    bia.get_by_role("link", name="bia").click()
    with bia.expect_download() as download:
        press(bia, "Download my data")
    assert '"username": "bia"' in download.value.path().read_text()
    press(bia, "Delete my account")
    bia.get_by_label("Password, to delete").fill(PASSWORD)
    press(bia, "Delete for good")
    expect(bia).to_have_url("/")
    expect(bia.get_by_role("link", name="Sign in")).to_be_visible()


def test_the_client_speaks_portuguese(visit):
    page = visit("/invites/NOTACODE", locale="pt-BR")
    expect(page).to_have_title("Este convite não funciona · Feche a Caixa")
    press(page, "English")
    expect(page.get_by_text("This invite does not work")).to_be_visible()


@pytest.mark.parametrize("width", [360, 1200])
def test_every_screen_keeps_a_name_as_text_fits_and_passes_axe(site, visit, width):
    name = "<img src=x onerror=alert(1)><b>"
    player, rival = site.api.register(name=name), site.api.register()
    player.quick()
    rival.do(rival.quick(), "resign")
    seats = (ME, {"kind": "local", "name": name})
    over = client.play_out(player.create(*seats, visibility="public", rules={"tiles": 12}), player)
    live, waiting = player.move(player.create(*seats, clock_seconds=600)), player.create(ME, OPEN)
    invited = (host := site.api.guest(name)).create(ME, OPEN)
    page = visit(player=player, viewport={"width": width, "height": 800})
    for path, ready in {
        "/": "Replays",
        f"/matches/{over['id']}": "Percentage points",
        f"/matches/{live['id']}": "tap tiles",
        f"/matches/{waiting['id']}": "Code:",
        f"/invites/{host.code(invited)}": "You are invited",
        "/history": "Your matches",
        "/leaderboards": "Your rank",
        "/account": "Your data",
        "/account/delete": "Deleting resigns",
    }.items():
        page.goto(path)
        expect(page.get_by_text(ready).first).to_be_visible()
        assert page.locator("img[src=x]").count() == 0
        assert name in page.locator("main").inner_text() or path.startswith("/account")
        assert_sound(page)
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


def test_a_seat_held_for_a_guest_is_offered_to_the_account_that_they_joined(site, visit):
    host, guest, account = site.api.guest(), site.api.guest(), site.api.register()
    rematch = host.do(host.do(host.against(guest), "resign"), "rematch")
    page = visit(f"/matches/{rematch['id']}", player=account)
    expect(page.get_by_text("Waiting for players")).to_be_visible()
    ok(account.post("/me/merge", {"token": guest.token}))
    press(page, "Take a seat")
    expect(page.get_by_role("button", name="Resign")).to_be_visible()


def test_a_declined_seat_is_no_longer_offered_and_its_match_is_replayed(site, visit):
    host, decliner, taker = (site.api.guest() for _ in range(3))
    match = challenge(host, decliner, taker)
    page = visit(f"/matches/{match['id']}", player=decliner)
    expect(page.get_by_role("button", name="Take a seat")).to_be_visible()
    decliner.do(match, "decline")
    expect(page.get_by_role("button", name="Take a seat")).to_be_hidden()
    taker.do(match, "join")
    client.play_out(host.do(match, "start"), host, taker)
    expect(page.get_by_role("button", name="Check the dice")).to_be_visible()
    assert "undefined" not in page.locator("main").inner_text()


@pytest.mark.parametrize(
    ("locale", "rolls", "back", "check", "honest"),
    [
        ("en", "Owner rolls", "Back", "Check the dice", "Every roll follows"),
        ("pt-BR", "Owner tira", "Voltar", "Conferir os dados", "Todos os lances resultam do segredo"),
    ],
)
def test_a_match_whose_guests_joined_accounts_is_replayed_under_their_new_names(
    site, visit, locale, rolls, back, check, honest
):
    early, late = site.api.guest("Visitor"), site.api.guest("Visitor")
    owner, other = site.api.register(name="Owner"), site.api.register(name="Other")
    match = early.move(early.against(late, rules={"wins_needed": 2}))
    ok(owner.post("/me/merge", {"token": early.token}))
    client.play_out(owner.fetch(match), owner, late)
    ok(other.post("/me/merge", {"token": late.token}))
    assert client.types(owner.log(match)).count("player_merged") == 2

    page = visit(f"/matches/{match['id']}", player=owner, locale=locale)
    expect(page.locator(".turn").first).to_contain_text("Owner")
    told = moves(page)
    assert told[1].startswith(rolls) and all(told)
    assert not re.search("Visitor|undefined", page.locator("main").inner_text())
    slider = page.get_by_role("slider")
    assert slider.get_attribute("max") == str(len(told) - 1)
    # The steps on both sides of each merge.
    for index in (0, 1, 2, len(told) - 2):
        slider.fill(str(index + 1))
        press(page, back)
        expect(page.locator(".told")).to_contain_text(told[index])
    press(page, check)
    expect(page.get_by_text(honest)).to_be_visible()


def test_a_revoked_token_signs_the_page_out_and_it_goes_on_watching(site, visit):
    player, rival = site.api.guest("Dora"), site.api.guest()
    match = rival.against(player)
    page = visit(f"/matches/{match['id']}", player=player)
    expect(page.get_by_role("link", name="Dora")).to_be_visible()
    player.post("/auth/logout")
    expect(page.get_by_role("banner").get_by_role("link", name="Sign in").first).to_be_visible()
    rival.do(match, "resign")
    expect(page.locator(".status")).to_have_text("Dora wins.")


def test_a_screen_that_cannot_be_read_says_so_in_the_players_language(visit):
    page = visit(locale="pt-BR")
    page.route("**/api/v1/leaderboards/**", lambda route: route.fulfill(status=502, body="Bad Gateway"))
    page.goto("/leaderboards")
    expect(page.get_by_text("Não foi possível falar com o servidor.")).to_be_visible()


def test_a_long_history_is_read_a_page_at_a_time(site, visit):
    player = site.api.guest()
    for _ in range(21):
        player.create()
    page = visit("/history", player=player)
    press(page, "Show more")
    expect(page.locator(".matches li")).to_have_count(21)
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()
