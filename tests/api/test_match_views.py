"""What an app's screens read: a match's times and seats, lists, ratings and head-to-head."""

import json
from uuid import uuid4

import pytest

from accounts.models import Player
from games.api.records import verify_record
from games.engine.audit import Discrepancy
from games.services.play import moderation
from tests.support.client import LOCAL, ME, OPEN, invalid, ok, play_out, refused
from tests.support.rated import beat, rated


def listed(player, **query):
    return [match["id"] for page in player.pages("/me/matches", limit=1, **query) for match in page]


def ids(*matches):
    return [match["id"] for match in matches]


def test_a_match_has_the_times_of_its_events(ana, bia, clock):
    waiting = ana.create(ME, OPEN, visibility="public")
    assert (waiting["started_at"], waiting["ended_at"], waiting["contest"]) == (None, None, None)
    bia.do(waiting, "join")
    bia.do(waiting, "resign")
    ana.do(waiting, "rematch")
    match, at = ana.fetch(waiting), {event["type"]: event["at"] for event in ana.log(waiting)}
    times = [match[name] for name in ("created_at", "started_at", "ended_at", "updated_at")]
    assert times == [at[kind] for kind in ("match_created", "match_started", "match_finished", "rematch_created")]
    assert len(set(times)) == 4


def test_a_held_seat_names_its_player_until_they_take_it(api, ana, bia):
    played = play_out(ana.against(bia, caio := api.guest("Caio")), ana, bia, caio)
    offer = ana.do(played, "rematch")
    held = [{"id": bia.id, "name": "Bia"}, {"id": caio.id, "name": "Caio"}, None]
    for shown in (offer, ana.fetch(offer), ok(ana.get("/me/matches"))["results"][0]):
        assert [seat["held_for"] for seat in shown["seats"]] == held
        assert not any(seat["deleted"] for seat in shown["seats"])
    assert [seat["held_for"] for seat in bia.do(played, "rematch")["seats"]] == [None, *held[1:]]
    verify_record(ana.get(f"/matches/{offer['id']}/record").content)


def test_only_the_erased_are_deleted_whatever_the_others_are_called(api, ana, bia):
    joker = api.guest()
    # The first release allowed this name.
    Player.objects.filter(id=joker.id).update(name="Deleted player")
    match = ana.create(OPEN, OPEN, ME, LOCAL, {"kind": "bot"}, visibility="public")
    for player in (joker, bia):
        player.do(match, "join")
    ok(ana.post("/me/delete"), 204)
    for shown in (joker.do(match, "roll"), api.fetch(match), ok(api.get("/matches"))["results"][0]):
        assert [seat["deleted"] for seat in shown["seats"]] == [False, False, True, True, False]
    verify_record(api.get(f"/matches/{match['id']}/record").content)


@pytest.mark.parametrize("name", ["updated_at", "started_at", "ended_at"])
def test_a_records_times_are_checked_however_they_are_spelled(ana, clock, name):
    record = ok(ana.get(f"/matches/{ana.do(ana.create(), 'resign')['id']}/record"))
    record["match"][name] = record["match"][name].replace("T12", "T09").replace("Z", "000-03:00")
    verify_record(json.dumps(record).encode())
    record["match"][name] = "2030-01-01T00:00:00Z"
    with pytest.raises(Discrepancy, match=f"match.{name} is"):
        verify_record(json.dumps(record).encode())


def test_my_turn_and_with_combine(api, ana, bia, clock):
    caio = api.guest()
    local, with_bia, theirs, with_caio = ana.create(LOCAL, ME), ana.against(bia), bia.against(ana), ana.against(caio)
    ana.create(ME, OPEN)
    over = ana.do(ana.against(bia), "resign")
    assert listed(ana, turn="mine") == ids(with_caio, with_bia, local)
    assert listed(ana, **{"with": bia.id.upper()}) == ids(over, theirs, with_bia)
    assert listed(ana, **{"with": bia.id}, turn="mine") == ids(with_bia)
    assert listed(ana, **{"with": bia.id}, order="ended", status="finished") == ids(over)
    assert listed(ana, turn="mine", order="ended") == listed(ana, **{"with": str(uuid4())}) == []
    assert listed(bia, **{"with": caio.id}) == []


@pytest.mark.parametrize("query", ["turn=theirs", "with=bia", "order=begun"])
def test_a_bad_filter_is_named(ana, query):
    assert invalid(ana.get(f"/me/matches?{query}")) == {query.partition("=")[0]}


@pytest.fixture
def ended(ana, bia, clock):
    """The latest to end first. Neither their making nor their last events are in that order."""
    second, third, first, _ = ana.create(ME, OPEN), ana.against(bia), ana.against(bia), ana.create()
    ana.do(first, "resign"), ana.do(second, "leave"), ana.do(third, "resign")
    moderation.void(first["id"])
    return ids(third, second, first)


def test_ended_matches_are_listed_by_their_end(ana, ended):
    assert listed(ana, order="ended") == ended


def test_a_matchs_ratings_are_those_in_each_players_history(api, ana):
    winner, loser = api.register(), api.register()
    match = beat(winner, loser)
    changes = {player.id: ok(player.get("/me/ratings"))["results"][0] for player in (winner, loser)}
    rows = ok(api.get(f"/matches/{match['id']}/ratings"))["results"]
    assert [row.pop("player") for row in rows] == (order := [seat["player"] for seat in match["seats"]])
    assert [row | {"match": match["id"]} for row in rows] == [changes[player] for player in order]
    for unrated in (rated(winner, loser), ana.do(ana.create(), "resign")):
        assert ok(api.get(f"/matches/{unrated['id']}/ratings")) == {"results": [], "next": None}
    refused(api.get(f"/matches/{ana.create(visibility='private')['id']}/ratings"), 404, "not_found")


def test_head_to_head_counts_finished_matches_that_both_sat_in(api, ana, bia, loaded_dice):
    caio = api.guest()
    for loser in (bia, bia, bia, ana):
        last = loser.do(ana.against(bia), "resign")
    moderation.void(ana.do(ana.against(bia), "resign")["id"])
    bia.do(ana.do(ana.against(bia, caio), "resign"), "resign")
    loaded_dice(*[(1, 1)] * 4)
    assert play_out(ana.against(bia), ana, bia)["result"]["winners"] == [0, 1]
    ana.against(bia), caio.do(ana.against(caio), "resign"), ana.do(last, "rematch")
    assert ok(ana.get(f"/players/{bia.id}/head-to-head")) == {"matches": 6, "wins": 3, "losses": 1, "draws": 2}
    assert ok(bia.get(f"/players/{ana.id}/head-to-head")) == {"matches": 6, "wins": 1, "losses": 3, "draws": 2}
    assert invalid(ana.get(f"/players/{ana.id}/head-to-head")) == {"id"}
    refused(ana.get(f"/players/{uuid4()}/head-to-head"), 404, "not_found")
    refused(api.get(f"/players/{ana.id}/head-to-head"), 401, "unauthenticated")


@pytest.mark.parametrize("visibility", ["unlisted", "private"])
def test_an_ended_invite_names_its_match_to_those_who_may_see_it(api, ana, bia, visibility):
    match = ana.create(ME, OPEN, visibility=visibility)
    path = f"/invites/{ana.code(match)}"
    ok(bia.post(f"{path}/join"))
    assert refused(bia.get(path), 404, "not_found")["match"] == match["id"]
    for stranger in (api, api.guest()):
        assert ("match" in refused(stranger.get(path), 404, "not_found")) == (visibility == "unlisted")
