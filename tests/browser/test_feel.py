"""How a match ends for each of its players, their pictures and their reactions."""

import pytest
from playwright.sync_api import expect

from tests.support.client import ME, ok, play_out
from tests.support.contests import begin, host, play_board, resigning
from tests.support.pages import PHONE, assert_sound, match_of, press, resign
from tests.support.programs import eventually
from tests.support.sandbox import LEAVES_40, LEAVES_43, SHUTS_ALL

pytestmark = pytest.mark.services

WIDE_PHONE = {"width": 390, "height": 844}
# Counts notes and vibrations, and lists the celebrations that appear.
LISTEN = """() => {
    window.felt = {notes: 0, pulses: 0, moments: []};
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { felt.notes++; start.call(this, at); };
    navigator.vibrate = () => felt.pulses++;
    new MutationObserver((changes) => changes.flatMap(({addedNodes}) => [...addedNodes]).forEach((node) => {
        if (node.matches?.(".moment")) felt.moments.push(node.classList[1]);
    })).observe(document.body, {childList: true});
}"""


@pytest.fixture(scope="module")
def site(sandbox):
    return sandbox


@pytest.fixture
def sit(visit):
    def sit(player, match, **options):
        usual = {"viewport": WIDE_PHONE, "reduced_motion": "no-preference"}
        page = visit(f"/matches/{match['id']}", player=player, **usual | options)
        match_of(page)
        page.evaluate(LISTEN)
        page.get_by_text("Sound and reactions").click()
        page.evaluate("scrollTo(0, 0)")
        return page

    return sit


def felt(page, what):
    return page.evaluate(f"felt.{what}")


@pytest.mark.parametrize("viewport", [PHONE, WIDE_PHONE])
def test_the_winner_and_the_loser_see_different_screens_and_the_box_stays_put(site, sit, viewport):
    ana, bia = site.api.guest("Ana"), site.api.guest("Bia")
    match = site.dice(ana.against(bia), *LEAVES_40, *LEAVES_43)
    hers, his = sit(ana, match, viewport=viewport), sit(bia, match, viewport=viewport)
    expect(hers.locator(".scores .who")).to_have_text(["YouAna", "Bia"])
    rows = {tile.bounding_box()["y"] for tile in hers.locator(".tile").all()}
    assert len(rows) == (1 if viewport is WIDE_PHONE else 2)
    box = hers.locator(".box").bounding_box()
    play_out(match, ana, bia)
    expect(hers.locator(".ribbon")).to_have_text("You win!")
    expect(his.locator(".ribbon")).to_have_text("You lost")
    assert hers.locator(".box").bounding_box() == box
    expect(hers.get_by_role("button", name="Rematch")).to_be_in_viewport(ratio=1)
    assert (felt(hers, "moments"), felt(hers, "pulses")) == (["moment-win"], 1) and felt(hers, "notes")
    assert (felt(his, "moments"), felt(his, "pulses")) == ([], 0)
    expect(hers.locator(".moment")).to_have_count(0)
    assert_sound(hers), assert_sound(his)
    hers.reload()
    expect(hers.locator(".ribbon")).to_have_text("You win!")
    assert hers.locator(".moment").count() == 0


def test_a_shut_box_and_a_best_score_each_have_their_moment(site, sit):
    ana = site.api.guest()
    play_out(site.dice(ana.create(), *LEAVES_40), ana)
    for rolls, moments, best in (
        (LEAVES_40, [], ""),
        (SHUTS_ALL, ["moment-shut", "moment-best"], "Your best score yet: 0!"),
    ):
        page = sit(ana, match := site.dice(ana.create(), *rolls))
        page.wait_for_load_state("networkidle")
        play_out(match, ana)
        expect(page.locator(".ribbon")).to_have_text("You shut the box!" if moments else "Your score: 40")
        page.wait_for_load_state("networkidle")
        expect(page.locator(".badge")).to_have_text(best)
        eventually(lambda page=page, moments=moments: felt(page, "moments") == moments)


def test_a_streak_and_a_victory_have_theirs(site, sit):
    ana = site.api.guest()
    daily, contest = ok(ana.get("/daily")), host(ana, boards=1)
    play_board(ana, daily, resigning), play_board(ana, daily, resigning), play_board(ana, contest, resigning)
    page = sit(ana, begin(ana, daily))
    resign(page)
    expect(page.locator(".ending")).to_contain_text("Your streak has begun!")
    eventually(lambda: felt(page, "moments") == ["moment-streak"])
    site.skip(days=7)
    page.get_by_role("link", name="History").click()
    page.get_by_role("link", name="Friday").click()
    eventually(lambda: felt(page, "moments") == ["moment-streak", "moment-victory"])


