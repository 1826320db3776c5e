import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Player
from common import times
from config import openapi
from games.activity import counting
from games.activity.models import Day
from games.api.records import verify_record
from games.contests import hosting
from games.models import Event, Secret
from games.services.play import moderation
from tests.support.client import invalid, ok, play_out, refused
from tests.support.jobs import finish
from tests.support.schemas import assert_fits
from tests.support.staff import log_lines
from tests.support.threads import at_once

NOBODY = "00000000-0000-4000-8000-000000000000"


def fits(name, value):
    assert_fits(openapi.document(openapi.SERVICE), name, value, openapi.SERVICE)
    return value


def exported(*arguments):
    call_command("export_matches", *arguments, stdout=(out := StringIO()))
    return [verify_record(line.encode()).id for line in out.getvalue().splitlines()]


def test_each_document_has_only_its_own_routes(api, ana, service):
    own, apps = (set(ok(api.get(f"{place}/openapi.json"))["paths"]) for place in ("/service", ""))
    assert len(own) == 9 and all("/service/" in path for path in own) and not any("/service" in path for path in apps)
    assert ok(service.get("/service/openapi.json")) == ok(ana.get("/service/openapi.json"))
    assert "oneOf" not in api.get("/service/openapi.json").text


def test_a_player_is_shown_without_an_address(api, service):
    ana = api.register("ana", email="ana@example.org")
    ok(ana.patch("/me", {"language": "pt-BR"}))
    for _ in range(3):
        ana.do(ok(ana.post(f"/contests/{ok(ana.get('/daily'))['id']}/play"))["match"], "resign")
    more = {"created_at": ok(ana.get("/me/export"))["created_at"], "language": "pt-BR", "ban": None}
    expected = ok(api.get(f"/players/{ana.id}")) | more | {"streak": {"days": 1, "best": 1}}
    assert fits("ServicePlayer", ok(service.get(f"/service/players/{ana.id.upper()}"))) == expected
    assert ok(service.get("/service/players")) == {"results": [expected], "next": None}


def test_all_players_are_listed_oldest_first(api, service):
    gone, *players = (api.guest() for _ in range(8))
    ok(gone.post("/me/delete"), 204), ok(service.post(f"/service/players/{players[0].id}/ban", {"reason": "Rude"}), 204)
    ids = [player.id for player in players]
    Player.objects.filter(id__in=ids[2:]).update(created_at=times.now() + timedelta(days=1))
    listed = [player["id"] for page in service.pages("/service/players", limit=2) for player in page]
    assert listed == ids[:2] + sorted(ids[2:])


@pytest.mark.parametrize("call", ["GET ", "GET /data", "GET /data/k", "PUT /data/k", "DELETE /data/k", "POST /unban"])
def test_a_player_who_is_gone_is_not_found(ana, service, call):
    ok(service.put(ana, "k")), ok(ana.post("/me/delete"), 204)
    method, rest = call.split(" ")
    for player in (ana.id, NOBODY, "nobody"):
        body = {"value": ""} if method == "PUT" else None
        refused(service.request(method, f"/service/players/{player}{rest}", body), 404, "not_found")


def test_a_key_writes_any_of_a_players_data(ana, service):
    row = fits("DataRow", ok(service.put(ana, "server.coins", "5", version=0)))
    refused(service.put(ana, "server.coins", "9", version=0), 409, "stale_version")
    assert (
        ok(ana.get("/me/data/server.coins")) == ok(service.get(f"/service/players/{ana.id}/data/server.coins")) == row
    )
    (
        ok(service.put(ana, "skin", "oak")),
        ok(service.request("DELETE", f"/service/players/{ana.id}/data/server.coins"), 204),
    )
    assert service.kept(ana) == {"skin": "oak"} and invalid(service.put(ana, "server")) == {"key"}


def test_a_ban_a_message_and_an_unban_are_in_the_log_under_the_keys_name(ana, bia, root, service, clock):
    match, path = ana.against(bia), f"/service/players/{ana.id}"
    ok(service.post(f"{path}/ban", {"reason": "Paid with\na stolen card", "until": "2031-01-01T01:00:00+01:00"}), 204)
    ban = {"reason": "Paid with a stolen card", "until": "2031-01-01T00:00:00.000Z"}
    assert refused(ana.get("/me/data"), 403, "banned").items() >= ban.items() and ok(service.get(path))["ban"] == ban
    assert bia.fetch(match)["result"]["winners"] == [1]
    for _ in range(2):
        ok(service.post(f"{path}/unban"), 204)
    ok(service.post(f"{path}/message", {"text": "<b>Sorry</b> %(name)s"}), 204)
    assert ok(ana.get("/me/inbox"))["results"][0]["text"] == "<b>Sorry</b> %(name)s"
    assert [line.partition(" | ")[0] for line in log_lines()] == ["Ban", "Unban", "Send a message"]
    assert [type for type, _ in service.news("player_banned", "player_unbanned")] == [
        "player_banned",
        "player_unbanned",
    ]
    assert root.page("admin/logentry/", q="rewards").count("Service key “rewards”") == 3
    assert "Service key “rewards”" in root.page(f"accounts/player/{ana.id}/history/")


