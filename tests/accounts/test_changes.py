"""A player is told that something of theirs has changed when, and only when, reading it again would show that."""

from datetime import timedelta

import pytest

from accounts import store
from accounts.models import Change, Player
from accounts.notices import store as notices
from accounts.services import changes
from accounts.services.social import renaming
from common import limits
from tests.support.client import ME, OPEN, PASSWORD, befriend, ok
from tests.support.jobs import finish

READS = {"me": "/me", "friends": "/me/friends", "challenges": "/me/challenges", "inbox": "/me/inbox"}


@pytest.fixture
def told(clock):
    """Do something, and return what each player is told, having checked it against what they would read."""

    def read(player):
        answers = {what: ok(player.get(path)) for what, path in READS.items()}
        answers["friends"] = [answers["friends"], ok(player.get("/me/blocks"))]
        # A notice's words follow its sender's name, which no frame tells of.
        answers["inbox"] = [notice | {"title": "", "text": ""} for notice in answers["inbox"]["results"]]
        return answers

    def told(act, *players):
        before, began = [*map(read, players)], clock.now()
        act()
        kinds = [
            {what for _, _, what in store.changes([player.id], began)}
            | {"inbox" for _ in notices.arrivals([player.id], began)}
            for player in players
        ]
        differing = [
            {what for what in READS if old[what] != new[what]}
            for old, new in zip(before, map(read, players), strict=True)
        ]
        assert kinds == differing
        return [" ".join(sorted(theirs)) for theirs in kinds]

    return told


def calling(player, method, path, body=None):
    return lambda: player.request(method, path, body).raise_for_status()


def held_for(player):
    return OPEN | {"for": player.id}


def test_each_step_of_a_friendship(told, ana, bia):
    ask, accept = calling(ana, "PUT", f"/me/friends/{bia.id}"), calling(bia, "PUT", f"/me/friends/{ana.id}")
    end = calling(bia, "DELETE", f"/me/friends/{ana.id}")
    assert told(ask, ana, bia) == ["friends", "friends inbox"]
    assert told(ask, ana, bia) == ["", ""]
    assert told(accept, ana, bia) == ["friends inbox", "friends inbox"]
    assert told(end, ana, bia) == ["friends", "friends"]
    assert told(end, ana, bia) == ["", ""]


def test_a_block_shows_no_more_than_the_lists_do(told, ana, bia):
    befriend(ana, bia)
    assert told(calling(bia, "PUT", f"/me/blocks/{ana.id}"), ana, bia) == ["friends", "friends inbox"]
    assert told(calling(ana, "PUT", f"/me/friends/{bia.id}"), ana, bia) == ["friends", ""]
    assert told(calling(bia, "DELETE", f"/me/friends/{ana.id}"), ana, bia) == ["", ""]
    assert told(calling(ana, "DELETE", f"/me/friends/{bia.id}"), ana, bia) == ["friends", ""]
    for method in ("DELETE", "PUT"):
        assert told(calling(bia, method, f"/me/blocks/{ana.id}"), ana, bia) == ["", "friends"]


def test_a_request_that_makes_room_for_a_newer_one(told, api, ana, bia, monkeypatch):
    monkeypatch.setattr(limits, "FRIEND_REQUESTS_RECEIVED", 1)
    calling(ana, "PUT", f"/me/friends/{bia.id}")()
    assert told(calling(api.guest(), "PUT", f"/me/friends/{bia.id}"), ana) == ["friends"]


def test_my_account_and_what_others_see_of_it(told, api, ana, bia, mailbox):
    befriend(ana, bia)
    calling(asker := api.guest(), "PUT", f"/me/friends/{ana.id}")()
    everyone, rename = (ana, bia, asker), calling(ana, "PATCH", "/me", {"name": "Aninha"})
    assert told(rename, *everyone) == ["me", "friends", "friends"]
    assert told(rename, *everyone) == ["", "", ""]
    assert told(calling(ana, "PATCH", "/me", {"muted": ["challenge"]}), *everyone) == ["me", "", ""]
    assert told(calling(ana, "POST", "/me/password", {"password": PASSWORD}), *everyone) == ["me", "", ""]
    account = {"username": "ana", "password": PASSWORD, "email": "ana@example.org"}
    assert told(calling(ana, "POST", "/auth/register", account), *everyone) == ["me", "friends", "friends"]
    confirm = calling(api, "POST", "/auth/email/confirm", {"token": mailbox.token("ana@example.org")})
    assert told(confirm, *everyone) == ["me", "", ""]
    by_staff = told(lambda: renaming.rename(Player.objects.get(id=ana.id), username_too=True), *everyone)
    assert by_staff == ["inbox me", "friends", "friends"]


def test_a_friend_who_comes_online_or_plays_in_public(told, api, clock, bia):
    befriend(ana := api.register("ana"), bia)
    calling(asker := api.guest(), "PUT", f"/me/friends/{ana.id}")()
    clock.run(600)
    for appear in (calling(ana, "GET", "/me"), calling(ana, "POST", "/auth/logout"), lambda: api.log_in("ana")):
        assert told(appear, bia, asker) == ["friends", ""]
    ok((ana := api.log_in("ana")).get("/me"))
    assert told(lambda: ok(api.log_in("ana").post("/auth/logout"), 204), bia, asker) == ["", ""]
    assert told(ana.create, bia, asker) == ["", ""]
    match = ana.create(ME, OPEN, OPEN, visibility="public")
    api.guest().do(match, "join")
    assert told(lambda: api.guest().do(match, "join"), bia, asker) == ["friends", ""]
    assert told(lambda: ana.do(match, "roll"), bia, asker) == ["", ""]
    assert told(lambda: ana.do(match, "resign"), bia, asker) == ["friends", ""]


@pytest.mark.parametrize("end", ["accepted", "declined", "withdrawn", "started without", "expired"])
def test_a_challenge_however_it_ends(told, api, clock, ana, bia, end):
    caio, made = api.guest(), []
    assert told(lambda: made.append(ana.create(ME, held_for(bia), held_for(caio))), bia) == ["challenges inbox"]
    assert told(lambda: caio.do(made[0], "join"), bia, caio) == ["challenges", "challenges inbox"]
    ends = {
        "accepted": lambda: bia.do(made[0], "join"),
        "declined": lambda: bia.do(made[0], "decline"),
        "withdrawn": lambda: ana.do(made[0], "leave"),
        "started without": lambda: ana.do(made[0], "start"),
        "expired": lambda: clock.run(timedelta(weeks=1).total_seconds()),
    }
    assert told(ends[end], bia) == ["challenges inbox"]


def test_reading_my_inbox(told, ana, bia):
    befriend(ana, bia)
    read = calling(ana, "POST", "/me/inbox/read")
    assert told(read, ana, bia) == ["inbox", ""]
    assert told(read, ana, bia) == ["", ""]


def test_a_deletion_and_a_merge_reach_those_who_knew_the_player(told, api, ana, bia):
    account, caio = api.register(), api.guest()
    befriend(ana, bia), befriend(caio, bia)
    merge = calling(account, "POST", "/me/merge", {"token": ana.token})
    assert told(merge, account, bia) == ["friends inbox", "friends inbox"]
    assert told(calling(caio, "POST", "/me/delete"), account, bia) == ["", "friends inbox"]


def test_changes_are_soon_forgotten(clock, ana, bia):
    ok(ana.patch("/me", {"name": "Aninha"}))
    clock.run(changes.KEPT.total_seconds())
    ok(bia.patch("/me", {"name": "Beatriz"}))
    finish(changes.drop_old)
    assert {str(row.player_id) for row in Change.objects.all()} == {bia.id}
