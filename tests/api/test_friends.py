"""Finding players, and being friends."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Friendship, Player
from accounts.services.social import friends, player_search, sanctions
from common import limits
from common.api.paging import NEWEST
from games.models import Standing
from games.services.stats import leaderboards
from games.store import friends as stored_friends
from tests.support.client import ME, OPEN, befriend, invalid, ok, refused
from tests.support.migrating import fill_in_format_1


def ask(player, other):
    return player.request("PUT", f"/me/friends/{other.id}")


def drop(player, other):
    ok(player.request("DELETE", f"/me/friends/{other.id}"), 204)


def block(player, other, method="PUT"):
    ok(player.request(method, f"/me/blocks/{other.id}"), 204)


def states(player, **query):
    return {row["player"]["id"]: row["state"] for page in player.pages("/me/friends", **query) for row in page}


def told(player):
    return [notice["type"] for notice in ok(player.get("/me/inbox"))["results"]]


def found(player, q, **query):
    return [row["username"] or row["name"] for page in player.pages("/players", q=q, **query) for row in page]


def test_a_code_finds_its_player_however_it_is_typed(ana, bia):
    code = ok(bia.get("/me"))["code"]
    for typed in (code, code.lower(), f" {code[:4]}–{code[4:]} ", " ".join(code)):
        assert found(ana, typed) == ["Bia"]
    assert found(ana, code[:7]) == found(ana, "Bia") == []


def test_usernames_are_found_by_their_start_in_any_spelling_and_never_by_address(api, ana):
    for username in ("João", "joana", "d’Arco", "ajoa", "a_b%c", "axbyc"):
        api.register(username, email=f"joa.{len(username)}@example.org")
    assert found(ana, "JOA") == found(ana, "joa", limit=1) == ["joana", "João"]
    assert (found(ana, "joã"), found(ana, "D'a"), found(ana, "a_b"), found(ana, "a%%")) == (
        ["João"],
        ["d’Arco"],
        ["a_b%c"],
        [],
    )
    assert found(ana, "joa.4@example.org") == []


def test_a_codes_owner_comes_before_usernames_that_start_with_it(api, ana, bia):
    code = ok(bia.get("/me"))["code"]
    api.register(f"{code}x"), api.register(code)
    assert found(ana, code) == found(ana, code, limit=1) == ["Bia", code, f"{code}x"]


def test_any_username_is_found_but_a_short_term_finds_no_longer_one(api, ana):
    short = ["jo", "J", "李明", "🎲", "한", "a--", "\N{ARABIC TATWEEL}"]
    for username in (*short, "joana", "李明华", "한국", "a-b"):
        api.register(username)
    assert [found(ana, username, limit=1) for username in short] == [[username] for username in short]
    for typed in (" JO ", "jo\u200b", "jo\u2065", "jo\N{ARABIC TATWEEL}"):
        assert found(ana, typed) == ["jo"]
    assert found(ana, "a") == []


@pytest.mark.parametrize("q", ["", "\u200b", "   ", "\u2065" * 3, "x" * 101, "jo\0a"])
def test_a_search_that_is_empty_or_too_long_says_so(ana, q):
    assert invalid(ana.get("/players", q=q)) == {"q"}


def test_search_needs_a_token_and_leaves_out_the_banned_the_deleted_and_those_i_blocked(api, ana):
    banned, blocked, blocking, gone = (api.register(f"player{number}") for number in range(4))
    code = ok(banned.get("/me"))["code"]
    sanctions.ban(Player.objects.get(id=banned.id), "Spam", None)
    block(ana, blocked), block(blocking, ana)
    ok(gone.post("/me/delete", {"password": "correct horse battery"}), 204)
    assert (found(ana, "player"), found(ana, code)) == (["player2"], [])
    refused(api.get("/players", q="player"), 401, "unauthenticated")


def test_asking_accepting_and_unfriending(ana, bia):
    sent = ok(ask(ana, bia))
    assert sent == ok(ask(ana, bia)) == ok(ana.get("/me/friends"))["results"][0]
    assert (sent["state"], sent["player"]["name"], sent["last_seen"]) == ("sent", "Bia", None)
    assert (states(bia), states(bia, state="friend")) == ({ana.id: "received"}, {})
    assert ok(ask(bia, ana)) == ok(ask(bia, ana))
    assert (states(ana), states(bia)) == ({bia.id: "friend"}, {ana.id: "friend"})
    assert (told(ana), told(bia)) == (["friend_accepted"], ["friend_request"])
    drop(bia, ana), drop(bia, ana)
    assert states(ana) == states(bia) == {}


def test_asking_again_after_a_refusal_is_not_told_until_the_next_day(ana, bia, clock):
    for ending in (lambda: drop(bia, ana), lambda: drop(ana, bia)):
        ok(ask(ana, bia))
        assert (states(bia), told(bia)) == ({ana.id: "received"}, ["friend_request"])
        ending()
        assert states(ana) == states(bia) == {}
    clock.run(24 * 3600)
    ok(ask(ana, bia))
    assert told(bia) == ["friend_request"] * 2


def test_nobody_can_ask_themselves_or_nobody(ana, bia):
    assert invalid(ask(ana, ana)) == {"player"}
    ok(bia.post("/me/delete"), 204)
    refused(ask(ana, bia), 404, "not_found")
    assert invalid(ana.get("/me/friends", state="enemy")) == {"state"}


def test_friends_alone_see_when_i_was_here_and_my_public_match(api, ana, bia, clock):
    caio = api.guest()
    befriend(ana, bia), ask(caio, bia)
    clock.run(7 * 60)
    public = bia.create(visibility="public")
    bia.create(), bia.create(ME, OPEN, visibility="public"), bia.do(bia.create(visibility="public"), "resign")
    (row,), (strangers,) = (ok(one.get("/me/friends"))["results"] for one in (ana, caio))
    assert (row["last_seen"], row["match"]) == ("2030-01-31T12:05:00.000Z", public["id"])
    assert (strangers["last_seen"], strangers["match"]) == (None, None)


def test_a_match_that_goes_on_without_a_friend_is_not_theirs(api, ana, bia):
    caio = api.guest()
    befriend(ana, bia), befriend(ana, caio)
    match = bia.do(caio.against(bia, api.guest(), visibility="public"), "resign")
    rows = ok(ana.get("/me/friends"))["results"]
    assert {row["player"]["id"]: row["match"] for row in rows} == {bia.id: None, caio.id: match["id"]}


def test_a_block_ends_a_friendship_and_a_request_across_it_looks_like_any_other(api, ana, bia):
    befriend(bia, ana)
    block(bia, ana)
    assert states(ana) == states(bia) == {}
    before, usual = told(bia), ok(ask(ana, api.guest()))
    assert ok(ask(ana, bia)).items() >= {key: usual[key] for key in ("state", "last_seen", "match")}.items()
    block(bia, ana), drop(bia, ana), fill_in_format_1()
    assert invalid(ask(bia, ana)) == {"player"}
    block(bia, ana, "DELETE")
    assert (states(ana)[bia.id], states(bia), told(bia)) == ("sent", {}, before)
    assert ok(ask(bia, ana))["state"] == "friend"


def test_the_most_friends_and_requests(api, ana, bia, settings, monkeypatch):
    caio, dora, eva = (api.guest() for _ in range(3))
    settings.RATE_LIMITS = True
    for name, most in (("FRIENDS", 1), ("FRIEND_REQUESTS_SENT", 2), ("FRIEND_REQUESTS_RECEIVED", 2)):
        monkeypatch.setattr(limits, name, most)
    ok(ask(ana, bia)), ok(ask(ana, caio)), ok(ask(ana, caio))
    assert "2 unanswered" in refused(ask(ana, dora), 429, "rate_limited")["detail"]
    ok(ask(bia, ana))
    assert "This player has 1" in refused(ask(caio, ana), 429, "rate_limited")["detail"]
    assert "You have 1" in refused(ask(ana, dora), 429, "rate_limited")["detail"]
    ok(ask(dora, caio)), ok(ask(eva, caio))
    assert (states(caio), states(ana)) == ({dora.id: "received", eva.id: "received"}, {bia.id: "friend"})


def test_a_board_among_friends(api, ana, bia):
    caio, asked, stranger, banned = (api.register(name) for name in ("caio", "asked", "stranger", "banned"))
    for friend in (bia, caio, banned):
        befriend(ana, friend)
    ask(ana, asked), sanctions.ban(Player.objects.get(id=banned.id), "Spam", None)
    for player, boxes in ((ana, 2), (bia, 5), (caio, 5), (asked, 7), (stranger, 8), (banned, 9)):
        Standing.objects.update_or_create({"boxes_shut": boxes}, player_id=player.id)
    path = "/leaderboards/boxes_shut"
    rows = [row for page in ana.pages(path, among="friends", limit=1) for row in page]
    assert [(row["rank"], row["value"]) for row in rows] == [(1, 5), (1, 5), (3, 2)]
    assert ok(ana.get(path, among="friends"))["me"] == rows[2]
    refused(api.get(path, among="friends"), 401, "unauthenticated")
    assert invalid(ana.get(path, among="all")) == {"among"}


def test_more_friends_take_no_more_queries(api, ana):
    def queries():
        with CaptureQueriesContext(connection) as made:
            stored_friends.page(ana.id, None, NEWEST, 20)
            player_search.search(ana.id, "friend", 20)
            leaderboards.Board("boxes_shut", "all", friends.circle(ana.id)).page(20)
        return len(made)

    counts = []
    for number in range(3):
        befriend(ana, friend := api.register(f"friend{number}"))
        Standing.objects.filter(player_id=friend.id).update(boxes_shut=1)
        counts.append(queries())
    assert counts == [5, 5, 5]


def test_export_and_erasure_cover_friends(ana, bia):
    befriend(ana, bia)
    assert [(row["player"], row["state"]) for row in ok(ana.get("/me/export"))["friends"]] == [(bia.id, "friend")]
    ok(ana.post("/me/delete"), 204)
    assert not Friendship.objects.exists() and told(bia) == []


def test_a_merge_brings_the_guests_friends_and_keeps_blocks(api, ana):
    account = api.register()
    friend, both, asking, asked, blocked, blocking, hiding = (api.guest() for _ in range(7))
    for other in (friend, both, blocked, account):
        befriend(ana, other)
    ask(account, both), ask(asking, ana), ask(ana, asked), block(account, blocked)
    befriend(account, blocking), block(blocking, ana)
    block(hiding, account), ask(ana, hiding)
    ok(account.post("/me/merge", {"token": ana.token}))
    assert states(account) == {friend.id: "friend", both.id: "friend", asking.id: "received", asked.id: "sent"}
    seen = [states(other).get(account.id) for other in (friend, both, asking, asked, blocked, blocking, hiding)]
    assert seen == ["friend", "friend", "sent", "received", None, None, None] and Friendship.objects.count() == 8


def test_an_answer_to_a_state_that_has_passed_changes_nothing(ana, bia):
    def call(player, method, other, state):
        return player.request(method, f"/me/friends/{other.id}", params={"state": state})

    def state_of(player):
        return [row["state"] for row in ok(player.get("/me/friends"))["results"]]

    ok(call(ana, "PUT", bia, "none")), ok(call(ana, "DELETE", bia, "sent"), 204)
    refused(call(bia, "PUT", ana, "received"), 409, "stale_version")
    assert state_of(ana) == state_of(bia) == []
    ok(call(ana, "PUT", bia, "none")), ok(call(bia, "PUT", ana, "received"))
    for player, other, state in ((bia, ana, "received"), (ana, bia, "sent")):
        refused(call(player, "DELETE", other, state), 409, "stale_version")
    assert invalid(call(bia, "DELETE", ana, "enemy")) == {"state"}
    assert state_of(ana) == state_of(bia) == ["friend"]
    ok(call(bia, "DELETE", ana, "friend"), 204)
    assert state_of(ana) == []
