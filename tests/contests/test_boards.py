"""A board is a solo match with everyone's dice."""

import hashlib
import hmac
import random

import orjson
import pytest

from games.api.records import verify_record
from games.engine import dice
from games.engine.audit import Discrepancy
from games.engine.rules import BOX_RULES, VARIANTS
from games.services import integrity
from tests.support.client import invalid, ok, play_out, refused
from tests.support.contests import as_the_solver, begin, host, last_option, play_all, play_board, read, resigning


def rolls(player, match):
    return [event["data"]["dice"] for event in player.log(match) if event["type"] == "dice_rolled"]


def analysed(player, match):
    (turn,) = ok(player.get(f"/matches/{match['id']}/analysis", goal="score"))["turns"]
    return turn


@pytest.mark.parametrize("seed", range(6))
def test_random_contests_under_random_rules(api, ana, bia, seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(dice, "new_secret", lambda: chance.randbytes(32))
    rules = {name: chance.choice(VARIANTS[name]) for name in BOX_RULES}
    contest, solver, careless = host(ana, boards=2, rules=rules), api.guest(), api.guest()
    hers, his = play_all(ana, contest), play_all(bia, contest)
    perfect, sloppy = play_all(solver, contest, as_the_solver), play_all(careless, contest, last_option)
    results = {player: read(player, contest)["me"]["results"] for player in (ana, bia, solver, careless)}
    for board in range(2):
        alike = [{**results[player][board], "match": None} for player in (ana, bia)]
        assert alike[0] == alike[1] and rolls(ana, hers[board]) == rolls(bia, his[board])
        for one, other in zip(rolls(careless, sloppy[board]), rolls(solver, perfect[board]), strict=False):
            assert one[: len(other)] == other[: len(one)]
        best = results[solver][board]
        assert (best["score"], best["lost"]) == (best["par"], 0)
        assert {mine[board]["par"] for mine in results.values()} == {best["par"]}
        turn = analysed(careless, sloppy[board])
        assert results[careless][board]["lost"] == pytest.approx(turn["mistakes"], abs=1e-9)
        assert results[careless][board]["score"] == turn["end"] == sloppy[board]["seats"][0]["score"]
    assert [finding for finding in integrity.verify_all() if finding.fault] == []


def test_the_dice_follow_the_published_scheme_and_no_nonce(ana, contest):
    play_board(ana, contest)
    match = begin(ana, contest)
    assert (
        match["contest"]
        == {"id": contest["id"], "board": 2, "ends_at": contest["ends_at"]}
        == ana.log(match)[0]["data"]["contest"]
    )
    assert match["fairness"] == {"commitment": contest["commitments"][1], "secret": None}
    match = play_out(ana.do(match, "roll", nonce="5eed"), ana)
    secret, thrown = (
        bytes.fromhex(match["fairness"]["secret"]),
        [e["data"] for e in ana.log(match) if e["type"] == "dice_rolled"],
    )
    assert hashlib.sha256(secret).hexdigest() == contest["commitments"][1]
    for roll in thrown:
        digest = hmac.digest(secret, f"{contest['id']}/2:{roll['roll']}:".encode(), "sha256")
        assert (roll["dice"], roll["nonce"]) == ([byte % 6 + 1 for byte in digest if byte < 252][:2], "")


def test_one_die_is_the_first_of_the_two(ana, bia, monkeypatch):
    monkeypatch.setattr(dice, "new_secret", lambda: b"s" * 32)
    monkeypatch.setattr("games.engine.rules.Rules.dice_allowed", lambda *_: (1, 2))
    contest = host(ana)
    one, two = (player.do(begin(player, contest), "roll", dice=count) for player, count in ((ana, 1), (bia, 2)))
    assert one["turn"]["dice"] == two["turn"]["dice"][:1]


def test_play_gives_the_unfinished_board_then_the_next_then_none(ana, contest):
    path = f"/contests/{contest['id']}/play"
    first = ok(ana.post(path, key="first"))
    assert ok(ana.post(path)) | {"now": 0} == {"match": first["match"], "events": [], "now": 0}
    assert read(ana, contest)["me"] | {"share": ""} == {
        "rank": None,
        "total": 0,
        "lost": 0,
        "share": "",
        "results": [
            {"board": 1, "match": first["match"]["id"], "status": "playing", "score": None, "par": None, "lost": None}
        ],
    }
    play_out(first["match"], ana)
    assert (
        ok(ana.post(path, key="first"))["events"] == first["events"] and len(read(ana, contest)["me"]["results"]) == 1
    )
    assert play_board(ana, contest)["contest"]["board"] == 2
    refused(ana.post(path), 409, "contest_done")
    refused(ana.post(f"/contests/{ana.id}/play"), 404, "not_found")


@pytest.mark.parametrize("rolled", [False, True])
def test_resigning_scores_the_open_tiles_and_loses_the_difference(ana, contest, rolled):
    match = begin(ana, contest)
    match = ana.do(match, "roll") if rolled else match
    worth = ok(ana.get("/solve", **({"total": sum(match["turn"]["dice"])} if rolled else {})))["value"]
    resigning(ana, match)
    (result,), turn = read(ana, contest)["me"]["results"], analysed(ana, match)
    assert (result["score"], result["lost"]) == (45, pytest.approx(45 - worth))
    assert (turn["decisions"][0]["chosen"], turn["start"] + turn["luck"] + turn["mistakes"]) == (
        {"resign": True},
        pytest.approx(45),
    )


def test_a_board_has_no_hint_or_rematch_and_counts_in_no_statistics(ana, contest):
    before, match = ok(ana.get(f"/players/{ana.id}")), begin(ana, contest)
    refused(ana.get(f"/matches/{match['id']}/hint"), 403, "hints_off")
    refused(ana.command(play_out(match, ana), "rematch"), 403, "not_invited")
    assert ok(ana.get(f"/players/{ana.id}")) == before


def test_a_boards_record_is_checked_with_no_database(ana, contest):
    record = ok(ana.get(f"/matches/{play_board(ana, contest)['id']}/record"))
    assert record["format"] == 2 and verify_record(orjson.dumps(record)).contest.board == 1
    text = orjson.dumps(record)
    assert verify_record(text.replace(contest["ends_at"].encode(), contest["ends_at"].replace("Z", "+00:00").encode()))
    for old, new, fault in (
        (b'"board":1', b'"board":2', "dice give"),
        (contest["ends_at"].encode(), contest["starts_at"].encode(), "contest is over"),
        (b'"private"', b'"public"', "private solo match"),
        (b'"nonce":""', b'"nonce":"a"', "dice give"),
        (b'"format":2', b'"format":1', "format 2"),
    ):
        with pytest.raises(Discrepancy, match=fault):
            verify_record(text.replace(old, new))


def test_my_mistakes_are_the_costliest_of_my_solo_matches_and_boards(ana, bia, contest, loaded_dice, monkeypatch):
    loaded_dice(*[(6, 6)] * 9)
    solo = ana.create()
    while solo["turn"]:
        solo = last_option(ana, solo)
    board, _ = play_board(ana, contest, resigning), play_out(ana.against(bia), ana, bia)
    mistakes = [row for page in ana.pages("/me/mistakes", limit=1) for row in page]
    assert mistakes == ok(ana.get("/me/mistakes"))["results"] and ok(bia.get("/me/mistakes"))["results"] == []
    assert (
        mistakes[0].items()
        >= {"match": board["id"], "total": None, "chosen": {"resign": True}, "best": {"dice": 2}}.items()
    )
    worst = [decision for decision in analysed(ana, solo)["decisions"] if decision["change"]]
    assert sorted(row["change"] for row in mistakes[1:]) == sorted(row["change"] for row in worst)
    first = next(row for row in mistakes if (row["match"], row["seq"]) == (solo["id"], 4))
    assert first == worst[0] | {"match": solo["id"], "rules": solo["rules"], "open": [*range(1, 10)], "total": 12}
    assert invalid(ana.get("/me/mistakes", cursor="x")) == {"cursor"}
    monkeypatch.setattr("games.services.play.mistakes.SOLO_MATCHES", 1)
    assert ok(ana.get("/me/mistakes"))["results"] == mistakes[:1]


def test_my_matches_can_leave_out_boards(ana, contest):
    first, finished, second = ana.create(), play_board(ana, contest), ana.create(visibility="private")
    unfinished = begin(ana, contest)

    def listed(**query):
        return [match["id"] for page in ana.pages("/me/matches", limit=1, **query) for match in page]

    assert listed(boards="false") == listed(boards="False", turn="mine") == [second["id"], first["id"]]
    assert listed(boards="true") == listed() == [match["id"] for match in (unfinished, second, finished, first)]
    assert invalid(ana.get("/me/matches", boards="no")) == {"boards"}
