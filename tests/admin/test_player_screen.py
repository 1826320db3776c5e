"""The lists on a player's screen, and the pages that breadcrumbs lead to."""

import re

from django.contrib import admin
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Device, Identity
from common import times
from games.admin import player_parts, player_screen
from tests.support.challenges import challenge
from tests.support.client import befriend, ok
from tests.support.contests import host, play_board, resigning


def screen(staff, player):
    return staff.page(f"accounts/player/{player.id}/change/")


def captions(page):
    return [re.sub("<[^>]+>", "", caption) for caption in re.findall("<caption>(.*?)</caption>", page)]


def add_one_of_each(api, player, number):
    Identity.objects.create(
        player_id=player.id, issuer="https://id.test", subject=number, provider="acme", refresh_tokens={"a": "SECRET"}
    )
    push = {"push_service": "fcm", "push_address": "SECRET", "push_token": "SECRET", "push_keys": {"auth": "SECRET"}}
    push |= {"pushed_at": times.now(), "push_answer": "404 UNREGISTERED"}
    Device.objects.create(player_id=player.id, token_hash=f"SECRET{number}", name="<Phone>", **push)
    befriend(player, api.guest(f"Friend {number}"))
    play_board(player, host(player, name=f"Cup {number}", boards=2), resigning)


def test_a_moderator_sees_identities_devices_friends_and_contests_but_no_token(api, ana, bia, moderator):
    add_one_of_each(api, ana, 1)
    ok(bia.request("PUT", f"/me/friends/{ana.id}"))
    page = screen(moderator, ana)
    assert captions(page)[1:] == [
        "Identities · 1",
        "Devices · 2",
        "Friends · 1",
        "Contests hosted · 1",
        "Contests played · 1",
    ]
    for shown in (
        "acme",
        "&lt;Phone&gt;",
        "fcm",
        "404 UNREGISTERED",
        "Friend 1",
        "0 sent, 1 received",
        "Cup 1",
        "1 / 2",
    ):
        assert shown in page
    assert "SECRET" not in page and "Bia" not in page
    moderator.player.groups.get().permissions.remove(
        *Permission.objects.filter(codename__in=["view_device", "view_contest"])
    )
    assert captions(screen(moderator, ana))[1:] == ["Identities · 1", "Friends · 1"]


def test_each_list_is_bounded_with_its_total_and_costs_a_fixed_number_of_queries(api, ana, moderator, monkeypatch):
    monkeypatch.setattr(player_parts, "LISTED", 2)
    counts = []
    for number in range(3):
        add_one_of_each(api, ana, number)
        with CaptureQueriesContext(connection) as queries:
            page = screen(moderator, ana)
        counts.append(len(queries))
    assert counts[0] >= counts[1] == counts[2]
    assert [caption.partition(" · ")[2] for caption in captions(page)[1:]] == [
        f"the latest 2 of {n}" for n in (3, 4, 3, 3, 3)
    ]
    assert "Friend 2" in page and "Cup 2" in page and "Friend 0" not in page and "Cup 0" not in page


def test_reports_have_a_total_and_a_held_seat_is_not_shown_as_taken(api, ana, bia, moderator, monkeypatch):
    monkeypatch.setattr(player_screen, "LATEST", 1)
    for reporter in (bia, api.guest()):
        ok(reporter.post("/reports", {"player": ana.id, "reason": "name"}), 201)
    challenge(ana, bia)
    page = screen(moderator, ana)
    assert "Reports about this player · the latest 1 of 2 · see all" in captions(page) and "Ana, Held for Bia" in page


def test_each_apps_breadcrumb_leads_to_a_list_of_its_screens(root):
    for model in admin.site._registry:
        app = model._meta.app_label
        content = root.page(f"{app}/").partition('id="content-main"')[2]
        assert f'href="/admin/{app}/{model._meta.model_name}/"' in content and "live matches" not in content


def test_an_apps_page_is_headed_by_its_name(root):
    assert "<h1>Contas</h1>" in root.get("/admin/accounts/", headers={"Accept-Language": "pt-BR"}).text
