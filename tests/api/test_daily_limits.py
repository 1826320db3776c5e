"""The limits on what one player does to another in a day do not depend on anyone's inbox."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from accounts.models import Player
from accounts.notices import dispatch, interactions
from accounts.notices.models import InboxEntry, Interaction
from accounts.notices.notice import Notice
from common import limits, times
from tests.support.challenges import challenge, finished, told, try_challenge
from tests.support.client import ok, refused
from tests.support.jobs import finish

DAY = 24 * 3600


@pytest.fixture
def room_for_one(settings, monkeypatch):
    settings.RATE_LIMITS = True
    monkeypatch.setattr(limits, "STRANGERS_CHALLENGED", 1)


def ask_and_withdraw(player, other):
    for method in ("PUT", "DELETE"):
        assert player.request(method, f"/me/friends/{other.id}").is_success


def is_pushed(match, player):
    notice = InboxEntry.objects.get(match_id=match["id"], recipient_id=player.id).notice
    return dispatch.is_worth_sending(notice, Player.objects.get(id=player.id))


def recorded():
    return sorted((row.kind, str(row.player_id), str(row.recipient_id)) for row in Interaction.objects.all())


def test_neither_withdrawing_nor_an_emptied_inbox_gives_back_the_allowance(api, ana, bia, room_for_one):
    ana.do(challenge(ana, bia), "leave")
    InboxEntry.objects.all().delete()
    refused(try_challenge(ana, api.guest()), 429, "rate_limited")


def test_the_allowance_runs_from_the_last_challenge_to_each(api, ana, bia, clock, room_for_one):
    for _ in range(2):
        ana.do(challenge(ana, bia), "leave")
        clock.run(3600)
    assert int(try_challenge(ana, api.guest()).headers["Retry-After"]) == DAY - 3600


def test_a_rematch_takes_none_of_the_allowance(api, ana, bia, room_for_one):
    ana.do(finished(ana, bia), "rematch")
    assert challenge(ana, api.guest())["status"] == "waiting"


def test_a_friend_request_is_told_once_a_day_also_to_an_emptied_inbox(ana, bia, clock):
    ask_and_withdraw(ana, bia)
    InboxEntry.objects.all().delete()
    clock.run(DAY - 1)
    ask_and_withdraw(ana, bia)
    assert told(bia, "friend_request") == []
    clock.run(1)
    ask_and_withdraw(ana, bia)
    assert told(bia, "friend_request") == [(ana.id, None)]


def test_a_decline_stops_pushes_for_a_day_whatever_becomes_of_its_notice(ana, bia, clock):
    bia.do(challenge(ana, bia), "decline")
    InboxEntry.objects.all().delete()
    clock.run(DAY - 60)
    again = challenge(ana, bia)
    assert not is_pushed(again, bia) and is_pushed(challenge(bia, ana), ana)
    clock.run(120), finish(interactions.drop_old)
    assert not is_pushed(again, bia)
    ana.do(again, "leave")
    assert is_pushed(challenge(ana, bia), bia)


def test_they_are_dropped_after_two_days(ana, bia, clock):
    ask_and_withdraw(ana, bia), clock.run(1), ask_and_withdraw(bia, ana)
    clock.run(2 * DAY - 1), finish(interactions.drop_old)
    assert recorded() == [("friend_request", bia.id, ana.id)]


def test_they_follow_a_merge_and_go_with_an_erasure(api, ana, bia):
    account = api.register()
    ask_and_withdraw(ana, bia), ask_and_withdraw(bia, ana), ask_and_withdraw(ana, account)
    ok(account.post("/me/merge", {"token": ana.token}))
    assert recorded() == sorted([("friend_request", account.id, bia.id), ("friend_request", bia.id, account.id)])
    ok(bia.post("/me/delete"), 204)
    assert recorded() == []


def test_the_migration_takes_them_from_the_inbox_and_drops_erased_players_notices(api, ana, bia):
    gone, now = api.guest(), times.now()
    kinds = ["challenge", "challenge_declined", "friend_request"]
    dispatch.post([Notice(type, bia.id, now - timedelta(hours=23), ana.id) for type in [*kinds, "friend_accepted"]])
    dispatch.post(
        [Notice("challenge", ana.id, now, bia.id, detail="rematch"), Notice("challenge", gone.id, now, bia.id)]
    )
    dispatch.post(
        [Notice("challenge", ana.id, now - timedelta(days=3), bia.id), Notice("challenge", ana.id, now, gone.id)]
    )
    Player.objects.filter(id=gone.id).update(deleted_at=now)
    for migration in ("0002_push", "0003_interaction"):
        MigrationExecutor(connection).migrate([("notices", migration)])
    call_command("migrate", verbosity=0)
    assert recorded() == [(kind, ana.id, bia.id) for kind in kinds]
    assert {row.created_at for row in Interaction.objects.all()} == {now - timedelta(hours=23)}
    assert not InboxEntry.objects.filter(recipient_id=gone.id).exists()
