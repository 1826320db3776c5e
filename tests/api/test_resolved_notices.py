"""A notice that asks something says what became of it."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from accounts.notices.models import InboxEntry
from games.services.play import moderation
from tests.support.challenges import challenge, finished
from tests.support.client import befriend, ok


def inbox(player, type):
    """As (resolved, text), newest first. Home and the inbox agree that a resolved one is not unread."""
    page = ok(player.get("/me/inbox"))
    assert all(notice["read"] for notice in page["results"] if notice["resolved"])
    unread = sum(not notice["read"] for notice in page["results"])
    assert page["unread"] == ok(player.get("/me/home"))["counts"]["unread"] == unread
    return [(notice["resolved"], notice["text"]) for notice in page["results"] if notice["type"] == type]


def ask(player, other):
    ok(player.request("PUT", f"/me/friends/{other.id}"))


def end(player, other):
    ok(player.request("DELETE", f"/me/friends/{other.id}"), 204)


@pytest.mark.parametrize(
    ("act", "text"),
    [
        (lambda match, ana, bia, clock: bia.do(match, "join"), "You accepted."),
        (lambda match, ana, bia, clock: bia.do(match, "decline"), "You declined."),
        (lambda match, ana, bia, clock: ana.do(match, "leave"), "The offer was withdrawn."),
        (lambda match, ana, bia, clock: ana.do(match, "start"), "The match started without you."),
        (lambda match, ana, bia, clock: clock.run(7 * 86400 + 1), "The offer ran out before you answered."),
        (lambda match, ana, bia, clock: moderation.cancel(match["id"]), "This is no longer open."),
    ],
)
def test_a_challenge(ana, bia, clock, act, text):
    match = challenge(ana, bia)
    assert inbox(bia, "challenge") == [(False, "A seat is held for you.")]
    act(match, ana, bia, clock)
    assert inbox(bia, "challenge") == [(True, text)]


def test_each_invited_player_has_their_own_outcome_and_a_seat_that_is_left_is_offered_again(api, ana, bia):
    match = challenge(ana, bia, caio := api.guest())
    bia.do(match, "join")
    assert inbox(bia, "challenge") + inbox(caio, "challenge") == [
        (True, "You accepted."),
        (False, "A seat is held for you."),
    ]
    bia.do(match, "leave")
    assert inbox(bia, "challenge") == [(False, "A seat is held for you.")]


def test_a_withdrawn_rematch_and_a_voided_result(ana, bia):
    played = finished(ana, bia)
    bia.do(bia.do(played, "rematch"), "leave")
    moderation.void(played["id"])
    assert inbox(ana, "challenge") == [(True, "The offer was withdrawn.")]
    assert inbox(ana, "match_finished") == [(True, "This match was voided.")]


def test_a_friend_request(ana, bia):
    stands = [(False, "Accept or decline the request.")]
    for act, text in (
        (lambda: end(ana, bia), "The request was withdrawn."),
        (lambda: end(bia, ana), "You declined."),
        (lambda: ask(bia, ana), "You accepted."),
    ):
        ask(ana, bia)
        assert inbox(bia, "friend_request") == stands
        act()
        assert inbox(bia, "friend_request") == [(True, text)]
    end(ana, bia)
    assert inbox(bia, "friend_request") == [(True, "You accepted.")]


def test_asking_again_after_a_refusal_brings_no_badge_back(ana, bia):
    ask(ana, bia), end(bia, ana), ask(ana, bia)
    assert ok(bia.get("/me/inbox"))["unread"] == 0


def test_a_request_that_a_merge_drops(api, ana, bia):
    befriend(account := api.register(), ana)
    ask(ana, bia)
    ok(account.post("/me/merge", {"token": bia.token}))
    assert inbox(account, "friend_request") == [(True, "This is no longer open.")]


def test_the_other_devices_are_told(server):
    ana, bia = server.api.guest(), server.api.guest()
    match = challenge(ana, bia)
    with bia.socket("/ws/v1/me") as socket:
        socket.next("matches")
        ana.do(match, "leave")
        while socket.next("changed")["what"] != "inbox":
            pass
    assert ok(bia.get("/me/inbox"))["unread"] == 0


def test_migrating_resolves_what_the_last_release_stored(api, ana):
    standing, accepted, withdrawn = (api.guest() for _ in range(3))
    matches = [challenge(one, ana) for one in (standing, accepted, withdrawn)]
    for one in (standing, accepted, withdrawn):
        ask(one, ana)
    ana.do(matches[1], "join"), ask(ana, accepted), withdrawn.do(matches[2], "leave"), end(withdrawn, ana)
    InboxEntry.objects.update(outcome="")
    import_module("games.migrations.0016_resolve_notices").resolve(apps, SimpleNamespace(connection=connection))
    for type in ("challenge", "friend_request"):
        over, taken, (is_resolved, _) = inbox(ana, type)
        assert (over, taken, is_resolved) == ((True, "This is no longer open."), (True, "You accepted."), False)
