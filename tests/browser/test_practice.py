"""Practice, played on the box."""

import pytest
from playwright.sync_api import expect

from tests.support.client import ME, ok
from tests.support.contests import last_option
from tests.support.pages import PHONE, assert_sound, press

pytestmark = pytest.mark.services


@pytest.fixture(scope="module")
def site(sandbox):
    return sandbox


def blunder(site, player, *seats):
    """Shut 2 + 1 for a 3, and then get stuck."""
    match = site.dice(player.create(*seats), (1, 2), (1, 1))
    while match["turn"]:
        match = last_option(player, match)


def test_a_mistake_is_played_on_the_box_until_it_is_learnt_on_any_device(site, visit):
    ana = site.api.guest()
    page = visit("/practice", player=ana, viewport=PHONE)
    expect(page.get_by_text("Your mistakes will show here")).to_be_visible()
    blunder(site, ana), blunder(site, ana)
    page.reload()
    expect(page.get_by_role("heading", name="Position 1 of 1")).to_be_visible()
    expect(page.get_by_role("img", name="Dice: 2, 1")).to_be_visible()
    press(page, "Tile 1"), press(page, "Tile 2")
    page.get_by_role("button", name="Shut 2 + 1").dblclick()
    page.keyboard.press("Enter")
    expect(page.get_by_text("The best is 3.")).to_be_in_viewport()
    expect(page.get_by_text("On average, that choice adds")).to_be_visible()
    assert_sound(page)
    press(page, "Finish")
    expect(page.get_by_text("You have learnt 0 of 1 position.")).to_be_visible()

    press(page, "Practise the rest"), press(page, "Tile 3"), press(page, "Shut 3")
    expect(page.get_by_text("That is the best choice.")).to_be_visible()
    press(page, "Finish")
    expect(page.get_by_text("You found the best choice in 1 of 1.")).to_be_visible()

    other = visit("/practice", player=ana)
    expect(other.get_by_text("You have learnt 1 of 1 position.")).to_be_visible()
    blunder(site, ana)
    other.reload()
    expect(other.get_by_role("heading", name="Position 1 of 1")).to_be_visible()


def test_mistakes_against_hops_are_judged_by_the_chance_to_win(site, visit):
    ana = site.api.guest()
    blunder(site, ana, ME, {"kind": "bot"})
    ok(ana.request("PUT", "/me/data/practice.learnt", {"value": '{"from": "another app"}'}))
    page = visit("/practice", player=ana, viewport=PHONE)
    expect(page.get_by_text("Against Hops, and you play first")).to_be_visible()
    press(page, "Tile 2"), press(page, "Tile 1"), press(page, "Shut 2 + 1")
    expect(page.get_by_text("percentage points off the chance to win")).to_be_visible()
    expect(page.get_by_role("columnheader", name="Chance to win")).to_be_visible()
