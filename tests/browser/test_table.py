"""A match in play, its end and its replay, on a phone."""

import json

import pytest
from playwright.sync_api import expect

from games.engine import dice
from tests.support import client
from tests.support.client import LOCAL, ME, ok
from tests.support.contests import begin, host, read
from tests.support.pages import PHONE, assert_sound, match_of, press, resign
from tests.support.programs import eventually, until
from tests.support.sandbox import LEAVES_40, LEAVES_43, SHUTS_ALL

pytestmark = pytest.mark.services

HOPS = {"kind": "bot", "level": "expert"}


@pytest.fixture(scope="module")
def site(sandbox):
    return sandbox


@pytest.fixture
def sit(visit):
    """Opens a match on a phone."""

    def sit(player, match, **options):
        page = visit(f"/matches/{match['id']}", player=player, **{"viewport": PHONE} | options)
        match_of(page)
        return page

    return sit


def moved(player, match, times):
    for _ in range(times):
        match = player.move(match)
    return match


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def says(page, status, recap=None):
    expect(page.locator(".status")).to_have_text(status)
    if recap is not None:
        expect(page.locator(".recap")).to_have_text(recap)


def let_the_clock_run_out(site, player, match):
    site.skip(seconds=match["clock_seconds"])
    return player.fetch(match)


def test_no_double_press_makes_a_move_and_twelve_tiles_fit_a_finger(site, sit):
    ana = site.api.guest("Ana")
    match = site.dice(ana.create(rules={"tiles": 12, "scoring": "digits"}), (6, 6), (1, 1), (1, 1))
    page = sit(ana, match)
    expect(page.get_by_text("12 tiles · tiles score as digits")).to_be_visible()
    assert min(tile.bounding_box()[side] for tile in page.locator(".tile").all() for side in ("width", "height")) >= 44
    assert page.locator(".score").bounding_box()["height"] < 30
    roll = button(page, "Roll the dice").bounding_box()

    page.keyboard.press("Enter")
    expect(button(page, "Tile 12")).to_be_focused()
    page.keyboard.press("Enter")
    shut = button(page, "Shut 12").bounding_box()
    assert shut["y"] >= roll["y"] + roll["height"] and shut["y"] + shut["height"] <= PHONE["height"]
    page.keyboard.press("Enter")
    press(page, "Tile 9"), press(page, "Tile 3")
    button(page, "Shut 9 + 3").dispatch_event("click", {"detail": 2})
    expect(button(page, "Tile 9")).to_have_attribute("aria-pressed", "true")
    assert client.types(ana.log(match))[2:] == ["dice_rolled"]
    assert_sound(page)
    press(page, "Shut 9 + 3")
    press(page, "Roll the dice"), press(page, "Tile 2"), press(page, "Shut 2"), press(page, "Roll the dice")
    says(page, "The box stays open. Score: 145678101112.")
    for part in (page.locator(".score"), button(page, "Play again")):
        expect(part).to_be_in_viewport(ratio=1)
    assert_sound(page)


def test_a_move_shows_at_once_and_is_taken_back_if_it_is_refused(site, sit):
    ana, held = site.api.guest(), []
    page = sit(ana, site.dice(ana.create(), (4, 5)))
    page.route("**/api/v1/matches/*/*", lambda route: held.append(route))
    press(page, "Roll the dice")
    expect(page.get_by_role("img", name="Rolling")).to_be_visible()
    expect(page.get_by_text("Sending…")).to_be_visible()
    eventually(lambda: page.wait_for_timeout(10) or held)
    held.pop().continue_()
    press(page, "Tile 9"), press(page, "Shut 9")
    expect(button(page, "Tile 9, shut")).to_be_visible()
    eventually(lambda: page.wait_for_timeout(10) or held)
    held.pop().continue_(post_data=json.dumps({"tiles": [8]}))
    expect(page.get_by_role("alert")).to_contain_text("8")
    expect(button(page, "Tile 9")).to_be_enabled()


def test_one_die_is_offered_once_the_high_tiles_are_shut(site, sit):
    ana = site.api.guest()
    match = moved(ana, site.dice(ana.create(), *SHUTS_ALL[:3]), 4)
    page = sit(ana, match)
    expect(button(page, "Roll one die")).to_be_hidden()
    match = moved(ana, match, 2)
    press(page, "Roll one die")
    eventually(lambda: ana.fetch(match)["version"] > match["version"])
    assert len(ana.log(match)[-1]["data"]["dice"]) == 1


