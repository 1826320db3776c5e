import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from common.errors import Unavailable
from common.runtime import lanes
from games.engine.rules import Rules
from games.services.play import solving
from games.solver import tables
from games.solver.advice import Aim
from tests.support.client import LOCAL, ME, OPEN, ok, play_out
from tests.support.memory import forget_solver_tables
from tests.support.programs import eventually


async def test_cold_questions_leave_the_quick_lane_free_and_too_many_are_refused(monkeypatch):
    release, build = threading.Event(), tables._build
    monkeypatch.setattr(tables, "_build", lambda key: (key.goal != "win" or release.wait(60)) and build(key))
    forget_solver_tables()
    heavy = [asyncio.create_task(lanes.run(solving.solve, Aim(Rules(12), "win"), (1,), None)) for _ in range(52)]
    try:
        (refused,), _ = await asyncio.wait(heavy, timeout=60, return_when=asyncio.FIRST_COMPLETED)
        with pytest.raises(Unavailable):
            await refused
        assert await lanes.run(sum, [1, 2]) == 3
        assert (await lanes.run(solving.solve, Aim(Rules(), "shut"), (1,), None))["value"] == pytest.approx(1 / 6)
    finally:
        release.set()
    assert [answer["value"] for answer in await asyncio.wait_for(asyncio.gather(*set(heavy) - {refused}), 60)] == [
        1
    ] * 51


def test_a_move_that_needs_a_cold_table_is_stored_once(server):
    ana = server.api.guest()
    match = play_out(ana.create({"kind": "bot", "level": "expert"}, ME, rules={"tiles": 10, "max_tiles": 3}), ana)
    assert [[listed["id"] for listed in page] for page in ana.pages("/me/matches")] == [[match["id"]]]


@pytest.mark.parametrize("needing_a_table", ["Hops", "the statistics"])
def test_a_move_that_waits_for_a_table_leaves_the_threads_for_moves_free(
    ana, monkeypatch, loaded_dice, needing_a_table
):
    release, build, builders = threading.Event(), tables._build, []

    def slow_build(key):
        builders.append(lanes.is_quick())
        return release.wait(60) and build(key)

    loaded_dice((1, 1), (1, 1))
    solo = ana.move(ana.move(ana.create()))
    calls = {
        "Hops": lambda: ana.create({"kind": "bot", "level": "expert"}, ME),
        "the statistics": lambda: ana.do(solo, "roll"),
    }
    monkeypatch.setattr(tables, "_build", slow_build)
    forget_solver_tables()
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(calls[needing_a_table])
        try:
            assert eventually(lambda: builders) == [False]
            assert ana.move(ana.create())["version"] == 3
        finally:
            release.set()
        assert waiting.result(60)["version"] > 3


@pytest.mark.slow
def test_signing_out_with_long_matches_to_replay_is_answered_once_and_ends_the_lobby(own_server):
    ana, events = own_server.start().api.guest(), 0
    while events < 1300:
        match = ana.create(ME, *[LOCAL] * 7, rules={"tiles": 12, "wins_needed": 5})
        while match["version"] < 450:
            match = ana.move(match)
        events += match["version"]
    lobby = ana.create(ME, OPEN)
    own_server.stop(), own_server.start()
    ok(ana.post("/auth/logout"), 204)
    eventually(lambda: ana.anonymous.fetch(lobby)["status"] == "cancelled")
