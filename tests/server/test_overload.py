"""More work than the server can do. Its threads are held still, so none of this depends on how fast it is."""

import asyncio
import json
from types import SimpleNamespace

import pytest
from asgiref.testing import ApplicationCommunicator
from prometheus_client import REGISTRY

from accounts.hashers import Argon2Hasher
from common.db.chunks import pages_of
from common.errors import Overloaded
from common.runtime import lanes, threads
from common.runtime.lanes import Rank
from config.routing import destination_of
from config.server.refusals import turn_away
from games.live import retries
from games.live.match_socket import MatchSocket
from games.live.player_socket import PlayerSocket
from games.services import queries
from games.store import log
from tests.support.client import LOCAL, ME, PASSWORD, Client, ok, refused
from tests.support.contests import begin, play_board
from tests.support.database import dump
from tests.support.handler import counting_queries
from tests.support.held import busy_lane, held, until, waiting_in
from tests.support.memory import forget_matches
from tests.support.programs import PATIENCE
from tests.support.server import submit


def refusals(lane, reason):
    return REGISTRY.get_sample_value("stb_lane_refusals_total", {"lane": lane.name, "reason": reason})


@pytest.fixture
async def busy(request):
    async with busy_lane(request.node.name) as lane:
        yield lane


async def test_work_that_has_waited_too_long_is_refused_and_never_done(busy):
    done, busy.patience = [], 0.1
    outcomes = await asyncio.gather(*(lanes.run(done.append, n, lane=busy) for n in range(50)), return_exceptions=True)
    assert {type(outcome) for outcome in outcomes} == {Overloaded} and refusals(busy, "waited") == 50
    assert {outcome.retry_after for outcome in outcomes} == {1, 2, 3}
    busy.release()
    busy.patience = 1000
    await lanes.run(done.append, "later", lane=busy)
    assert done == ["later"]
    assert REGISTRY.get_sample_value("stb_lane_wait_seconds_count", {"lane": busy.name}) == 2


async def test_a_full_lane_refuses_newcomers_the_worst_rank_first(busy):
    waiting = [asyncio.create_task(lanes.run(int, lane=busy, rank=Rank.MOVE)) for _ in range(threads._SHORT_LINE - 1)]
    await until(busy.is_behind)
    assert [bool(lanes.refusal(busy, rank)) for rank in Rank] == [False, False, True, True]
    waiting += [asyncio.create_task(lanes.run(int, lane=busy, rank=Rank.MOVE)) for _ in range(2)]
    await until(lambda: busy.is_behind(Rank.MOVE))
    with pytest.raises(Overloaded):
        await lanes.run(int, lane=busy, rank=Rank.MOVE)
    assert not lanes.refusal(busy, Rank.TIMED_MOVE) and refusals(busy, "full") == 3
    busy.release()
    assert set(await asyncio.gather(*waiting)) == {0} and not lanes.refusal(busy)


async def test_moves_with_a_clock_go_first_then_other_moves_then_players_then_the_rest(busy):
    order, busy.quick = [], True
    jobs = [asyncio.create_task(lanes.run(order.append, rank, lane=busy, rank=rank)) for rank in reversed(Rank)]
    await until(lambda: waiting_in(busy) == 4)
    busy.release()
    await asyncio.gather(*jobs)
    assert order == [Rank.TIMED_MOVE, Rank.MOVE, Rank.PLAYER, Rank.OTHER]


async def test_players_take_their_turn_at_slow_work(busy):
    order = []
    jobs = [
        asyncio.create_task(lanes.run(order.append, rank, lane=busy, rank=rank)) for rank in (Rank.OTHER, Rank.PLAYER)
    ]
    await until(lambda: waiting_in(busy) == 2)
    busy.release()
    await asyncio.gather(*jobs)
    assert order == [Rank.OTHER, Rank.PLAYER]


def test_a_crowd_of_newcomers_is_refused_while_those_who_have_begun_get_their_next_board(
    api, handler, ana, bia, monkeypatch
):
    def is_turned_away(player):
        async def ask():
            return turn_away(f"POST /api/v1{path} HTTP/1.1\r\nAuthorization: Bearer {player.token}\r\n\r\n".encode())

        return handler.run(ask()) is not None

    daily = ok(bia.get("/daily"))
    path = f"/contests/{daily['id']}/play"
    play_board(ana, daily)
    refused(Client(api.http, "made-up").command(begin(ana, daily), "roll"), 401, "unauthenticated")
    refused(bia.command(begin(ana, daily), "roll"), 404, "not_found")
    monkeypatch.setattr(lanes.QUICK, "is_behind", lambda rank=Rank.OTHER, margin=1: rank is Rank.OTHER)
    assert [*map(is_turned_away, (ana, bia, Client(api.http, "unknown")))] == [False, True, True]
    assert [player.post(path).status_code for player in (ana, bia)] == [200, 503]