def test_friends_on_one_device_hand_it_on_hear_who_won_the_round_and_resign_singly(site, sit):
    ana = site.api.guest("Ana")
    match = ana.create(ME, {"kind": "local", "name": "Bia"}, LOCAL, rules={"wins_needed": 2})
    match = moved(ana, site.dice(match, *LEAVES_43 * 2, *LEAVES_40), 2)
    page = sit(ana, match)
    press(page, "Roll the dice")
    expect(button(page, "Pass to Bia")).to_be_in_viewport(ratio=1)
    says(page, "Ana is stuck, and scores 43.")
    expect(button(page, "Roll the dice")).to_be_hidden()
    press(page, "Pass to Bia")
    says(page, "Bia, it is your roll.")

    moved(ana, ana.fetch(match), 3)
    press(page, "Pass to Caio")
    moved(ana, ana.fetch(match), 4)
    expect(page.locator(".tile.shut")).to_have_text(["2", "3"])
    says(page, "Caio, it is your roll.")
    press(page, "Roll the dice")
    expect(button(page, "Next round")).to_be_visible()
    says(page, "Round 1 goes to Caio.", "Caio is stuck, and scores 40.")
    expect(page.locator(".score")).to_have_text(["43", "43", "40"])
    assert_sound(page)
    press(page, "Next round")
    says(page, "Bia, it is your roll.")

    press(page, "Resign"), press(page, "Cancel")
    resign(page)
    says(page, "Caio, it is your roll.")
    assert [seat["resigned"] for seat in ana.fetch(match)["seats"]] == [False, True, False]


def test_a_first_turn_by_hops_is_played_out_with_reduced_motion(site, visit):
    """The sandbox sets only people's dice, so this plays until Hops has had the ones that it needs."""
    ana = site.api.guest("Ana")
    for _ in until(lambda: ok(ana.get("/me/matches", status="playing"))["results"], 120):
        page = visit(f"/matches/{ana.do(ana.create(ME, HOPS), 'resign')['id']}", player=ana, viewport=PHONE)
        page.evaluate("""window.said = new Set();
            new MutationObserver(() => said.add(document.querySelector(".status")?.textContent))
            .observe(document.body, {subtree: true, childList: true})""")
        with page.expect_response("**/rematch") as answer:
            press(page, "Rematch")
    *_, last_roll, ended = (event["data"] for event in ana.log(answer.value.json()["match"]))
    stuck = f"Hops (expert) is stuck, and scores {ended['score']}."
    says(page, "Ana, it is your roll.", stuck)
    said = page.evaluate("[...said]")
    assert said[-2] == stuck and f"Hops (expert) rolls {sum(last_roll['dice'])}." in said
    assert any(str(step).startswith("Hops (expert) shuts ") for step in said)

    while (lost := ana.create(HOPS, ME))["turn"]:
        ana.do(lost, "resign")
    page.goto(f"/matches/{lost['id']}")
    press(page, "Skip")
    says(page, "Hops (expert) shuts the box and wins!")


def test_a_rated_match_between_namesakes_with_a_report_and_a_rematch_that_comes_and_goes(site, sit):
    ana, rival = site.api.register("one-alice", name="Alice"), site.api.register("other-alice", name="Alice")
    ana.quick()
    match = rival.do(rival.quick(), "resign")
    page, tagged = sit(ana, match), "Alice @other-alice"
    says(page, "Alice @one-alice wins.", f"{tagged} resigns.")
    mine = next(row for row in ok(ana.get(f"/matches/{match['id']}/ratings"))["results"] if row["player"] == ana.id)
    expect(page.locator(".rating")).to_have_text(
        f"Rating: {mine['before']} → {mine['after']} (+{mine['after'] - mine['before']})"
    )
    expect(page.get_by_role("link", name=tagged)).to_have_attribute("href", f"/players/{rival.id}")
    press(page, f"More about {tagged}"), press(page, "Report")
    with page.expect_response("**/reports") as sent:
        press(page, "Send the report")
    assert sent.value.ok and sent.value.request.post_data_json["match"] == match["id"]
    press(page, "Close")
    page.evaluate("navigator.share = async ({text}) => { window.shared = text; }; null")
    press(page, "Share this match")
    assert page.evaluate("shared") == page.url

    offer = rival.do(match, "rematch")
    expect(page.get_by_text(f"{tagged} wants a rematch.")).to_be_visible()
    assert_sound(page)
    rival.do(offer, "leave")
    expect(page.get_by_text("The rematch was called off.")).to_be_visible()
    expect(button(page, "Join the rematch")).to_be_hidden()
    offer = rival.do(match, "rematch")
    press(page, "Decline")
    expect(button(page, "Rematch")).to_be_visible()
    assert "seat_declined" in client.types(rival.log(offer))


