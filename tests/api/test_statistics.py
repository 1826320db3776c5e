import random
from functools import partial
from statistics import fmean

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Player
from accounts.services.social import sanctions
from games import models
from games.services.play import moderation
from tests.support.client import LOCAL, ME, PASSWORD, invalid, mover, ok, play_out, refused
from tests.support.database import dump
from tests.support.jobs import run_due_jobs
from tests.support.rated import assert_rebuild_changes_nothing, beat, openskill_ratings, profile, rated
from tests.support.schemas import assert_fits
from tests.support.threads import at_once

# Always taking the first option, these rolls shut the box.
PERFECT = [(4, 5), (4, 4), (3, 4), (3, 3), (2, 3), (2, 2), (1, 2), (1, 2)]
DAY = 24 * 3600


def board(viewer, name, **query):
    return [
        (row["rank"], row["player"]["id"], row["value"])
        for page in viewer.pages(f"/leaderboards/{name}", **query)
        for row in page
    ]


def test_a_new_player_has_counts_of_zero_and_no_figures(api, ana):
    stats = dict.fromkeys(["matches", "wins", "turns", "boxes_shut"], 0) | dict.fromkeys(
        ["best_score", "average_score", "accuracy"]
    )
    assert profile(ana) == {
        "id": ana.id,
        "name": "Ana",
        "username": None,
        "is_guest": True,
        "avatar": None,
        "rating": None,
        "stats": stats,
    }
    assert_fits(ok(api.get("/openapi.json")), "PlayerProfile", profile(ana))


def test_statistics_equal_a_recount_from_the_events(ana, bia, loaded_dice):
    loaded_dice(*PERFECT)
    matches, chance = [play_out(ana.create(), ana)], random.Random(1)
    for match in [
        *(ana.against(bia, rules={"wins_needed": wins}) for wins in (1, 2, 3)),
        ana.against(bia, rules={"tiles": 10}),
        ana.create(ME, {"kind": "bot", "level": "easy"}),
        ana.create(LOCAL, ME),
    ]:
        while turn := match["turn"]:
            move = {"name": "shut", "tiles": chance.choice(turn["options"])} if turn["options"] else {"name": "roll"}
            match = mover(match, [ana, bia]).do(match, **move)
        matches.append(match)
    ana.create(LOCAL), ana.move(ana.create())
    wins, scores, changes = 0, [], []
    for match in matches:
        seat = next(seat["seat"] for seat in match["seats"] if seat["player"] == ana.id)
        wins += seat in match["result"]["winners"] and any(
            s["kind"] != "local" and s["seat"] != seat for s in match["seats"]
        )
        if match["rules"]["tiles"] == 9:
            scores += [
                e["data"]["score"] for e in ana.log(match) if e["type"] == "turn_ended" and e["data"]["seat"] == seat
            ]
            turns = ok(ana.get(f"/matches/{match['id']}/analysis"))["turns"]
            changes += [decision["change"] for turn in turns if turn["seat"] == seat for decision in turn["decisions"]]
    assert profile(ana)["stats"] == {
        "matches": 7,
        "wins": wins,
        "turns": len(scores),
        "boxes_shut": scores.count(0),
        "best_score": 0,
        "average_score": pytest.approx(fmean(scores)),
        "accuracy": pytest.approx(changes.count(0) / len(changes)),
    }


def test_a_resigned_turn_scores_its_open_tiles_and_an_unplayed_one_is_no_turn(ana, bia, loaded_dice):
    loaded_dice((4, 5))
    ana.do(ana.move(ana.move(ana.against(bia))), "resign")
    ana.do(ana.create(LOCAL, ME), "resign")
    assert profile(ana)["stats"].items() >= {"matches": 2, "turns": 1, "best_score": 36, "accuracy": None}.items()
    assert profile(bia)["stats"].items() >= {"matches": 1, "wins": 1, "turns": 0, "best_score": None}.items()


def test_winners_rank_first_then_scores_then_the_resigned(api, loaded_dice):
    players = [api.register() for _ in range(4)]
    order = lambda match: [next(p for p in players if p.id == seat["player"]) for seat in match["seats"]]  # noqa: E731
    first = order(match := rated(*players))
    loaded_dice((1, 1), (1, 1), (1, 1), (4, 5), (1, 1), (1, 1), (1, 2), (1, 1))
    play_out(first[3].do(match, "resign"), *players)
    second = order(match := rated(*players))
    loaded_dice((1, 1), (1, 1), *PERFECT)
    play_out(match, *players)
    expected = openskill_ratings(
        dict(zip(first, [2, 0, 1, 3], strict=True)), dict(zip(second, [1, 0, 1, 1], strict=True))
    )
    assert {player: profile(player)["rating"] for player in players} == expected
    later, earlier = ok(first[0].get("/me/ratings"))["results"]
    assert (earlier["before"], later) == (
        1000,
        {"match": match["id"], "before": earlier["after"], "after": expected[first[0]]},
    )


