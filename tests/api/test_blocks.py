"""What a block does to waiting matches, to lists and to the inbox."""

import pytest

from tests.support.challenges import block, challenge, challenges, finished, open_list, told
from tests.support.client import ME, OPEN, ok, refused


@pytest.fixture
def caio(api):
    return api.guest("Caio")


def seated(viewer, match):
    return [seat["player"] for seat in viewer.fetch(match)["seats"] if seat["player"]]


def lobby(host, *others):
    match = host.create(ME, *[OPEN] * (len(others) + 1), visibility="public")
    for other in others:
        other.do(match, "join")
    return match


def test_the_host_stays_and_otherwise_the_blocker_goes(ana, bia, caio):
    hers, his, thirds, begun = lobby(ana, bia), lobby(bia, ana), lobby(caio, ana, bia), ana.against(bia)
    block(ana, bia)
    assert [seated(caio, match) for match in (hers, his, thirds)] == [[ana.id], [bia.id], [caio.id, bia.id]]
    assert ana.fetch(begun)["status"] == "playing"
    refused(bia.command(hers, "join"), 403, "not_invited")


def test_in_a_quick_match_the_blocker_goes(ana, bia):
    ana.quick(3)
    match = bia.quick(3)
    block(bia, ana)
    assert seated(ana, match) == [ana.id]


@pytest.mark.parametrize("joins", [False, True])
def test_of_two_who_are_invited_the_blocker_goes_and_is_not_invited_again(api, ana, bia, caio, joins):
    match = challenge(caio, ana, bia, api.guest())
    if joins:
        ana.do(match, "join"), bia.do(match, "join")
    block(ana, bia)
    assert challenges(ana) == [] and ana.id not in str(caio.fetch(match)) and bia.id in str(caio.fetch(match))


@pytest.mark.parametrize("blocker_hosts", [False, True])
def test_a_third_players_rematch_invites_only_one_of_the_two(ana, bia, caio, blocker_hosts):
    played = finished(ana, bia, caio) if blocker_hosts else finished(caio, ana, bia)
    block(ana, bia)
    offer, (stays, goes) = caio.do(played, "rematch"), (ana, bia) if blocker_hosts else (bia, ana)
    assert (challenges(stays), challenges(goes), told(goes, "challenge")) == ([offer["id"]], [], [])
    refused(goes.command(played, "rematch"), 403, "not_invited")


def test_the_list_leaves_out_tables_that_cannot_be_joined(api, ana, bia, caio):
    his, sat_at, open_to_all = lobby(bia), lobby(caio, bia), lobby(caio)
    held = caio.create(ME, OPEN | {"for": bia.id}, OPEN, visibility="public")
    live, hers = bia.against(caio, visibility="public"), lobby(ana)
    block(ana, bia)
    assert open_list(ana) == [hers["id"], open_to_all["id"]] and hers["id"] not in open_list(bia)
    assert {his["id"], sat_at["id"], held["id"]} < set(open_list(api)) == set(open_list(caio))
    assert [match["id"] for match in ok(ana.get("/matches"))["results"]] == [hers["id"], live["id"], open_to_all["id"]]


def test_no_name_of_a_blocked_player_reaches_the_inbox(ana, bia, caio):
    finished(ana, bia), challenge(bia, ana), challenge(caio, ana), ok(bia.request("PUT", f"/me/friends/{ana.id}"))
    running = ana.against(bia)
    block(ana, bia)
    assert [notice["player"] for notice in ok(ana.get("/me/inbox"))["results"]] == [caio.id]
    ok(bia.patch("/me", {"name": "Read this"})), bia.do(running, "resign")
    latest = ok(ana.get("/me/inbox"))["results"][0]
    assert (latest["title"], latest["text"], latest["player"]) == ("You won", "Your match has ended.", None)


def test_a_block_that_a_merge_brings_does_the_same(api, ana, bia):
    account = api.register()
    finished(account, bia)
    match = lobby(account, bia)
    block(ana, bia)
    ok(account.post("/me/merge", {"token": ana.token}))
    assert (told(account, "match_finished"), seated(account, match)) == ([], [account.id])
