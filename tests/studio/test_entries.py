"""What goes in the feed."""

import re
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command

from common import times
from config import openapi
from games.contests import closing, hosting, standings
from games.services.account import deletion
from games.services.play import moderation
from games.studio import feed
from games.studio.api.shapes import TYPES
from games.studio.models import FeedEntry
from tests.support.client import LOCAL, ME, OPEN, ok, play_out
from tests.support.jobs import finish, run_due_jobs, run_every_job
from tests.support.schemas import assert_fits

DAY = 24 * 3600


@pytest.fixture(autouse=True)
def entries_fit_the_document(service):
    yield
    page = ok(service.feed())
    assert_fits(openapi.document(openapi.SERVICE), "FeedPage", page, openapi.SERVICE)
    for entry in page["results"]:
        assert [*entry["data"]] == re.findall(r"`(\w+)`", TYPES[entry["type"]])


def board(player, contest, resign=False):
    match = ok(player.post(f"/contests/{contest}/play"))["match"]
    return player.do(match, "resign") if resign else play_out(match, player)


def test_a_players_life(api, service, issuer):
    guest = api.guest("Ana")
    assert service.news() == [("player_created", {"player": guest.id})]
    guest.register("ana")
    assert service.news() == [("player_registered", {"player": guest.id})]
    for make in (
        api.register,
        lambda: api.session(api.post("/auth/oidc", {"provider": "test", "id_token": issuer.token()})),
    ):
        member = make()
        assert service.news() == [(type, {"player": member.id}) for type in ("player_created", "player_registered")]
    report = ok(member.post("/reports", {"player": guest.id, "reason": "name", "text": "Rude"}), 201)
    assert service.news() == [("report_made", {"report": report["id"], "player": guest.id})]
    ok(member.post("/me/delete"), 204)
    run_every_job()
    assert service.news() == [("player_deleted", {"player": member.id})]


def test_a_merged_guest_is_not_deleted_and_an_idle_one_is(ana, bia, service, clock):
    service.follow()
    for _ in range(2):
        ok(ana.post("/me/merge", {"token": bia.token}))
    run_every_job()
    assert service.news() == [("player_merged", {"from": bia.id, "to": ana.id})]
    clock.run(31 * DAY)
    finish(deletion.remove_idle_guests)
    assert service.news() == [("player_deleted", {"player": ana.id})]


def test_bans_by_the_staff(ana, root, service, clock):
    service.follow()
    root.act("accounts/player", "ban", ana.id, days=2)
    until = ok(service.get(f"/service/players/{ana.id}"))["ban"]["until"]
    root.act("accounts/player", "unban", ana.id)
    assert service.news() == [
        ("player_banned", {"player": ana.id, "until": until}),
        ("player_unbanned", {"player": ana.id}),
    ]


def test_a_match_tells_who_won_and_how_often_each_seat_rolled(ana, bia, service):
    match = ana.create(ME, OPEN, LOCAL, {"kind": "bot", "level": "easy"}, rules={"wins_needed": 2}, visibility="public")
    match = ana.move(bia.do(match, "join"))
    assert service.news("match_ended") == []
    match = play_out(match, ana, bia)
    [entry] = service.follow()
    rollers = [event["data"]["seat"] for event in ana.log(match) if event["type"] == "dice_rolled"]
    seats = [
        {name: seat[name] for name in ("seat", "kind", "level", "player", "score", "resigned")}
        | {"won": seat["seat"] in match["result"]["winners"], "rolls": rollers.count(seat["seat"])}
        for seat in match["seats"]
    ]
    assert entry["data"] == {
        "match": match["id"],
        "status": "finished",
        "rated": False,
        "contest": None,
        "seats": seats,
    }
    assert (entry["type"], entry["at"]) == ("match_ended", match["ended_at"])


