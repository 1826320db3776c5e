"""Staff whose forms reach two servers at the same moment."""

import re
from functools import partial

import httpx
import pytest

from tests.admin.test_double_clicks import SCHEDULE
from tests.support.client import PASSWORD, ok
from tests.support.server import submit
from tests.support.staff import hidden_fields
from tests.support.threads import at_once

pytestmark = pytest.mark.services
PLAYERS, SETTINGS, ROUNDS = "/admin/accounts/player/", "/admin/accounts/appsettings/1/change/", 5


@pytest.fixture(scope="module")
def tabs(cluster):
    """One superuser's session, on each server."""
    cluster.a.shell(f"Player.objects.create_superuser('root', {PASSWORD!r})")
    with httpx.Client(base_url=cluster.a.url, trust_env=False, timeout=60) as first:
        submit(first, "/admin/login/", username="root", password=PASSWORD)
        first.get("/admin/accounts/appsettings/")
        with httpx.Client(base_url=cluster.b.url, trust_env=False, timeout=60, cookies=first.cookies) as second:
            yield first, second


def ask(tab, action, player):
    form = {"action": action, "_selected_action": player.id, "csrfmiddlewaretoken": tab.cookies["csrftoken"]}
    return tab.post(PLAYERS, data=form)


def send(tab, page, **answers):
    form = hidden_fields(page.text) | {"reason": "Because"} | answers
    return tab.post(page.url.path, data=form, follow_redirects=True).text


def double_click(tabs, page, **answers):
    said = at_once(partial(send, tab, page, **answers) for tab in tabs)
    assert sum("has not been done again" in text for text in said) == 1 and "has changed" not in "".join(said)


@pytest.mark.parametrize("action", ["rename", "ban", "message", "erase"])
def test_a_double_click_on_an_action_acts_once(cluster, tabs, action):
    for player in (cluster.a.api.guest() for _ in range(ROUNDS)):
        double_click(tabs, ask(tabs[0], action, player), text="Hello")
        assert tabs[0].get("/admin/admin/logentry/", params={"q": player.id}).text.count('class="field-what"') == 1


def test_a_double_click_schedules_one_contest(cluster, tabs):
    for _ in range(ROUNDS):
        double_click(tabs, tabs[0].get("/admin/contests/contest/add/"), **SCHEDULE)
    assert len(ok(cluster.b.api.get("/contests"))["results"]) == ROUNDS


def test_of_two_renames_of_one_player_the_second_is_told(cluster, tabs):
    for player in (cluster.a.api.guest() for _ in range(ROUNDS)):
        forms = [
            partial(send, tab, ask(tab, "rename", player), name=name)
            for tab, name in zip(tabs, ("Ana", "Bia"), strict=True)
        ]
        done = ["done for 1 row" in text for text in at_once(forms)]
        assert (done, ok(player.get("/me"))["name"]) in [([True, False], "Ana"), ([False, True], "Bia")]


def test_two_saves_of_the_app_settings_keep_both_changes(tabs):
    shown = {"min_ios": "", "min_android": ""}
    for version in map(str, range(1, ROUNDS + 1)):
        changes = zip(tabs, shown, strict=True)
        at_once([partial(send, tab, tab.get(SETTINGS), **shown | {field: version}) for tab, field in changes])
        page = tabs[0].get(SETTINGS).text
        shown = {field: re.search(f'name="{field}"(?: value="(.*?)")?', page)[1] for field in shown}
        assert shown == {"min_ios": version, "min_android": version}


def test_a_recovery_link_that_reaches_both_servers_signs_in_one_device(cluster, tabs):
    for player in (cluster.a.api.guest() for _ in range(ROUNDS)):
        body = {"token": re.search(r"token=([\w-]+)", send(tabs[0], ask(tabs[0], "recover", player)))[1]}
        answers = at_once(partial(server.api.post, "/auth/recover", body) for server in cluster.servers * 2)
        assert sorted(answer.status_code for answer in answers) == [200, 400, 400, 400]
        back = player.session(next(answer for answer in answers if answer.is_success))
        assert len(ok(back.get("/me/devices"))["results"]) == 1


def test_a_save_that_races_a_rename_does_not_keep_the_name(cluster, tabs):
    for player in (cluster.b.api.guest("Toad") for _ in range(ROUNDS)):
        rename = partial(send, tabs[0], ask(tabs[0], "rename", player))
        at_once([rename, lambda player=player: [player.patch("/me", {"name": "Toad"}) for _ in range(20)]])
        assert ok(player.get("/me"))["name"] != "Toad"