def test_with_reduced_motion_and_both_switches_off_a_win_is_only_said(site, sit):
    ana, bia = site.api.guest(), site.api.guest()
    page = sit(ana, match := site.dice(ana.against(bia), (4, 5)), reduced_motion="reduce")
    for name in ("Sound", "Vibration"):
        page.get_by_role("switch", name=name).click()
    press(page, "Roll the dice"), press(page, "Tile 9")
    bia.do(match, "resign")
    expect(page.locator(".ribbon")).to_have_text("You win!")
    assert page.evaluate("felt") == {"notes": 0, "pulses": 0, "moments": []}
    assert page.evaluate("document.getAnimations().length") == 0
    page.goto("/account")
    expect(page.get_by_role("switch", name="Sound")).not_to_be_checked()


def test_a_picture_is_chosen_and_reactions_reach_the_table_until_they_are_muted(site, visit, sit):
    ana, bia = site.api.guest("Ana"), site.api.guest("Bia")
    ok(bia.patch("/me", {"avatar": "from-another-app"}))
    account = visit("/account", player=ana, viewport=PHONE)
    for name in ("Fox", "Penguin"):
        account.get_by_role("radio", name=name).check()
    expect(account.locator("header .avatar")).to_have_attribute("src", "/static/client/avatars/penguin.svg")
    assert_sound(account)
    match = ana.against(bia)
    hers, his, watcher = sit(ana, match), sit(bia, match), sit(None, match)
    expect(his.locator(".scores .avatar").first).to_have_attribute("src", "/static/client/avatars/penguin.svg")
    eventually(lambda: his.evaluate("[...document.images].every((image) => image.naturalWidth)"))
    expect(watcher.locator(".reactions")).to_be_hidden()
    press(hers, "Good luck!")
    for page in (hers, his, watcher):
        expect(page.locator(".bubble")).to_have_text("Ana Good luck!")

    his.get_by_role("switch", name="reactions").click()
    expect(his.locator(".reactions")).to_be_hidden()
    expect(his.locator(".bubble")).to_be_empty()
    press(hers, "Wow!")
    expect(watcher.locator(".bubble")).to_have_text("Ana Wow!")
    assert his.locator(".bubble").inner_text() == ""


def test_a_second_enter_neither_rolls_nor_asks_for_a_rematch_and_the_focus_outlasts_hops(site, visit):
    ana = site.api.guest()
    match = site.dice(ana.create(ME, {"kind": "bot"}), *LEAVES_43)
    page = visit(f"/matches/{match['id']}", player=ana)
    press(page, "Roll the dice"), press(page, "Tile 2")
    page.get_by_role("button", name="Shut 2").press("Enter")
    expect(page.get_by_role("group", name="Roll")).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Roll the dice")).to_be_focused()
    assert ana.fetch(match)["version"] == match["version"] + 2
    page.keyboard.press("Enter")
    expect(page.get_by_role("group", name="Result")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Rematch")).to_be_focused()


def test_a_failed_analysis_is_tried_again_and_each_figure_has_its_unit(site, visit):
    ana = site.api.guest()
    page = visit("/friends", player=ana)
    page.route("**/analysis", lambda route: route.fulfill(status=502, body="Bad Gateway"), times=1)
    for fields, cost in (
        ({"seats": [ME, {"kind": "bot"}]}, "percentage points off the chance to win the round."),
        ({}, "to the score."),
        ({"rules": {"tiles": 12, "scoring": "digits"}}, "that choice leaves a higher score."),
    ):
        match = ana.move(site.dice(ana.create(**fields), (1, 2), (1, 1)))
        ana.move(ana.do(match, "shut", tiles=[2, 1]))
        page.goto(f"/matches/{match['id']}")
        if "seats" in fields:
            press(page, "Try again")
        expect(page.locator(".turn").first).to_be_visible()
        page.get_by_label("Step").fill("2")
        expect(page.locator(".told")).to_contain_text(cost)
    assert not any(character.isdigit() for character in page.locator(".turn dl").inner_text())