def test_every_way_of_ending_is_told_once_and_nothing_after_it(ana, bia, api, service, clock):
    owner, timed, by_staff = api.guest(), ana.create(clock_seconds=10), ana.create()
    left, resigned = ana.do(ana.create(ME, OPEN), "leave"), bia.do(ana.against(bia), "resign")
    clock.run(11), moderation.cancel(by_staff["id"])
    ended = {data["match"]: data["status"] for _, data in service.news("match_ended")}
    assert ended == {match["id"]: "cancelled" for match in (left, timed, by_staff)} | {resigned["id"]: "finished"}
    ana.do(resigned, "rematch"), ok(owner.post("/me/merge", {"token": bia.token}))
    for _ in range(2):
        moderation.void(resigned["id"])
    call_command("rebuild", stdout=StringIO(), stderr=StringIO())
    assert service.news("match_ended", "match_voided") == [("match_voided", {"match": resigned["id"]})]


def test_a_change_that_is_not_stored_has_no_entry_and_an_entry_that_is_not_stored_no_change(ana, service, monkeypatch):
    match, add = ana.create(), feed.add
    service.follow()
    monkeypatch.setattr(feed, "add", lambda *entry: (add(*entry), 1 / 0))
    assert ana.command(match, "resign").status_code == ana.anonymous.post("/auth/guest").status_code == 500
    assert ana.fetch(match)["status"] == "playing" and len(ok(service.get("/service/players"))["results"]) == 1
    assert service.follow() == []


def test_the_daily_box_tells_the_streak_and_the_boards_resigned(ana, bia, service, clock):
    for streak, resigned in ((1, 0), (2, 2)):
        daily = ok(ana.get("/daily"))
        for number in range(3):
            assert service.news("daily_finished") == []
            board(ana, daily["id"], resign=number < resigned)
        finished = {"player": ana.id, "date": daily["date"], "streak": streak, "resigned": resigned}
        assert service.news("daily_finished") == [("daily_finished", finished)]
        clock.run(DAY)


def test_only_a_player_who_is_there_finishes_the_daily_box(ana, service):
    daily, own = ok(ana.get("/daily"))["id"], ok(ana.post("/contests", {"name": "Mine", "boards": 3}), 201)["id"]
    for contest in (own, own, own, daily, daily):
        board(ana, contest, resign=True)
    ok(ana.post(f"/contests/{daily}/play")), ok(ana.post("/me/delete"), 204)
    news = service.news("daily_finished", "match_ended")
    assert [data["contest"] for _, data in news] == [own] * 3 + [daily] * 3


def test_a_board_that_a_merge_sets_aside_both_ends_and_is_voided(ana, bia, service):
    daily = ok(ana.get("/daily"))["id"]
    board(bia, daily)
    unfinished = ok(ana.post(f"/contests/{daily}/play"))["match"]["id"]
    service.follow()
    ok(ana.post("/me/merge", {"token": bia.token}))
    news = service.news("match_ended", "match_voided")
    assert [(type, data["match"]) for type, data in news] == [("match_ended", unfinished), ("match_voided", unfinished)]


def test_a_contests_end_names_all_who_share_first_place(api, service, clock, monkeypatch):
    monkeypatch.setattr(standings, "_WINNERS_AT_ONCE", 2)
    *winners, loser = (api.guest() for _ in range(6))
    body = {"name": "Friday", "boards": 2, "ends_at": times.stamp(times.now() + timedelta(hours=1))}
    contest, cancelled = (ok(loser.post("/contests", body), 201)["id"] for _ in range(2))
    for player in (*winners, *winners, loser):
        board(player, contest, resign=True)
    board(loser, cancelled), hosting.cancel(hosting.find(cancelled))
    clock.run(3600)
    run_due_jobs(), finish(closing.close, contest)
    ended = {"contest": contest, "winners": sorted(player.id for player in winners)}
    assert service.news("contest_ended") == [("contest_ended", ended)]


def test_no_entry_holds_a_name(api, root):
    ana, bia = api.register("anabela", name="Ana Bela"), api.guest("Beatriz")
    (
        play_out(ana.create(ME, LOCAL), ana),
        ok(bia.post("/reports", {"player": ana.id, "reason": "name", "text": "Rude"}), 201),
    )
    root.act("accounts/player", "ban", ana.id, reason="Rude")
    stored = str([*FeedEntry.objects.values()]).lower()
    assert ana.id in stored and not any(name in stored for name in ("bela", "beatriz", "caio", "rude"))