def test_voiding_a_match_recomputes_everyone_whom_it_reached(api):
    ana, bia, caio, duda, edu = (api.register() for _ in range(5))
    lone, first = beat(edu, duda), beat(ana, bia)
    beat(bia, caio), beat(caio, duda), beat(ana, duda)
    for match in (first, lone):
        assert moderation.void(match["id"]).match.status == "voided"
    expected = openskill_ratings({bia: 0, caio: 1}, {caio: 0, duda: 1}, {ana: 0, duda: 1}) | {edu: None}
    assert {player: profile(player)["rating"] for player in expected} == expected
    assert profile(ana)["stats"].items() >= {"matches": 1, "wins": 1}.items()
    assert_rebuild_changes_nothing()


def test_a_match_that_commits_late_takes_its_place_in_the_order(api, clock):
    ana, bia, caio = (api.register() for _ in range(3))
    slow = rated(ana, bia)
    models.Ticket.objects.all().delete()
    quick, earlier = rated(ana, caio), clock.now()
    clock.run(1)
    ana.do(quick, "resign")
    clock.time = earlier
    bia.do(slow, "resign")
    assert {p: profile(p)["rating"] for p in (ana, bia, caio)} == openskill_ratings({ana: 0, bia: 1}, {caio: 0, ana: 1})


def test_one_players_matches_may_finish_at_the_same_moment(api):
    ana, bia = api.register(), api.register()
    endings = [
        partial(loser.do, host.against(guest), "resign")
        for host, guest in [(ana, bia), (bia, ana)] * 2
        for loser in [bia]
    ]
    for rival in [api.register() for _ in range(4)]:
        endings.append(partial(rival.do, rated(ana, rival), "resign"))
        models.Ticket.objects.all().delete()
    at_once(endings)
    assert profile(ana)["stats"].items() >= {"matches": 8, "wins": 8}.items()
    assert_rebuild_changes_nothing()


def test_boards_share_ranks_across_pages_and_leave_out_guests_the_banned_and_the_deleted(api, ana, loaded_dice):
    members = sorted((api.register() for _ in range(7)), key=lambda member: member.id)
    for player, boxes in zip([ana, *members], [3, 2, 1, 1, 1, 3, 3, 0], strict=True):
        for _ in range(boxes):
            loaded_dice(*PERFECT)
            play_out(player.create(), player)
    sanctions.ban(Player.objects.get(id=members[4].id), "Cheating", None)
    ok(members[5].post("/me/delete", {"password": PASSWORD}), 204)
    expected = [(1, members[0].id, 2), *((2, member.id, 1) for member in members[1:4])]
    assert (
        board(api, "boxes_shut") == board(api, "boxes_shut", limit=1) == board(api, "boxes_shut", limit=2) == expected
    )
    page = ok(members[3].get("/leaderboards/boxes_shut", limit=1))
    assert_fits(ok(api.get("/openapi.json")), "Leaderboard", page)
    assert (page["me"]["rank"], page["me"]["player"]["id"]) == (2, members[3].id)
    assert [ok(viewer.get("/leaderboards/boxes_shut"))["me"] for viewer in (api, ana, members[6])] == [None] * 3
    ana.register()
    assert board(api, "boxes_shut", limit=2)[:3] == [(1, ana.id, 3), (2, members[0].id, 2), (3, members[1].id, 1)]


def test_periods_are_the_last_seven_and_thirty_days(api, clock):
    ana, bia = api.register(), api.register()
    bia.do(ana.against(bia), "resign")
    beat(ana, bia)
    clock.run(DAY)
    beat(ana, bia)
    for days, wins in [(5.9, [2, 2, 2]), (0.2, [2, 2, 1]), (1, [2, 2, 0]), (22, [2, 1, 0]), (1, [2, 0, 0])]:
        clock.run(days * DAY)
        call_command("verify")
        before = dump("games_standing")
        board(api, "wins", period="week")
        assert dump("games_standing") == before
        run_due_jobs()
        found = [board(api, "wins", period=period) for period in ("all", "month", "week")]
        assert found == [[(1, ana.id, count)] * bool(count) for count in wins]
        assert_rebuild_changes_nothing()
    assert [row[1] for row in board(api, "rating")] == [ana.id, bia.id]
    assert invalid(api.get("/leaderboards/rating", period="week")) == {"period"}
    refused(api.get("/leaderboards/luck"), 404, "not_found")


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda: models.Result.objects.update(turns=9), "Match"),
        (lambda: models.Rating.objects.update(mu=1), "Match"),
        (lambda: models.Rating.objects.all().delete(), "Match"),
        (lambda: models.Standing.objects.update(wins=7), "Player"),
        (lambda: models.Standing.objects.all().delete(), "Player"),
    ],
)
def test_verify_names_damaged_statistics_and_rebuild_mends_them(api, capsys, damage, named):
    ana, bia = api.register(), api.register()
    match, before = beat(ana, bia), dump()
    damage()
    with pytest.raises(CommandError):
        call_command("verify")
    assert f"{named} {match['id'] if named == 'Match' else ana.id}: " in capsys.readouterr().out
    call_command("rebuild")
    assert dump() == before
