import pytest
from django.db import connection

from games.solver import tables
from tests.support.client import LOCAL, ME, OPEN, invalid, ok, play_out, refused, types
from tests.support.contests import last_option
from tests.support.memory import forget_solver_tables
from tests.support.schemas import assert_fits


def bot(level):
    return {"kind": "bot", "level": level}


def test_solve_answers_dice_and_shuts(api):
    answer = ok(api.get("/solve", open="4, 1,2", goal="shut"))
    two, one = pytest.approx(0.242284, abs=1e-6), pytest.approx(7 / 36)
    assert answer == {
        "goal": "shut",
        "exact": True,
        "value": two,
        "choices": [{"dice": 2, "value": two}, {"dice": 1, "value": one}],
    }
    assert ok(api.get("/solve", open="1,2,3", total=6))["choices"] == [{"tiles": [3, 2, 1], "value": 0}]
    assert ok(api.get("/solve", open="1,2,4", total=12)) == {"goal": "score", "exact": True, "value": 7, "choices": []}
    assert ok(api.get("/solve", open="", goal="win"))["value"] == 1


def test_solve_says_when_it_answers_a_nearby_question(api):
    assert ok(api.get("/solve", goal="win", later=9)) == ok(api.get("/solve", goal="win", later=3)) | {"exact": False}
    assert ok(api.get("/solve", goal="win", scoring="digits", tiles=10))["goal"] == "score"


@pytest.mark.parametrize(
    "query",
    [
        *(
            "open=1,1",
            "open=10",
            "open=0",
            "open=a",
            "open=1,,2",
            "open=٣",
            "total=13",
            "total=0",
            "total=1",
            "goal=fun",
        ),
        *("later=-1", "best=0", "best=" + "9" * 25, "tied=0", "tiles=11", "max_tiles=1", "one_die=often", "gaol=win"),
    ],
)
def test_a_wrong_question_names_its_parameter(api, query):
    assert invalid(api.get(f"/solve?{query}")) == {query.partition("=")[0]}


def test_a_hint_is_the_solvers_answer_for_the_turn(api, ana, loaded_dice):
    loaded_dice((1, 1), (1, 1), (3, 4))
    match = ana.create(ME, LOCAL, LOCAL)
    for _ in range(4):
        match = ana.move(match)
    expected = ok(api.get("/solve", goal="win", total=7, later=1, best=43))
    assert ok(api.get(f"/matches/{match['id']}/hint")) == expected
    assert_fits(ok(api.get("/openapi.json")), "Advice", expected)


def test_a_solo_match_plays_for_the_score_and_wins_by_shutting(ana):
    path = f"/matches/{ana.create()['id']}/hint"
    assert ok(ana.get(path)) == ok(ana.get("/solve"))
    assert ok(ana.get(path, goal="win")) == ok(ana.get("/solve", goal="shut"))


def test_hints_need_a_turn_and_analysis_needs_an_end(api, ana):
    waiting, over = ana.create(ME, OPEN, visibility="private"), play_out(ana.create(), ana)
    refused(ana.get(f"/matches/{waiting['id']}/hint"), 409, "not_started")
    refused(ana.get(f"/matches/{over['id']}/hint"), 409, "match_over")
    refused(ana.get(f"/matches/{waiting['id']}/analysis"), 409, "not_finished")
    for route in ("hint", "analysis"):
        refused(api.get(f"/matches/{waiting['id']}/{route}"), 404, "not_found")


def test_hops_has_played_in_the_answer_that_gives_it_the_turn(ana, loaded_dice):
    loaded_dice(*[(1, 1)] * 6)
    body = {"seats": [{"kind": "bot"}, ME, bot("easy")]}
    created = ok(ana.post("/matches", body, key="k"), 201)
    match, turn = created["match"], ["dice_rolled", "tiles_shut", "dice_rolled", "turn_ended"]
    assert types(created["events"])[2:] == turn
    assert match["seats"][0].items() >= {"kind": "bot", "name": "Hops", "level": "normal", "score": 43}.items()
    last = ok(ana.command(ana.move(ana.move(match)), "roll"))
    assert types(last["events"]) == [*turn[2:], *turn, "round_ended", "match_finished"]
    assert ok(ana.post("/matches", body, key="k"), 201)["events"] == created["events"]


def test_an_analysis_over_the_api(api, ana):
    match = play_out(ana.create(bot("expert"), ME, rules={"wins_needed": 3}), ana)
    analysis = ok(api.get(f"/matches/{match['id']}/analysis"))
    assert_fits(ok(api.get("/openapi.json")), "Analysis", analysis)
    assert (analysis["goal"], analysis["turns"][0]["start"]) == ("win", pytest.approx(0.5014897762))
    assert {turn["mistakes"] for turn in analysis["turns"] if turn["seat"] == 0} == {0}


def test_no_table_is_built_inside_a_transaction(ana, monkeypatch):
    inside, build = [], tables._build
    monkeypatch.setattr(tables, "_build", lambda key: inside.append(connection.in_atomic_block) or build(key))
    forget_solver_tables()
    play_out(ana.create(bot("expert"), ME, bot("expert")), ana)
    assert set(inside) == {False}


@pytest.mark.parametrize("tiles", [9, 12])
def test_mistakes_against_bots_are_my_own_and_can_be_asked_again(ana, bia, tiles):
    while len(found := ok(ana.get("/me/mistakes", goal="win"))["results"]) < 2:
        match = ana.create({"kind": "bot", "level": "easy"}, ME, rules={"tiles": tiles})
        while match["turn"]:
            match = last_option(ana, match)
    assert ok(ana.get("/me/mistakes"))["results"] == ok(bia.get("/me/mistakes", goal="win"))["results"] == []
    assert [row for page in ana.pages("/me/mistakes", goal="win", limit=1) for row in page][:2] == found[:2]
    assert found[0]["change"] <= found[1]["change"] < 0
    for mistake in found:
        assert ana.log({"id": mistake["match"]})[mistake["seq"] - 1]["data"]["seat"] == 1
        position = {"tiles": tiles, "open": ",".join(map(str, mistake["open"])), "total": mistake["total"]}
        asked = {name: value for name, value in (mistake["aim"] | position).items() if value is not None}
        best, *others = ok(ana.get("/solve", **asked))["choices"]
        [chosen] = (one for one in others if one.items() >= mistake["chosen"].items())
        assert chosen["value"] - best["value"] == pytest.approx(mistake["change"])