def test_a_crowd_of_players_sockets_is_told_to_come_back_little_by_little(handler, ana, monkeypatch):
    async def told_to_wait(kind):
        scope = {"type": "websocket", "client": ("127.0.0.1", 1), "url_route": {"kwargs": {"id": match["id"]}}}
        socket = ApplicationCommunicator(kind(), scope | {"headers": [], "subprotocols": ["bearer", ana.token]})
        await socket.send_input({"type": "websocket.connect"})
        _, said, closed = [await socket.receive_output(PATIENCE) for _ in range(3)]
        socket.stop()
        assert closed["code"] == 4503
        return json.loads(said["text"])["error"]["retry_after"]

    match = ana.create()
    monkeypatch.setattr(retries, "RETRIES_A_SECOND", 1)
    monkeypatch.setattr(retries, "time", SimpleNamespace(monotonic=lambda: now))
    monkeypatch.setattr(PlayerSocket.retries, "_booked_until", 0)
    monkeypatch.setattr(lanes.QUICK, "is_behind", lambda *rank: True)
    now = 0
    assert [handler.run(told_to_wait(PlayerSocket)) for _ in range(32)][2:] == [*range(3, 31), 30, 30]
    assert handler.run(told_to_wait(MatchSocket)) <= 3
    now = 30
    assert handler.run(told_to_wait(PlayerSocket)) <= 3


def test_the_door_knows_a_requests_lane_and_rank_with_no_query(ana):
    timed, untimed = (f"/api/v1/matches/{ana.create(clock_seconds=seconds)['id']}" for seconds in (5, None))
    with counting_queries() as asked:
        assert destination_of("POST", f"{timed}/roll")[:2] == (lanes.MOVES, Rank.TIMED_MOVE)
        assert destination_of("POST", f"{untimed}/shut/")[:2] == (lanes.MOVES, Rank.MOVE)
        assert (
            destination_of("GET", timed)[:2]
            == destination_of("POST", "/api/v1/matches")[:2]
            == (lanes.QUICK, Rank.OTHER)
        )
    assert asked == []


def test_a_refusal_is_503_and_changes_nothing(ana, handler):
    match = ana.create()
    before = dump()
    with held(handler, lanes.MOVES), counting_queries() as asked:
        response = ana.command(match, "roll", key="k")
        ok(ana.http.get("/healthz"))
    assert str(refused(response, 503, "unavailable")["retry_after"]) == response.headers["Retry-After"]
    assert asked == [] and dump() == before
    assert ana.do(match, "roll", key="k")["version"] == 3


def test_the_probes_and_pages_answer_while_the_other_lanes_are_stuck(api, handler):
    with held(handler, lanes.MOVES, lanes.QUICK, lanes.PASSWORDS, lanes.REPLAYS, lanes.BACKGROUND):
        for path in ("/healthz", "/readyz", "/", "/admin/login/"):
            assert api.http.get(path).status_code == 200


def test_every_hash_is_made_in_the_lane_for_passwords(api, monkeypatch):
    used, encode, verify = set(), Argon2Hasher.encode, Argon2Hasher.verify
    monkeypatch.setattr(Argon2Hasher, "encode", lambda *args: used.add(threads.this_thread.lane) or encode(*args))
    monkeypatch.setattr(Argon2Hasher, "verify", lambda *args: used.add(threads.this_thread.lane) or verify(*args))
    ana = api.register("ana")
    api.log_in("ana")
    ok(ana.patch("/me", {"email": "ana@example.org", "password": PASSWORD}))
    submit(api.http, "/admin/login/", username="ana", password="wrong")
    submit(api.http, "/account/delete", login="ana", password="wrong")
    assert used == {lanes.PASSWORDS}


def test_a_long_log_is_never_read_on_a_thread_for_moves(api, ana, monkeypatch):
    match = ana.create(ME, *[LOCAL] * 9, visibility="public", rules={"wins_needed": 2})
    while match["version"] < 40:
        match = ana.move(match)
    monkeypatch.setattr(log, "LONG", 20)
    readers, entry = [], log._entry
    monkeypatch.setattr(log, "_entry", lambda *row: readers.append(threads.this_thread.lane) or entry(*row))
    path = f"/matches/{match['id']}"
    for in_memory, read in [
        (True, lambda: api.get(path, at=30)),
        (True, lambda: api.get(f"{path}/record")),
        (True, lambda: api.get(f"{path}/events")),
        (False, lambda: api.get(path)),
        (False, lambda: api.get("/matches")),
        (True, lambda: ana.command(match, "resign")),
    ]:
        readers.clear()
        in_memory or forget_matches()
        ok(read())
        # Reading the last known event again is no replay.
        assert readers.count(lanes.REPLAYS) >= 30 and len(readers) - readers.count(lanes.REPLAYS) <= 2


def test_an_export_is_read_in_small_batches_on_its_own_thread(ana, clock, monkeypatch):
    matches = [ana.create(ME, LOCAL) for _ in range(7)]
    monkeypatch.setattr(log, "LONG", 4)
    monkeypatch.setattr(pages_of, "__defaults__", (3,))
    batches, records = [], queries.records
    monkeypatch.setattr(
        queries, "records", lambda rows: batches.append((len(rows), threads.this_thread.lane)) or records(rows)
    )
    assert [record["match"] for record in ok(ana.get("/me/export"))["matches"]] == matches
    assert batches == [(size, lanes.BACKGROUND) for size in (2, 1, 2, 1, 1)]