def test_a_replay_keeps_its_step_and_shows_nobody_elses_dice_after_a_timeout(site, sit):
    ana, bia = site.api.guest("Ana"), site.api.guest("Bia")
    match = let_the_clock_run_out(site, ana, moved(ana, site.dice(ana.against(bia, clock_seconds=15), *LEAVES_43), 3))
    page = sit(ana, match)
    press(page, "Back")
    says(page, "Bia runs out of time, and scores 45.")
    expect(page.locator(".die")).to_have_count(0)
    page.get_by_label("Step").fill("2")
    bia.do(match, "rematch")
    expect(button(page, "Join the rematch")).to_be_visible()
    says(page, "Ana shuts 2.")
    expect(page.locator(".tile.shut")).to_have_text(["2"])


def test_a_match_that_the_clock_cancelled_says_why_and_leads_on(site, sit):
    ana = site.api.guest()
    page = sit(ana, let_the_clock_run_out(site, ana, ana.create(clock_seconds=15)))
    says(page, "The match was cancelled, because the clock ran out and nobody rolled.")
    expect(page.get_by_role("link", name="New match")).to_be_in_viewport()


def test_a_match_is_claimed_three_days_after_the_turn_was_passed_on(site, sit):
    ana, bia, caio, dora = (site.api.guest(name) for name in ("Ana", "Bia", "Caio", "Dora"))
    match = ana.against(bia, caio, dora)
    site.skip(days=2)
    ana.do(match, "resign")
    site.skip(days=2)
    caio.do(match, "resign")
    page = sit(dora, match)
    expect(page.get_by_text("If Bia has not moved by")).to_be_visible()
    expect(button(page, "Claim the match")).to_be_hidden()
    site.skip(days=1)
    page.reload()
    press(page, "Claim the match"), press(page.get_by_role("dialog"), "Claim the match")
    says(page, "Dora wins.")


def test_a_signed_out_device_offers_no_move_and_a_deleted_player_is_named_in_portuguese(site, sit):
    ana, bia, gone = site.api.guest("Ana"), site.api.guest(), site.api.guest()
    match = ana.against(bia, gone, visibility="private")
    ok(gone.post("/me/delete", {}), 204)
    page = sit(ana, match, locale="pt-BR")
    expect(page.locator(".seats li").last).to_contain_text("Jogador excluído")
    expect(page.locator(".more")).to_have_count(1)
    expect(page.locator(".table button:enabled:visible")).to_have_count(3)
    expect(button(page, "Compartilhar a partida")).to_be_hidden()
    ana.post("/auth/logout")
    expect(page.locator(".table button:enabled:visible")).to_have_count(0)


def test_a_contest_is_played_board_by_board_against_par(site, sit):
    ana = site.api.guest()
    contest = host(ana, boards=2)
    page = sit(ana, begin(ana, contest))
    expect(page.get_by_role("heading", level=1)).to_have_text("Friday · Board 1 of 2")
    expect(button(page, "Hint")).to_be_hidden()
    press(page, "Resign")
    expect(page.get_by_text("The open tiles are scored: 45.")).to_be_visible()
    press(page.get_by_role("dialog"), "Resign")
    expect(button(page, "Next board")).to_be_in_viewport()
    [result] = read(ana, contest)["me"]["results"]
    expect(page.locator(".par dd")).to_have_text(["45", str(result["par"]), f"{result['lost']:.2f}"])
    expect(button(page, "Play again")).to_be_hidden()
    assert_sound(page)
    press(page, "Next board")
    expect(page).to_have_title("Friday · Board 2 of 2 · Shut the Box")
    resign(page)
    expect(page.get_by_role("link", name="See the result")).to_have_attribute("href", f"/contests/{contest['id']}")
    expect(button(page, "Next board")).to_be_hidden()

    late = site.api.guest()
    board = begin(late, contest)
    site.skip(days=7)
    page = sit(late, board)
    says(page, "The contest ended before this board was finished.")
    expect(page.get_by_text("This contest has ended.")).to_be_visible()
    expect(page.locator(".table button:enabled:visible")).to_have_count(0)


def test_the_dice_check_names_a_roll_by_hops_whose_nonce_the_server_made_up(site, visit):
    ana = site.api.guest()
    match = ana.create(HOPS, ME)
    match = ana.do(match, "resign") if match["turn"] else match
    events = ana.log(match)
    # Dice that do follow from the secret, so that only the nonce gives the server away.
    for roll in (event["data"] for event in events if event["type"] == "dice_rolled"):
        secret = bytes.fromhex(match["fairness"]["secret"])
        roll |= {"nonce": "ab", "dice": dice.throw(secret, match["id"], roll["roll"], "ab", len(roll["dice"]))}
    page = visit("/history")
    forged = json.dumps({"type": "update", "match": match, "events": events, "now": match["ended_at"]})
    page.route_web_socket("**/ws/v1/matches/*", lambda socket: socket.send(forged))
    page.goto(f"/matches/{match['id']}")
    press(page, "Check the dice")
    expect(page.get_by_text("Roll 1, by Hops (expert), does not use the last random number")).to_be_visible()