def test_a_repeat_with_the_same_idempotency_key_changes_nothing(ana, service):
    path, ban = f"/service/players/{ana.id}", {"reason": "Rude", "until": "2099-01-01T00:00:00Z"}
    assert invalid(service.post(f"{path}/ban", ban | {"until": "2020-01-01T00:00:00Z"}, key="a")) == {"until"}
    for action, body, key in [("ban", ban, "a"), ("unban", {}, "b"), ("ban", ban, "a")]:
        ok(service.post(f"{path}/{action}", body, key=key), 204)
    for answer in at_once([lambda: service.post(f"{path}/message", {"text": "Hello"}, key="c")] * 4):
        ok(answer, 204)
    refused(service.post(f"{path}/message", {"text": "Other"}, key="c"), 422, "idempotency_key_reused")
    assert len(ok(ana.get("/me/inbox"))["results"]) == 1 and len(log_lines()) == 3


def test_a_key_is_not_taken_for_a_player(clock, ana, service):
    ok(service.post(f"/service/players/{ana.id}/message", {"text": "Hello"}), 204)
    Player._base_manager.update(created_at=clock.now())
    clock.run(3600), finish(counting.count_players)
    assert sum(Day.objects.values_list("joined", flat=True)) == len(ok(service.get("/service/players"))["results"]) == 1


@pytest.mark.parametrize(
    ("action", "body", "field"),
    [
        *(("ban", {"reason": wrong}, "reason") for wrong in (None, " ", 5, "x" * 501, "a\x00")),
        *(("ban", {"reason": "Rude", "until": wrong}, "until") for wrong in ("2020-01-01T00:00:00Z", "2099-01-01", 5)),
        *(("message", {"text": wrong}, "text") for wrong in ("", ["a"], "x" * 501, "\u202e")),
        ("unban", {"until": 1}, "until"),
    ],
)
def test_a_bad_body_names_its_field_and_nothing_is_done(ana, service, action, body, field):
    assert invalid(service.post(f"/service/players/{ana.id}/{action}", body)) == {field}
    assert log_lines() == [] and ok(ana.get("/me/inbox"))["results"] == []


def test_a_key_neither_bans_nor_unbans_the_staff(root, moderator, service):
    path = f"/service/players/{moderator.player.id}"
    refused(service.post(f"{path}/ban", {"reason": "Rude"}), 403, "forbidden")
    assert ok(service.get(path))["ban"] is None
    root.act("accounts/player", "ban", moderator.player.id)
    refused(service.post(f"{path}/unban"), 403, "forbidden")
    assert ok(service.get(path))["ban"]


def test_a_private_record_is_shown_without_its_live_secret(ana, bia, service):
    match = ana.move(ana.against(bia, visibility="private"))
    answer, hidden = service.get(f"/service/matches/{match['id']}/record"), Secret.objects.get()
    assert fits("MatchRecord", ok(answer)) == ok(ana.get(f"/matches/{match['id']}/record"))
    assert bytes(hidden.dice).hex() not in answer.text and hidden.invite_code not in answer.text
    refused(service.get(f"/service/matches/{NOBODY}/record"), 404, "not_found")


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_a_board_is_hidden_until_its_contest_is_over(ana, service, clock, is_cancelled):
    contest = ok(ana.post("/contests", {"name": "Friday"}), 201)["id"]
    board = play_out(ok(ana.post(f"/contests/{contest}/play"))["match"], ana)["id"]
    refused(service.get(f"/service/matches/{board}/record"), 404, "not_found")
    assert exported() == []
    last_export = times.stamp(clock.now())
    hosting.cancel(hosting.find(contest)) if is_cancelled else clock.run(7 * 24 * 3600)
    assert ok(service.get(f"/service/matches/{board}/record"))["match"]["id"] == board
    assert (
        exported() == exported("--since", last_export) == [board]
        and exported("--since", times.stamp(clock.now())) == []
    )


def test_the_export_has_the_matches_that_ended_or_were_voided_since(ana, bia, clock):
    old, voided, rematched = (bia.do(ana.against(bia), "resign") for _ in range(3))
    cancelled, late = ana.create(), ana.create()
    since = times.stamp(clock.now())
    moderation.void(voided["id"]), moderation.cancel(cancelled["id"]), play_out(late, ana)
    ana.do(rematched, "rematch")
    assert exported() == [match["id"] for match in (old, voided, rematched, cancelled, late)]
    assert exported("--since", since) == [match["id"] for match in (voided, cancelled, late)]


def test_the_export_fails_if_it_leaves_a_match_out(ana):
    unreadable, other = (ana.do(ana.create(), "resign") for _ in range(2))
    Event.objects.create(match_id=unreadable["id"], seq=unreadable["version"] + 1, type="new", at=times.now(), data={})
    with pytest.raises(CommandError, match=unreadable["id"]):
        call_command("export_matches", stdout=(out := StringIO()))
    assert json.loads(out.getvalue())["match"]["id"] == other["id"]
