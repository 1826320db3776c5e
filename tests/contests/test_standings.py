"""Standings, and what changes them."""

import pytest

from accounts.models import Player
from accounts.services.social import sanctions
from games.contests.models import Board, Contest, Entrant
from games.services import integrity
from games.services.play import moderation
from tests.support.client import befriend, invalid, ok, refused
from tests.support.contests import begin, host, play_all, play_board, read, resigning, standings
from tests.support.jobs import cut_off, run_every_job


def faults():
    return [finding.fault for finding in integrity.verify_all() if finding.fault]


def ranks(rows):
    return [(row["rank"], row["player"]["name"]) for row in rows]


def test_the_order_and_shared_ranks_on_any_page(api, ana, contest):
    sums = {
        "a": (2, 30, 0.5),
        "b": (2, 30, 0.75),
        "c": (2, 30, 0.75),
        "d": (2, 31, 1e-9),
        "e": (1, 2, 0),
        "f": (0, 0, 0),
    }
    players = {name: api.guest(name) for name in sums}
    for name, (boards, total, lost) in sums.items():
        Entrant.objects.create(
            contest_id=contest["id"], player_id=players[name].id, boards=boards, total=total, lost=lost
        )
    whole = standings(api, contest)
    assert sorted(ranks(whole)) == [(1, "a"), (2, "b"), (2, "c"), (4, "d"), (5, "e")]
    assert whole == standings(api, contest, limit=1) == standings(api, contest, limit=2)
    path = f"/contests/{contest['id']}/standings"
    assert [ok(players[row["player"]["name"]].get(path))["me"] for row in whole] == whole
    assert ok(players["f"].get(path))["me"] is None and read(api, contest)["players"] == 6
    befriend(players["e"], players["c"])
    assert ranks(standings(players["e"], contest, among="friends")) == [(1, "c"), (2, "e")]
    refused(api.get(path, among="friends"), 401, "unauthenticated")
    assert invalid(api.get(path, cursor="x")) == {"cursor"}


def test_a_row_adds_up_the_finished_boards(ana, bia, contest):
    play_all(ana, contest), play_board(bia, contest, resigning), begin(bia, contest)
    mine, (first, second) = read(ana, contest)["me"], standings(ana, contest)
    assert (first["boards"], first["total"], first["lost"]) == (2, mine["total"], mine["lost"]) and mine["rank"] == 1
    assert mine["total"] == sum(result["score"] for result in mine["results"])
    assert (second["rank"], second["boards"], second["total"]) == (2, 1, 45)
    lines = [
        "Shut the Box · Friday",
        "🟥⬜",
        "Score 45, with 33.99 lost to my choices",
        f"http://localhost:8000/contests/{contest['id']}",
    ]
    assert read(bia, contest)["me"]["share"].splitlines() == lines


def test_a_voided_board_is_taken_out_and_not_played_again(ana, contest):
    moderation.void(play_board(ana, contest)["id"])
    assert standings(ana, contest) == [] and read(ana, contest)["me"]["results"][0]["score"] is None
    assert play_board(ana, contest, resigning)["contest"]["board"] == 2
    assert [(row["boards"], row["total"]) for row in standings(ana, contest)] == [(1, 45)] and faults() == []


def test_the_banned_and_the_deleted_are_not_listed(api, ana, bia, contest):
    caio = api.guest("Caio")
    for player in (ana, bia, caio):
        play_board(player, contest)
    voided = begin(ana, contest)
    sanctions.ban(Player.objects.get(id=bia.id), "Spam", None), ok(ana.post("/me/delete"), 204)
    moderation.void(voided["id"])
    assert ranks(standings(api, contest)) == [(1, "Caio")] and faults() == []
    assert read(api, contest).items() >= {"players": 1, "host": None, "name": "A contest", "status": "open"}.items()
    sanctions.unban(Player.objects.get(id=bia.id))
    assert len(standings(api, contest)) == 2


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda: Board.objects.update(par=99), "board row"),
        (lambda: Board.objects.all().delete(), "is missing"),
        (lambda: Entrant.objects.update(total=999), "has total 999"),
        (lambda: Entrant.objects.all().delete(), "entrant row"),
    ],
)
def test_verify_finds_damage_and_rebuild_mends_it(ana, bia, contest, damage, fault):
    play_all(ana, contest), play_board(bia, contest, resigning), begin(bia, contest)
    before = standings(ana, contest), read(bia, contest)
    damage()
    assert fault in str(faults())
    list(integrity.rebuild_all())
    assert (standings(ana, contest), read(bia, contest)) == before and faults() == []


def test_verify_finds_a_board_with_other_dice(ana, contest):
    play_board(ana, contest)
    Contest.objects.update(secrets=["00" * 32] * 2)
    assert faults() == [f"its secret is not that of contest {contest['id']}"]


def test_a_merge_moves_a_contest_unless_the_account_has_got_as_far(api, ana, contest):
    account, shared = api.register(name="Dora"), host(ana, boards=2)
    play_board(ana, contest), begin(ana, contest), play_board(ana, shared), play_board(account, shared, resigning)
    theirs, own = read(ana, contest), read(account, shared)
    assert ok(account.post("/me/merge", {"token": ana.token})) == {"matches": 2}
    assert read(account, contest) == theirs | {"host": account.id}
    assert read(account, shared)["me"] == own["me"] | {"rank": 1} and faults() == []
    assert ranks(standings(api, contest)) == ranks(standings(api, shared)) == [(1, "Dora")]
    assert begin(account, contest)["id"] == theirs["me"]["results"][1]["match"]
    assert ok(account.get("/me/export"))["contests"] == [read(account, contest), read(account, shared)]


def test_no_board_is_dealt_while_a_merge_is_half_done(api, ana, contest):
    account = api.register()
    play_all(ana, contest)
    with cut_off():
        ok(account.post("/me/merge", {"token": ana.token}))
    refused(account.post(f"/contests/{contest['id']}/play"), 503, "unavailable")
    run_every_job()
    refused(account.post(f"/contests/{contest['id']}/play"), 409, "contest_done")


def test_a_shared_result_stars_a_shut_box_tells_of_beating_par_and_counts_no_digits(ana, contest):
    play_board(ana, contest, resigning)
    Board.objects.update(score=0, par=7)
    assert read(ana, contest)["me"]["share"].splitlines()[1:3] == [
        "⭐⬜",
        "Score 0, with 33.99 lost to my choices · Better than par!",
    ]
    play_board(ana, digits := host(ana, rules={"scoring": "digits"}), resigning)
    assert read(ana, digits)["me"]["share"].splitlines()[2] == "Score 123456789"
